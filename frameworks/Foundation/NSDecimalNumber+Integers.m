// A decimal number as a 64-bit integer. Base 1.31 goes by way of a double, which rounds large ones.

#import "overriding.h"

@implementation NSDecimalNumber (Integers)

// The whole part, modulo 2 to the 64.
- (unsigned long long)unsignedLongLongValue {
    NSDecimal value = self.decimalValue;
    unsigned long long whole = 0;
    for (int i = 0; value.validNumber && i < value._length + value._exponent; i++)
        whole = whole * 10 + (i < value._length ? value.cMantissa[i] : 0);
    return value._isNegative ? -whole : whole;
}

- (long long)longLongValue {
    return self.unsignedLongLongValue;
}

- (unsigned long)unsignedLongValue {
    return self.unsignedLongLongValue;
}

- (long)longValue {
    return self.unsignedLongLongValue;
}

- (NSUInteger)unsignedIntegerValue {
    return self.unsignedLongLongValue;
}

- (NSInteger)integerValue {
    return self.unsignedLongLongValue;
}

@end
