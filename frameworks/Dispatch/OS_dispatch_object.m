// Makes libdispatch's objects Objective-C's. Each of its vtables becomes a subclass of this class, in
// place, so those that exist already become objects too. libdispatch goes on counting and freeing them.

#import <Foundation/Foundation.h>
#import <objc/objc-internal.h>
#import <objc/runtime.h>

#import "vtables.h"

@interface OS_dispatch_object : NSObject <OS_dispatch_object>
@end

// Each class adopts the protocol of its own name.
static void adoptProtocols(void) {
    Protocol *protocols[] = {
        @protocol(OS_dispatch_semaphore),    @protocol(OS_dispatch_group),
        @protocol(OS_dispatch_data),         @protocol(OS_dispatch_io),
        @protocol(OS_dispatch_source),       @protocol(OS_dispatch_queue_attr),
        @protocol(OS_dispatch_queue),        @protocol(OS_dispatch_queue_serial),
        @protocol(OS_dispatch_queue_global), @protocol(OS_dispatch_queue_concurrent),
        @protocol(OS_dispatch_queue_main),
    };
    for (size_t i = 0; i < sizeof protocols / sizeof *protocols; i++)
        class_addProtocol(objc_getClass(protocol_getName(protocols[i])), protocols[i]);
}

// Its weak references and its associations.
static void *endAttachments(void *object) { return objc_destructInstance(object); }

@implementation OS_dispatch_object

+ (void)load {
    for (const struct objrt_dispatch_kind *kind = objrt_dispatch_kinds; kind->name; kind++)
        objc_registerClassPair(objc_initializeClassPair(objc_getClass(kind->superclass_name), kind->name,
                                                        kind->class_memory, kind->metaclass_memory));
    adoptProtocols();
    objrt_dispatch_set_destructor(endAttachments);
}

+ (instancetype)allocWithZone:(NSZone *)zone {
    (void)zone;
    [NSException raise:NSInvalidArgumentException format:@"only libdispatch can make an %@", self];
    return nil;
}

- (instancetype)retain {
    dispatch_retain(self);
    return self;
}

- (oneway void)release {
    dispatch_release(self);
}

- (NSUInteger)retainCount {
    return objrt_dispatch_retain_count(self);
}

- (BOOL)retainWeakReference {
    return objrt_dispatch_try_retain(self);
}

- (BOOL)allowsWeakReference {
    return objrt_dispatch_retain_count(self) != 0;
}

- (NSString *)description {
    if (![self conformsToProtocol:@protocol(OS_dispatch_queue)]) return super.description;
    const char *label = dispatch_queue_get_label((dispatch_queue_t)self);
    return [NSString stringWithFormat:@"<%@: %s[%p]>", self.class, label, self];
}

@end
