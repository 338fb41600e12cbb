// What the assertions expand to. The names that start with _XCT are Apple's private ones, on which
// libraries build assertions of their own. A `test` of nil means the one that is running.
//
// A failure reads "(CLAIM) failed: FAULT - MESSAGE". An assertion looks for a fault inside @try, and
// reports it outside, because the report may throw to end the test.

#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

@class XCTestCase;

OBJC_EXTERN XCTestCase *_Nullable _XCTCurrentTestCase(void);
OBJC_EXTERN void _XCTFailureHandler(XCTestCase *_Nullable test, BOOL expected, const char *filePath,
                                    NSUInteger lineNumber, NSString *condition, NSString *_Nullable format,
                                    ...) NS_FORMAT_FUNCTION(6, 7);
OBJC_EXTERN void _XCTPreformattedFailureHandler(XCTestCase *_Nullable test, BOOL expected, NSString *filePath,
                                                NSUInteger lineNumber, NSString *condition,
                                                NSString *_Nullable message);
OBJC_EXTERN NSString *_XCTDescriptionForValue(NSValue *value);

/// "(CLAIM) failed", and the fault unless it is empty.
OBJC_EXTERN NSString *objrt_xct_condition(NSString *fault, NSString *claimFormat, ...);
OBJC_EXTERN NSString *objrt_xct_format(NSString *format, ...);
OBJC_EXTERN NSString *objrt_xct_describeValue(const void *value, const char *type, size_t size);
/// The fault of throwing this. Nil stands for an exception that is not an object.
OBJC_EXTERN NSString *objrt_xct_throwing(id _Nullable thrown);
/// The fault of throwing this, with its class and name.
OBJC_EXTERN NSString *objrt_xct_throwingNamed(id _Nullable thrown);
/// Whether this is of the class, and has the name unless that is nil.
OBJC_EXTERN BOOL objrt_xct_matches(id _Nullable thrown, Class cls, NSString *_Nullable name);
/// Throws again if this is a skip, or a failure that ends the test.
OBJC_EXTERN void objrt_xct_passInterruption(id thrown);

NS_ASSUME_NONNULL_END

// A literal that has become a variable would bring warnings that the user's own comparison has not.
#define OBJRT_XCT_STATEMENT(...)                                          \
    __extension__({                                                       \
        _Pragma("clang diagnostic push")                                  \
        _Pragma("clang diagnostic ignored \"-Wformat-zero-length\"")      \
        _Pragma("clang diagnostic ignored \"-Wsign-compare\"")            \
        _Pragma("clang diagnostic ignored \"-Wpointer-integer-compare\"") \
        _Pragma("clang diagnostic ignored \"-Wauto-var-id\"")             \
        _Pragma("clang diagnostic ignored \"-Wshadow\"")                  \
        __VA_ARGS__                                                       \
        _Pragma("clang diagnostic pop")                                   \
        (void)0;                                                          \
    })

#define OBJRT_XCT_UNWRAP(...) __VA_ARGS__

// `check` and `caught` are statements, and `claim` is a format with its arguments, each in parentheses.
#define OBJRT_XCT_TRY(test, claim, check, caught, ...)                  \
    OBJRT_XCT_STATEMENT(                                                \
        NSString *_xct_fault = nil;                                     \
        BOOL _xct_threw = NO, _xct_expected = YES;                      \
        id _xct_thrown = nil;                                           \
        @try {                                                          \
            OBJRT_XCT_UNWRAP check;                                     \
        } @catch (id _xct_object) {                                     \
            objrt_xct_passInterruption(_xct_object);                    \
            _xct_threw = YES;                                           \
            _xct_thrown = OBJRT_XCT_KEEP(_xct_object);                  \
        } @catch (...) {                                                \
            _xct_threw = YES;                                           \
        }                                                               \
        (void)_xct_thrown;                                              \
        if (_xct_threw) {                                               \
            OBJRT_XCT_UNWRAP caught;                                    \
        }                                                               \
        if (_xct_fault)                                                 \
            _XCTFailureHandler(test, _xct_expected, __FILE__, __LINE__, \
                               objrt_xct_condition(_xct_fault, OBJRT_XCT_UNWRAP claim), @"" __VA_ARGS__);)

// The runtime may let go of an exception as its handler ends.
#if __has_feature(objc_arc)
#define OBJRT_XCT_KEEP(object) object
#else
#define OBJRT_XCT_KEEP(object) [[object retain] autorelease]
#endif

#define OBJRT_XCT_ASSERT(test, claim, check, ...)                                                         \
    OBJRT_XCT_TRY(test, claim, check, (_xct_expected = NO; _xct_fault = objrt_xct_throwing(_xct_thrown)), \
                  __VA_ARGS__)

