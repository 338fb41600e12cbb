// Base's invocations, signatures and forwarding do what Apple's do, for every type.
#import <Foundation/Foundation.h>
#import <objc/blocks.h>

#import "objc/objc-check.h"

typedef struct { int count; float share; } Mixed;
typedef struct { short digits[3]; char name[20]; } Record;

@interface Target : NSObject <NSCoding>
@end
@implementation Target
- (long double)half:(long double)value { return value / 2; }
- (Record)next:(Record)record { return record.digits[2]++, record; }
// The struct takes the last integer register.
- (double)real:(double)real a:(long)a b:(long)b c:(long)c mixed:(Mixed)mixed {
    return real + a + b + c + mixed.count + mixed.share;
}
- (void)take:(void (^)(void))block { block(); }
- (NSString *)repeat:(const char *)text with:(NSString *)other {
    return [@(text) stringByAppendingString:other];
}
- (void)encodeWithCoder:(UNUSED NSCoder *)coder {}
- (id)initWithCoder:(UNUSED NSCoder *)coder { return [super init]; }
@end

static void (^handle)(NSInvocation *);

@interface Relay : NSProxy
@end
@implementation Relay
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [Target instanceMethodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation { handle(invocation); }
@end

static NSInvocation *invocation_of(const char *types) {
    return [NSInvocation invocationWithMethodSignature:[NSMethodSignature signatureWithObjCTypes:types]];
}

static void forwards_any_type(Target *relay) {
    handle = ^(NSInvocation *invocation) { [invocation invokeWithTarget:[Target new]]; };
    CHECK([relay half:5] == 2.5L);
    Record record = [relay next:(Record){{1, 2, 3}, "a name of some size"}];
    CHECK(record.digits[2] == 4 && !strcmp(record.name, "a name of some size"));
    CHECK([relay real:0.5 a:1 b:2 c:3 mixed:(Mixed){4, 0.25f}] == 10.75);

    handle = ^(UNUSED NSInvocation *invocation) {};
    CHECK(![relay conformsToProtocol:@protocol(NSCopying)] && ![relay isKindOfClass:Target.class]);
}

static void describes_any_type(void) {
    NSMethodSignature *half = [Target instanceMethodSignatureForSelector:@selector(half:)];
    CHECK([half isKindOfClass:NSMethodSignature.class] && half.methodReturnLength == sizeof(long double));
    CHECK([half isEqual:[NSMethodSignature signatureWithObjCTypes:"D@:D"]]);
    CHECK(![[NSMethodSignature signatureWithObjCTypes:"{A=i}@:"]
        isEqual:[NSMethodSignature signatureWithObjCTypes:"{B=d}@:"]]);
#ifdef __x86_64__
    id next = [Target instanceMethodSignatureForSelector:@selector(next:)];
    NSString *(*describe)(id, SEL) = (void *)objc_msgSend, *yes = @"is special struct return? YES";
    CHECK([describe(next, sel_getUid("debugDescription")) rangeOfString:yes].length);
    CHECK(![describe(half, sel_getUid("debugDescription")) rangeOfString:yes].length);
#endif
}

static void copies_a_block(Target *relay, int number) {
    __block NSInvocation *kept;
    __block void *given, *copy;
    handle = ^(NSInvocation *invocation) {
        [invocation getArgument:&given atIndex:2];
        [kept = invocation retainArguments];
        [invocation getArgument:&copy atIndex:2];
    };
    [relay take:^{ note(number == 7 ? "seven" : "rubbish"); }];
    CHECK(given != copy);
    [kept invokeWithTarget:[Target new]];
    CHECK_NOTES("seven");
}

static void calls_a_block_with_any_first_argument(void) {
    id block = ^(NSRange range, double scale) { return range.length * scale; };
    NSInvocation *invocation = invocation_of(_Block_signature((__bridge void *)block));
    double result = 1.5;
    [invocation setArgument:&(NSRange){1, 4} atIndex:1];
    [invocation setArgument:&result atIndex:2];
    [invocation invokeWithTarget:block];
    [invocation getReturnValue:&result];
    CHECK(result == 6);
}

static void does_not_retain_its_result(void) {
    NSInvocation *invocation = invocation_of("@@:");
    __weak id weak;
    @autoreleasepool {
        id result = [Target new];
        weak = result;
        [invocation setReturnValue:&result];
    }
    CHECK(!weak);
    void *result;
    [invocation invoke];
    [invocation getReturnValue:&result];
    CHECK(!result);
}

static void is_archived(void) {
    NSInvocation *invocation = invocation_of("@@:r*@");
    const char *text = "to";
    NSString *other = @"gether";
    [invocation retainArguments];
    invocation.target = [Target new];
    invocation.selector = @selector(repeat:with:);
    [invocation setArgument:&text atIndex:2];
    [invocation setArgument:&other atIndex:3];
    NSInvocation *copy;
    @autoreleasepool {
        copy = [NSUnarchiver unarchiveObjectWithData:[NSArchiver archivedDataWithRootObject:invocation]];
    }
    [copy invoke];
    __unsafe_unretained NSString *result;
    [copy getReturnValue:&result];
    CHECK(copy.selector == @selector(repeat:with:) && [result isEqual:@"together"]);
}

static void serves_bases_own_classes(void) {
    NSUndoManager *undo = [NSUndoManager new];
    NSMutableArray *list = [NSMutableArray array];
    [undo beginUndoGrouping];
    [[undo prepareWithInvocationTarget:list] insertObject:@"back" atIndex:0];
    [undo endUndoGrouping];
    [undo undo];
    CHECK([list isEqual:@[ @"back" ]]);

    NSInvocationOperation *operation =
        [[NSInvocationOperation alloc] initWithTarget:@"a" selector:@selector(uppercaseString) object:nil];
    @autoreleasepool {
        [operation start];
    }
    CHECK([operation.result isEqual:@"A"]);
}

@protocol Halving
@optional
- (long double)half:(long double)value;
@end

@interface Delegates : NSObject <Halving>
@end
@implementation Delegates
- (void)forwardInvocation:(NSInvocation *)invocation { [invocation invokeWithTarget:[Target new]]; }
@end

static void knows_optional_methods(void) {
    CHECK([[Delegates new] methodSignatureForSelector:@selector(half:)].numberOfArguments == 3);
    CHECK(![Delegates methodSignatureForSelector:@selector(half:)]);
    CHECK([[Delegates new] half:8] == 4);
}

@protocol Served
- (oneway void)note:(in bycopy NSString *)text;
- (NSRange)rangeOf:(NSString *)text twice:(inout int *)number;
@end

@interface Server : NSObject <Served>
@property NSString *text;
@end
@implementation Server
- (oneway void)note:(in bycopy NSString *)text { _text = text; }
- (NSRange)rangeOf:(NSString *)text twice:(inout int *)number {
    return *number *= 2, [_text rangeOfString:text];
}
- (void)serve:(NSArray *)ports {
    @autoreleasepool {
        NSConnection *connection = [NSConnection connectionWithReceivePort:ports[0] sendPort:ports[1]];
        connection.rootObject = self;
        [NSRunLoop.currentRunLoop run];
    }
}
@end

// Message ports are sockets in a folder of this user's.
static void reaches_a_distant_object(void) {
    NSPort *near = [NSMessagePort port], *far = [NSMessagePort port];
    NSConnection *connection = [NSConnection connectionWithReceivePort:near sendPort:far];
    [NSThread detachNewThreadSelector:@selector(serve:) toTarget:[Server new] withObject:@[ far, near ]];
    id<Served> server = (id)connection.rootProxy;
    int number = 21;
    [server note:@"far away"];
    CHECK([server rangeOf:@"away" twice:&number].location == 4 && number == 42);
    [near invalidate], [far invalidate];
}

int main(UNUSED int count, UNUSED char **arguments) {
    @autoreleasepool {
        forwards_any_type((id)[Relay alloc]);
        describes_any_type();
        copies_a_block((id)[Relay alloc], 6 + count);
        calls_a_block_with_any_first_argument();
        does_not_retain_its_result();
        knows_optional_methods();
        is_archived();
        serves_bases_own_classes();
        reaches_a_distant_object();
    }
    fflush(NULL);
    // The server's thread is still running.
    _Exit(0);
}
