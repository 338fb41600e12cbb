// Objects that are counted, for tests that run with each Base and with none.
#ifndef COUNTED_H
#define COUNTED_H

#import <objc/NSObject.h>

#include "calls/arrangements.h"
#import <objc/NSObject+Aspects.h>

static long alive;

@interface Counted : NSObject {
  @public
    long tag;
}
@end

@implementation Counted
+ (id)alloc {
    __atomic_add_fetch(&alive, 1, __ATOMIC_RELAXED);
    return [super alloc];
}
- (void)dealloc {
    CHECK(__atomic_sub_fetch(&alive, 1, __ATOMIC_RELAXED) >= 0);
    tag = -1;
#if !__has_feature(objc_arc)
    [super dealloc];
#endif
}
@end

__attribute__((ns_returns_retained)) static inline Counted *new_counted(long tag) {
    Counted *object = [[Counted alloc] init];
    object->tag = tag;
    return object;
}

#endif
