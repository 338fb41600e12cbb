// The name under which GNUstep's headers look for the blocks runtime.

#include <objc/blocks.h>
