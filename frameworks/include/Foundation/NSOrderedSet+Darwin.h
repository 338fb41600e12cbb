// What Apple's ordered sets have and Base's lack.

#import <Foundation/NSOrderedSet.h>

@interface NSOrderedSet (Darwin)
+ (instancetype)orderedSetWithOrderedSet:(NSOrderedSet *)set range:(NSRange)range copyItems:(BOOL)copies;
@end
