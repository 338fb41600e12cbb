// Compiles as it is. Each -DWRONG=n adds a mistake that the compiler must refuse with the words
// in its comment.
#include <objc/typed.h>

typedef struct { char tag, hidden; int count; } Padded;
typedef struct { long a, b, c; } Three;
typedef struct __attribute__((packed)) { char tag; int count; } Packed;

#if WRONG == 1 // list all the fields
OBJRT_STRUCT(Three, a, b);
#elif WRONG == 2 // list all the fields
OBJRT_STRUCT(Three, a, c, b);
#elif WRONG == 3 // list all the fields
OBJRT_STRUCT(Padded, tag, count);
#elif WRONG == 4 // list all the fields
OBJRT_STRUCT(Packed, tag, count);
#elif WRONG == 5 // list all the fields
OBJRT_UNION(Three, a, b, c);
#endif

long twice(id self, SEL _cmd, long x);

void use(Class cls, id object, Three three) {
    (void)three;
    OBJRT_ADD_METHOD(cls, "twice:", twice, long, long);
    OBJRT_SEND(long, object, "twice:", 1L);
#if WRONG == 6 // the function must take
    OBJRT_ADD_METHOD(cls, "twice:", twice, long, int);
#elif WRONG == 7 // the function must take
    OBJRT_ADD_METHOD(cls, "twice:", twice, double, long);
#elif WRONG == 8 // one colon for each
    OBJRT_ADD_METHOD(cls, "twice", twice, long, long);
#elif WRONG == 9 // one colon for each
    OBJRT_SEND(long, object, "twice:");
#elif WRONG == 10 // one colon for each
    OBJRT_SEND(long, object, "twice:", 1L, 2L);
#elif WRONG == 11 // a struct needs OBJRT_STRUCT
    OBJRT_SEND(void, object, "take:", three);
#elif WRONG == 12 // a struct needs OBJRT_STRUCT
    OBJRT_SEND(Three, object, "three");
#elif WRONG == 13 // must be of type id\|no matching
    OBJRT_SEND(id, "NSObject", "new");
#elif WRONG == 14 // a string or a SEL\|no matching
    OBJRT_SEND(id, cls, object);
#elif WRONG == 15 // must be of type Class\|no matching
    OBJRT_ADD_METHOD(object, "twice:", twice, long, long);
#elif WRONG == 16 // must be of type id\|cannot convert
    ASPECT_SET_RESULT(NULL, id, "text");
#endif
}
