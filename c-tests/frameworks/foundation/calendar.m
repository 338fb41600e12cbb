// A calendar's ranges, ordinals and differences, across a change of the clocks.
#import "expect.h"

static NSCalendar *calendar;

static NSDate *at(NSInteger year, NSInteger month, NSInteger day, NSInteger hour) {
    NSDateComponents *components = [NSDateComponents new];
    components.year = year, components.month = month, components.day = day, components.hour = hour;
    return [calendar dateFromComponents:components];
}

static void check_span(NSCalendarUnit unit, NSDate *date, NSDate *first, NSDate *next) {
    NSDate *start;
    NSTimeInterval length;
    CHECK([calendar rangeOfUnit:unit startDate:&start interval:&length forDate:date]);
    CHECK_SAME(start, first);
    CHECK_SAME([start dateByAddingTimeInterval:length], next);
}

#define CHECK_RANGE(small, large, ...)                                                                   \
    CHECK_SAME(NSStringFromRange([calendar rangeOfUnit:NSCalendarUnit##small inUnit:NSCalendarUnit##large \
                                               forDate:date]),                                           \
               NSStringFromRange(NSMakeRange(__VA_ARGS__)))
#define ORDINAL(small, large) \
    [calendar ordinalityOfUnit:NSCalendarUnit##small inUnit:NSCalendarUnit##large forDate:date]

int main(void) {
    @autoreleasepool {
        calendar = [NSCalendar calendarWithIdentifier:NSCalendarIdentifierGregorian];
        calendar.timeZone = [NSTimeZone timeZoneWithName:@"Europe/Paris"];
        calendar.firstWeekday = 2, calendar.minimumDaysInFirstWeek = 4;
        NSDate *date = at(2024, 3, 31, 12);  // A Sunday of 23 hours.
        check_span(NSCalendarUnitDay, date, at(2024, 3, 31, 0), at(2024, 4, 1, 0));
        check_span(NSCalendarUnitWeekOfYear, date, at(2024, 3, 25, 0), at(2024, 4, 1, 0));
        check_span(NSCalendarUnitQuarter, date, at(2024, 1, 1, 0), at(2024, 4, 1, 0));
        check_span(NSCalendarUnitYear, date, at(2024, 1, 1, 0), at(2025, 1, 1, 0));
        check_span(NSCalendarUnitYearForWeekOfYear, date, at(2024, 1, 1, 0), at(2024, 12, 30, 0));
        CHECK_RANGE(Day, Month, 1, 31);
        CHECK_RANGE(Day, Year, 1, 366);
        CHECK_RANGE(Day, WeekOfYear, 25, 7);
        CHECK_RANGE(WeekOfMonth, Month, 1, 5);
        CHECK_RANGE(Month, Year, 1, 12);
        CHECK_RANGE(Year, Day, NSNotFound, NSNotFound);
        CHECK_EQUAL(ORDINAL(Day, Year), 91);
        CHECK_EQUAL(ORDINAL(Weekday, WeekOfYear), 7);
        CHECK_EQUAL(ORDINAL(WeekdayOrdinal, Month), 5);
        CHECK_EQUAL(ORDINAL(Month, Era), 2023 * 12 + 3);

        NSDateComponents *passed = [calendar components:NSUIntegerMax fromDate:at(2022, 10, 30, 9) toDate:date
                                                options:0];
        CHECK(passed.year == 1 && passed.month == 5 && passed.day == 1 && passed.hour == 3);
        CHECK_SAME([calendar dateByAddingComponents:passed toDate:at(2022, 10, 30, 9) options:0], date);
        CHECK_SAME([calendar dateByAddingUnit:NSCalendarUnitMonth value:-1 toDate:date options:0],
                   at(2024, 2, 29, 12));
        CHECK_SAME([calendar dateByAddingUnit:NSCalendarUnitDay value:1 toDate:date
                                      options:NSCalendarWrapComponents],
                   at(2024, 3, 1, 12));
        CHECK([calendar isDate:date inSameDayAsDate:at(2024, 3, 31, 0)] && [calendar isDateInWeekend:date]);
        CHECK(![calendar isDate:date inSameDayAsDate:at(2024, 4, 1, 0)] && ![calendar isDateInToday:date]);

        NSDateComponents *there = [calendar componentsInTimeZone:[NSTimeZone timeZoneForSecondsFromGMT:0]
                                                        fromDate:date];
        CHECK(there.hour == 10 && [calendar component:NSCalendarUnitHour fromDate:date] == 12);
        CHECK_EQUAL([[NSTimeZone timeZoneWithName:@"PST"] secondsFromGMTForDate:date], -7 * 3600);
        NSDateComponents *copy = there.copy;
        CHECK_SAME(copy, there);
        copy.hour = 0;
        CHECK(![copy isEqual:there]);
    }
}
