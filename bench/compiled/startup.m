// Linked with the generated classes. Starts itself afresh, and prints the microseconds from the
// `exec` to `main`.

#import "root.h"
#include <unistd.h>

@interface Class1999 : Root
- (long)shared0;
@end

int main(int argc, char **argv) {
    long long now = nanoseconds();
    if (argc == 1) {
        char start[32];
        snprintf(start, sizeof start, "%lld", now);
        execl(argv[0], argv[0], start, (char *)NULL);
        return 1;
    }
    if ([[[Class1999 alloc] init] shared0] != 1999) abort();
    printf("%.1f\n", (now - atoll(argv[1])) / 1000.0);
}
