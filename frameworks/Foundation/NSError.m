// Makes errors values, as Apple's are. Base 1.31 compares their addresses.

#import "overriding.h"

@implementation NSError (Darwin)

+ (void)load {
    OBJRT_WRAP(self, userInfo);
}

// Base 1.31 gives nil, which reads as no error at all.
- (instancetype)init {
    return [self initWithDomain:@"" code:0 userInfo:nil];
}

- (NSDictionary *)objrt_userInfo {
    return [self objrt_userInfo] ?: @{};
}

- (BOOL)isEqual:(id)object {
    if (![object isKindOfClass:NSError.class]) return NO;
    NSError *other = object;
    return self.code == other.code && [self.domain isEqual:other.domain] &&
           [self.userInfo isEqual:other.userInfo];
}

- (NSUInteger)hash {
    return self.domain.hash ^ (NSUInteger)self.code;
}

@end
