// Each assertion passes, fails with its exact message, evaluates its arguments once, and survives
// their exceptions. The programs that include this differ in language and in memory management.
#include "transcript.h"

#define PASSES(assertion) (RUN(assertion), ({ HEARD("end"); }))
#define FAILS(assertion, message) (RUN(assertion), ({ HEARD(message "|end"); }))

@interface Special : NSException
@end
@implementation Special
@end

static id boom(void) {
    @throw [NSException exceptionWithName:@"Name" reason:@"why" userInfo:nil];
}

static int calls;
static int counted(int value) { return calls++, value; }
static id countedObject(id object) { return calls++, object; }

static void truth_and_objects(void) {
    PASSES(XCTAssert(1); XCTAssertTrue(0x100); XCTAssertTrue(test); XCTAssertFalse(0); XCTAssertTrue(0.5));
    PASSES(XCTAssertNil(nil); XCTAssertNotNil(@1); XCTAssertNotNil(^{}); XCTAssertNotNil([NSObject class]));
    PASSES(XCTAssertEqualObjects(nil, nil); XCTAssertEqualObjects(@[ @1 ], @[ @1 ]));
    PASSES(XCTAssertNotEqualObjects(@1, nil); XCTAssertIdentical(test, test));
    PASSES(XCTAssertNotIdentical(test, @1));
    FAILS(XCTFail(), "failed");
    FAILS(XCTFail(@"%d%% of %@", 5, @"é"), "failed - 5% of é");
    FAILS(XCTFail("plain"), "failed - plain");
    FAILS(XCTAssert(5 % 5), "((5 % 5) is true) failed");
    FAILS(XCTAssertTrue(1 > 2, @"no"), "((1 > 2) is true) failed - no");
    FAILS(XCTAssertFalse(0x100), "((0x100) is false) failed");
    FAILS(XCTAssertNil(@"%@"), "((@\"%@\") == nil) failed: \"%@\"");
    FAILS(XCTAssertNotNil(@{}[@1]), "((@{}[@1]) != nil) failed");
    FAILS(XCTAssertEqualObjects(@{}[@1], @2),
          "((@{}[@1]) equal to (@2)) failed: (\"(null)\") is not equal to (\"2\")");
    FAILS(XCTAssertNotEqualObjects(@1, @1), "((@1) not equal to (@1)) failed: (\"1\") is equal to (\"1\")");
    FAILS(XCTAssertIdentical(@1, @2), "((@1) identical to (@2)) failed: (\"1\") is not identical to (\"2\")");
    FAILS(XCTAssertNotIdentical(@1, @1),
          "((@1) not identical to (@1)) failed: (\"1\") is identical to (\"1\")");

    RUN(XCTFail());
    CHECK_PLACE(1);
    CHECK_EQUAL(lastIssue.type, XCTIssueTypeAssertionFailure);
    heard();
    // A macro in an argument is shown as it was written.
    run_test(^(__unused XCTestCase *test) { XCTAssertTrue(EXIT_SUCCESS); });
    HEARD("((EXIT_SUCCESS) is true) failed|end");
}

