// A program can make errors of its own, also of a subclass.
#import "objc-check.h"

@interface PaperError : NSError
@end
@implementation PaperError
@end

int main(void) {
    @autoreleasepool {
        NSError *error = [PaperError errorWithDomain:@"Printer" code:-2 userInfo:@"in tray two"];
        CHECK([error isMemberOfClass:PaperError.class] && error.code == -2);
        CHECK([error.domain isEqual:@"Printer"] && [error.userInfo isEqual:@"in tray two"]);
        CHECK_TEXT(error.localizedDescription.UTF8String, "Printer error -2");

        NSString *no_domain = nil;
        error = [NSError errorWithDomain:no_domain code:1 userInfo:nil];
        CHECK(!error.domain && !error.userInfo);
        CHECK_TEXT(error.description.UTF8String, "unknown error 1");
    }
}
