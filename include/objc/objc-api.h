// The name under which GNUstep looks for the runtime's functions, unless the runtime is GCC's. Apple's
// header of this name has OBJC_EXPORT and its kin, which come with every header here.

#include <objc/encoding.h>
#include <objc/message.h>
#include <objc/objc-gcc.h>
#include <objc/runtime.h>
