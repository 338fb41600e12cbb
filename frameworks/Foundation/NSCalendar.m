// A calendar's arithmetic, by ICU. Base 1.31 gives zero for every range and ordinal, and for differences
// that include the era. It also shares one ICU calendar between threads, where this opens one each time.

#import <unicode/ucal.h>

#import "overriding.h"

@interface NSCalendar (Base)
- (UCalendar *)_openCalendarFor:(NSTimeZone *)zone;
@end

// A unit is `size` of ICU's field. The longest come first, which is the order of a difference.
typedef struct {
    NSCalendarUnit unit;
    UCalendarDateFields field;
    int size;
} Unit;

static const Unit units[] = {
    {NSCalendarUnitEra, UCAL_ERA, 1},
    {NSCalendarUnitYear, UCAL_YEAR, 1},
    {NSCalendarUnitYearForWeekOfYear, UCAL_YEAR_WOY, 1},
    {NSCalendarUnitQuarter, UCAL_MONTH, 3},
    {NSCalendarUnitMonth, UCAL_MONTH, 1},
    {NSCalendarUnitWeekOfYear, UCAL_WEEK_OF_YEAR, 1},
    {NSWeekCalendarUnit, UCAL_WEEK_OF_YEAR, 1},
    {NSCalendarUnitWeekOfMonth, UCAL_WEEK_OF_MONTH, 1},
    {NSCalendarUnitDay, UCAL_DATE, 1},
    {NSCalendarUnitWeekdayOrdinal, UCAL_DAY_OF_WEEK_IN_MONTH, 1},
    {NSCalendarUnitWeekday, UCAL_DAY_OF_WEEK, 1},
    {NSCalendarUnitHour, UCAL_HOUR_OF_DAY, 1},
    {NSCalendarUnitMinute, UCAL_MINUTE, 1},
    {NSCalendarUnitSecond, UCAL_SECOND, 1},
    {0, 0, 0},
};

static const NSCalendarUnit weeks = NSCalendarUnitWeekOfYear | NSWeekCalendarUnit | NSCalendarUnitWeekOfMonth;
static const NSCalendarUnit days = NSCalendarUnitDay | NSCalendarUnitWeekday | NSCalendarUnitWeekdayOrdinal;

static const Unit *find(NSCalendarUnit unit) {
    const Unit *found = units;
    while (found->unit && found->unit != unit) found++;
    return found->unit ? found : NULL;
}

// An ICU calendar and its status. It is closed at the end of its scope.
typedef struct {
    UCalendar *calendar;
    UErrorCode status;
} Cursor;

static void closeCursor(Cursor *cursor) { ucal_close(cursor->calendar); }
#define CURSOR __attribute__((cleanup(closeCursor))) Cursor

static UDate millisecondsOf(NSDate *date) { return floor(date.timeIntervalSince1970 * 1000); }

static Cursor cursorAt(NSCalendar *calendar, NSDate *date) {
    Cursor cursor = {[calendar _openCalendarFor:calendar.timeZone], U_ZERO_ERROR};
    ucal_setAttribute(cursor.calendar, UCAL_FIRST_DAY_OF_WEEK, (int32_t)calendar.firstWeekday);
    ucal_setAttribute(cursor.calendar, UCAL_MINIMAL_DAYS_IN_FIRST_WEEK,
                      (int32_t)calendar.minimumDaysInFirstWeek);
    // Where the clocks skip midnight, the day starts when they land.
    ucal_setAttribute(cursor.calendar, UCAL_SKIPPED_WALL_TIME, UCAL_WALLTIME_NEXT_VALID);
    ucal_setMillis(cursor.calendar, millisecondsOf(date), &cursor.status);
    return cursor;
}

static int32_t get(Cursor *at, UCalendarDateFields field) {
    return ucal_get(at->calendar, field, &at->status);
}

static void add(Cursor *at, UCalendarDateFields field, int32_t amount) {
    ucal_add(at->calendar, field, amount, &at->status);
}

static UDate now(Cursor *at) { return ucal_getMillis(at->calendar, &at->status); }

static NSDate *dateAt(Cursor *at, double extraSeconds) {
    UDate time = now(at);
    return U_SUCCESS(at->status) ? [NSDate dateWithTimeIntervalSince1970:time / 1000 + extraSeconds] : nil;
}

// ICU counts months from 0.
static NSInteger valueOf(Cursor *at, const Unit *unit) {
    return get(at, unit->field) / unit->size + (unit->field == UCAL_MONTH);
}

