// Subclasses a class that it imports weakly. The argument says whether that is there.
#import "objc/objc-check.h"
#import <objc/NSObject.h>

__attribute__((weak_import))
@interface Other : NSObject
@end

@interface Heir : Other
@end
@implementation Heir
+ (void)load { note("load"); }
@end

@interface Grandchild : Heir
@end
@implementation Grandchild
@end

extern const char OBJC_CLASS_$_Other __attribute__((weak));
static const void *volatile const symbol = &OBJC_CLASS_$_Other;

int main(int count, char **arguments) {
    int is_there = count > 1 && !strcmp(arguments[1], "there");
    CHECK(!![Other class] == is_there && !![Heir class] == is_there);
    CHECK(!![Grandchild class] == is_there && !!objc_getClass("Grandchild") == is_there);
    CHECK(symbol == (const void *)[Other class]);
    CHECK_NOTES(is_there ? "load" : "");
}
