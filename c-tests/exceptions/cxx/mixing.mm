// Objective-C and C++ exceptions, each through the other's frames and clauses.
#include "../child.h"
#include "../tracked.h"
#include "frames.h"
#include <exception>
#include <initializer_list>
#include <stdexcept>

// Counted along with the objects.
struct Value {
    int number;
    Value(int number = 0) : number(number) { alive++; }
    Value(const Value &other) : Value(other.number) {}
    Value &operator=(const Value &other) {
        if (other.number < 0) throw std::range_error("negative");
        number = other.number;
        return *this;
    }
    ~Value() { alive--; }
};

static void throw_value() { throw Value(7); }

static void throw_both_ways() {
    Value destroyed_on_the_way;
    throw [Problem make];
}

static const char *clause_for(void (*body)()) {
    try {
        body();
    } catch (const std::exception &) {
        return "std::exception";
    } catch (void *) {
        return "void *";
    } catch (NSString *) {
        return "NSString";
    } catch (Tracked *tracked) {
        return object_getClassName(tracked);
    } catch (id) {
        return "id";
    } catch (const Value &value) {
        CHECK_EQUAL(value.number, 7);
        return "Value";
    }
    return "nothing";
}

static void each_clause_takes_its_own() {
    CHECK_TEXT(clause_for(throw_both_ways), "Problem");
    CHECK_TEXT(clause_for([] { @throw @"text"; }), "NSString");
    CHECK_TEXT(clause_for([] { @throw [NSObject class]; }), "id");
    CHECK_TEXT(clause_for(throw_value), "Value");
    CHECK_TEXT(clause_for([] { throw std::range_error("range"); }), "std::exception");
    CHECK_TEXT(catch_in_objc(throw_both_ways), "Problem");
    CHECK_TEXT(catch_in_objc(throw_value), "...");
    CHECK_TEXT(catch_in_cxx(throw_both_ways), "...");
}

static void (*thrower)();
static int passes;

static void by_cxx_throw() {
    try {
        thrower();
    } catch (...) {
        throw;
    }
}

static void by_objc_throw() {
    @try {
        thrower();
    } @catch (...) {
        @throw;
    }
}

static void by_finally() {
    @try {
        thrower();
    } @finally {
        passes++;
    }
}

static void by_objc_frame() { rethrow_in_objc(thrower, &passes); }

static void by_exception_ptr() {
    std::exception_ptr kept;
    try {
        thrower();
    } catch (...) {
        kept = std::current_exception();
    }
    std::rethrow_exception(kept);
}

static void every_way_of_rethrowing() {
    for (auto way : {by_cxx_throw, by_objc_throw, by_finally, by_objc_frame, by_exception_ptr}) {
        thrower = fail;
        CHECK_TEXT(clause_for(way), "Problem");
        CHECK_TEXT(catch_in_objc(way), "Problem");
        thrower = throw_value;
        CHECK_TEXT(clause_for(way), "Value");
        CHECK_TEXT(catch_in_objc(way), "...");
        CHECK_EQUAL(std::uncaught_exceptions(), 0);
        CHECK(!std::current_exception());
    }
    CHECK_EQUAL(passes, 12);
}

static void plain_cxx_keeps_and_rethrows() {
    for (auto way : {rethrow_in_cxx, keep_in_cxx}) {
        static decltype(way) chosen;
        chosen = way;
        for (auto body : {fail, by_objc_frame}) {
            static decltype(body) inner;
            inner = body, thrower = fail;
            CHECK_TEXT(clause_for([] { chosen(inner); }), "Problem");
            CHECK_TEXT(catch_in_objc([] { chosen(inner); }), "Problem");
            CHECK_EQUAL(std::uncaught_exceptions(), 0);
        }
    }
}

static void inside_other_handlers() {
    for (auto outer : {fail, throw_value}) {
        try {
            outer();
        } catch (...) {
            std::exception_ptr current = std::current_exception();
            CHECK_TEXT(catch_in_cxx(fail), "...");
            CHECK_TEXT(catch_in_objc(fail), "Problem");
            CHECK_TEXT(clause_for(fail), "Problem");
            CHECK_TEXT(clause_for([] { throw; }), outer == fail ? "Problem" : "Value");
            CHECK(current && current == std::current_exception());
        }
    }
}

