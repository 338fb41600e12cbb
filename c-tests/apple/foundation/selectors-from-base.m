// Each selector that Base or the runtime gives for one of Base's methods is `@selector`'s own.
#import <Foundation/Foundation.h>

#import "objc/objc-check.h"

@interface Recorder : NSProxy
@end
@implementation Recorder
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    CHECK(selector == @selector(compare:));
    return [NSString instanceMethodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    note(invocation.selector == @selector(compare:) ? "same" : "alias");
}
@end

int main(void) {
    @autoreleasepool {
        Method method = class_getInstanceMethod(NSString.class, @selector(length));
        CHECK(method_getName(method) == @selector(length) && !method_getName(NULL));
        CHECK(method_getDescription(method)->name == @selector(length));
        CHECK(NSSelectorFromString(@"length") == @selector(length));

        unsigned count;
        Method *methods = class_copyMethodList(NSArray.class, &count);
        CHECK(count > 20);
        for (unsigned i = 0; i < count; i++) {
            SEL name = method_getName(methods[i]);
            CHECK(name == sel_registerName(sel_getName(name)));
        }
        free(methods);

        Protocol *locking = objc_getProtocol("NSLocking");
        CHECK(protocol_getMethodDescription(locking, @selector(lock), YES, YES).name == @selector(lock));
        struct objc_method_description *all = protocol_copyMethodDescriptionList(locking, YES, YES, &count);
        CHECK(count == 2 && (all[0].name == @selector(lock) || all[1].name == @selector(lock)));
        free(all);

        // Base fills in this selector itself.
        NSSortDescriptor *descriptor = [NSSortDescriptor sortDescriptorWithKey:@"self" ascending:YES];
        CHECK(descriptor.selector == @selector(compare:));
        [(id)[Recorder alloc] performSelector:@selector(compare:) withObject:@""];
        CHECK_NOTES("same");
    }
}
