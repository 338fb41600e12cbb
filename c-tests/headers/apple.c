// The macros and inline functions of Apple's headers, for any compiler and ABI.
#include <objc/objc.h>

#if OBJC_API_VERSION != 2 || !OBJC_BOOL_IS_CHAR || defined(OBJC_BOOL_IS_BOOL)
#error "<objc/objc.h> alone says which runtime this is"
#endif

OBJC_EXPORT int exported(void) OBJC_AVAILABLE(10.5, 2.0, 9.0, 1.0, 2.0);
int exported(void) { return 1; }

typedef OBJC_ENUM(short, Color) { Red, Green };
typedef OBJC_OPTIONS(unsigned char, Sides) { Left = 1, Right = 2 };

#include <objc/NSObjCRuntime.h>
#include <objc/objc-auto.h>
#include <stdio.h>

#ifdef __OBJC__
OBJC_ROOT_CLASS
@interface Root
- (id)initWithCount:(NSInteger)count;
@end
#endif

#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#define EXPECT(condition) \
    if (!(condition)) return fprintf(stderr, "failed: %s\n", #condition), 1

int main(void) {
    Color color = Green;
    Sides sides = Left | Right;
    EXPECT(sizeof color == sizeof(short) && sizeof sides == 1 && sides == 3);
    EXPECT(sizeof(NSInteger) == sizeof(void *) && (NSUInteger)-1 == NSUIntegerMax);
    EXPECT(sizeof(YES) == sizeof(BOOL) && YES == 1 && NO == 0);

    objc_collect(OBJC_FULL_COLLECTION | OBJC_WAIT_UNTIL_DONE);
    EXPECT(!objc_collectingEnabled());

    objc_objectptr_t address = objc_unretainedPointer((id)objc_getClass("NSObject"));
    id object = objc_unretainedObject(address);
    EXPECT(object && objc_retainedObject(address) == object);

#if !__has_feature(objc_arc)
    id slots[2] = {nil, nil};
    EXPECT(objc_atomicCompareAndSwapPtr(nil, object, &slots[0]));
    EXPECT(!objc_atomicCompareAndSwapGlobalBarrier(nil, nil, &slots[0]));
    EXPECT(objc_read_weak(&slots[0]) == object);
    EXPECT(objc_assign_ivar(object, (id)(void *)slots, sizeof(id)) == object && slots[1] == object);
#endif
    return 0;
}
