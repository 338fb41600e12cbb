// The name under which libobjc2 has OBJC_PUBLIC.

#include <objc/Availability.h>
