// Two threads start two classes whose +initialize methods message each other.
#include "root.h"
#include <pthread.h>
#include <unistd.h>

static int finished;

@interface Ping : Root
@end
@interface Pong : Root
@end

static void touch(const char *name) {
    object_dispose([objc_getClass(name) new]);
}

static void initialize_with(const char *other) {
    usleep(100000);
    touch(other);
    __atomic_fetch_add(&finished, 1, __ATOMIC_SEQ_CST);
}

@implementation Ping
+ (void)initialize {
    initialize_with("Pong");
}
@end

@implementation Pong
+ (void)initialize {
    initialize_with("Ping");
}
@end

static void *start_pong(void *unused) {
    touch("Pong");
    return unused;
}

int main(void) {
    alarm(30);
    pthread_t thread;
    pthread_create(&thread, NULL, start_pong, NULL);
    touch("Ping");
    pthread_join(thread, NULL);
    EXPECT(finished == 2);
    return 0;
}
