// The options that Apple's NSJSONSerialization has and Base's lacks.

#import <Foundation/NSJSONSerialization.h>

enum { NSJSONReadingFragmentsAllowed = NSJSONReadingAllowFragments };

enum {
    NSJSONWritingSortedKeys = 1 << 1,
    NSJSONWritingFragmentsAllowed = 1 << 2,
    NSJSONWritingWithoutEscapingSlashes = 1 << 3,
};
