// A subclass of GNUstep Base's NSObject that counts its deaths.
#include "../expect.h"
#import <Foundation/Foundation.h>
#include <objc/aspects.h>
#include <objc/message.h>
#include <objc/objc-arc.h>

static int deaths;

@interface Counter : NSObject {
  @public
    int value;
    void (*while_dying)(void);
}
@end

@implementation Counter
- (int)value {
    return value;
}
- (void)setValue:(int)newValue {
    value = newValue;
}
- (void)dealloc {
    if (while_dying) while_dying();
    value = -1;
    __atomic_fetch_add(&deaths, 1, __ATOMIC_SEQ_CST);
    [super dealloc];
}
@end
