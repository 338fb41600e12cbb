// A subclass whose ivars would overlap the state of a built-in class is refused as it loads.
#define NSException Unused
#import <objc/NSObject.h>
#undef NSException

@interface NSException : NSObject
@end

@interface Cramped : NSException {
    long excess;
}
@end
@implementation Cramped
@end

int main(void) {
    return 0;
}
