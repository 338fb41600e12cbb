// Hooking one of Base's objects changes nothing else about it.
#include "counter.h"

static int calls;
static id seen;

static void count(aspect_info_t *info, void *context) {
    calls++;
    seen = aspect_getInstance(info);
}

static void check_alike(id hooked, id twin) {
    Class cls = object_getClass(hooked);
    NSString *description = [hooked description];
    NSUInteger hash = [hooked hash];
    EXPECT(hooked != twin && [hooked isEqual:twin]);
    aspect_token_t token = aspect_hookObject(hooked, @selector(self), 0, count, NULL, NULL, NULL);

    calls = 0;
    EXPECT(token && [twin self] && calls == 0 && [hooked self] && calls == 1);
    EXPECT([hooked isEqual:twin] && [twin isEqual:hooked] && [hooked hash] == hash);
    EXPECT([[hooked description] isEqual:description]);
    if ([hooked respondsToSelector:@selector(copyWithZone:)])
        EXPECT([[[hooked copy] autorelease] isEqual:twin]);
    id copy = NSCopyObject(hooked, 0, NULL);
    EXPECT(object_getClass(copy) == cls);
    NSDeallocateObject(copy);
    EXPECT(aspect_remove(token, NULL));
}

#define CHECK_ALIKE(expression) check_alike(expression, expression)

@interface Page : NSObject
@end
@implementation Page
- (void)close { [self release]; }
@end

// Base takes a deprecated path for a class whose `takeValue:forKey:` has an IMP that it does not know.
static void check_observed_setter(void) {
    Counter *counter = [[Counter new] autorelease];
    [counter addObserver:counter forKeyPath:@"other" options:0 context:NULL];
    SEL take = @selector(takeValue:forKey:);
    Class classes[] = {NSClassFromString(@"GSKVOBase"), object_getClass(counter)};
    for (int i = 0; i < 2; i++) EXPECT(aspect_hookClass(classes[i], take, 0, count, NULL, NULL, NULL));
    calls = 0;
    [counter setValue:[NSNumber numberWithInt:3] forKey:@"value"];
    EXPECT([counter value] == 3 && calls == 0);
    [counter removeObserver:counter forKeyPath:@"other"];
}

// As with the Aspects library, so that the other instances of its class stay at full speed.
static void check_subclass_of_a_programs_class(void) {
    Page *page = [[Page new] autorelease];
    NSString *description = [page description];
    aspect_token_t token = aspect_hookObject(page, @selector(self), 0, count, NULL, NULL, NULL);
    EXPECT(class_getSuperclass(object_getClass(page)) == [Page class]);
    EXPECT([page isMemberOfClass:[Page class]] && [page superclass] == [NSObject class]);
    EXPECT([[page description] isEqual:description] && [page classForCoder] == [Page class]);
    EXPECT(aspect_remove(token, NULL) && object_getClass(page) == [Page class]);
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];

    // Nothing has been attached to any of Base's objects so far.
    EXPECT(aspect_hookClass([Page class], @selector(close), 0, count, NULL, NULL, NULL));
    Page *page = [[Page new] retain];
    [page close];
    EXPECT(seen == page);
    [page close];
    EXPECT(calls == 2 && seen == nil);

    CHECK_ALIKE([NSValue valueWithRange:NSMakeRange(1, 2)]);
    CHECK_ALIKE([NSValue valueWithPoint:NSMakePoint(1, 2)]);
    CHECK_ALIKE([NSValue valueWithBytes:"abc" objCType:"[3c]"]);
    // These have too many digits for any Base to pack into the pointer.
    CHECK_ALIKE([NSNumber numberWithLongLong:LLONG_MAX]);
    CHECK_ALIKE([NSNumber numberWithDouble:1.0000000000000007]);
    CHECK_ALIKE([NSMutableString stringWithString:@"text"]);
    CHECK_ALIKE([NSMutableArray arrayWithObject:@"a"]);
    CHECK_ALIKE([NSMutableSet setWithObject:@"a"]);
    CHECK_ALIKE([NSCalendarDate dateWithTimeIntervalSince1970:5]);
    check_subclass_of_a_programs_class();
    // Clang's Base observes in another way.
    if (objc_getClass("GSKVOBase")) check_observed_setter();
    [pool release];
    return 0;
}
