// Apple's exceptions describe themselves by their reason alone, and libraries put that in their messages.

#import "overriding.h"

@implementation NSException (Darwin)

- (NSString *)description {
    return self.reason ?: self.name;
}

@end
