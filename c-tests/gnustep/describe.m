// Strings, objects and the addresses of methods are described, both Base's and the program's.
#include "counter.h"
#include <execinfo.h>

static char text[256];

static int is_shown_as(id object, const char *start) {
    objrt_describeValue("@", &object, text, sizeof text);
    return !strncmp(text, start, strlen(start));
}

static int has_caller(const char *name) {
    void *frames[32];
    int count = backtrace(frames, 32), i;
    for (i = 0; i < count; i++) {
        if (objrt_describeAddress((char *)frames[i] - 1, text, sizeof text) && strstr(text, name))
            return 1;
    }
    return 0;
}

@interface Counter (Walking)
- (void)walk;
@end

@implementation Counter (Walking)
- (void)walk {
    EXPECT(has_caller("-[Counter walk]"));
    EXPECT(has_caller("Array makeObjectsPerformSelector:]"));
    value++;
}
@end

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    Counter *counter = [[Counter new] autorelease];
    EXPECT(is_shown_as(counter, "<Counter 0x"));
    EXPECT(is_shown_as(@"tiny", "@\"tiny\""));
    EXPECT(is_shown_as(@"a longer literal\n", "@\"a longer literal\\n\""));
    EXPECT(is_shown_as([NSString stringWithFormat:@"formatted, %d", 42], "@\"formatted, 42\""));
    EXPECT(is_shown_as([NSMutableString stringWithUTF8String:"wide, 5 €"], "@\"wide, 5 €\""));

    SEL name = @selector(walk);
    objrt_describeValue(@encode(SEL), &name, text, sizeof text);
    EXPECT(!strcmp(text, "@selector(walk)"));
    [[NSArray arrayWithObject:counter] makeObjectsPerformSelector:name];
    EXPECT(counter->value == 1);

    // A built-in class, whose root Base's NSObject may hide.
    Method length = class_getInstanceMethod(objc_getClass("ObjrtTinyString"), @selector(length));
    objrt_describeAddress((void *)method_getImplementation(length), text, sizeof text);
    EXPECT(!strcmp(text, "-[ObjrtTinyString length]"));

    [pool drain];
    objrt_describeValue("@", &counter, text, sizeof text);
    EXPECT(strstr(text, "0x"));
    return 0;
}
