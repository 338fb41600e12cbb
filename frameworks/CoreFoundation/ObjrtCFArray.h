// An array that holds its values as its callbacks say.

#import "callbacks.h"

@interface ObjrtCFArray : NSMutableArray {
@public
    Callbacks callbacks;
    bool isMutable;
}
@end

@interface NSArray (ObjrtCallbacks)
- (const Callbacks *)objrt_callbacks;
@end

@interface NSMutableArray (ObjrtCallbacks)
// Every change comes down to this. The new values may be among the old, and need not be objects.
- (void)objrt_replace:(CFRange)range with:(const void **)values count:(CFIndex)count;
@end
