// A project's own copy of the Aspects library has that library's names to itself.
#define OBJRT_NO_ASPECTS
#include "objc-check.h"

typedef enum : NSUInteger { AspectPositionAfter, AspectPositionBefore = 2 } AspectOptions;
enum { AspectErrorSelectorBlacklisted };
NSString *const AspectErrorDomain = @"OwnAspects";

@protocol AspectToken <NSObject>
- (BOOL)remove;
- (int)ownAddition;
@end

@interface AspectInfo : NSObject
@end
@implementation AspectInfo
@end

static void aspect_hookClass(const char *word) {
    note(word);
}

@implementation NSObject (Aspects)
+ (id<AspectToken>)aspect_hookSelector:(SEL)selector
                           withOptions:(AspectOptions)options
                            usingBlock:(id)block
                                 error:(NSError **)error {
    CHECK(options == AspectPositionBefore && !block && !error);
    aspect_hookClass(sel_getName(selector));
    return nil;
}
@end

int main(void) {
    [AspectInfo aspect_hookSelector:@selector(hash)
                        withOptions:AspectPositionBefore
                         usingBlock:nil
                              error:NULL];
    CHECK_NOTES("hash");
    SEL own = @selector(ownAddition);
    CHECK(protocol_getMethodDescription(@protocol(AspectToken), own, YES, YES).name);
}
