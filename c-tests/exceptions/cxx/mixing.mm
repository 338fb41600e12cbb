// Objective-C and C++ exceptions, each through the other's frames and clauses.
#include "../child.h"
#include "../tracked.h"
#include "frames.h"
#include <exception>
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

static void uncaught_cxx_exceptions_terminate() {
    thrower = throw_value;
    check_aborts(by_finally, "terminate called after throwing an instance of 'Value'");
    check_aborts(by_objc_frame, "terminate called after throwing an instance of 'Value'");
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
    RUN(uncaught_cxx_exceptions_terminate);
    RUN(plain_cxx_catches_in_silence);
    RUN(through_an_atomic_property_and_a_hook);
    RUN(past_hooks_that_always_run);
}

int main() { run_tests(); }
