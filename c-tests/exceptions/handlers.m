// The uncaught handler, the matcher and the preprocessor, and what is reported.
#include "child.h"
#include "tracked.h"

static void name_the_class(id exception) {
    fprintf(stderr, "[saw %s]", object_getClassName(exception));
}

static void fail_past_finally(void) {
    objc_setUncaughtExceptionHandler(name_the_class);
    @try {
        fail();
    } @finally {
        fputs("[finally]", stderr);
    }
}

static void throw_nil(void) { @throw (id)nil; }

static void raise_with_control_characters(void) {
    [[NSException exceptionWithName:@"Jam" reason:@"tray\033[2J" userInfo:nil] raise];
}

static void terminate_in_handler(void) {
    @try {
        fail();
    } @catch (Problem *problem) {
        objc_terminate();
    }
}

static void uncaught_exceptions_are_reported(void) {
    check_aborts(fail, "objrt: uncaught exception: <Problem: 0x");
    check_aborts(fail_past_finally, "[finally][saw Problem]objrt: uncaught exception: <Problem");
    check_aborts(throw_nil, "uncaught exception: nil");
    check_aborts(raise_with_control_characters, "uncaught exception Jam: tray\\u{1b}[2J\n");
    check_aborts(terminate_in_handler, "uncaught exception: <Problem");
    check_aborts(objc_terminate, "objc_terminate was called");
    CHECK(objc_setUncaughtExceptionHandler(name_the_class));
    CHECK(objc_setUncaughtExceptionHandler(NULL) == name_the_class);
}

static objc_exception_matcher default_matcher;

static int strings_are_problems(Class clause, id exception) {
    return default_matcher(clause == [Problem class] ? [NSString class] : clause, exception);
}

static void the_matcher_decides(void) {
    default_matcher = objc_setExceptionMatcher(strings_are_problems);
    CHECK_THROWS(Problem, @throw @"text");
    CHECK_THROWS(Tracked, CHECK_THROWS(Problem, fail()); FAIL("the wrong clause caught it"));
    CHECK(objc_setExceptionMatcher(NULL) == strings_are_problems);
    CHECK_THROWS(Problem, fail());
}

static int preprocessed;

static id make_a_problem(UNUSED id exception) {
    preprocessed++;
    return [Problem make];
}

static void the_preprocessor_runs_once_a_throw(void) {
    objc_exception_preprocessor original = objc_setExceptionPreprocessor(make_a_problem);
    CHECK_THROWS(Problem, @try { @throw @"text"; } @finally { CHECK_EQUAL(preprocessed, 1); });
    CHECK_EQUAL(preprocessed, 1);
    CHECK(objc_setExceptionPreprocessor(original) == make_a_problem);
    CHECK_THROWS(NSString, @throw @"text");
}

int main(void) {
    RUN(uncaught_exceptions_are_reported);
    RUN(the_matcher_decides);
    RUN(the_preprocessor_runs_once_a_throw);
}
