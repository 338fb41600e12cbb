// The annotations that mean something on Linux have their effect. Compile with -Xclang -verify.
#import <objc/NSObject.h>
#include <AvailabilityMacros.h>
#include <unistd.h>

void old(void) __deprecated_msg("use new"); // expected-note {{marked deprecated}}
void older(void) DEPRECATED_MSG_ATTRIBUTE("use newer"); // expected-note {{marked deprecated}}
void say(const char *format, ...) __printflike(1, 2);
void keep(id __nonnull object);

void misuse(void) {
    old(); // expected-warning {{use new}}
    older(); // expected-warning {{use newer}}
    say("%s", 1); // expected-warning {{format specifies}}
    keep(nil); // expected-warning {{null passed}}
    unlink(NULL); // expected-warning {{null passed}}
}

#ifdef OBJRT_FOUNDATION
#pragma clang diagnostic ignored "-Wnullability-completeness"

@interface Parent : NSObject
- (instancetype)init NS_UNAVAILABLE; // expected-note {{marked unavailable}}
- (void)prepare NS_REQUIRES_SUPER;
@end

@interface Child : Parent
@end

@implementation Child
- (void)prepare {
    (void)[[Parent alloc] init]; // expected-error {{unavailable}}
} // expected-warning {{missing a [super prepare] call}}
@end
#endif
