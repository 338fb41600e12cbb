// A map table whose keys or values are weak.

#import <Foundation/Foundation.h>

@interface ObjrtWeakMapTable : NSMapTable
// The table's own key that is equal to this one, or nil.
- (id)objrt_keyEqualTo:(id)key;
@end
