// Makes NSDecimalNumber read and write strings, and show what is not a number, as Apple's does.

#import "overriding.h"

// Reads the number that the text starts with. Digits beyond those that a decimal holds are dropped.
static NSDecimal decimalOf(const char *text, const char *separator) {
    while (isspace((unsigned char)*text)) text++;
    NSDecimal decimal = {._isNegative = *text == '-'};
    if (*text == '-' || *text == '+') text++;
    long exponent = 0;
    for (BOOL inFraction = NO;; text++) {
        if (!inFraction && *separator && !strncmp(text, separator, strlen(separator)))
            inFraction = YES, text += strlen(separator);
        if (!isdigit((unsigned char)*text)) break;
        decimal.validNumber = YES;
        exponent -= inFraction;
        if (decimal._length == NSDecimalMaxDigit)
            exponent++;
        else if (decimal._length || *text != '0')
            decimal.cMantissa[decimal._length++] = *text - '0';
    }
    if (*text == 'e' || *text == 'E') exponent += MAX(INT_MIN, MIN(INT_MAX, strtol(text + 1, NULL, 10)));
    if (!decimal._length) return (NSDecimal){.validNumber = decimal.validNumber};
    while (exponent < SCHAR_MAX && !decimal.cMantissa[decimal._length - 1]) decimal._length--, exponent++;
    if (exponent < SCHAR_MIN || exponent > SCHAR_MAX) return (NSDecimal){.validNumber = NO};
    decimal._exponent = (signed char)exponent;
    return decimal;
}

static NSString *separatorOf(id locale) {
    NSString *key = [locale isKindOfClass:NSLocale.class] ? NSLocaleDecimalSeparator : NSDecimalSeparator;
    return [locale objectForKey:key] ?: [locale objectForKey:NSLocaleDecimalSeparator] ?: @".";
}

@implementation NSDecimalNumber (Darwin)

+ (void)load {
    OBJRT_WRAP(self, decimalValue);
}

// On Apple's systems, only what is not a number is negative and has no digits. Base has a flag for it.
- (NSDecimal)objrt_decimalValue {
    NSDecimal value = [self objrt_decimalValue];
    if (!value.validNumber) value._length = 0;
    if (!value._length) value._isNegative = !value.validNumber;
    return value;
}

// Base 1.31 ignores an NSLocale, skips letters before the number, and overruns its buffer at 39 digits.
- (id)initWithString:(NSString *)string locale:(id)locale {
    NSDecimal value = decimalOf(string.UTF8String ?: "", separatorOf(locale).UTF8String);
    if (value.validNumber) return [self initWithDecimal:value];
    // Libraries compare the result with this one by its address.
    [self release];
    return [NSDecimalNumber.notANumber retain];
}

// Base 1.31 writes an exponent for all but short numbers.
- (NSString *)descriptionWithLocale:(id)locale {
    NSDecimal value = self.decimalValue;
    if (!value.validNumber) return @"NaN";
    if (!value._length) return @"0";
    NSMutableString *text = [NSMutableString stringWithString:value._isNegative ? @"-" : @""];
    int point = value._length + value._exponent;
    for (int i = MIN(point - 1, 0); i < MAX(point, value._length); i++) {
        if (i == point) [text appendString:separatorOf(locale)];
        [text appendFormat:@"%d", i >= 0 && i < value._length ? value.cMantissa[i] : 0];
    }
    return text;
}

@end

@implementation NSNumber (Decimal)

// Base 1.31 goes by way of a double, which rounds large integers.
- (NSDecimal)decimalValue {
    if (!strchr("fd", *self.objCType)) return decimalOf(self.stringValue.UTF8String, ".");
    return [[[[NSDecimalNumber alloc] initWithDouble:self.doubleValue] autorelease] decimalValue];
}

@end
