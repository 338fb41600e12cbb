// Times ten runs of a block, and prints them.

#import "Clock.h"
#import "Expectations.h"
#import "Running.h"

XCTPerformanceMetric const XCTPerformanceMetric_WallClockTime =
    @"com.apple.XCTPerformanceMetric_WallClockTime";

enum { runCount = 10 };

/// One run of the block. Each time is zero until it has come.
@interface ObjrtStopwatch : NSObject
@property double start, stop;
@end

@implementation ObjrtStopwatch
@end

static void report(NSString *name, const double times[runCount]) {
    double mean = 0, variance = 0;
    NSMutableArray *values = [NSMutableArray array];
    for (int i = 0; i < runCount; i++) mean += times[i] / runCount;
    for (int i = 0; i < runCount; i++) {
        variance += (times[i] - mean) * (times[i] - mean) / runCount;
        [values addObject:[NSString stringWithFormat:@"%f", times[i]]];
    }
    printf("Test Case '%s' measured [Time, seconds] average: %.3f, relative standard deviation: %.3f%%, "
           "values: [%s]\n",
           name.UTF8String, mean, mean ? 100 * sqrt(variance) / mean : 0,
           [values componentsJoinedByString:@", "].UTF8String);
    fflush(stdout);
}

@implementation XCTestCase (Performance)

+ (NSArray *)defaultPerformanceMetrics {
    return @[ XCTPerformanceMetric_WallClockTime ];
}

- (void)measureBlock:(void (NS_NOESCAPE ^)(void))block {
    NSArray *metrics = [self.class defaultPerformanceMetrics];
    [self measureMetrics:metrics automaticallyStartMeasuring:YES forBlock:block];
}

- (void)measureMetrics:(NSArray *)metrics
    automaticallyStartMeasuring:(BOOL)automatically
                       forBlock:(void (NS_NOESCAPE ^)(void))block {
    if (!metrics.count) API_VIOLATION("at least one metric must be provided to measure.");
    for (NSString *metric in metrics)
        if (![metric isEqual:XCTPerformanceMetric_WallClockTime])
            API_VIOLATION("unknown metric: %@.", metric);
    if (self.testRun.objrt_stopwatch) API_VIOLATION("can only record one set of metrics per test method.");

    double times[runCount];
    for (int i = 0; i < runCount; i++) {
        ObjrtStopwatch *stopwatch = self.testRun.objrt_stopwatch = [ObjrtStopwatch new];
        @autoreleasepool {
            if (automatically) [self startMeasuring];
            block();
            if (!stopwatch.start) API_VIOLATION("-startMeasuring must be called during the block.");
            if (!stopwatch.stop) [self stopMeasuring];
        }
        times[i] = stopwatch.stop - stopwatch.start;
    }
    report(self.name, times);
}

- (void)startMeasuring {
    ObjrtStopwatch *stopwatch = self.testRun.objrt_stopwatch;
    if (!stopwatch || stopwatch.start)
        API_VIOLATION("-startMeasuring can be called only once, from a block that is being measured.");
    stopwatch.start = now();
}

- (void)stopMeasuring {
    double time = now();
    ObjrtStopwatch *stopwatch = self.testRun.objrt_stopwatch;
    if (!stopwatch.start || stopwatch.stop)
        API_VIOLATION("-stopMeasuring can be called only once, after measuring has started.");
    stopwatch.stop = time;
}

@end
