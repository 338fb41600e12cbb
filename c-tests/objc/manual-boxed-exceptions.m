// Another language's exception is caught as an object of the class that the program names for it.
#import "objc-check.h"
#include <objc/objc-gnustep.h>
#include <unwind.h>

static const int64_t kind = 0x54455354;
static struct _Unwind_Exception foreign;
static int cleanups;

@interface Box : NSObject {
  @public
    struct _Unwind_Exception *exception;
}
@end
@implementation Box
+ (id)exceptionWithForeignException:(struct _Unwind_Exception *)exception {
    Box *box = [[Box new] autorelease];
    box->exception = exception;
    return box;
}
- (void)rethrow {
    struct _Unwind_Exception *thrown = exception;
    exception = NULL;
    _Unwind_Resume_or_Rethrow(thrown);
}
- (void)dealloc {
    if (exception) _Unwind_DeleteException(exception);
    [super dealloc];
}
@end

static Class class_for(int64_t asked) { return asked == kind ? [Box class] : Nil; }
static void clean_up(UNUSED _Unwind_Reason_Code code, UNUSED struct _Unwind_Exception *it) {
    cleanups++;
}

static void throw_and_catch(int64_t its_kind) {
    @try {
        @try {
            foreign = (struct _Unwind_Exception){.exception_class = its_kind,
                                                 .exception_cleanup = clean_up};
            _Unwind_RaiseException(&foreign);
        } @catch (NSException *wrong) {
            note("wrong");
        } @catch (Box *box) {
            note(box->exception == &foreign ? "boxed" : "empty");
            @throw;
        }
    } @catch (Box *box) {
        note("again");
    } @catch (...) {
        note("unboxed");
    }
}

static void leave(id exception) { exit(exception != [Box class]); }

int main(void) {
    _objc_class_for_boxing_foreign_exception = class_for;
    @autoreleasepool {
        throw_and_catch(kind);
        throw_and_catch(kind + 1);
    }
    CHECK_NOTES("boxed again unboxed");
    CHECK_EQUAL(cleanups, 2);
    _objc_unexpected_exception = leave;
    @throw [Box class];
}
