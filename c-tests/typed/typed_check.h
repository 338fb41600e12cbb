// What the tests of typed.h share. Each of them is valid C, C++ and Objective-C.
#include <objc/objc-exception.h>
#include <objc/typed.h>

#include "check.h"

#if __has_feature(objc_arc)
#define objc_release(object) (void)(object)
#endif

// `attempt` raises NSInvalidArgumentException, and its reason mentions `part`.
#define CHECK_RAISES(attempt, part)                                                          \
    do {                                                                                     \
        id thrown_ = objrt_try(attempt, NULL);                                               \
        CHECK(thrown_);                                                                      \
        CHECK_ERROR(part);                                                                   \
        CHECK_TEXT(OBJRT_SEND(const char *, OBJRT_SEND(id, thrown_, "name"), "UTF8String"), \
                   "NSInvalidArgumentException");                                            \
        objc_release(thrown_);                                                               \
    } while (0)
