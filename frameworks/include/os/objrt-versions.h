/* The version of the system that code from Apple's platforms takes itself to be built for.
 *
 * Such code expects the minimum of one system to be defined, and may do nothing without it. This is
 * macOS's, since a test for iOS's usually leads to UIKit. TARGET_OS_OSX, which leads to AppKit, stays 0.
 *
 * MAC_OS_X_VERSION_MAX_ALLOWED is left to Base, which makes it larger than any version. If it is
 * defined first, Base 1.31 hides some of its own declarations. */

#if !defined(__MAC_OS_X_VERSION_MIN_REQUIRED) && !defined(__IPHONE_OS_VERSION_MIN_REQUIRED)
#define __MAC_OS_X_VERSION_MIN_REQUIRED 140000
#endif

#ifdef __MAC_OS_X_VERSION_MIN_REQUIRED
#ifndef __MAC_OS_X_VERSION_MAX_ALLOWED
#define __MAC_OS_X_VERSION_MAX_ALLOWED 140000
#endif
#ifndef MAC_OS_X_VERSION_MIN_REQUIRED
#define MAC_OS_X_VERSION_MIN_REQUIRED __MAC_OS_X_VERSION_MIN_REQUIRED
#endif
#endif
