// The address of a class's symbol is the class, in a static table and in code.
#import "images/symbols.h"

@interface Letter : NSObject
@end
@implementation Letter
@end

DECLARE_SYMBOLS(Letter);
DECLARE_SYMBOLS(NSObject);
DECLARE_SYMBOLS(NSException);
static const struct Symbols table[] = {SYMBOLS(Letter), SYMBOLS(NSObject), SYMBOLS(NSException)};

__attribute__((constructor(101))) static void before_main(void) { check_symbols(&table[1]); }

int main(void) {
    for (int i = 0; i < 3; i++) check_symbols(&table[i]);
    CHECK_IN_CODE(Letter);
    CHECK_IN_CODE(NSObject);
    CHECK([[(__bridge Class)table[0].class_symbol new] isMemberOfClass:[Letter class]]);
}
