// The name under which GNUstep looks for the variables that a Foundation assigns to, such as
// `__objc_msg_forward2`, `objc_proxy_lookup` and `_objc_load_callback`.

#include <objc/objc-gcc.h>
#include <objc/objc-gnustep.h>
