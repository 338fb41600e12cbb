// Version numbers such as 1.4.0-beta.2, ordered as Semantic Versioning 2.0 says.

#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

extern NSErrorDomain const SVErrorDomain;

@interface SVVersion : NSObject

+ (nullable instancetype)versionWithString:(NSString *)string error:(NSError **)error;

@property (readonly) NSInteger major, minor, patch;
/// The parts after the hyphen. A release has none.
@property (readonly) NSArray<NSString *> *prerelease;

- (NSComparisonResult)compare:(SVVersion *)other;

@end

NS_ASSUME_NONNULL_END
