// NSBundle knows the classes that it loads, which take hooks and share the program's weak variables.
#include "../counter.h"

@interface NSObject (Plugin)
- (NSString *)greeting;
- (void)watch:(id)object in:(id *)weak;
- (NSUInteger)doubledLength;
@end

static void count(aspect_info_t *info, void *calls) { ++*(int *)calls; }

int main(int argc, char **argv) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    NSBundle *bundle = [NSBundle bundleWithPath:[NSString stringWithUTF8String:argv[1]]];
    EXPECT(!NSClassFromString(@"Plugin") && ![@"abc" respondsToSelector:@selector(doubledLength)]);
    EXPECT([bundle load]);
    Class cls = [bundle principalClass], helper = [bundle classNamed:@"PluginHelper"];
    EXPECT(cls && cls == NSClassFromString(@"Plugin") && [helper superclass] == cls);
    EXPECT([NSBundle bundleForClass:helper] == bundle && ![bundle classNamed:@"Counter"]);
    EXPECT([NSBundle bundleForClass:[Counter class]] == [NSBundle mainBundle]);
    EXPECT([@"abc" doubledLength] == 6);

    int calls = 0;
    id plugin = [[helper new] autorelease];
    EXPECT(aspect_hookClass(cls, @selector(greeting), 0, count, &calls, NULL, NULL));
    EXPECT([[plugin greeting] isEqual:@"from the bundle's own class"] && calls == 1);

    id weak, watched = own_object();
    [plugin watch:watched in:&weak];
    EXPECT(objc_loadWeakRetained(&weak) == watched);
    objc_release(watched), objc_release(watched);
    EXPECT(deaths == 1 && IS_CLEARED(weak));
    [pool release];
    return 0;
}
