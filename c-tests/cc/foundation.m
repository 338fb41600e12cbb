// Uses classes that only Base has. It is a program, or a plug-in for host.c.
#define EXPOSE_NSException_IVARS 1
#import <Foundation/Foundation.h>

#if !defined(OBJRT_FOUNDATION) || defined(GNUSTEP_RUNTIME) || defined(__OPTIMIZE__)
#error "these are not the flags of --foundation"
#endif

// The runtime has a class of this name too, but the instance variable is Base's.
@implementation NSException (Reason)
- (NSString *)storedReason {
    return _e_reason;
}
@end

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
        NSException *exception = [NSException exceptionWithName:@"name" reason:@"hel" userInfo:nil];
        NSMutableArray *parts = [NSMutableArray arrayWithObject:[exception storedReason]];
        void (^finish)(void) = [^{ [parts addObject:@"lo"]; } copy];
        finish();
        puts([[parts componentsJoinedByString:@""] UTF8String]);
    }
    return has_another_runtime();
}
