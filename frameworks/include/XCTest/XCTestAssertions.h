// The assertions. Each may end with a format literal and its arguments, which are evaluated only for a
// failure. Every other argument is evaluated once, and an exception from one is a failure. They work in
// any function and on any thread, and fail the test that is running.

#import <XCTest/XCTestAssertionsImpl.h>

#define XCTFail(...) _XCTPrimitiveFail(nil, __VA_ARGS__)

#define XCTAssert(expression, ...) _XCTPrimitiveAssertTrue(nil, expression, @#expression, __VA_ARGS__)
#define XCTAssertTrue(expression, ...) _XCTPrimitiveAssertTrue(nil, expression, @#expression, __VA_ARGS__)
#define XCTAssertFalse(expression, ...) _XCTPrimitiveAssertFalse(nil, expression, @#expression, __VA_ARGS__)
#define XCTAssertNil(expression, ...) _XCTPrimitiveAssertNil(nil, expression, @#expression, __VA_ARGS__)
#define XCTAssertNotNil(expression, ...) _XCTPrimitiveAssertNotNil(nil, expression, @#expression, __VA_ARGS__)

/// Compares with `isEqual:`. Nil is equal to nil.
#define XCTAssertEqualObjects(first, second, ...) \
    _XCTPrimitiveAssertEqualObjects(nil, first, @#first, second, @#second, __VA_ARGS__)
#define XCTAssertNotEqualObjects(first, second, ...) \
    _XCTPrimitiveAssertNotEqualObjects(nil, first, @#first, second, @#second, __VA_ARGS__)
/// Compares the addresses of two objects.
#define XCTAssertIdentical(first, second, ...) \
    _XCTPrimitiveAssertIdentical(nil, first, @#first, second, @#second, __VA_ARGS__)
#define XCTAssertNotIdentical(first, second, ...) \
    _XCTPrimitiveAssertNotIdentical(nil, first, @#first, second, @#second, __VA_ARGS__)

/// Compares numbers, pointers, or C++ objects that have `!=`.
#define XCTAssertEqual(first, second, ...) \
    _XCTPrimitiveAssertEqual(nil, first, @#first, second, @#second, __VA_ARGS__)
#define XCTAssertNotEqual(first, second, ...) \
    _XCTPrimitiveAssertNotEqual(nil, first, @#first, second, @#second, __VA_ARGS__)
#define XCTAssertGreaterThan(first, second, ...) \
    _XCTPrimitiveAssertGreaterThan(nil, first, @#first, second, @#second, __VA_ARGS__)
#define XCTAssertGreaterThanOrEqual(first, second, ...) \
    _XCTPrimitiveAssertGreaterThanOrEqual(nil, first, @#first, second, @#second, __VA_ARGS__)
#define XCTAssertLessThan(first, second, ...) \
    _XCTPrimitiveAssertLessThan(nil, first, @#first, second, @#second, __VA_ARGS__)
#define XCTAssertLessThanOrEqual(first, second, ...) \
    _XCTPrimitiveAssertLessThanOrEqual(nil, first, @#first, second, @#second, __VA_ARGS__)

/// The two differ by at most `accuracy`. NaN is equal to nothing.
#define XCTAssertEqualWithAccuracy(first, second, accuracy, ...)                                      \
    _XCTPrimitiveAssertEqualWithAccuracy(nil, first, @#first, second, @#second, accuracy, @#accuracy, \
                                         __VA_ARGS__)
#define XCTAssertNotEqualWithAccuracy(first, second, accuracy, ...)                                      \
    _XCTPrimitiveAssertNotEqualWithAccuracy(nil, first, @#first, second, @#second, accuracy, @#accuracy, \
                                            __VA_ARGS__)

#define XCTAssertThrows(expression, ...) _XCTPrimitiveAssertThrows(nil, expression, @#expression, __VA_ARGS__)
#define XCTAssertThrowsSpecific(expression, exception_class, ...) \
    _XCTPrimitiveAssertThrowsSpecific(nil, expression, @#expression, exception_class, __VA_ARGS__)
#define XCTAssertThrowsSpecificNamed(expression, exception_class, exception_name, ...)                     \
    _XCTPrimitiveAssertThrowsSpecificNamed(nil, expression, @#expression, exception_class, exception_name, \
                                           __VA_ARGS__)

#define XCTAssertNoThrow(expression, ...) \
    _XCTPrimitiveAssertNoThrow(nil, expression, @#expression, __VA_ARGS__)
#define XCTAssertNoThrowSpecific(expression, exception_class, ...) \
    _XCTPrimitiveAssertNoThrowSpecific(nil, expression, @#expression, exception_class, __VA_ARGS__)
#define XCTAssertNoThrowSpecificNamed(expression, exception_class, exception_name, ...)                     \
    _XCTPrimitiveAssertNoThrowSpecificNamed(nil, expression, @#expression, exception_class, exception_name, \
                                            __VA_ARGS__)
