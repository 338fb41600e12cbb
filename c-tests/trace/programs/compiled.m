// Compiled classes, a +load, an exception, and a category and a class that are loaded later.
// With PLUGIN, this is the library that the program opens.
#include <dlfcn.h>
#include <objc/runtime.h>

__attribute__((objc_root_class))
@interface Base {
    Class isa;
}
+ (int)value;
+ (int)throw;
@end

#ifdef PLUGIN

@implementation Base (Later)
+ (int)later {
    return [self value] + 1;
}
@end

@interface Late : Base
@end

@implementation Late
+ (void)load {
    [self later];
}
+ (int)value {
    return 2;
}
@end

#else

@implementation Base
+ (int)value {
    return 1;
}
+ (int)throw {
    @throw class_createInstance(self, 0);
}
+ (int)catch {
    @try {
        return [self throw];
    } @catch (id exception) {
        return [self value];
    }
}
@end

int main(int argc, char **argv) {
    [Base catch];
    //> +[Base catch](Base)
    //>   +[Base throw](Base) <exception>
    //>   +[Base value](Base) = 1
    //> = 1
    return argc < 2 || !dlopen(argv[1], RTLD_NOW);
    //> +[Base later](Late)
    //>   +[Late value](Late) = 2
    //> = 3
}

#endif
