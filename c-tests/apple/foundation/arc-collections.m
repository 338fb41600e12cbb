// Boxed and collection literals, subscripts, fast enumeration, and blocks as elements.
#import "objc/objc-check.h"

static NSUInteger count_in_load = 1;

@implementation NSObject (Greeting)
+ (void)load { count_in_load = [@[] arrayByAddingObjectsFromArray:@{}.allKeys].count; }
- (NSString *)greeting { return @"hello"; }
@end

// A member of a class cluster.
@interface Squares : NSArray
@end
@implementation Squares
- (instancetype)init { return self; }
- (NSUInteger)count { return 3; }
- (id)objectAtIndex:(NSUInteger)index { return @(index * index); }
@end

@implementation NSString (Root)
+ (Class)inheritedClass { return [super class]; }
- (NSString *)greeting { return [[super greeting] stringByAppendingFormat:@", %@", self]; }
@end

int main(void) {
    @autoreleasepool {
        CHECK(count_in_load == 0 && [@[] isKindOfClass:NSArray.class] && [@{} isEqual:NSDictionary.new]);
        NSMutableDictionary *all = [@{@"é" : @[ @1, @2.5, @YES, @'c', @("text") ]} mutableCopy];
        all[@"squares"] = [Squares new];
        CHECK([all[[NSString stringWithUTF8String:"é"]][4] isEqual:@"text"]);
        CHECK([all[@"é"][1] doubleValue] == 2.5 && [all[@"é"][2] isEqual:[NSNumber numberWithBool:YES]]);
        long sum = 0;
        for (NSNumber *square in all[@"squares"]) sum += square.longValue;
        CHECK_EQUAL(sum, 5);
        CHECK([@"world".greeting isEqual:@"hello, world"] && NSString.inheritedClass == NSString.class);
        CHECK([@[ @protocol(NSCopying), NSObject.class ] containsObject:@protocol(NSCopying)]);

        @try {
            for (id key in all) all[@"more"] = key;
            FAIL("the mutation was not noticed");
        } @catch (NSException *exception) {
            CHECK([exception.name isEqual:NSGenericException]);
        }
    }

    __weak id captured;
    @autoreleasepool {
        NSMutableString *text = [NSMutableString new];
        captured = text;
        NSArray *blocks = @[ ^{ [text appendString:@"a"]; }, ^{ [text appendString:@"b"]; } ];
        for (void (^block)(void) in [blocks mutableCopy]) block();
        [blocks enumerateObjectsUsingBlock:^(id block, UNUSED NSUInteger index, UNUSED BOOL *stop) {
            CHECK([block isKindOfClass:NSObject.class] && [[block greeting] isEqual:@"hello"]);
        }];
        CHECK([text isEqual:@"ab"] && [[NSSet setWithArray:blocks] containsObject:blocks[0]]);
        CHECK([blocks.description containsString:@"Block"]);
    }
    CHECK(!captured);
}
