// Uses classes that only Base has. It is a program, or a plug-in for host.c.
#import <Foundation/Foundation.h>

#if !defined(OBJRT_FOUNDATION) || defined(GNUSTEP_RUNTIME) || defined(__OPTIMIZE__)
#error "these are not the flags of --foundation"
#endif

static BOOL has_another_runtime(void) {
    char line[4096];
    BOOL is_found = NO;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps)) is_found |= strstr(line, "/libobjc.so") != NULL;
    fclose(maps);
    return is_found;
}

int main(void) {
    @autoreleasepool {
        NSMutableArray *parts = [NSMutableArray arrayWithObject:@"hel"];
        [parts addObject:@"lo"];
        puts([[parts componentsJoinedByString:@""] UTF8String]);
    }
    return has_another_runtime();
}
