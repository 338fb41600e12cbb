// The target is Linux, and what Apple's annotations say of other systems has no effect.
#include <AvailabilityMacros.h>
#include <TargetConditionals.h>
#include <os/availability.h>

#if !TARGET_OS_LINUX || TARGET_OS_MAC || TARGET_OS_IPHONE || TARGET_OS_SIMULATOR || defined(__APPLE__)
#error "the system"
#endif
#if TARGET_CPU_X86_64 != defined(__x86_64__) || TARGET_CPU_ARM64 != defined(__aarch64__)
#error "the CPU"
#endif
#if !TARGET_RT_LITTLE_ENDIAN || TARGET_RT_BIG_ENDIAN || !TARGET_RT_64_BIT
#error "the byte order and width"
#endif
#if __has_include(<Foundation/Foundation.h>)
#error "a Foundation was not asked for"
#endif

int late(void) API_AVAILABLE(macos(10.15), ios(13.0)) API_UNAVAILABLE(tvos);
int old(void) API_DEPRECATED("gone", ios(2.0, 9.0))
    __OSX_AVAILABLE_STARTING(__MAC_10_6, __IPHONE_4_0);
int both(void) { return late() + old(); }
