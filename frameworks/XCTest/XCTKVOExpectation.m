// Observes a key path from its making until its wait ends.

#import <XCTest/XCTKVOExpectation.h>
#import <stdatomic.h>

#import "Expectations.h"

@implementation XCTKVOExpectation {
    atomic_bool _observing;
}

- (instancetype)initWithKeyPath:(NSString *)keyPath
                         object:(id)object
                  expectedValue:(id)value
                        options:(NSKeyValueObservingOptions)options {
    NSString *format = value ? @"Expect value of '%@' of %@ to be '%@'" : @"Expect change of '%@' of %@";
    if (!(self = [super initWithDescription:[NSString stringWithFormat:format, keyPath, object, value]]))
        return nil;
    _keyPath = [keyPath copy];
    _observedObject = object;
    _expectedValue = value;
    _options = options;
    [object addObserver:self forKeyPath:keyPath options:options context:NULL];
    _observing = true;
    return self;
}

- (instancetype)initWithKeyPath:(NSString *)keyPath object:(id)object expectedValue:(id)value {
    NSKeyValueObservingOptions options = NSKeyValueObservingOptionNew | NSKeyValueObservingOptionOld;
    if (value) options |= NSKeyValueObservingOptionInitial;
    return [self initWithKeyPath:keyPath object:object expectedValue:value options:options];
}

- (instancetype)initWithKeyPath:(NSString *)keyPath object:(id)object {
    return [self initWithKeyPath:keyPath object:object expectedValue:nil];
}

- (BOOL)objrt_accepts:(NSDictionary *)change {
    XCKeyValueObservingExpectationHandler handler = self.handler;
    if (handler) return handler(_observedObject, change);
    if (!_expectedValue) return YES;
    return [_expectedValue isEqual:[_observedObject valueForKeyPath:_keyPath] ?: NSNull.null];
}

- (void)observeValueForKeyPath:(__unused NSString *)keyPath
                      ofObject:(__unused id)object
                        change:(NSDictionary *)change
                       context:(__unused void *)context {
    if ([self objrt_accepts:change]) [self fulfill];
}

- (void)objrt_endWait {
    [super objrt_endWait];
    if (atomic_exchange(&_observing, false)) [_observedObject removeObserver:self forKeyPath:_keyPath];
}

- (void)dealloc {
    [self objrt_endWait];
}

@end
