// Code for Apple's ABI gets canonical selectors from Base, whichever method it has been given to.
#import <Foundation/Foundation.h>
#import <objc/objc-gcc.h>

#import "objc/objc-check.h"

static void note_selector(SEL selector) { note(selector == @selector(description) ? "same" : "alias"); }

static id describe(__unused id self, SEL _cmd) { return note_selector(_cmd), @""; }

@interface Added : NSObject
@end
@implementation Added
@end

@implementation NSDate (Swizzled)
- (id)swizzledDescription { return describe(self, _cmd); }
@end

@interface Asked : NSObject
@end
@implementation Asked
- (NSString *)description { return @""; }
- (NSRect)rectValue { return NSZeroRect; }
- (BOOL)respondsToSelector:(SEL)selector {
    return note_selector(selector), [super respondsToSelector:selector];
}
@end

static SEL typed(Class cls, SEL selector) {
    const char *types = method_getTypeEncoding(class_getInstanceMethod(cls, selector));
    return sel_registerTypedName(sel_getName(selector), types);
}

// A block's IMP may get the address of an earlier one that returned its result in another way.
static void reuses_an_imp(void) {
    Asked *asked = [Asked new];
    Method description = class_getInstanceMethod(Asked.class, @selector(description));
    IMP first = imp_implementationWithBlock(^(__unused id self) { return @"stub"; });
    IMP original = method_setImplementation(description, first);
    CHECK(([[NSString stringWithFormat:@"%@", asked] isEqual:@"stub"]));
    method_setImplementation(description, original);
    imp_removeBlock(first);

    IMP second = imp_implementationWithBlock(^(id self) { return NSMakeRect(self == asked, 2, 3, 4); });
    method_setImplementation(class_getInstanceMethod(Asked.class, @selector(rectValue)), second);
    SEL alias = typed(NSValue.class, @selector(rectValue));
    NSRect (*imp)(id, SEL) = (void *)[asked methodForSelector:alias];
    CHECK(imp(asked, alias).origin.x == 1);
}

int main(void) {
    @autoreleasepool {
        class_addMethod(Added.class, @selector(description), (IMP)(void *)describe, "@@:");
        method_exchangeImplementations(
            class_getInstanceMethod(NSDate.class, @selector(description)),
            class_getInstanceMethod(NSDate.class, @selector(swizzledDescription)));
        [@[ [Added new], [NSDate date] ] componentsJoinedByString:@""];
        CHECK_NOTES("same same");

        Asked *asked = [Asked new];
        SEL question = typed(NSObject.class, @selector(respondsToSelector:));
        BOOL (*responds)(id, SEL, SEL) = (void *)[asked methodForSelector:question];
        CHECK(responds(asked, question, typed(NSObject.class, @selector(description))));
        CHECK(!responds(asked, question, NULL));
        CHECK_NOTES("same alias");
        reuses_an_imp();
    }
}
