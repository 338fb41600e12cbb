/* The system's <limits.h>, with Darwin's older names for the limits of long long. */

#include_next <limits.h>

#ifndef LONG_LONG_MAX
#define LONG_LONG_MAX __LONG_LONG_MAX__
#define LONG_LONG_MIN (-__LONG_LONG_MAX__ - 1LL)
#define ULONG_LONG_MAX (__LONG_LONG_MAX__ * 2ULL + 1ULL)
#endif

#ifndef SIZE_T_MAX
#define SIZE_T_MAX __SIZE_MAX__
#endif
