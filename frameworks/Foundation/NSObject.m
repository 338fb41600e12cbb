// What Apple's NSObject has and Base's lacks.

#import <Foundation/Foundation.h>

@implementation NSObject (Darwin)

- (NSString *)debugDescription {
    return self.description;
}

+ (NSString *)debugDescription {
    return self.description;
}

@end
