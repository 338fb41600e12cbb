// Not Core Animation: only its clock, and the geometry that it brings. Libraries such as YYCache and
// CocoaLumberjack import it for no more than that.

#ifndef OBJRT_QUARTZCORE_H
#define OBJRT_QUARTZCORE_H

#include <CoreFoundation/CoreFoundation.h>
#include <CoreGraphics/CoreGraphics.h>
#include <mach/mach_time.h>

#ifdef __OBJC__
#import <Foundation/Foundation.h>
#endif

// mach_absolute_time(), in seconds.
CF_INLINE CFTimeInterval CACurrentMediaTime(void) { return (CFTimeInterval)mach_absolute_time() / 1e9; }

#endif
