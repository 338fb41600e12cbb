// GCC's @try, @catch and @finally, and its accessors, against its own headers.
#include <objc/Object.h>
#include <objc/objc-exception.h>
#include <objc/runtime.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

typedef struct {
    long first, second, third;
} Triple;

static int finished, references;

@interface Problem : Object {
    id cause;
    Triple triple;
}
@property(retain) id cause;
@property Triple triple;
@end
@implementation Problem
@synthesize cause, triple;
- (void)raise { @throw self; }
@end

@interface Counted : Problem
@end
@implementation Counted
- (id)retain { return references++, self; }
- (id)autorelease { return self; }
- (void)release { references--; }
@end

@interface Object (Unimplemented)
- (void)fly;
@end

@interface NSException
- (id)reason;
- (const char *)UTF8String;
@end

static id make(const char *name) { return class_createInstance(objc_getClass(name), 0); }

static const char *clause_for(id thrown) {
    @try {
        @try {
            @throw thrown;
        } @catch (Counted *counted) {
            @throw;
        } @finally {
            finished++;
        }
    } @catch (Problem *problem) {
        CHECK(problem == thrown);
        return "Problem";
    } @catch (id other) {
        CHECK(other == thrown);
        return "id";
    }
    return "nothing";
}

static void *leave(void *result) {
    @try {
        pthread_exit(result);
    } @catch (Object *object) {
        CHECK(!"a thread's exit is not caught");
    } @finally {
        finished++;
    }
    return NULL;
}

static id last;

static void succeed(id exception) { exit(exception != last); }

int main(void) {
    id object = make("Object"), counted = make("Counted");
    Problem *problem = make("Problem");
    CHECK(!strcmp(clause_for(problem), "Problem") && !strcmp(clause_for(counted), "Problem"));
    CHECK(!strcmp(clause_for(object), "id") && !strcmp(clause_for(nil), "id"));
    CHECK(finished == 4 && references == 0);

    const char *reason = "";
    @try {
        [object fly];
    } @catch (NSException *exception) {
        reason = [[exception reason] UTF8String];
    }
    CHECK(strstr(reason, "-[Object fly]: unrecognized selector"));

    pthread_t thread;
    void *result;
    CHECK(!pthread_create(&thread, NULL, leave, &finished) && !pthread_join(thread, &result));
    CHECK(result == &finished && finished == 5);

    problem.cause = counted;
    CHECK(references == 1);
    CHECK(problem.cause == counted && references == 2);
    problem.triple = (Triple){1, 2, 3};
    CHECK(problem.triple.third == 3);

    object_dispose(object);
    objc_setUncaughtExceptionHandler(succeed);
    [last = problem raise];
    return 1;
}
