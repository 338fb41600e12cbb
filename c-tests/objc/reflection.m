// What the compiler emitted can be read through the runtime's API.
#import "objc-check.h"

@protocol Base
- (void)inherited;
@end

@protocol Shape <Base>
@property(readonly) int sides;
@property(class, readonly) int made;
- (NSString *)describe:(void (^)(int))block;
+ (void)reset;
@optional
@property int colour;
- (void)draw;
+ (void)prepare;
@end

@interface Square : NSObject {
    NSString *_label;
}
@property(nonatomic, readonly, getter=isFilled) BOOL filled;
@property(class, readonly) int corners;
@end

@implementation Square
+ (int)corners { return 4; }
- (bool)fits:(NSString *)name flag:(BOOL)flag size:(int)size { return name && flag && size; }
@end

@interface Square (Extra) <Base>
@property(readonly) long area;
@end
@implementation Square (Extra)
- (long)area { return 9; }
- (void)inherited {}
@end

@interface Outline : NSObject <Base>
@end
@implementation Outline
- (void)inherited {}
@end

@implementation NSObject (Everyone)
- (int)shared { return 5; }
@end

@compatibility_alias Box Square;

static const char *declared(SEL name, BOOL required, BOOL instance) {
    return protocol_getMethodDescription(@protocol(Shape), name, required, instance).types;
}

int main(void) {
    Class cls = Square.class;
    CHECK(objc_getClass("Square") == cls);
#ifndef OBJRT_APPLE_ABI // That ABI records no aliases.
    CHECK(objc_getClass("Box") == cls);
#endif
    CHECK(class_getSuperclass(object_getClass(cls)) == objc_getMetaClass("NSObject"));
    Method fits = class_getInstanceMethod(cls, @selector(fits:flag:size:));
    CHECK_TEXT(method_getTypeEncoding(fits), "B32@0:8@16c24i28");
    CHECK(method_getName(fits) == sel_registerName("fits:flag:size:"));

    Ivar label = class_getInstanceVariable(cls, "_label");
    CHECK_TEXT(ivar_getTypeEncoding(label), "@\"NSString\"");
    CHECK_EQUAL(ivar_getOffset(label), 8);
    CHECK_EQUAL(class_getInstanceSize(cls), 24);
    CHECK_TEXT(property_getAttributes(class_getProperty(cls, "filled")),
               "Tc,R,N,GisFilled,V_filled");
    CHECK(class_getProperty(cls, "area") && !class_getProperty(cls, "corners"));
    CHECK(class_getProperty(object_getClass(cls), "corners"));
    CHECK_EQUAL([(id)@"a string" shared] + [(id)cls shared], 10);

    CHECK(objc_getProtocol("Shape") == @protocol(Shape));
    CHECK(objc_getProtocol("NSObject") == @protocol(NSObject));
    CHECK([cls conformsToProtocol:@protocol(Base)] && [cls conformsToProtocol:@protocol(NSObject)]);
    CHECK(![cls conformsToProtocol:@protocol(Shape)]);
    CHECK_TEXT(declared(@selector(describe:), YES, YES), "@24@0:8@?16");
    CHECK_TEXT(_protocol_getMethodTypeEncoding(@protocol(Shape), @selector(describe:), YES, YES),
               "@\"NSString\"24@0:8@?<v@?i>16");
    CHECK(declared(@selector(inherited), YES, YES) && declared(@selector(reset), YES, NO));
    CHECK(declared(@selector(draw), NO, YES) && declared(@selector(prepare), NO, NO));
    CHECK(!declared(@selector(draw), YES, YES) && !declared(@selector(reset), YES, YES));
    CHECK(protocol_getProperty(@protocol(Shape), "sides", YES, YES));
    CHECK(protocol_getProperty(@protocol(Shape), "made", YES, NO));
    CHECK(protocol_getProperty(@protocol(Shape), "colour", NO, YES));
    CHECK(protocol_getProperty(@protocol(Shape), "colour", YES, YES));
    CHECK(!protocol_getProperty(@protocol(Shape), "sides", NO, YES));
    unsigned count;
    free(protocol_copyPropertyList(@protocol(Shape), &count));
    CHECK_EQUAL(count, 2);
    CHECK_TEXT(property_getAttributes(protocol_getProperty(@protocol(NSObject), "hash", YES, YES)),
               "TQ,R");

    // A metaclass has the protocols of the @interface, and not those of a category.
    CHECK(class_conformsToProtocol(objc_getMetaClass("Outline"), @protocol(Base)));
    CHECK(class_conformsToProtocol(objc_getMetaClass("NSProxy"), @protocol(NSObject)));
    CHECK(!class_conformsToProtocol(object_getClass(cls), @protocol(Base)));
}
