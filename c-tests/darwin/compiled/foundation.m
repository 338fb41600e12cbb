// What iOS code takes from Foundation.h alone. The suite also puts other headers before and after.
#import <Foundation/Foundation.h>
#ifdef AFTER
#import AFTER
#endif

#ifndef WITH_ASPECTS
// The Aspects library declares these names itself.
typedef NS_OPTIONS(NSUInteger, AspectOptions) { AspectPositionAfter, AspectPositionBefore = 2 };
extern NSString *const AspectErrorDomain;
#else
id<AspectToken> hook(NSObject *object, id block) {
    return [object aspect_hookSelector:@selector(hash)
                           withOptions:AspectPositionAfter
                            usingBlock:block
                                 error:NULL];
}
#endif

NS_ASSUME_NONNULL_BEGIN

FOUNDATION_EXTERN NSString *const StoreErrorDomain NS_SWIFT_NAME(Store.errorDomain);
FOUNDATION_EXPORT int StoreVersion(void) API_AVAILABLE(ios(10.0));
typedef NS_ERROR_ENUM(StoreErrorDomain, StoreError) {
    StoreErrorFull NS_ENUM_AVAILABLE(10_9, 7_0) = 1
};
typedef NSString *StoreKey NS_TYPED_EXTENSIBLE_ENUM;
NS_INLINE BOOL StoreIsOnPhone(void) { return TARGET_OS_IPHONE ? TRUE : FALSE; }

#ifdef __cplusplus
extern "C" int StoreVersion(void);
#endif

NS_CLASS_AVAILABLE_IOS(8_0)
@interface Store : NSObject
- (instancetype)init NS_UNAVAILABLE;
- (instancetype)initWithData:(NSData *)data NS_DESIGNATED_INITIALIZER NS_REFINED_FOR_SWIFT;
- (void)visit:(NS_NOESCAPE void (^)(id __nullable value))block NS_REQUIRES_SUPER;
- (void)flush DEPRECATED_MSG_ATTRIBUTE("it is automatic");
@end

NSUInteger total(NSDictionary *plain, NSDictionary<NSString *, NSArray *> *typed, NSData *data) {
    static dispatch_once_t once;
    __block NSUInteger sum = 0;
    dispatch_once(&once, ^{ assert(!StoreIsOnPhone()); });
    [plain enumerateKeysAndObjectsUsingBlock:^(NSString *key, __unused id value,
                                               __unused BOOL *stop) {
        sum += key.length;
    }];
    [NSJSONSerialization JSONObjectWithData:data options:kNilOptions error:NULL];
    return sum + typed[@"key"].count + [@YES boolValue];
}

NS_ASSUME_NONNULL_END
