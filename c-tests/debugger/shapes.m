// What objrt-gdb and objrt-lldb are tried on. Every compiler of Objective-C must accept it.
// Each function at the end makes one kind of send, and names the line on which each step must stop.
#include <objc/runtime.h>
#include <stdlib.h>
#include <string.h>

#ifdef WITH_BASE
#import <Foundation/Foundation.h>
#define Root NSObject
#elif defined __clang__
#import <objc/NSObject.h>
#define Root NSObject
#else
#include "root.h"
#endif

#ifdef __clang__
#include <objc/aspects.h>
#else
// objrt's headers do not go with GCC's.
typedef struct aspect_info aspect_info_t;
void *aspect_hookClass(Class, SEL, unsigned, void (*)(aspect_info_t *, void *), void *, void *, void *);
void aspect_invokeOriginal(aspect_info_t *);
enum { AspectPositionAfter, AspectPositionInstead, AspectPositionBefore };
#endif

typedef struct { double width, height; } Extent;
typedef struct { long words[8]; } Large;

@interface Shape : Root {
  @public
    int _sides;
    Extent _extent;
    unsigned _filled : 3;
    int _tilt : 7;
    Shape *_next;
    SEL _action;
    Class _kind;
    id _label;
}
@end

@implementation Shape
- (int)grow:(int)amount {
    return _sides += amount; // line: grow
}
- (int)watched {
    return 1; // line: watched
}
- (int)replaced {
    return 2; // line: replaced
}
- (Large)large {
    return (Large){{3}}; // line: large
}
- (void)crash:(id)any made:(id)made wild:(id)wild {
    Shape *victim = [Shape new];
    memset((void *)victim, 0x10, sizeof(Class));
    if (any && made && wild) [victim grow:1];
}
#if defined __clang__ || defined WITH_BASE
- (NSString *)description { return @"a shape, in its own words"; }
#endif
@end

@interface Square : Shape {
  @public
    long _area;
}
@end

@implementation Square
- (int)grow:(int)amount {
    return [super grow:amount]; // line: override
}
@end

@interface Lazy : Root
+ (int)answer:(int)is_asked;
@end

@interface Lazy (Resolved)
- (int)resolved;
@end

static int was_resolved(id self, SEL _cmd) {
    return self && _cmd; // line: resolved
}

@implementation Lazy
+ (void)initialize { [self answer:0]; }
+ (int)answer:(int)is_asked {
    return is_asked * 42; // line: answer
}
- (id)init {
    return self; // line: init
}
+ (BOOL)resolveInstanceMethod:(SEL)name {
    return sel_isEqual(name, @selector(resolved)) && class_addMethod(self, name, (IMP)was_resolved, "i@:");
}
@end

@interface Counted : Root
@end

@implementation Counted
+ (id)alloc {
    return class_createInstance(self, 0); // line: alloc
}
@end

static Shape *shape, *square, *nothing;
static Lazy *lazy;
static volatile long sink;

static void watch(aspect_info_t *info, void *context) { sink += info != context; }
static void replace(aspect_info_t *info, void *context) { (void)context, aspect_invokeOriginal(info); }

static int plain(int value) {
    return value + 1; // line: plain
}

static void by_miss(void) {
    sink = [shape grow:1]; // steps: grow
}
static void by_hit(void) {
    sink = [shape grow:2]; // steps: grow
}
static void by_override(void) {
    sink = [square grow:4]; // steps: override
}
static void by_super(void) {
    sink = [square grow:0]; // steps: override grow
}
static void in_memory(void) {
    sink = [shape large].words[0]; // steps: large
}
static void after_initialize(void) {
    sink = [Lazy answer:1]; // steps: answer
}
static void by_alloc(void) {
    sink = (long)[Counted alloc]; // steps: alloc
}
static void by_alloc_init(void) {
    lazy = [[Lazy alloc] init]; // steps: init
}
static void by_resolver(void) {
    sink = [lazy resolved]; // steps: resolved
}
static void by_hook(void) {
    sink = [shape watched]; // steps: watched
}
static void by_instead_hook(void) {
    sink = [shape replaced]; // steps: replaced
}
static void past_nil(void) {
    sink = plain([nothing grow:1]); // steps: plain
}
static void to_nil(void) {
    [nothing grow:1]; // steps: nothing
    sink = 0; // line: nothing
}

static id made_at_run_time(void) {
    Class cls = objc_allocateClassPair([Shape class], "Made", 0);
    class_addIvar(cls, "extra", sizeof(short), 1, "s");
    objc_registerClassPair(cls);
    id made = class_createInstance(cls, 0);
    *(short *)((char *)made + ivar_getOffset(class_getInstanceVariable(cls, "extra"))) = -12;
    return made;
}

int main(void) {
    shape = [Shape new], square = [Square new];
    aspect_hookClass([Shape class], @selector(watched), AspectPositionBefore, watch, 0, 0, 0);
    aspect_hookClass([Shape class], @selector(watched), AspectPositionAfter, watch, 0, 0, 0);
    aspect_hookClass([Shape class], @selector(replaced), AspectPositionInstead, replace, 0, 0, 0);
    by_miss(), by_hit(), by_override(), by_super(), in_memory(), after_initialize();
    by_alloc(), by_alloc_init(), by_resolver(), by_hook(), by_instead_hook();
    past_nil(), to_nil();

    square->_extent = (Extent){1.5, 2.5};
    square->_filled = 5, square->_tilt = -9;
    square->_next = shape;
    square->_action = @selector(grow:);
#if defined __clang__ || defined WITH_BASE
    square->_label = @"a \"long\" label";
    shape->_label = @"tiny";
    sink = (long)[square->_label hash];
#endif
    square->_kind = [Lazy class];
    ((Square *)square)->_area = 77;
    [square crash:square made:made_at_run_time() wild:(id)0x1230];
    return 0;
}
