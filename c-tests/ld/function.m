// Objective-C that defines no class and no category.
#import <objc/NSObject.h>

id spare_function(void) { return [NSObject new]; }
