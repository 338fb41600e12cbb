// The name under which GNUstep looks for the runtime's functions, unless the runtime is GCC's.

#include <objc/encoding.h>
#include <objc/message.h>
#include <objc/objc-gcc.h>
#include <objc/runtime.h>
