// Assertions that need no runtime's headers, since most of these programs are built against GCC's.
#ifndef EXPECT_H
#define EXPECT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition)                                                           \
    do {                                                                            \
        if (!(condition)) {                                                         \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition); \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

#define EXPECT_TEXT(actual, expected)                                               \
    do {                                                                            \
        const char *got_ = (actual);                                                \
        if (!got_ || strcmp(got_, expected)) {                                      \
            fprintf(stderr, "%s:%d: %s is \"%s\"\n", __FILE__, __LINE__, #actual,   \
                    got_ ? got_ : "NULL");                                          \
            exit(1);                                                                \
        }                                                                           \
    } while (0)

#endif
