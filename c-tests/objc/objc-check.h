// What the Objective-C tests share. Most are built both with and without ARC.

#include "check.h"
#import <objc/NSObject.h>

// GNUstep Base has a macro of this name.
#undef RELEASE
#if __has_feature(objc_arc)
#define RELEASE(variable) (variable = nil)
#define SUPER_DEALLOC
#else
#define RELEASE(variable) ([variable release], variable = nil)
#define SUPER_DEALLOC [super dealloc]
#endif

// The words that a test has noted, to compare the order of events.
__attribute__((weak)) char notes[512];

static inline void note(const char *word) {
    if (*notes) strcat(notes, " ");
    strcat(notes, word);
}

#define CHECK_NOTES(expected)        \
    do {                             \
        CHECK_TEXT(notes, expected); \
        *notes = 0;                  \
    } while (0)
