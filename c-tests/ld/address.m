// Takes the address of Shape's symbol, in code or in data.
#import <objc/runtime.h>

extern const char OBJC_CLASS_$_Shape;

#ifdef IN_DATA
const void *volatile address = &OBJC_CLASS_$_Shape;
#else
#define address (&OBJC_CLASS_$_Shape)
#endif

int main(void) { return address != (const void *)objc_getClass("Shape"); }
