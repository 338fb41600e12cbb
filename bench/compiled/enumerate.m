// Linked with the generated classes. Prints the nanoseconds that it takes to enumerate one.

#import "root.h"

void objc_enumerateClasses(const void *image, const char *prefix, void *protocol, Class superclass,
                           void (^visit)(Class cls, signed char *stop));

int main(void) {
    __block long count = 0;
    long long start = nanoseconds();
    objc_enumerateClasses(NULL, "Class", NULL, 0, ^(Class cls, signed char *stop) { count++; });
    long long took = nanoseconds() - start;
    if (count == 0) abort();
    printf("%.1f\n", (double)took / count);
}
