// Literals of the program's own class, which -fconstant-string-class names.
#import "objc/objc-check.h"
#import <objc/NSObject.h>

@interface Motto : NSObject {
  @public
    const char *bytes;
    unsigned count;
}
@end
@implementation Motto
- (unsigned)count { return count; }
- (id)retain { return self; }
- (oneway void)release {}
@end

int main(void) {
    Motto *motto = [(id) @"naïve" retain];
    CHECK([motto class] == [Motto class] && [motto count] == 6);
    CHECK_TEXT(motto->bytes, "naïve");
}
