// Apple's hash tables and map tables have `mutableCopy`, though they do not adopt NSMutableCopying.

#import <Foundation/Foundation.h>

@implementation NSHashTable (MutableCopy)

- (id)mutableCopyWithZone:(NSZone *)zone {
    return [self copyWithZone:zone];
}

@end

@implementation NSMapTable (MutableCopy)

- (id)mutableCopyWithZone:(NSZone *)zone {
    return [self copyWithZone:zone];
}

@end
