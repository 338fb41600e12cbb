// An expectation that key-value observing fulfils.

#import <XCTest/XCTestExpectation.h>

NS_ASSUME_NONNULL_BEGIN

/// Returns whether this change fulfils the expectation.
typedef BOOL (^XCKeyValueObservingExpectationHandler)(id observedObject, NSDictionary *change);

@interface XCTKVOExpectation : XCTestExpectation

- (instancetype)initWithKeyPath:(NSString *)keyPath
                         object:(id)object
                  expectedValue:(nullable id)expectedValue
                        options:(NSKeyValueObservingOptions)options;
/// The value that the key path has now counts too.
- (instancetype)initWithKeyPath:(NSString *)keyPath
                         object:(id)object
                  expectedValue:(nullable id)expectedValue;
/// Any change fulfils it.
- (instancetype)initWithKeyPath:(NSString *)keyPath object:(id)object;

@property (readonly, copy) NSString *keyPath;
@property (readonly, strong) id observedObject;
@property (readonly, strong, nullable) id expectedValue;
@property (readonly) NSKeyValueObservingOptions options;
/// Decides in place of `expectedValue`.
@property (copy, nullable) XCKeyValueObservingExpectationHandler handler;

@end

NS_ASSUME_NONNULL_END
