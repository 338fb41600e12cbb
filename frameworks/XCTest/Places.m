// Takes call stacks, and asks addr2line for their source lines.

#import "Places.h"

#import <dlfcn.h>
#import <execinfo.h>
#import <fcntl.h>
#import <link.h>
#import <objc/objc-exception.h>
#import <objc/runtime.h>
#import <spawn.h>
#import <sys/wait.h>
#import <unistd.h>

#import "Steps.h"

NSArray *objrt_xct_callStack(void) {
    void *frames[256];
    int count = backtrace(frames, sizeof frames / sizeof *frames);
    NSMutableArray *addresses = [NSMutableArray new];
    for (int i = 0; i < count && frames[i] != objrt_xct_step(); i++)
        [addresses addObject:@((uintptr_t)frames[i])];
    return addresses;
}

static objc_exception_preprocessor nextPreprocessor;
static char callStackKey;

// Base 1.31 keeps a stack for `raise`, but not for @throw.
static id keepCallStack(id thrown) {
    if (thrown && !objrt_xct_callStackOfThrow(thrown))
        objc_setAssociatedObject(thrown, &callStackKey, objrt_xct_callStack(), OBJC_ASSOCIATION_RETAIN);
    return nextPreprocessor ? nextPreprocessor(thrown) : thrown;
}

void objrt_xct_watchThrows(void) {
    static dispatch_once_t once;
    dispatch_once(&once, ^{ nextPreprocessor = objc_setExceptionPreprocessor(keepCallStack); });
}

NSArray *objrt_xct_callStackOfThrow(id thrown) {
    return thrown ? objc_getAssociatedObject(thrown, &callStackKey) : nil;
}

// NSTask would install a handler of SIGCHLD in the program under test.
static NSString *firstLineFrom(char *const command[]) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC)) return nil;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int error = posix_spawnp(&child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    char line[PATH_MAX + 64];
    FILE *output = fdopen(ends[0], "r");
    BOOL answered = output && fgets(line, sizeof line, output);
    output ? fclose(output) : close(ends[0]);
    if (!error) waitpid(child, NULL, 0);
    return answered ? @(line) : nil;
}

static XCTSourceCodeLocation *locate(const struct link_map *image, uintptr_t returnAddress) {
    char program[PATH_MAX], offset[32];
    if (!realpath("/proc/self/exe", program)) return nil;
    snprintf(offset, sizeof offset, "%#lx", returnAddress - 1 - image->l_addr);
    char *file = *image->l_name ? image->l_name : program;
    NSString *answer = firstLineFrom((char *[]){"addr2line", "-e", file, offset, NULL});
    NSRange colon = [answer rangeOfString:@":" options:NSBackwardsSearch];
    NSInteger line = colon.length ? [answer substringFromIndex:NSMaxRange(colon)].integerValue : 0;
    if (!line) return nil;

    // addr2line puts the compiler's folder before a relative path, where an assertion's __FILE__ has none.
    NSString *path = [answer substringToIndex:colon.location];
    NSString *here = [NSFileManager.defaultManager.currentDirectoryPath stringByAppendingString:@"/"];
    if (here && [path hasPrefix:here]) path = [path substringFromIndex:here.length];
    return [[XCTSourceCodeLocation alloc] initWithFilePath:path lineNumber:line];
}

static BOOL isSystemLibrary(const char *path) {
    const char *names[] = {"/libXCTest.so", "/libobjrt", "/libobjc.so", "/libgnustep-base.so",
                           "/libdispatch.so", "/libffi.so", "/libc.so"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strstr(strrchr(path, '/') ?: "", names[i])) return YES;
    return NO;
}

XCTSourceCodeContext *objrt_xct_contextOf(NSArray<NSNumber *> *callStack) {
    XCTSourceCodeLocation *location;
    for (NSNumber *frame in callStack) {
        Dl_info info;
        struct link_map *image;
        uintptr_t address = frame.unsignedLongValue;
        if (!dladdr1((void *)address, &info, (void **)&image, RTLD_DL_LINKMAP)) continue;
        if (isSystemLibrary(image->l_name)) continue;
        location = locate(image, address);
        // Foundation's inline functions, such as NSMakeRange, are compiled into the user's image.
        if (![location.objrt_filePath containsString:@"/include/Foundation/"]) break;
    }
    return [[XCTSourceCodeContext alloc] initWithCallStackAddresses:callStack location:location];
}
