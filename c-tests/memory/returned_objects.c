// A returned object stays alive for its caller and dies once, whether or not it skips the pool.
#include "mortal.h"

__attribute__((noinline)) static id make(void) {
    return objc_autoreleaseReturnValue(new_mortal());
}

__attribute__((noinline)) static id get(id object) {
    return objc_retainAutoreleaseReturnValue(object);
}

int main(void) {
    void *pool = objc_autoreleasePoolPush();
    id owned = objc_retainAutoreleasedReturnValue(make());
    id unclaimed = make();
    CHECK(deaths == 0 && retain_count(unclaimed) == 1);
    // The offer is long past, so this must not take the pool's reference.
    objc_release(objc_retainAutoreleasedReturnValue(unclaimed));
    CHECK_EQUAL(deaths, 0);
    objc_unsafeClaimAutoreleasedReturnValue(make());
    CHECK(objc_unsafeClaimAutoreleasedReturnValue(get(owned)) == owned);
    CHECK(objc_unsafeClaimAutoreleasedReturnValue(owned) == owned && get(owned) == owned);
    objc_autoreleasePoolPop(pool);
    CHECK(deaths == 2 && retain_count(owned) == 1);
    objc_release(owned);
    CHECK_EQUAL(deaths, 3);

    // Manually counted code returns its result with a tail call of objc_autorelease.
    pool = objc_autoreleasePoolPush();
    objc_release(objc_retainAutoreleasedReturnValue(objc_autorelease(new_mortal())));
    CHECK_EQUAL(deaths, 4);
    unclaimed = objc_autorelease(new_mortal());
    CHECK_EQUAL(retain_count(unclaimed), 1);
    objc_release(objc_retainAutoreleasedReturnValue(unclaimed));
    CHECK_EQUAL(deaths, 4);
    objc_autoreleasePoolPop(pool);
    CHECK_EQUAL(deaths, 5);
}
