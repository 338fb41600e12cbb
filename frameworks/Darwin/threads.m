// A thread's id and its quality-of-service class.

#include <dispatch/dispatch.h>
#include <errno.h>
#include <pthread.h>
#include <sys/qos.h>
#include <time.h>

int objrt_pthread_threadid(pthread_t thread, uint64_t *result) {
    if (!result) return EINVAL;
    // glibc gives another thread's id only inside that of its clock, which Linux defines as ~id << 3 | kind.
    clockid_t clock;
    int error = pthread_getcpuclockid(thread ?: pthread_self(), &clock);
    if (!error) *result = ~(clock >> 3);
    return error;
}

qos_class_t qos_class_main(void) { return QOS_CLASS_USER_INTERACTIVE; }

qos_class_t qos_class_self(void) {
    if (pthread_main_np()) return qos_class_main();
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
    return dispatch_queue_get_qos_class(dispatch_get_current_queue(), NULL) ?: QOS_CLASS_DEFAULT;
}
