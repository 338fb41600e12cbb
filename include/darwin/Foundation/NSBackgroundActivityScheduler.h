// Base's header marks an ivar with __block, which newer versions of clang refuse.

#import <Foundation/NSObject.h>

#pragma push_macro("BLOCK_SCOPE")
#undef BLOCK_SCOPE
#define BLOCK_SCOPE
#include_next <Foundation/NSBackgroundActivityScheduler.h>
#pragma pop_macro("BLOCK_SCOPE")
