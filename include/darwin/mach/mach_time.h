/* Darwin's clocks. Their unit here is the nanosecond. */

#ifndef OBJRT_DARWIN_MACH_MACH_TIME_H
#define OBJRT_DARWIN_MACH_MACH_TIME_H

#include <errno.h>
#include <stdint.h>
#include <time.h>

typedef int kern_return_t;
#define KERN_SUCCESS 0

typedef struct mach_timebase_info {
    uint32_t numer;
    uint32_t denom;
} mach_timebase_info_data_t, *mach_timebase_info_t;

/* Gives the ratio that turns the clocks' unit into nanoseconds. */
static __inline__ kern_return_t mach_timebase_info(mach_timebase_info_t ratio) {
    ratio->numer = ratio->denom = 1;
    return KERN_SUCCESS;
}

static __inline__ uint64_t objrt_nanoseconds_of(clockid_t clock_id) {
    struct timespec now;
    clock_gettime(clock_id, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* The time since boot, without the time that the machine slept. */
static __inline__ uint64_t mach_absolute_time(void) { return objrt_nanoseconds_of(CLOCK_MONOTONIC); }
#define mach_approximate_time mach_absolute_time

/* The time since boot, with the time that the machine slept. */
static __inline__ uint64_t mach_continuous_time(void) { return objrt_nanoseconds_of(CLOCK_BOOTTIME); }
#define mach_continuous_approximate_time mach_continuous_time

/* Sleeps until mach_absolute_time() has reached the deadline. */
static __inline__ kern_return_t mach_wait_until(uint64_t deadline) {
    struct timespec until;
    until.tv_sec = (time_t)(deadline / 1000000000);
    until.tv_nsec = (long)(deadline % 1000000000);
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, 0) == EINTR) continue;
    return KERN_SUCCESS;
}

#endif
