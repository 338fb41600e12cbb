/* The system's header has a variable named __block, which is a macro in Darwin code. */
#pragma push_macro("__block")
#undef __block
#include_next <ext/mt_allocator.h>
#pragma pop_macro("__block")
