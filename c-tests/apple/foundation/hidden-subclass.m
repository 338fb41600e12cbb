// Observing an object never silently takes away a subclass that another library has given it.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

#include "check.h"

@interface Dial : NSObject
@property int level, changes;
@end

@implementation Dial
- (void)observeValueForKeyPath:(NSString *)__unused path
                      ofObject:(id)__unused object
                        change:(NSDictionary *)__unused change
                       context:(void *)__unused context {
    _changes++;
}
@end

static Class stated_class(void) { return Dial.class; }
static NSString *marked(void) { return @"marked"; }

static void give_subclass(Dial *dial, const char *name, BOOL hides) {
    Class subclass = objc_allocateClassPair(object_getClass(dial), name, 0);
    if (hides) class_addMethod(subclass, @selector(class), (IMP)stated_class, "#@:");
    class_addMethod(subclass, @selector(description), (IMP)marked, "@@:");
    objc_registerClassPair(subclass);
    object_setClass(dial, subclass);
}

static void check_observing(const char *name, BOOL hides) {
    Dial *dial = [Dial new], *observer = [Dial new];
    give_subclass(dial, name, hides);
    @try {
        [dial addObserver:observer forKeyPath:@"level" options:0 context:NULL];
        [dial addObserver:observer forKeyPath:@"changes" options:0 context:NULL];
        dial.level = 1;
        CHECK(observer.changes == 1 && [dial.description isEqual:@"marked"]);
        [dial removeObserver:observer forKeyPath:@"level"];
        [dial removeObserver:observer forKeyPath:@"changes"];
    } @catch (NSException *refusal) {
        CHECK(hides && NSClassFromString(@"GSKVOBase") && strstr(refusal.reason.UTF8String, name));
    }
    CHECK([dial.description isEqual:@"marked"]);
}

int main(void) {
    @autoreleasepool {
        check_observing("Dial_Plain", NO);
        check_observing("Dial_Hidden", YES);
    }
}
