// Dates and absolute times.

#import "bridge.h"

const CFTimeInterval kCFAbsoluteTimeIntervalSince1970 = 978307200;
const CFTimeInterval kCFAbsoluteTimeIntervalSince1904 = 3061152000;

CFAbsoluteTime CFAbsoluteTimeGetCurrent(void) { return [NSDate timeIntervalSinceReferenceDate]; }

CFTypeID CFDateGetTypeID(void) { return (CFTypeID)NSDate.class; }

CFDateRef CFDateCreate(ALLOCATOR, CFAbsoluteTime time) {
    return (CFDateRef)[[NSDate alloc] initWithTimeIntervalSinceReferenceDate:time];
}

CFAbsoluteTime CFDateGetAbsoluteTime(CFDateRef date) {
    return [(NSDate *)date timeIntervalSinceReferenceDate];
}

CFTimeInterval CFDateGetTimeIntervalSinceDate(CFDateRef date, CFDateRef other) {
    return [(NSDate *)date timeIntervalSinceDate:(NSDate *)other];
}

CFComparisonResult CFDateCompare(CFDateRef first, CFDateRef second, __unused void *context) {
    return (CFComparisonResult)[(NSDate *)first compare:(NSDate *)second];
}