#define _XCTRegisterFailure(test, condition, ...) \
    OBJRT_XCT_STATEMENT(_XCTFailureHandler(test, YES, __FILE__, __LINE__, condition, @"" __VA_ARGS__);)
#define _XCTPrimitiveFail(test, ...) _XCTRegisterFailure(test, @"failed", __VA_ARGS__)

#pragma mark Truth and nil

#define _XCTPrimitiveAssertTrue(test, a, aText, ...) \
    OBJRT_XCT_ASSERT(test, (@"(%@) is true", aText), (if (!(a)) _xct_fault = @""), __VA_ARGS__)
#define _XCTPrimitiveAssertFalse(test, a, aText, ...) \
    OBJRT_XCT_ASSERT(test, (@"(%@) is false", aText), (if (!!(a)) _xct_fault = @""), __VA_ARGS__)
#define _XCTPrimitiveAssertNil(test, a, aText, ...)                                                   \
    OBJRT_XCT_ASSERT(test, (@"(%@) == nil", aText),                                                   \
                     (id _xct_a = (a); if (_xct_a) _xct_fault = objrt_xct_format(@"\"%@\"", _xct_a)), \
                     __VA_ARGS__)
#define _XCTPrimitiveAssertNotNil(test, a, aText, ...)                                                \
    OBJRT_XCT_ASSERT(test, (@"(%@) != nil", aText), (id _xct_a = (a); if (!_xct_a) _xct_fault = @""), \
                     __VA_ARGS__)

#pragma mark Objects

#define OBJRT_XCT_OBJECTS(test, a, aText, b, bText, fails, claim, fault, ...)                            \
    OBJRT_XCT_ASSERT(test, (@"(%@) " claim " (%@)", aText, bText),                                       \
                     (id _xct_a = (a); id _xct_b = (b);                                                  \
                      if (fails) _xct_fault = objrt_xct_format(OBJRT_XCT_FAULT(fault), _xct_a, _xct_b)), \
                     __VA_ARGS__)
#define OBJRT_XCT_FAULT(relation) @"(\"%@\") is " relation " (\"%@\")"

#define _XCTPrimitiveAssertEqualObjects(test, a, aText, b, bText, ...)                                    \
    OBJRT_XCT_OBJECTS(test, a, aText, b, bText, _xct_a != _xct_b && ![_xct_a isEqual:_xct_b], "equal to", \
                      "not equal to", __VA_ARGS__)
#define _XCTPrimitiveAssertNotEqualObjects(test, a, aText, b, bText, ...)                                    \
    OBJRT_XCT_OBJECTS(test, a, aText, b, bText, _xct_a == _xct_b || [_xct_a isEqual:_xct_b], "not equal to", \
                      "equal to", __VA_ARGS__)
#define _XCTPrimitiveAssertIdentical(test, a, aText, b, bText, ...)                                   \
    OBJRT_XCT_OBJECTS(test, a, aText, b, bText, _xct_a != _xct_b, "identical to", "not identical to", \
                      __VA_ARGS__)
#define _XCTPrimitiveAssertNotIdentical(test, a, aText, b, bText, ...)                                \
    OBJRT_XCT_OBJECTS(test, a, aText, b, bText, _xct_a == _xct_b, "not identical to", "identical to", \
                      __VA_ARGS__)

#pragma mark Values

// The comma lets a bit-field through.
#define OBJRT_XCT_LET(name, value) __auto_type name = ((void)0, (value))
#define OBJRT_XCT_DESCRIBE(name) \
    objrt_xct_describeValue(__builtin_addressof(name), @encode(__typeof__(name)), sizeof name)

// Each is tested by its opposite operator, as Apple's is, so a C++ class needs the same one.
#define OBJRT_XCT_VALUES(test, a, aText, b, bText, opposite, claim, fault, ...)                             \
    OBJRT_XCT_ASSERT(test, (@"(%@) " claim " (%@)", aText, bText),                                          \
                     (OBJRT_XCT_LET(_xct_a, a); OBJRT_XCT_LET(_xct_b, b);                                   \
                      if (_xct_a opposite _xct_b) _xct_fault = objrt_xct_format(                            \
                          OBJRT_XCT_FAULT(fault), OBJRT_XCT_DESCRIBE(_xct_a), OBJRT_XCT_DESCRIBE(_xct_b))), \
                     __VA_ARGS__)

#define _XCTPrimitiveAssertEqual(test, a, aText, b, bText, ...) \
    OBJRT_XCT_VALUES(test, a, aText, b, bText, !=, "equal to", "not equal to", __VA_ARGS__)
#define _XCTPrimitiveAssertNotEqual(test, a, aText, b, bText, ...) \
    OBJRT_XCT_VALUES(test, a, aText, b, bText, ==, "not equal to", "equal to", __VA_ARGS__)
