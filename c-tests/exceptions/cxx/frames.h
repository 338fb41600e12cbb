// Frames of plain Objective-C and of plain C++, for Objective-C++ to throw through.
#ifndef FRAMES_H
#define FRAMES_H

#include <objc/objc.h>

OBJC_BEGIN_DECLARATIONS

// Each calls `body`, and names the clause that caught what it threw.
const char *catch_in_objc(void (*body)(void));
const char *catch_in_cxx(void (*body)(void));

// Passes on what `body` throws, counting a @catch (...) and a @finally.
void rethrow_in_objc(void (*body)(void), int *count);

// Each passes on what `body` throws: with `throw;`, or through a std::exception_ptr.
void rethrow_in_cxx(void (*body)(void));
void keep_in_cxx(void (*body)(void));

OBJC_END_DECLARATIONS

#endif
