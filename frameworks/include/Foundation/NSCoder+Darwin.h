// Secure coding, and errors in place of exceptions, which Base's keyed archives lack.

#import <Foundation/NSKeyedArchiver.h>

/// The key of the object that the class methods archive.
FOUNDATION_EXPORT NSString *const NSKeyedArchiveRootObjectKey;

typedef NS_ENUM(NSInteger, NSDecodingFailurePolicy) {
    NSDecodingFailurePolicyRaiseException,
    NSDecodingFailurePolicySetErrorAndReturn,
};

@interface NSCoder (Darwin)
/// The classes that the object being decoded may have, if the coder requires secure coding.
@property(readonly, copy) NSSet<Class> *allowedClasses;
@property(readonly) NSDecodingFailurePolicy decodingFailurePolicy;
/// The first failure, if the policy is to set an error. Every object decodes as nil after it.
@property(readonly, copy) NSError *error;
- (void)failWithError:(NSError *)error;
- (id)decodePropertyListForKey:(NSString *)key;

/// These give an error under either policy, and clear the coder's own.
- (id)decodeTopLevelObjectForKey:(NSString *)key error:(NSError **)error;
- (id)decodeTopLevelObjectOfClass:(Class)cls forKey:(NSString *)key error:(NSError **)error;
- (id)decodeTopLevelObjectOfClasses:(NSSet<Class> *)classes forKey:(NSString *)key error:(NSError **)error;
@end

@interface NSKeyedArchiver (Darwin)
- (instancetype)initRequiringSecureCoding:(BOOL)requiresSecureCoding;
/// The archive. Reading this finishes encoding.
@property(readonly, strong) NSData *encodedData;
@end

@interface NSKeyedUnarchiver (Darwin)
/// It starts out requiring secure coding, with the policy of setting an error.
- (instancetype)initForReadingFromData:(NSData *)data error:(NSError **)error;
@property(readwrite) NSDecodingFailurePolicy decodingFailurePolicy;
+ (id)unarchiveTopLevelObjectWithData:(NSData *)data error:(NSError **)error;
@end

/// Applies a macro to each of Base's classes that adopt NSSecureCoding.
#define OBJRT_SECURE_CLASSES(each)                                                                    \
    each(NSArray) each(NSData) each(NSDate) each(NSDictionary) each(NSError) each(NSHashTable)        \
    each(NSIndexPath) each(NSIndexSet) each(NSLocale) each(NSMapTable) each(NSNull) each(NSOrderedSet) \
    each(NSPointerArray) each(NSSet) each(NSString) each(NSTimeZone) each(NSURL) each(NSUUID)         \
    each(NSValue)

#define OBJRT_ADOPT_SECURE_CODING(name) @interface name (NSSecureCoding) <NSSecureCoding> @end
OBJRT_SECURE_CLASSES(OBJRT_ADOPT_SECURE_CODING)
#undef OBJRT_ADOPT_SECURE_CODING
