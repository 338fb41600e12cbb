// Compiled ivars, methods, protocols and literals, and the classes that the runtime supplies.
#include "root.h"
#include <objc/NXConstStr.h>
#include <objc/Protocol.h>

@protocol Named
- (const char *)name;
@end
@protocol Pet <Named>
+ (int)legs;
@end
@protocol Loud
@end

@interface Dog : Root <Pet> {
    char mood;
    double weight;
}
@end
@implementation Dog
- (const char *)name {
    return "Rex";
}
+ (int)legs {
    return 4;
}
@end
@interface Dog (Barking) <Loud>
@end
@implementation Dog (Barking)
@end

int main(void) {
    Class dog = objc_getClass("Dog");
    EXPECT(class_getInstanceSize(dog) == 24 && class_isMetaClass(object_getClass(dog)));
    EXPECT(ivar_getOffset(class_getInstanceVariable(dog, "weight")) == 16);
    EXPECT_TEXT(ivar_getTypeEncoding(class_getInstanceVariable(dog, "mood")), "c");
    unsigned count;
    Method *methods = class_copyMethodList(dog, &count);
    EXPECT(count == 1 && !methods[1]);
    EXPECT_TEXT(sel_getTypeEncoding(method_getName(methods[0])), "r*16@0:8");
    free(methods);

    EXPECT(class_conformsToProtocol(dog, @protocol(Named)));
    EXPECT(class_conformsToProtocol(dog, @protocol(Loud)));
    EXPECT([@protocol(Pet) isEqual:objc_getProtocol("Pet")]);
    EXPECT(![@protocol(Pet) isEqual:@protocol(Named)]);
    EXPECT_TEXT(protocol_getMethodDescription(@protocol(Pet), @selector(legs), YES, NO).types,
                "i16@0:8");
    Class protocol = object_getClass(@protocol(Pet));
    EXPECT(protocol == objc_getClass("Protocol") && class_getInstanceSize(protocol) == 40);
    EXPECT(class_getSuperclass(protocol) == objc_getClass("Object"));

    EXPECT_TEXT([@"literal" cString], "literal");
    EXPECT([@"literal" length] == 7 && [@"literal" class] == objc_getClass("NXConstantString"));
    return 0;
}
