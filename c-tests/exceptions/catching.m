// Which clause catches what, and the order in which handlers and @finally run.
#include "tracked.h"
#include <pthread.h>

static char trail[16];
static void note(const char *step) { strcat(trail, step); }
#define CHECK_TRAIL(expected) do { CHECK_TEXT(trail, expected); trail[0] = 0; } while (0)

static const char *clause_for(id thrown) {
    @try {
        @throw thrown;
    } @catch (Problem *problem) {
        CHECK(problem == thrown);
        return "Problem";
    } @catch (Tracked *tracked) {
        CHECK(tracked == thrown);
        return "Tracked";
    } @catch (NSString *string) {
        CHECK(string == thrown);
        return "NSString";
    } @catch (id other) {
        CHECK(other == thrown);
        return "id";
    }
}

static void first_matching_clause_catches(void) {
    CHECK_TEXT(clause_for([Problem make]), "Problem");
    CHECK_TEXT(clause_for([Tracked make]), "Tracked");
    CHECK_TEXT(clause_for(@"tagged"), "NSString");
    CHECK_TEXT(clause_for(@"too long to be tagged"), "NSString");
    CHECK_TEXT(clause_for(AUTORELEASED([NSObject new])), "id");
    CHECK_TEXT(clause_for(nil), "id");
    CHECK_THROWS(Tracked, fail());
}

__attribute__((noinline)) static void pass_through(void) {
    @try {
        fail();
    } @catch (NSString *unrelated) {
        note("!");
    } @finally {
        note("f");
    }
    note("!");
}

static void finally_runs_on_the_way_out(void) {
    @try {
        @try {
            pass_through();
        } @finally {
            note("g");
        }
    } @catch (Problem *problem) {
        note("c");
    } @finally {
        note("h");
    }
    CHECK_TRAIL("fgch");
}

static void rethrowing_keeps_the_object(void) {
    id thrown = [Problem make];
    @try {
        @try {
            @try {
                @throw thrown;
            } @catch (Tracked *tracked) {
                note("a");
                @throw;
            }
        } @catch (...) {
            note("b");
            @throw;
        }
    } @catch (Problem *problem) {
        CHECK(problem == thrown);
        note("c");
    }
    CHECK_TRAIL("abc");
}

static void handlers_nest(void) {
    id outer = [Tracked make];
    @try {
        @try {
            @throw outer;
        } @catch (...) {
            CHECK_THROWS(Problem, pass_through());
            CHECK_THROWS(Tracked, @throw outer);
            @throw;
        } @finally {
            CHECK_THROWS(Problem, pass_through());
        }
    } @catch (id caught) {
        CHECK(caught == outer);
        note("c");
    }
    CHECK_TRAIL("ffc");
}

static void a_new_exception_replaces_the_old(void) {
    CHECK_THROWS(NSString, @try { fail(); } @catch (Problem *problem) { @throw @"other"; });
    CHECK_THROWS(NSString, @try { fail(); } @finally { @throw @"other"; });
}

// The pool that had the only other reference is drained on the way.
static void the_object_outlives_its_pool(void) {
    @try {
        void *pool = objc_autoreleasePoolPush();
        @try {
            fail();
        } @finally {
            objc_autoreleasePoolPop(pool);
        }
    } @catch (Problem *problem) {
        CHECK_EQUAL(alive, 1);
        CHECK([problem class] == [Problem class]);
    }
    CHECK_EQUAL(alive, 0);
}

static void *throw_many(UNUSED void *argument) {
    for (int i = 0; i < 200; i++) {
        @autoreleasepool {
            CHECK_TEXT(clause_for([Problem make]), "Problem");
        }
    }
    return NULL;
}

static void threads_throw_at_once(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) CHECK(!pthread_create(&threads[i], NULL, throw_many, NULL));
    for (int i = 0; i < 4; i++) CHECK(!pthread_join(threads[i], NULL));
}

int main(void) {
    RUN(first_matching_clause_catches);
    RUN(finally_runs_on_the_way_out);
    RUN(rethrowing_keeps_the_object);
    RUN(handlers_nest);
    RUN(a_new_exception_replaces_the_old);
    RUN(the_object_outlives_its_pool);
    RUN(threads_throw_at_once);
}
