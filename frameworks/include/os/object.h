// libdispatch's header of this name, told that its objects are Objective-C's.

#if defined(__OBJC__) && !defined(OS_OBJECT_HAVE_OBJC_SUPPORT)
#define OS_OBJECT_HAVE_OBJC_SUPPORT 1
#endif

#include_next <os/object.h>