static void values(void) {
    struct { unsigned bits : 3; } field = {5};
    PASSES(XCTAssertEqual(@[].count, 0); XCTAssertEqual(field.bits, 5); XCTAssertEqual(test, test));
    PASSES(XCTAssertEqual(@{}[@1], nil); XCTAssertEqual(getenv("="), (void *)0));
    PASSES(XCTAssertNotEqual(test.class, Nil));
    PASSES(XCTAssertEqual(test.invocation.selector, @selector(runBody)); XCTAssertNotEqual(NAN, NAN));
    PASSES(XCTAssertGreaterThan(2, 1); XCTAssertGreaterThanOrEqual(1, 1); XCTAssertLessThan(1, 1.5));
    PASSES(XCTAssertLessThanOrEqual(1, 1); XCTAssertEqualWithAccuracy(1u, 2u, 1u));
    PASSES(XCTAssertEqualWithAccuracy(INFINITY, INFINITY, 0); XCTAssertNotEqualWithAccuracy(1, 3, 1));
    FAILS(XCTAssertEqual(-1, 2L), "((-1) equal to (2L)) failed: (\"-1\") is not equal to (\"2\")");
    FAILS(XCTAssertEqual(~0ul, (short)2),
          "((~0ul) equal to ((short)2)) failed: (\"18446744073709551615\") is not equal to (\"2\")");
    FAILS(XCTAssertEqual(.1 + .2, .3),
          "((.1 + .2) equal to (.3)) failed: (\"0.30000000000000004\") is not equal to (\"0.3\")");
    FAILS(XCTAssertEqual(.1f, 2.5L), "((.1f) equal to (2.5L)) failed: (\"0.1\") is not equal to (\"2.5\")");
    FAILS(XCTAssertEqual(@selector(a), @selector(b:)),
          "((@selector(a)) equal to (@selector(b:))) failed: (\"a\") is not equal to (\"b:\")");
    FAILS(XCTAssertEqual(test.class, Special.class),
          "((test.class) equal to (Special.class)) failed: (\"BlockCase\") is not equal to (\"Special\")");
    FAILS(XCTAssertEqual((char *)16, (char *)0),
          "(((char *)16) equal to ((char *)0)) failed: (\"0x10\") is not equal to (\"0x0\")");
    FAILS(XCTAssertNotEqual(1, 1), "((1) not equal to (1)) failed: (\"1\") is equal to (\"1\")");
    FAILS(XCTAssertGreaterThan(1, 1), "((1) greater than (1)) failed: (\"1\") is not greater than (\"1\")");
    FAILS(XCTAssertGreaterThanOrEqual(1, 2),
          "((1) greater than or equal to (2)) failed: (\"1\") is less than (\"2\")");
    FAILS(XCTAssertLessThan(1, 1), "((1) less than (1)) failed: (\"1\") is not less than (\"1\")");
    FAILS(XCTAssertLessThanOrEqual(2, 1),
          "((2) less than or equal to (1)) failed: (\"2\") is greater than (\"1\")");
    FAILS(XCTAssertEqualWithAccuracy(1, 2., .5),
          "((1) equal to (2.) +/- (.5)) failed: (\"1\") is not equal to (\"2\") +/- (\"0.5\")");
    FAILS(XCTAssertNotEqualWithAccuracy(1, 2, 1),
          "((1) not equal to (2) +/- (1)) failed: (\"1\") is equal to (\"2\") +/- (\"1\")");
    CHECK_EQUAL(RUN(XCTAssertEqualWithAccuracy(NAN, 1, 9)).failureCount, 1);
    heard();
    CHECK_TEXT(_XCTDescriptionForValue([NSValue valueWithRange:NSMakeRange(1, 2)]).UTF8String,
               "<01000000 00000000 02000000 00000000>");
}

static void exceptions(void) {
    PASSES(XCTAssertThrows(boom()); XCTAssertThrowsSpecific(boom(), NSException); XCTAssertNoThrow(abs(1)));
    PASSES(XCTAssertThrowsSpecificNamed(boom(), NSException, @"Name"));
    PASSES(XCTAssertNoThrowSpecific(boom(), Special));
    PASSES(XCTAssertNoThrowSpecificNamed(boom(), NSException, @"Other"));
    FAILS(XCTAssertThrows(1), "((1) throws) failed");
    FAILS(XCTAssertThrowsSpecific(1, Special), "((1) throws <Special>) failed");
    FAILS(XCTAssertThrowsSpecific(boom(), Special),
          "((boom()) throws <Special>) failed: throwing <NSException, \"Name\", \"why\">");
    FAILS(XCTAssertThrowsSpecificNamed(1, Special, @"N"), "((1) throws <Special, \"N\">) failed");
    FAILS(XCTAssertThrowsSpecificNamed(boom(), NSException, @"N"),
          "((boom()) throws <NSException, \"N\">) failed: throwing <NSException, \"Name\", \"why\">");
    FAILS(XCTAssertNoThrow(boom(), @"m"), "((boom()) does not throw) failed: throwing \"why\" - m");
    FAILS(XCTAssertNoThrowSpecific(boom(), NSException),
          "((boom()) does not throw <NSException>) failed: throwing <NSException, \"Name\", \"why\">");
    FAILS(XCTAssertNoThrowSpecificNamed(boom(), NSException, @"Name"),
          "((boom()) does not throw <NSException, \"Name\">) failed: "
          "throwing <NSException, \"Name\", \"why\">");
    FAILS(XCTAssertNil(boom()), "((boom()) == nil) failed: throwing \"why\"");
    FAILS(XCTAssertEqual([boom() hash], 1), "(([boom() hash]) equal to (1)) failed: throwing \"why\"");
    CHECK_EQUAL(lastIssue.type, XCTIssueTypeUncaughtException);

    // What ends a test is not the exception that an assertion was waiting for.
    RUN(test.continueAfterFailure = NO; XCTAssertThrows(XCTFail(@"inner")));
    HEARD("failed - inner");
}

static void evaluation(void) {
    RUN(XCTAssertTrue(counted(0)); XCTAssertFalse(counted(1)); XCTAssertNil(countedObject(@1));
        XCTAssertEqual(counted(1), counted(2)); XCTAssertEqualObjects(countedObject(@1), countedObject(@2));
        XCTAssertEqualWithAccuracy(counted(1), counted(5), counted(1));
        XCTAssertThrowsSpecificNamed((counted(1), boom()), NSException, countedObject(@"N"));
        XCTAssertTrue(0, @"%d", counted(1)); XCTAssertTrue(1, @"%d", counted(1)));
    CHECK_EQUAL(calls, 13);
    heard();
}

static void check_assertions(void) {
    listen_to_tests();
    truth_and_objects();
    values();
    exceptions();
    evaluation();
}
