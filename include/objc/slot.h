// The name under which GNUstep looks for `struct objc_slot` and `objc_method_cache_version`.

#include <objc/objc-gnustep.h>