// Goes back to the start of the unit that the cursor is in. It is not for eras.
static void rewindTo(Cursor *at, NSCalendarUnit unit) {
    add(at, UCAL_MILLISECOND, -get(at, UCAL_MILLISECOND));
    if (unit == NSCalendarUnitSecond) return;
    add(at, UCAL_SECOND, -get(at, UCAL_SECOND));
    if (unit == NSCalendarUnitMinute) return;
    add(at, UCAL_MINUTE, -get(at, UCAL_MINUTE));
    if (unit == NSCalendarUnitHour) return;
    if (unit == NSCalendarUnitYearForWeekOfYear) add(at, UCAL_DATE, -7 * (get(at, UCAL_WEEK_OF_YEAR) - 1));
    if (unit & (weeks | NSCalendarUnitYearForWeekOfYear)) add(at, UCAL_DATE, 1 - get(at, UCAL_DOW_LOCAL));
    if (unit == NSCalendarUnitQuarter) add(at, UCAL_MONTH, -(get(at, UCAL_MONTH) % 3));
    if (unit & (NSCalendarUnitQuarter | NSCalendarUnitMonth)) add(at, UCAL_DATE, 1 - get(at, UCAL_DATE));
    if (unit == NSCalendarUnitYear) add(at, UCAL_DATE, 1 - get(at, UCAL_DAY_OF_YEAR));
    ucal_set(at->calendar, UCAL_HOUR_OF_DAY, 0);
    ucal_set(at->calendar, UCAL_MINUTE, 0);
}

@implementation NSCalendar (Arithmetic)

- (NSDateComponents *)components:(NSUInteger)wanted fromDate:(NSDate *)date {
    CURSOR at = cursorAt(self, date);
    NSDateComponents *components = [[NSDateComponents new] autorelease];
    for (const Unit *unit = units; unit->unit; unit++)
        if (wanted & unit->unit) [components setValue:valueOf(&at, unit) forComponent:unit->unit];
    double seconds = date.timeIntervalSinceReferenceDate;
    if (wanted & NSCalendarUnitNanosecond) components.nanosecond = (seconds - floor(seconds)) * 1e9;
    if (wanted & NSCalendarUnitCalendar) components.calendar = self;
    if (wanted & NSCalendarUnitTimeZone) components.timeZone = self.timeZone;
    return U_SUCCESS(at.status) ? components : nil;
}

- (NSDateComponents *)components:(NSUInteger)wanted
                        fromDate:(NSDate *)start
                          toDate:(NSDate *)end
                         options:(NSUInteger)__unused options {
    CURSOR at = cursorAt(self, start);
    CURSOR goal = cursorAt(self, end);
    NSDateComponents *components = [[NSDateComponents new] autorelease];
    if (wanted & NSCalendarUnitWeekOfYear) wanted &= ~NSWeekCalendarUnit;
    for (const Unit *unit = units; unit->unit; unit++) {
        if (!(wanted & unit->unit)) continue;
        // Eras have no length, so the years count across them. As on Apple's systems, quarters take no
        // months away, and a year of weeks gives way to a plain one.
        if (unit->unit == NSCalendarUnitEra)
            components.era = get(&goal, UCAL_ERA) - get(&at, UCAL_ERA);
        else if (unit->unit == NSCalendarUnitQuarter && wanted & NSCalendarUnitMonth)
            components.quarter = 0;
        else if (unit->unit == NSCalendarUnitYearForWeekOfYear && wanted & NSCalendarUnitYear)
            components.yearForWeekOfYear = 0;
        else {
            UCalendarDateFields field = unit->field == UCAL_YEAR ? UCAL_EXTENDED_YEAR : unit->field;
            int32_t count = ucal_getFieldDifference(at.calendar, now(&goal), field, &at.status);
            add(&at, field, -(count % unit->size));
            [components setValue:count / unit->size forComponent:unit->unit];
        }
    }
    if (wanted & NSCalendarUnitNanosecond) {
        double rest = (now(&goal) - now(&at)) * 1e6;
        components.nanosecond = fabs(rest) < 9e18 ? (NSInteger)rest : NSDateComponentUndefined;
    }
    return U_SUCCESS(at.status) ? components : nil;
}

