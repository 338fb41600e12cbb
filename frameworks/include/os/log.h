// Darwin's logging. Every message is a line on standard error, as in Xcode's console.
//
// A format is printf's, with %@ and with annotations such as %{public}s. What is marked private or
// sensitive is written as <private>. Of the decoders, bool, BOOL and errno are applied.

#ifndef OBJRT_OS_LOG_H
#define OBJRT_OS_LOG_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/cdefs.h>

#ifdef __OBJC__
#import <Foundation/NSObject.h>
@protocol OS_os_log <NSObject>
@end
typedef NSObject<OS_os_log> *os_log_t;
#define OBJRT_LOG_RETURNS_RETAINED __attribute__((ns_returns_retained))
#else
typedef struct os_log_s *os_log_t;
#define OBJRT_LOG_RETURNS_RETAINED
#endif

typedef uint8_t os_log_type_t;
#define OS_LOG_TYPE_DEFAULT ((os_log_type_t)0x00)
#define OS_LOG_TYPE_INFO ((os_log_type_t)0x01)
#define OS_LOG_TYPE_DEBUG ((os_log_type_t)0x02)
#define OS_LOG_TYPE_ERROR ((os_log_type_t)0x10)
#define OS_LOG_TYPE_FAULT ((os_log_type_t)0x11)

__BEGIN_DECLS

// A log whose lines name the subsystem and the category. It lasts as long as the process.
os_log_t os_log_create(const char *subsystem, const char *category) OBJRT_LOG_RETURNS_RETAINED;

// False only for OS_LOG_DISABLED.
bool os_log_type_enabled(os_log_t log, os_log_type_t type);

os_log_t objrt_log_default(void);
os_log_t objrt_log_disabled(void);
void objrt_log_write(os_log_t log, os_log_type_t type, const char *format, ...);

__END_DECLS

#define OS_LOG_DEFAULT objrt_log_default()
#define OS_LOG_DISABLED objrt_log_disabled()

#define os_log_info_enabled(log) os_log_type_enabled(log, OS_LOG_TYPE_INFO)
#define os_log_debug_enabled(log) os_log_type_enabled(log, OS_LOG_TYPE_DEBUG)

#define os_log_with_type(log, type, ...) objrt_log_write(log, type, __VA_ARGS__)
#define os_log(log, ...) os_log_with_type(log, OS_LOG_TYPE_DEFAULT, __VA_ARGS__)
#define os_log_info(log, ...) os_log_with_type(log, OS_LOG_TYPE_INFO, __VA_ARGS__)
#define os_log_debug(log, ...) os_log_with_type(log, OS_LOG_TYPE_DEBUG, __VA_ARGS__)
#define os_log_error(log, ...) os_log_with_type(log, OS_LOG_TYPE_ERROR, __VA_ARGS__)
#define os_log_fault(log, ...) os_log_with_type(log, OS_LOG_TYPE_FAULT, __VA_ARGS__)

#endif
