// The built-in NSException, and the occasions on which the runtime raises one.
#include "tracked.h"

@interface HTTPException : NSException
@property(nonatomic) long status;
@end
@implementation HTTPException
@end

@interface Tracked (Unimplemented)
- (void)fly;
+ (void)swim;
@end

static void holds_its_parts(void) {
    id info = [Tracked make];
    NSException *made = [HTTPException exceptionWithName:@"HTTP" reason:@"gone" userInfo:info];
    ((HTTPException *)made).status = 410;
    @try {
        [made raise];
        FAIL("raise returned");
    } @catch (HTTPException *caught) {
        CHECK(caught == made && caught.userInfo == info);
        CHECK_EQUAL(caught.status, 410);
        CHECK_TEXT(caught.name.UTF8String, "HTTP");
        CHECK_TEXT(caught.reason.UTF8String, "gone");
        CHECK_TEXT(caught.description.UTF8String, "gone");
    }
}

static void parts_may_be_missing(void) {
    NSException *named = [NSException exceptionWithName:@"Name" reason:nil userInfo:nil];
    CHECK_TEXT(named.description.UTF8String, "Name");
    NSException *bare = AUTORELEASED([HTTPException new]);
    CHECK(!bare.name && !bare.reason && !bare.userInfo);
    CHECK_TEXT(bare.description.UTF8String, "HTTPException");
}

static void check_raises(NSString *name, const char *reason, void (^body)(void)) {
    @try {
        body();
    } @catch (NSException *exception) {
        CHECK([exception.name isEqual:name]);
        CHECK_ERROR(reason);
        CHECK_TEXT(exception.reason.UTF8String, objrt_lastError());
        return;
    }
    FAIL("nothing was raised for \"%s\"", reason);
}

static void the_runtime_raises(void) {
    Tracked *object = [Tracked make];
    NSString *invalid = NSInvalidArgumentException;
    check_raises(invalid, "-[Tracked fly]: unrecognized selector sent to instance 0x", ^{
        [object fly];
    });
    check_raises(invalid, "+[Tracked swim]: unrecognized selector sent to class 0x", ^{
        [Tracked swim];
    });
    check_raises(NSGenericException, "was mutated", ^{ objc_enumerationMutation(object); });
    check_raises(invalid, "offset", ^{ [NSMethodSignature signatureWithObjCTypes:"v@:{"]; });
}

static void a_misused_invocation_raises_and_still_works(void) {
    NSMethodSignature *signature = [NSMethodSignature signatureWithObjCTypes:"#@:"];
    NSInvocation *call = [NSInvocation invocationWithMethodSignature:signature];
    NSString *invalid = NSInvalidArgumentException;
    check_raises(invalid, "7", ^{ [call setArgument:&alive atIndex:7]; });
    check_raises(invalid, "9", ^{ [signature getArgumentTypeAtIndex:9]; });
    check_raises(invalid, "no selector", ^{ [call invokeWithTarget:[Tracked make]]; });
    call.selector = @selector(class);
    [call invokeWithTarget:@"text"];
    Class result = Nil;
    [call getReturnValue:&result];
    CHECK([result isSubclassOfClass:[NSString class]]);
}

int main(void) {
    RUN(holds_its_parts);
    RUN(parts_may_be_missing);
    RUN(the_runtime_raises);
    RUN(a_misused_invocation_raises_and_still_works);
}
