// An exception from a handler or the method reaches the caller, and later hooks do not run.
#include "tracked.h"

typedef struct {
    long words[8];
} Big;

static char trail[8], failing_step;

static void step(char name) {
    strncat(trail, &name, 1);
    if (name == failing_step) fail();
}

@interface Service : Tracked
@end
@implementation Service
- (long)twice:(long)value {
    step('m');
    return 2 * value;
}
- (Big)same:(Big)value {
    step('m');
    return value;
}
- (void)throwObject:(id)object { @throw object; }
@end

static int released;
static void count_release(UNUSED void *context) { released++; }

static void handler(aspect_info_t *info, void *context) {
    char name = *(const char *)context;
    step(name);
    if (name == 'i') aspect_invokeOriginal(info);
    if (name == 'v') [(NSInvocation *)aspect_getInvocation(info) invoke];
}

// `steps` is what a call does when nothing fails. Each step fails in turn.
static void fail_each_step(const char *steps, void (^call)(void)) {
    for (size_t i = 0; steps[i]; i++) {
        trail[0] = 0, failing_step = steps[i];
        CHECK_THROWS(Problem, call());
        CHECK(strlen(trail) == i + 1 && !strncmp(trail, steps, i + 1));
        trail[0] = failing_step = 0;
        call();
        CHECK_TEXT(trail, steps);
    }
}

static void with_hooks(id object, SEL selector, void (^call)(void)) {
    static char names[] = "biva";
    unsigned positions[] = {AspectPositionBefore, AspectPositionInstead, AspectPositionInstead,
                            AspectPositionAfter};
    aspect_token_t tokens[4];
    for (int i = 0; i < 4; i++) {
        tokens[i] = object ? aspect_hookObject(object, selector, positions[i], handler, &names[i],
                                               count_release, NULL)
                           : aspect_hookClass([Service class], selector, positions[i], handler,
                                              &names[i], count_release, NULL);
    }
    fail_each_step("bivma", call);
    // A hook is released only when no call is left inside it.
    released = 0;
    for (int i = 0; i < 4; i++) CHECK(aspect_remove(tokens[i], NULL));
    CHECK_EQUAL(released, 4);
}

static void through_c_handlers(void) {
    Service *service = [Service make];
    Big big = {{1, 2, 3, 4, 5, 6, 7, 8}};
    for (int is_own = 0; is_own < 2; is_own++) {
        id object = is_own ? service : nil;
        with_hooks(object, @selector(twice:), ^{ CHECK_EQUAL([service twice:4], 8); });
        with_hooks(object, @selector(same:), ^{ CHECK_EQUAL([service same:big].words[7], 8); });
    }
    CHECK(object_getClass(service) == [Service class]);
}

static void through_blocks(void) {
    Service *service = [Service make];
    id captured = [Tracked make];
    id block = ^(id<AspectInfo> info, long value) {
        CHECK(value == 4 && captured);
        step('i');
        [[info originalInvocation] invoke];
    };
    CHECK([service aspect_hookSelector:@selector(twice:)
                           withOptions:AspectPositionInstead
                            usingBlock:block
                                 error:NULL]);
    fail_each_step("im", ^{ CHECK_EQUAL([service twice:4], 8); });
}

static void a_one_time_hook_that_throws_is_spent(void) {
    Service *service = [Service make];
    static char name = 'b';
    released = 0, failing_step = name;
    CHECK(aspect_hookObject(service, @selector(twice:),
                            AspectPositionBefore | AspectOptionAutomaticRemoval, handler, &name,
                            count_release, NULL));
    CHECK_THROWS(Problem, [service twice:1]);
    CHECK_EQUAL(released, 1);
    CHECK_EQUAL([service twice:1], 2);
}

static void one_object_is_thrown_twice(void) {
    Service *service = [Service make];
    id problem = [Problem make];
    CHECK_THROWS(Problem, [service throwObject:problem]);
    static char name = 'i';
    trail[0] = failing_step = 0, released = 0;
    aspect_token_t token = aspect_hookClass([Service class], @selector(throwObject:),
                                            AspectPositionInstead, handler, &name, count_release,
                                            NULL);
    CHECK_THROWS(Problem, [service throwObject:problem]);
    CHECK_TEXT(trail, "i");
    CHECK(aspect_remove(token, NULL));
    CHECK_EQUAL(released, 1);
}

static void a_block_that_always_runs(void) {
    Service *service = [Service make];
    id problem = [Problem make];
    __block int runs = 0;
    id block = ^(id<AspectInfo> info, id thrown) {
        runs += [info exception] == thrown && [info methodClass] == [Service class];
    };
    id<AspectToken> token = [service aspect_hookSelector:@selector(throwObject:)
                                             withOptions:AspectOptionAlways | AspectOptionNoReentry
                                              usingBlock:block
                                                   error:NULL];
    CHECK_THROWS(Problem, [service throwObject:problem]);
    CHECK([token setEnabled:NO]);
    CHECK_THROWS(Problem, [service throwObject:problem]);
    CHECK(runs == 1 && [token remove] && ![token setEnabled:YES]);
}

int main(void) {
    RUN(through_c_handlers);
    RUN(through_blocks);
    RUN(a_one_time_hook_that_throws_is_spent);
    RUN(a_block_that_always_runs);
    RUN(one_object_is_thrown_twice);
}