- (NSDate *)dateByAddingComponents:(NSDateComponents *)components
                            toDate:(NSDate *)date
                           options:(NSUInteger)options {
    CURSOR at = cursorAt(self, date);
    ucal_setAttribute(at.calendar, UCAL_SKIPPED_WALL_TIME, UCAL_WALLTIME_LAST);
    for (const Unit *unit = units; unit->unit; unit++) {
        NSInteger amount = [components valueForComponent:unit->unit];
        if (amount == NSDateComponentUndefined || unit->unit == NSWeekCalendarUnit) continue;
        if (amount > INT32_MAX / unit->size || amount < INT32_MIN / unit->size) return nil;
        (options & NSCalendarWrapComponents ? ucal_roll : ucal_add)(at.calendar, unit->field,
                                                                    (int32_t)amount * unit->size, &at.status);
    }
    double lost = date.timeIntervalSince1970 - millisecondsOf(date) / 1000;
    NSInteger nanoseconds = components.nanosecond == NSDateComponentUndefined ? 0 : components.nanosecond;
    return dateAt(&at, lost + nanoseconds / 1e9);
}

- (BOOL)rangeOfUnit:(NSCalendarUnit)which
          startDate:(NSDate **)start
           interval:(NSTimeInterval *)length
            forDate:(NSDate *)date {
    const Unit *unit = find(which & days ? NSCalendarUnitDay : which);
    if (!unit || which == NSCalendarUnitEra) return NO;
    CURSOR at = cursorAt(self, date);
    rewindTo(&at, unit->unit);
    NSDate *first = dateAt(&at, 0);
    if (which == NSCalendarUnitYearForWeekOfYear)
        add(&at, UCAL_DATE, 7 * 54);
    else
        add(&at, unit->field == UCAL_YEAR ? UCAL_EXTENDED_YEAR : unit->field, unit->size);
    rewindTo(&at, unit->unit);
    NSDate *next = dateAt(&at, 0);
    if (!next) return NO;
    if (start) *start = first;
    if (length) *length = [next timeIntervalSinceDate:first];
    return YES;
}

- (NSUInteger)ordinalityOfUnit:(NSCalendarUnit)smaller inUnit:(NSCalendarUnit)larger forDate:(NSDate *)date {
    const Unit *small = find(smaller), *large = find(larger);
    if (!small || !large || small <= large) return NSNotFound;
    NSDate *start;
    if (larger == NSCalendarUnitEra) {
        NSDateComponents *first = [self components:NSCalendarUnitEra fromDate:date];
        first.year = first.month = first.day = 1;
        if (smaller == NSCalendarUnitYear) return [self component:smaller fromDate:date];
        start = [self dateFromComponents:first];
        if ([start compare:date] == NSOrderedDescending) return NSNotFound;
    } else if (![self rangeOfUnit:larger startDate:&start interval:NULL forDate:date]) {
        return NSNotFound;
    }
    // A week that began before the larger unit did is its first.
    if (smaller & weeks) [self rangeOfUnit:smaller startDate:&start interval:NULL forDate:start];
    if (smaller == NSCalendarUnitWeekday) smaller = NSCalendarUnitWeekdayOrdinal;
    if (smaller == NSCalendarUnitWeekdayOrdinal && larger & weeks) smaller = NSCalendarUnitDay;
    NSDateComponents *passed = [self components:smaller fromDate:start toDate:date options:0];
    return passed ? (NSUInteger)[passed valueForComponent:smaller] + 1 : NSNotFound;
}

- (NSRange)rangeOfUnit:(NSCalendarUnit)smaller inUnit:(NSCalendarUnit)larger forDate:(NSDate *)date {
    const Unit *small = find(smaller), *large = find(larger);
    NSDate *start;
    NSTimeInterval length;
    if (!small || !large || small <= large ||
        ![self rangeOfUnit:larger startDate:&start interval:&length forDate:date])
        return NSMakeRange(NSNotFound, NSNotFound);
    if (smaller == NSCalendarUnitHour) return NSMakeRange(0, 24);
    if (smaller & (NSCalendarUnitMinute | NSCalendarUnitSecond)) return NSMakeRange(0, 60);
    if (smaller == NSCalendarUnitWeekday) return NSMakeRange(1, 7);
    NSDate *end = [start dateByAddingTimeInterval:length - 1];
    NSUInteger count = [self ordinalityOfUnit:smaller inUnit:larger forDate:end];
    // Months and weeks of the year keep their numbers in any larger unit, as days do in a week.
    BOOL numbered =
        smaller & (NSCalendarUnitMonth | NSCalendarUnitWeekOfYear | NSWeekCalendarUnit) || larger & weeks;
    BOOL isYear = (larger & (NSCalendarUnitYear | NSCalendarUnitYearForWeekOfYear)) != 0;
    CURSOR at = cursorAt(self, start);
    return NSMakeRange(numbered && !isYear ? valueOf(&at, small) : 1, count);
}

- (BOOL)isDateInWeekend:(NSDate *)date {
    CURSOR at = cursorAt(self, date);
    return ucal_isWeekend(at.calendar, now(&at), &at.status);
}

@end
