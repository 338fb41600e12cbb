// The symbol of one of Base's classes is the class, although Base has another ABI.
#import <Foundation/Foundation.h>

#import "../images/symbols.h"

DECLARE_SYMBOLS(NSArray);
DECLARE_SYMBOLS(NSString);
static const struct Symbols table[] = {SYMBOLS(NSArray), SYMBOLS(NSString)};

int main(void) {
    for (int i = 0; i < 2; i++) check_symbols(&table[i]);
    CHECK_IN_CODE(NSArray);
    CHECK_IN_CODE(NSString);
    @autoreleasepool {
        CHECK_EQUAL([[(__bridge Class)table[0].class_symbol arrayWithObject:@"one"] count], 1);
    }
}