// A scope guard tells failure from success by this count.
static void destructors_see_an_object_in_flight() {
    static int seen;
    struct Guard {
        ~Guard() { seen = std::uncaught_exceptions(); }
    };
    for (auto catcher : {clause_for, catch_in_objc, catch_in_cxx}) {
        seen = 0;
        catcher([] { Guard guard; fail(); });
        CHECK(seen == 1 && std::uncaught_exceptions() == 0);
    }
}

static void name_current_exception() {
    fputs(std::current_exception() ? clause_for([] { throw; }) : "none", stderr);
    fputs(" in the handler", stderr);
    abort();
}

static void the_terminate_handler_runs() {
    std::terminate_handler usual = std::set_terminate(name_current_exception);
    check_aborts(objc_terminate, "none in the handler");
    check_aborts(fail, "Problem in the handler");
    check_aborts([] { try { throw_value(); } catch (...) { objc_terminate(); } }, "Value in the");
    std::set_terminate(usual);
}

static void uncaught_cxx_exceptions_terminate() {
    thrower = throw_value;
#ifdef _LIBCPP_VERSION
    const char *report = "uncaught exception of type Value";
#else
    const char *report = "terminate called after throwing an instance of 'Value'";
#endif
    check_aborts(by_finally, report);
    check_aborts(by_objc_frame, report);
}

static void plain_cxx_catches_in_silence() {
    check_aborts([] { fputs("[", stderr), catch_in_cxx(fail), fputs("]", stderr), abort(); }, "[]");
}

@interface Cell : Tracked
@property(atomic) Value value;
@end
@implementation Cell
@end

static void through_an_atomic_property_and_a_hook() {
    static OBJC_UNRETAINED Cell *cell;
    __attribute__((objc_precise_lifetime)) Cell *owner = cell = [Cell make];
    CHECK_TEXT(clause_for([] { cell.value = Value(-1); }), "std::exception");
    cell.value = Value(3);
    CHECK_EQUAL(cell.value.number, 3);
    CHECK(aspect_hookObject(owner, @selector(hash), AspectPositionAfter,
                            [](aspect_info_t *, void *) { throw_value(); }, NULL, NULL, NULL));
    CHECK_TEXT(clause_for([] { [cell hash]; }), "Value");
}

static void past_hooks_that_always_run() {
    static OBJC_UNRETAINED Cell *cell;
    static int runs;
    __attribute__((objc_precise_lifetime)) Cell *owner = cell = [Cell make];
    auto count = [](aspect_info_t *info, void *) { runs += !aspect_getException(info); };
    CHECK(aspect_hookObject(owner, @selector(hash), AspectPositionBefore,
                            [](aspect_info_t *, void *) { throw_value(); }, NULL, NULL, NULL));
    CHECK(aspect_hookObject(owner, @selector(hash), AspectOptionAlways, count, NULL, NULL, NULL));
    CHECK_TEXT(clause_for([] { objrt_try([](void *) { [cell hash]; }, NULL); }), "Value");
    CHECK(runs == 1 && !std::current_exception());

    // An object that C++ has caught and thrown on is still an object.
    id thrown = AUTORELEASED(objrt_try([](void *) { try { fail(); } catch (...) { throw; } }, NULL));
    CHECK([thrown isKindOfClass:[Problem class]]);
}

// Called by `main`, or by a C program that has opened this as a library.
extern "C" void run_tests() {
    RUN(each_clause_takes_its_own);
    RUN(every_way_of_rethrowing);
    RUN(plain_cxx_keeps_and_rethrows);
    RUN(inside_other_handlers);
    RUN(destructors_see_an_object_in_flight);
    RUN(the_terminate_handler_runs);
    RUN(uncaught_cxx_exceptions_terminate);
    RUN(plain_cxx_catches_in_silence);
    RUN(through_an_atomic_property_and_a_hook);
    RUN(past_hooks_that_always_run);
}

int main() { run_tests(); }
