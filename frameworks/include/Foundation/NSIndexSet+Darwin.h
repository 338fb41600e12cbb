// The searches that Apple's NSIndexSet has and Base's lacks.

#import <Foundation/NSIndexSet.h>

@interface NSIndexSet (Darwin)
- (NSUInteger)indexPassingTest:(BOOL (^)(NSUInteger index, BOOL *stop))test;
- (NSUInteger)indexWithOptions:(NSEnumerationOptions)options
                   passingTest:(BOOL (^)(NSUInteger index, BOOL *stop))test;
- (NSUInteger)indexInRange:(NSRange)range
                   options:(NSEnumerationOptions)options
               passingTest:(BOOL (^)(NSUInteger index, BOOL *stop))test;
- (NSIndexSet *)indexesPassingTest:(BOOL (^)(NSUInteger index, BOOL *stop))test;
- (NSIndexSet *)indexesWithOptions:(NSEnumerationOptions)options
                       passingTest:(BOOL (^)(NSUInteger index, BOOL *stop))test;
- (NSIndexSet *)indexesInRange:(NSRange)range
                       options:(NSEnumerationOptions)options
                   passingTest:(BOOL (^)(NSUInteger index, BOOL *stop))test;
@end
