// Quality-of-service classes, which libdispatch's functions take. Linux does not schedule by them, so
// there is no function to set a thread's.

#ifndef OBJRT_SYS_QOS_H
#define OBJRT_SYS_QOS_H

#include <sys/cdefs.h>

typedef unsigned int qos_class_t;
enum {
    QOS_CLASS_UNSPECIFIED = 0x00,
    QOS_CLASS_BACKGROUND = 0x09,
    QOS_CLASS_UTILITY = 0x11,
    QOS_CLASS_DEFAULT = 0x15,
    QOS_CLASS_USER_INITIATED = 0x19,
    QOS_CLASS_USER_INTERACTIVE = 0x21
};

#define QOS_MIN_RELATIVE_PRIORITY (-15)

__BEGIN_DECLS

// The class of the main thread.
qos_class_t qos_class_main(void);

// The class of the queue whose work this thread is doing. Without one, the main thread's or the default.
qos_class_t qos_class_self(void);

__END_DECLS

#endif
