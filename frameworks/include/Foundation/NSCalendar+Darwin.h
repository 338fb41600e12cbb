// What Apple's NSCalendar has and Base's lacks, of what categories on NSDate use.

#import <Foundation/NSCalendar.h>

@interface NSCalendar (Darwin)
- (NSDate *)startOfDayForDate:(NSDate *)date;
- (NSDate *)dateByAddingUnit:(NSCalendarUnit)unit
                       value:(NSInteger)value
                      toDate:(NSDate *)date
                     options:(NSCalendarOptions)options;
/// Every component.
- (NSDateComponents *)componentsInTimeZone:(NSTimeZone *)zone fromDate:(NSDate *)date;
/// Two dates in the same such unit of time are equal.
- (NSComparisonResult)compareDate:(NSDate *)date
                           toDate:(NSDate *)other
                toUnitGranularity:(NSCalendarUnit)unit;
- (BOOL)isDate:(NSDate *)date equalToDate:(NSDate *)other toUnitGranularity:(NSCalendarUnit)unit;
- (BOOL)isDate:(NSDate *)date inSameDayAsDate:(NSDate *)other;
- (BOOL)isDateInToday:(NSDate *)date;
- (BOOL)isDateInTomorrow:(NSDate *)date;
- (BOOL)isDateInYesterday:(NSDate *)date;
- (BOOL)isDateInWeekend:(NSDate *)date;
@end
