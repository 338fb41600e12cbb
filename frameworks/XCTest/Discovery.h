// Finding test classes and test methods.

#import <XCTest/XCTestCase.h>

#pragma GCC visibility push(hidden)

/// An invocation of this instance method, or nil if the class has none.
NSInvocation *objrt_xct_invocation(Class cls, SEL selector);

/// The test methods of a class, with those that it inherits.
NSArray<NSInvocation *> *objrt_xct_testInvocations(Class cls);

#pragma GCC visibility pop

@interface XCTestCase (ObjrtDiscovery)
/// Private at Apple. Specta swizzles it to hide its own base classes.
@property (class, readonly) NSArray<Class> *allSubclasses;
@end
