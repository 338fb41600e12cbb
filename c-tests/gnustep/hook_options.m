// Patterns, class clusters, proxies, delegates and exceptions, hooked on Base.
#include "counter.h"
#import <objc/NSObject+Aspects.h>
#include <objc/objc-exception.h>

@interface Relay : NSProxy {
  @public
    id target;
}
@end
@implementation Relay
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [target methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    [invocation invokeWithTarget:target];
}
@end

@protocol Listening
@optional
- (double)heard:(int)count;
@end

@interface Listener : NSObject <Listening, NSXMLParserDelegate>
@end
@implementation Listener
@end

static int runs;

static void count(aspect_info_t *info, void *context) { runs++; }

static void describe_receiver(aspect_info_t *info, void *context) {
    if (sel_isEqual(aspect_getSelector(info), @selector(setValue:)))
        runs += [[aspect_getInstance(info) description] length] > 0;
}

static void keep_exception(aspect_info_t *info, void *thrown) { *(id *)thrown = aspect_getException(info); }

static void take_fifth(void *array) { [(NSArray *)array objectAtIndex:4]; }

static void expect_runs(int expected) {
    EXPECT(runs == expected);
    runs = 0;
}

static void class_cluster(void) {
    NSMutableArray *array = [NSMutableArray array];
    aspect_token_t token = aspect_hookClass([NSMutableArray class], @selector(addObject:),
                                            AspectOptionOverrides, count, NULL, NULL, NULL);
    [array addObject:@"one"];
    EXPECT(aspect_remove(token, NULL) && [array count] == 1);
    expect_runs(1);
}

static void exception(void) {
    id seen = nil;
    aspect_token_t token = aspect_hookMatching(
        "-[NSArray objectAt*]", AspectOptionAlways | AspectOptionOverrides, keep_exception, &seen, NULL, NULL);
    NSArray *array = [NSArray arrayWithObject:@"one"];
    NSException *thrown = objrt_try(take_fifth, array);
    EXPECT(thrown == seen && [[thrown name] isEqual:NSRangeException]);
    [thrown release];
    @try {
        take_fifth(array);
    } @catch (NSException *caught) {
        runs += caught == seen;
    }
    expect_runs(1);
    EXPECT(aspect_remove(token, NULL));
}

static void proxy(void) {
    Relay *relay = [Relay alloc];
    relay->target = @"some text";
    NSString *text = (id)relay;
    EXPECT(class_respondsToSelector([Relay class], @selector(aspect_hookSelector:withOptions:usingBlock:error:)));
    aspect_token_t token = aspect_hookObject(relay, @selector(rangeOfString:), 0, count, NULL, NULL, NULL);
    EXPECT(aspect_hookObject(relay, @selector(length), AspectPositionBefore, count, NULL, NULL, NULL));
    EXPECT([text rangeOfString:@"text"].location == 5 && [text length] == 9);
    EXPECT([text hasPrefix:@"some"]);
    expect_runs(2);
    EXPECT(aspect_remove(token, NULL) && [text rangeOfString:@"me"].location == 2);
    expect_runs(0);
    EXPECT(!aspect_hookObject(relay, sel_registerName("nobodyHasThis"), 0, count, NULL, NULL, NULL));
    [relay release];
}

static void delegate(void) {
    Listener *listener = [[Listener new] autorelease], *other = [[Listener new] autorelease];
    for (int is_own = 0; is_own < 2; is_own++) {
        unsigned options = AspectOptionOptionalMethod;
        SEL heard = @selector(heard:);
        aspect_token_t token = is_own ? aspect_hookObject(listener, heard, options, count, NULL, NULL, NULL)
                                      : aspect_hookClass([Listener class], heard, options, count, NULL, NULL, NULL);
        EXPECT([listener respondsToSelector:heard] && [other respondsToSelector:heard] == !is_own);
        EXPECT([listener heard:3] == 0);
        NSInvocation *call =
            [NSInvocation invocationWithMethodSignature:[listener methodSignatureForSelector:heard]];
        [call setSelector:heard];
        [call invokeWithTarget:listener];
        expect_runs(2);
        EXPECT(aspect_remove(token, NULL) && ![listener respondsToSelector:heard]);
    }
    aspect_token_t wide = aspect_hookMatching("-[Listener add*]", AspectOptionOptionalMethod, count, NULL, NULL, NULL);
    EXPECT(![listener respondsToSelector:@selector(addObject:)] && aspect_remove(wide, NULL));
    EXPECT(!aspect_hookObject(listener, @selector(heard:), 0, count, NULL, NULL, NULL));

    EXPECT(aspect_hookObject(listener, @selector(parser:didEndElement:namespaceURI:qualifiedName:),
                             AspectOptionOptionalMethod, count, NULL, NULL, NULL));
    NSData *xml = [@"<a><b/><b/></a>" dataUsingEncoding:NSUTF8StringEncoding];
    NSXMLParser *parser = [[[NSXMLParser alloc] initWithData:xml] autorelease];
    [parser setDelegate:listener];
    EXPECT([parser parse]);
    expect_runs(3);
}

// Base goes on working with every method hooked, variadic ones included.
static void everything(void) {
    aspect_token_t token =
        aspect_hookMatching("*[* *]", AspectOptionNoReentry, describe_receiver, NULL, NULL, NULL);
    Counter *counter = [[Counter new] autorelease];
    [counter setValue:[NSNumber numberWithInt:3] forKey:@"value"];
    NSArray *list = [NSArray arrayWithObjects:@"1", @"2", @"3", @"4", @"5", @"6", @"7", @"8", @"9", nil];
    NSData *archive = [NSKeyedArchiver archivedDataWithRootObject:list];
    EXPECT([[NSKeyedUnarchiver unarchiveObjectWithData:archive] isEqual:list] && [list count] == 9);
    EXPECT(aspect_remove(token, NULL) && counter->value == 3);
    expect_runs(1);
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    class_cluster();
    exception();
    proxy();
    delegate();
    everything();
    [pool release];
    return 0;
}
