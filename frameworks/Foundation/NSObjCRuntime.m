// Finds selectors, classes and protocols by name. Base 1.31's functions raise for a name that is not ASCII.

#import <Foundation/Foundation.h>
#import <objc/runtime.h>

// These are often called from `+load`, where there is no pool.
static void *lookUp(NSString *name, void *(*find)(const char *)) {
    @autoreleasepool {
        const char *text = name.UTF8String;
        return text ? find(text) : NULL;
    }
}

SEL NSSelectorFromString(NSString *name) { return lookUp(name, (void *)sel_registerName); }
Class NSClassFromString(NSString *name) { return lookUp(name, (void *)objc_lookUpClass); }
Protocol *NSProtocolFromString(NSString *name) { return lookUp(name, (void *)objc_getProtocol); }
