// Makes date and number formatters parse as Apple's do: all of the string or nothing. Base 1.31 takes any
// start of it that fits. Each formatter keeps one of ICU's, which does the work.

#import <unicode/udat.h>
#import <unicode/unum.h>

#import "overriding.h"

static void *icuFormatterOf(NSFormatter *formatter) { return *(void **)objrt_ivar(formatter, "_formatter"); }

static const UChar *charactersOf(NSString *string) {
    UChar *characters = [NSMutableData dataWithLength:(string.length + 1) * sizeof(UChar)].mutableBytes;
    [string getCharacters:characters range:NSMakeRange(0, string.length)];
    return characters;
}

static NSString *trimmed(NSString *string) {
    return [string stringByTrimmingCharactersInSet:NSCharacterSet.whitespaceCharacterSet];
}

static BOOL give(id value, id *result, NSString *string, NSString **problem) {
    if (value && result) *result = value;
    if (!value && problem) *problem = [NSString stringWithFormat:@"The value \"%@\" is invalid.", string];
    return value != nil;
}

static char lenientKey;

@implementation NSDateFormatter (Darwin)

+ (void)load {
    OBJRT_WRAP(self, copyWithZone:);
    OBJRT_WRAP(self, getObjectValue:forString:errorDescription:);
    OBJRT_WRAP(self, stringForObjectValue:);
}

// ICU's formatter stays lenient, or it would refuse "3" for `dd`. Only the calendar of a parse is strict.
- (BOOL)isLenient {
    return [objc_getAssociatedObject(self, &lenientKey) boolValue];
}

- (void)setLenient:(BOOL)lenient {
    objc_setAssociatedObject(self, &lenientKey, @(lenient), OBJC_ASSOCIATION_RETAIN);
}

// Base's copy releases the time zone without having retained it.
- (id)objrt_copyWithZone:(NSZone *)zone __attribute__((objc_method_family(copy))) {
    [self.timeZone retain];
    NSDateFormatter *copy = [self objrt_copyWithZone:zone];
    copy.lenient = self.isLenient;
    return copy;
}

// Base applies the format as one of strftime's in these two, whatever the behaviour.
- (NSString *)objrt_stringForObjectValue:(id)object {
    if (self.formatterBehavior == NSDateFormatterBehavior10_0)
        return [self objrt_stringForObjectValue:object];
    return [object isKindOfClass:NSDate.class] ? [self stringFromDate:object] : nil;
}

- (BOOL)objrt_getObjectValue:(id *)object forString:(NSString *)string errorDescription:(NSString **)problem {
    if (self.formatterBehavior == NSDateFormatterBehavior10_0)
        return [self objrt_getObjectValue:object forString:string errorDescription:problem];
    return give([self dateFromString:string], object, string, problem);
}

- (NSDate *)dateFromString:(NSString *)string {
    NSString *text = trimmed(string);
    if (!text.length || !icuFormatterOf(self)) return nil;
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = (int32_t)text.length, end = 0;
    UCalendar *calendar = ucal_clone(udat_getCalendar(icuFormatterOf(self)), &status);
    if (U_FAILURE(status)) return nil;
    ucal_clear(calendar);
    ucal_setAttribute(calendar, UCAL_LENIENT, self.isLenient);
    udat_parseCalendar(icuFormatterOf(self), calendar, charactersOf(text), length, &end, &status);
    UDate time = ucal_getMillis(calendar, &status);
    ucal_close(calendar);
    return U_SUCCESS(status) && end == length ? [NSDate dateWithTimeIntervalSince1970:time / 1000] : nil;
}

@end

@implementation NSNumberFormatter (Darwin)

+ (void)load {
    OBJRT_WRAP(self, getObjectValue:forString:errorDescription:);
}

- (BOOL)objrt_getObjectValue:(id *)object forString:(NSString *)string errorDescription:(NSString **)problem {
    if (self.formatterBehavior == NSNumberFormatterBehavior10_0)
        return [self objrt_getObjectValue:object forString:string errorDescription:problem];
    return give([self numberFromString:string], object, string, problem);
}

// Base also gives booleans for 0 and 1, and drops a fraction that follows a comma.
- (NSNumber *)numberFromString:(NSString *)string {
    NSString *text = trimmed(string);
    if (!text.length || !icuFormatterOf(self)) return nil;
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = (int32_t)text.length, end = 0;
    char *digits = [NSMutableData dataWithLength:length + 64].mutableBytes;
    unum_parseDecimal(icuFormatterOf(self), charactersOf(text), length, &end, digits, length + 63, &status);
    if (U_FAILURE(status) || end != length) return nil;
    NSDecimalNumber *exact = [NSDecimalNumber decimalNumberWithString:@(digits) locale:nil];
    if (self.generatesDecimalNumbers) return exact;
    char *rest;
    errno = 0;
    long long integer = strtoll(exact.stringValue.UTF8String, &rest, 10);
    if (!errno && !*rest) return @(integer);
    return @(unum_parseDouble(icuFormatterOf(self), charactersOf(text), length, NULL, &status));
}

@end
