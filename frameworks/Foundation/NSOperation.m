// What Apple's NSOperation has and Base's lacks.

#import "overriding.h"

static char nameKey, qualityKey;

@implementation NSOperation (Darwin)

@dynamic cancelled, executing, finished, ready;

// A subclass may announce a change under the name of the property, or that of its getter.
+ (NSSet *)keyPathsForValuesAffectingIsFinished {
    return [NSSet setWithObject:@"finished"];
}

+ (NSSet *)keyPathsForValuesAffectingIsReady {
    return [NSSet setWithObject:@"ready"];
}

- (NSString *)name {
    return objc_getAssociatedObject(self, &nameKey);
}

- (void)setName:(NSString *)name {
    objc_setAssociatedObject(self, &nameKey, name, OBJC_ASSOCIATION_COPY);
}

- (NSQualityOfService)qualityOfService {
    return [objc_getAssociatedObject(self, &qualityKey) integerValue] ?: NSQualityOfServiceDefault;
}

- (void)setQualityOfService:(NSQualityOfService)quality {
    objc_setAssociatedObject(self, &qualityKey, @(quality), OBJC_ASSOCIATION_RETAIN);
}

- (BOOL)isAsynchronous {
    return NO;
}

- (BOOL)isConcurrent {
    return self.isAsynchronous;
}

@end
