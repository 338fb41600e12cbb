// A program with something for each of the tracer's questions. Its argument names what it does.
#if __has_include(<Foundation/Foundation.h>) && defined(GNUSTEP)
#import <Foundation/Foundation.h>
#else
#import <objc/NSObject.h>
#endif
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Parcel { long sides[4]; } Parcel;

@protocol Priced
- (int)price;
@end

@interface Item : NSObject <Priced> {
    char *labels[2];
    double weight;
}
@end

@implementation Item
- (int)price { return 3; }
- (Parcel)parcelOf:(unsigned long)count into:(id *)box { return (Parcel){{(long)count, !box}}; }
- (BOOL)isSold { return NO; }
- (double)weight { return weight + (labels[0] != NULL); }
- (id)name { return nil; }
- (id)newLabel { return nil; }
- (void)wait { usleep(30000); }
@end

@interface Gift : Item
@end
@implementation Gift
@end

// Each counts after its send, so that none ends in a tail call.
static volatile int steps;

@interface Shop : NSObject
@end
@implementation Shop
+ (void)sell:(Item *)item { steps += [item price]; }
+ (void)open:(Item *)item { [self sell:item], [item wait], steps++; }
+ (void)discard:(Item *)item { [item release], steps++; }
+ (void)refuse {
    [[NSException exceptionWithName:@"Closed" reason:@"back at\033 nine" userInfo:nil] raise], steps++;
}
@end

static void leak(void) {
    Item *items[5];
    for (int i = 0; i < 5; i++) items[i] = [Item new];
    for (int i = 0; i < 3; i++) [items[i] release];
    [[Item new] release], [[Gift new] autorelease];
}

static void leak_in_child(Item *inherited) {
    if (!fork()) [Item new], [inherited release], _exit(0);
    wait(NULL);
    [inherited release];
}

static void ask(Item *item) {
    for (int i = 0; i < 3; i++) [[item newLabel] release];
    const char *name = [[item name] UTF8String], *label = [[item newLabel] UTF8String];
    printf("%d %d %g %s %s\n", [item price], [item isSold], [item weight], name ?: "-", label ?: "-");
}

// Were a reference too few, the text would be freed. Were one too many, its count would grow.
static void replace(Item *item) {
    id label = [item newLabel], copy = [item copy];
    unsigned long counts[] = {[label retainCount], [copy retainCount]};
    for (int i = 0; i < 5; i++) {
        NSAutoreleasePool *pool = [NSAutoreleasePool new];
        [[item newLabel] release], [[item copy] release], [[[Gift alloc] init] release], [item name];
        [pool release];
    }
    id made = [[Gift alloc] init];
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    id name = [item name];
    [pool release];
    printf("counts %lu %lu %lu %lu\n", [label retainCount] - counts[0], [copy retainCount] - counts[1],
           (unsigned long)[made retainCount], (unsigned long)[name retainCount]);
}

static void *churn(void *unused) {
    for (;;) [[Item new] release];
    return unused;
}

// Each child frees an object, whatever the other thread was doing at the fork.
static int fork_while_freeing(void) {
    pthread_t thread;
    int status = pthread_create(&thread, NULL, churn, NULL);
    for (int round = 0; round < 60 && !status; round++) {
        usleep(200);
        if (!fork()) alarm(20), [[Item new] release], _exit(0);
        wait(&status);
    }
    return status != 0;
}

int main(int count, char **arguments) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    const char *task = arguments[count - 1];
    Item *item = strcmp(task, "leak") ? [Item new] : nil;
    puts("main");
    if (!strcmp(task, "leak")) leak();
    if (!strcmp(task, "fork")) leak_in_child(item);
    if (!strcmp(task, "churn")) _exit(fork_while_freeing());
    if (!strcmp(task, "ask")) ask(item);
    if (!strcmp(task, "replace")) replace(item);
    if (!strcmp(task, "sell")) [Shop open:item], [Shop sell:[[Gift new] autorelease]];
    if (!strcmp(task, "use")) [Shop discard:item], [item parcelOf:1 into:NULL];
    if (!strcmp(task, "release")) [Shop discard:item], [item release];
    if (!strcmp(task, "throw")) {
        @try {
            [Shop refuse];
        } @catch (id thrown) {
            @try {
                @throw item;
            } @catch (Item *second) {
                [[NSException exceptionWithName:@"Uncaught" reason:@"late" userInfo:nil] raise];
            }
        }
    }
    [pool release];
    return 0;
}
