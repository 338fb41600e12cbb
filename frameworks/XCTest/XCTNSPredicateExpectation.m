// Evaluates a predicate whenever the waiter asks.

#import <XCTest/XCTNSPredicateExpectation.h>

#import "Expectations.h"

@implementation XCTNSPredicateExpectation

- (instancetype)initWithPredicate:(NSPredicate *)predicate object:(id)object {
    NSString *description =
        [NSString stringWithFormat:@"Expect predicate `%@` for object %@", predicate, object];
    if (!(self = [super initWithDescription:description])) return nil;
    _predicate = predicate;
    _object = object;
    return self;
}

- (void)objrt_poll {
    if (self.objrt_order || ![_predicate evaluateWithObject:_object]) return;
    XCPredicateExpectationHandler handler = self.handler;
    if (!handler || handler()) [self fulfill];
}

@end
