// Questions about days that a calendar's arithmetic answers, and copies. Base 1.31 takes calendars and
// date components for immutable, so a copy of one is the same object.

#import "overriding.h"

static const NSCalendarUnit numbers[] = {
    NSCalendarUnitEra,
    NSCalendarUnitYear,
    NSCalendarUnitMonth,
    NSCalendarUnitDay,
    NSCalendarUnitHour,
    NSCalendarUnitMinute,
    NSCalendarUnitSecond,
    NSCalendarUnitNanosecond,
    NSCalendarUnitWeekday,
    NSCalendarUnitQuarter,
    NSCalendarUnitWeekdayOrdinal,
    NSCalendarUnitWeekOfMonth,
    NSCalendarUnitWeekOfYear,
    NSCalendarUnitYearForWeekOfYear,
};
enum { NUMBERS = sizeof numbers / sizeof *numbers };

static NSDate *startOf(NSCalendar *calendar, NSCalendarUnit unit, NSDate *date) {
    NSDate *start = date;
    [calendar rangeOfUnit:unit startDate:&start interval:NULL forDate:date];
    return start;
}

static BOOL isDaysFromNow(NSCalendar *calendar, NSDate *date, NSInteger days) {
    NSDate *then = [calendar dateByAddingUnit:NSCalendarUnitDay value:days toDate:NSDate.date options:0];
    return [calendar isDate:date inSameDayAsDate:then];
}

@implementation NSCalendar (Days)

- (id)copyWithZone:(NSZone *)zone {
    NSCalendar *copy = [[self.class allocWithZone:zone] initWithCalendarIdentifier:self.calendarIdentifier];
    copy.locale = self.locale, copy.timeZone = self.timeZone;
    copy.firstWeekday = self.firstWeekday, copy.minimumDaysInFirstWeek = self.minimumDaysInFirstWeek;
    return copy;
}

- (NSDate *)startOfDayForDate:(NSDate *)date {
    return startOf(self, NSCalendarUnitDay, date);
}

- (NSDate *)dateByAddingUnit:(NSCalendarUnit)unit
                       value:(NSInteger)value
                      toDate:(NSDate *)date
                     options:(NSCalendarOptions)options {
    NSDateComponents *components = [[NSDateComponents new] autorelease];
    [components setValue:value forComponent:unit];
    return [self dateByAddingComponents:components toDate:date options:options];
}

- (NSDateComponents *)componentsInTimeZone:(NSTimeZone *)zone fromDate:(NSDate *)date {
    NSCalendar *there = [[self copy] autorelease];
    there.timeZone = zone;
    return [there components:NSUIntegerMax fromDate:date];
}

- (NSComparisonResult)compareDate:(NSDate *)date
                           toDate:(NSDate *)other
                toUnitGranularity:(NSCalendarUnit)unit {
    if (unit == NSCalendarUnitEra)
        return [@([self component:unit fromDate:date]) compare:@([self component:unit fromDate:other])];
    return [startOf(self, unit, date) compare:startOf(self, unit, other)];
}

- (BOOL)isDate:(NSDate *)date equalToDate:(NSDate *)other toUnitGranularity:(NSCalendarUnit)unit {
    return [self compareDate:date toDate:other toUnitGranularity:unit] == NSOrderedSame;
}

- (BOOL)isDate:(NSDate *)date inSameDayAsDate:(NSDate *)other {
    return [self isDate:date equalToDate:other toUnitGranularity:NSCalendarUnitDay];
}

- (BOOL)isDateInToday:(NSDate *)date {
    return isDaysFromNow(self, date, 0);
}

- (BOOL)isDateInTomorrow:(NSDate *)date {
    return isDaysFromNow(self, date, 1);
}

- (BOOL)isDateInYesterday:(NSDate *)date {
    return isDaysFromNow(self, date, -1);
}

@end

@implementation NSDateComponents (Darwin)

- (id)copyWithZone:(NSZone *)zone {
    NSDateComponents *copy = [[NSDateComponents allocWithZone:zone] init];
    for (int i = 0; i < NUMBERS; i++)
        [copy setValue:[self valueForComponent:numbers[i]] forComponent:numbers[i]];
    copy.calendar = self.calendar, copy.timeZone = self.timeZone, copy.leapMonth = self.leapMonth;
    return copy;
}

- (BOOL)isEqual:(id)object {
    if (![object isKindOfClass:NSDateComponents.class]) return NO;
    NSDateComponents *other = object;
    for (int i = 0; i < NUMBERS; i++)
        if ([self valueForComponent:numbers[i]] != [other valueForComponent:numbers[i]]) return NO;
    return self.leapMonth == other.leapMonth &&
           (self.timeZone == other.timeZone || [self.timeZone isEqual:other.timeZone]) &&
           (self.calendar == other.calendar || (other.calendar && [self.calendar isEqual:other.calendar]));
}

- (NSUInteger)hash {
    NSUInteger hash = 0;
    for (int i = 0; i < NUMBERS; i++) hash = 31 * hash + (NSUInteger)[self valueForComponent:numbers[i]];
    return hash;
}

@end