#define _XCTPrimitiveAssertGreaterThan(test, a, aText, b, bText, ...) \
    OBJRT_XCT_VALUES(test, a, aText, b, bText, <=, "greater than", "not greater than", __VA_ARGS__)
#define _XCTPrimitiveAssertGreaterThanOrEqual(test, a, aText, b, bText, ...) \
    OBJRT_XCT_VALUES(test, a, aText, b, bText, <, "greater than or equal to", "less than", __VA_ARGS__)
#define _XCTPrimitiveAssertLessThan(test, a, aText, b, bText, ...) \
    OBJRT_XCT_VALUES(test, a, aText, b, bText, >=, "less than", "not less than", __VA_ARGS__)
#define _XCTPrimitiveAssertLessThanOrEqual(test, a, aText, b, bText, ...) \
    OBJRT_XCT_VALUES(test, a, aText, b, bText, >, "less than or equal to", "greater than", __VA_ARGS__)

// The smaller is taken from the larger, for unsigned types. Infinity less infinity is NaN, hence the ==.
#define OBJRT_XCT_NEAR(test, a, aText, b, bText, c, cText, near, claim, fault, ...)                  \
    OBJRT_XCT_ASSERT(test, (@"(%@) " claim " (%@) +/- (%@)", aText, bText, cText),                   \
                     (OBJRT_XCT_LET(_xct_a, a); OBJRT_XCT_LET(_xct_b, b); OBJRT_XCT_LET(_xct_c, c);  \
                      if (near != (_xct_a == _xct_b ||                                               \
                                   (_xct_a > _xct_b ? _xct_a - _xct_b : _xct_b - _xct_a) <= _xct_c)) \
                          _xct_fault = objrt_xct_format(                                             \
                              OBJRT_XCT_FAULT(fault) " +/- (\"%@\")", OBJRT_XCT_DESCRIBE(_xct_a),    \
                              OBJRT_XCT_DESCRIBE(_xct_b), OBJRT_XCT_DESCRIBE(_xct_c))),              \
                     __VA_ARGS__)

#define _XCTPrimitiveAssertEqualWithAccuracy(test, a, aText, b, bText, c, cText, ...) \
    OBJRT_XCT_NEAR(test, a, aText, b, bText, c, cText, 1, "equal to", "not equal to", __VA_ARGS__)
#define _XCTPrimitiveAssertNotEqualWithAccuracy(test, a, aText, b, bText, c, cText, ...) \
    OBJRT_XCT_NEAR(test, a, aText, b, bText, c, cText, 0, "not equal to", "equal to", __VA_ARGS__)

#pragma mark Exceptions

#define _XCTPrimitiveAssertThrows(test, a, aText, ...) \
    OBJRT_XCT_TRY(test, (@"(%@) throws", aText), ((void)(a); _xct_fault = @""), (), __VA_ARGS__)
#define _XCTPrimitiveAssertNoThrow(test, a, aText, ...) \
    OBJRT_XCT_ASSERT(test, (@"(%@) does not throw", aText), ((void)(a)), __VA_ARGS__)

#define OBJRT_XCT_THROWN(wanted, cls, name)                           \
    (if (wanted != objrt_xct_matches(_xct_thrown, [cls class], name)) \
         _xct_fault = objrt_xct_throwingNamed(_xct_thrown))

#define _XCTPrimitiveAssertThrowsSpecific(test, a, aText, cls, ...)                        \
    OBJRT_XCT_TRY(test, (@"(%@) throws <%s>", aText, #cls), ((void)(a); _xct_fault = @""), \
                  OBJRT_XCT_THROWN(YES, cls, nil), __VA_ARGS__)
#define _XCTPrimitiveAssertNoThrowSpecific(test, a, aText, cls, ...)             \
    OBJRT_XCT_TRY(test, (@"(%@) does not throw <%s>", aText, #cls), ((void)(a)), \
                  OBJRT_XCT_THROWN(NO, cls, nil), __VA_ARGS__)

#define _XCTPrimitiveAssertThrowsSpecificNamed(test, a, aText, cls, name, ...)                              \
    OBJRT_XCT_STATEMENT(NSString *_xct_name = (name);                                                       \
                        OBJRT_XCT_TRY(test, (@"(%@) throws <%s, \"%@\">", aText, #cls, _xct_name),          \
                                      ((void)(a); _xct_fault = @""), OBJRT_XCT_THROWN(YES, cls, _xct_name), \
                                      __VA_ARGS__);)
#define _XCTPrimitiveAssertNoThrowSpecificNamed(test, a, aText, cls, name, ...)                            \
    OBJRT_XCT_STATEMENT(NSString *_xct_name = (name);                                                      \
                        OBJRT_XCT_TRY(test, (@"(%@) does not throw <%s, \"%@\">", aText, #cls, _xct_name), \
                                      ((void)(a)), OBJRT_XCT_THROWN(NO, cls, _xct_name), __VA_ARGS__);)
