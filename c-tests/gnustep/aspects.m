// Base's NSObject takes block hooks, whose arguments, errors and descriptions are Base's objects.
#include "counter.h"
#import <objc/NSObject+Aspects.h>

@interface Counter (Many)
@end
@implementation Counter (Many)
- (void)take:(id)a :(id)b :(short)c :(float)d :(SEL)e :(NSRange)f :(const char *)g :(unsigned)h {
}
@end

static NSArray *arguments;

static void keep_arguments(void *block, id info) {
    [arguments release];
    arguments = [[info arguments] retain];
}

static NSUInteger argument_count;

static void count_arguments(void *block, id info) {
    argument_count = [[info arguments] count];
}

// GCC has no blocks, so this one is written out: global, with a signature.
extern void *_NSConcreteGlobalBlock[];
static struct {
    unsigned long reserved, size;
    const char *signature;
} descriptor = {0, 32, "v16@?0@8"};
static struct {
    void *isa;
    int flags, reserved;
    void *invoke, *descriptor;
} literal = {_NSConcreteGlobalBlock, 0x50000000, 0, keep_arguments, &descriptor};

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    id block = (id)&literal;
    Counter *counter = [[Counter new] autorelease];
    SEL take = @selector(take: : : : : : : :);
    id token = [counter aspect_hookSelector:take withOptions:0 usingBlock:block error:NULL];
    [counter take:@"a" :nil :-3 :0.5f :@selector(value) :NSMakeRange(1, 2) :"text" :4000000000u];
    NSArray *expected = [NSArray
        arrayWithObjects:@"a", [NSNull null], [NSNumber numberWithInt:-3],
                         [NSNumber numberWithFloat:0.5f], @"value",
                         [NSValue valueWithRange:NSMakeRange(1, 2)], @"text",
                         [NSNumber numberWithUnsignedInt:4000000000u], nil];
    EXPECT([arguments isEqual:expected]);
    NSString *described = [NSString stringWithFormat:@"%@", token];
    EXPECT([described hasPrefix:@"<ObjrtAspectToken"] && [token remove]);

    token = [Counter aspect_hookSelector:@selector(setValue:) withOptions:0 usingBlock:block
                                   error:NULL];
    [counter setValue:9];
    EXPECT([[arguments lastObject] intValue] == 9 && [token remove]);

    // An array that the block does not keep is gone before an argument can be.
    literal.invoke = count_arguments;
    token = [counter aspect_hookSelector:take withOptions:0 usingBlock:block error:NULL];
    id argument = [[NSObject new] autorelease];
    [counter take:argument :nil :0 :0 :NULL :NSMakeRange(0, 0) :NULL :0];
    EXPECT(argument_count == 8 && [argument retainCount] == 1 && [token remove]);

    NSError *error = nil;
    EXPECT(![counter aspect_hookSelector:@selector(retain) withOptions:0 usingBlock:block
                                   error:&error]);
    EXPECT([error isKindOfClass:[NSError class]] && [[error domain] isEqual:@"AspectErrorDomain"]);
    EXPECT([[error localizedDescription] rangeOfString:@"retain"].length > 0);
    [pool release];
    return 0;
}
