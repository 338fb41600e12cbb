// Runs tests in order, between a set-up and a tear-down.

#import "Discovery.h"
#import "Running.h"
#import "Steps.h"

@implementation XCTestSuite {
    NSString *_name;
    NSMutableArray<XCTest *> *_tests;
    Class _testCaseClass;
}

+ (XCTestSuite *)defaultTestSuite {
    NSMutableArray<XCTestSuite *> *suites = [NSMutableArray array];
    for (Class cls in XCTestCase.allSubclasses) {
        XCTestSuite *suite = [cls defaultTestSuite];
        if (suite) [suites addObject:suite];
    }
    [suites sortUsingComparator:^(XCTest *a, XCTest *b) { return [a.name compare:b.name]; }];
    XCTestSuite *all = [self testSuiteWithName:@"All tests"];
    for (XCTestSuite *suite in suites) [all addTest:suite];
    return all;
}

+ (instancetype)testSuiteForTestCaseClass:(Class)cls {
    XCTestSuite *suite = [self testSuiteWithName:NSStringFromClass(cls)];
    if (![cls isSubclassOfClass:XCTestCase.class]) return suite;
    suite->_testCaseClass = cls;
    for (NSInvocation *invocation in [cls testInvocations])
        [suite addTest:[cls testCaseWithInvocation:invocation]];
    return suite;
}

+ (instancetype)testSuiteForTestCaseWithName:(NSString *)name {
    NSArray<NSString *> *parts = [name componentsSeparatedByString:@"/"];
    Class cls = NSClassFromString(parts[0]);
    if (!cls) return [self testSuiteWithName:name];
    XCTestSuite *suite = [self testSuiteForTestCaseClass:cls];
    if (parts.count > 1)
        [suite objrt_keepTestCases:^BOOL(XCTestCase *test) {
            return [NSStringFromSelector(test.invocation.selector) isEqual:parts[1]];
        }];
    return suite;
}

+ (instancetype)testSuiteWithName:(NSString *)name {
    return [[self alloc] initWithName:name];
}

- (instancetype)initWithName:(NSString *)name {
    if (!(self = [super init])) return nil;
    _name = [name copy];
    _tests = [NSMutableArray array];
    return self;
}

- (instancetype)init {
    return [self initWithName:NSStringFromClass(self.class)];
}

- (NSString *)name { return _name; }
- (NSArray *)tests { return [_tests copy]; }
- (Class)testRunClass { return XCTestSuiteRun.class; }
- (void)addTest:(XCTest *)test { [_tests addObject:test]; }
- (void)setUp { [_testCaseClass setUp]; }
- (void)tearDown { [_testCaseClass tearDown]; }

- (NSUInteger)testCaseCount {
    NSUInteger count = 0;
    for (XCTest *test in self.tests) count += test.testCaseCount;
    return count;
}

- (void)objrt_runChildren {
    XCTestSuiteRun *run = (XCTestSuiteRun *)self.testRun;
    for (XCTest *test in self.tests) {
        @autoreleasepool {
            if (run.hasBeenSkipped) [test objrt_skipWith:run];
            else [test runTest];
            if (test.testRun) [run addTestRun:test.testRun];
        }
    }
}

- (void)performTest:(XCTestSuiteRun *)run {
    [self objrt_perform:run body:^{
        // An abstract class has no tests, and its +setUp may count on a subclass.
        if (!self.tests.count) return;
        if ([self objrt_attemptWithError:^(NSError **error) { return [self setUpWithError:error]; }])
            [self objrt_attempt:^{ [self setUp]; }];
        [self objrt_runChildren];
        [self objrt_attempt:^{ [self tearDown]; }];
        [self objrt_attemptWithError:^(NSError **error) { return [self tearDownWithError:error]; }];
    }];
}

@end

@implementation XCTestSuite (ObjrtHosting)

- (void)objrt_keepTestCases:(BOOL (NS_NOESCAPE ^)(XCTestCase *))keep {
    NSMutableArray *kept = [NSMutableArray array];
    for (__kindof XCTest *test in _tests) {
        if ([test isKindOfClass:XCTestSuite.class]) [test objrt_keepTestCases:keep];
        if ([test isKindOfClass:XCTestCase.class] ? keep(test) : test.testCaseCount) [kept addObject:test];
    }
    _tests = kept;
}

@end
