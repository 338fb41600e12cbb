// What `objc_test_capability` can be asked about, by libobjc2's names and numbers.

#ifndef OBJC_CAPABILITIES_H
#define OBJC_CAPABILITIES_H

#include <objc/objc-gnustep.h>

// `@throw` and `@catch`.
#define OBJC_CAP_EXCEPTIONS 0
// `@synchronized`. The spelling is libobjc2's.
#define OBJC_CAP_SYNCRONIZE 1
// Synthesized accessors.
#define OBJC_CAP_PROPERTIES 2
// Reflection on properties.
#define OBJC_CAP_PROPERTY_INTROSPECTION 3
// `@optional` in protocols.
#define OBJC_CAP_OPTIONAL_PROTOCOLS 4
// Ivars that move when a superclass grows.
#define OBJC_CAP_NONFRAGILE_IVARS 5
// Sends that depend on the selector's types. objrt answers no.
#define OBJC_CAP_TYPE_DEPENDENT_DISPATCH 6
// A build that gives up speed to save memory. objrt answers no.
#define OBJC_CAP_LOW_MEMORY 7
// Classes that can be loaded again. objrt answers no.
#define OBJC_DEVELOPER_MODE 8
// Objects that Objective-C++ throws and catches in either syntax.
#define OBJC_UNIFIED_EXCEPTION_MODEL 9
// Class aliases that a look-up by name finds.
#define OBJC_CAP_REGISTERED_COMPATIBILITY_ALIASES 10
// ARC. Where this is defined, GNUstep Base lets the runtime count its objects.
#define OBJC_CAP_ARC 11
// A garbage collector. objrt answers no.
#define OBJC_CAP_GARBAGE_COLLECTION 12
// Associated objects.
#define OBJC_CAP_ASSOCIATED_REFERENCES 13
// Objects that are held in the bits of a pointer.
#define OBJC_CAP_SMALL_OBJECTS 14
// Methods of one object.
#define OBJC_CAP_PROTOTYPES 15
// Counts of what the pools hold. Where this is defined, GNUstep Base uses the runtime's pools.
#define OBJC_ARC_AUTORELEASE_DEBUG 16
// libobjc2's tracing hooks. objrt answers no; its own hooks are in <objc/aspects.h>.
#define OBJC_CAP_TRACING 17

// At file scope: ends the program as it starts, unless the runtime has the capability. The file
// includes <stdio.h> and <stdlib.h> itself, as for libobjc2.
#define OBJC_REQUIRE_CAPABILITY(capability)                                              \
    __attribute__((constructor)) static void objrt_require_##capability(void) {          \
        if (objc_test_capability(capability)) return;                                    \
        fputs("objrt: the program requires " #capability ", which is absent\n", stderr); \
        exit(EXIT_FAILURE);                                                              \
    }

#endif
