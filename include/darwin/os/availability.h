/* The name under which newer code looks for API_AVAILABLE and its kin. */

#include <Availability.h>
