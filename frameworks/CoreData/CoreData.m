// Classes to compare with. Whatever would need Core Data itself is refused.

#import <CoreData/CoreData.h>

static __dead2 void refuse(id receiver, SEL selector) {
    [NSException raise:NSInternalInconsistencyException
                format:@"%@ was sent %s, but objrt has no Core Data: only its classes, to compare with",
                       [receiver class], sel_getName(selector)];
    __builtin_unreachable();
}

@implementation NSManagedObjectContext
- (instancetype)init { refuse(self, _cmd); }
@end

@implementation NSManagedObject
- (instancetype)init { refuse(self, _cmd); }
+ (NSEntityDescription *)entity { refuse(self, _cmd); }
- (NSEntityDescription *)entity { refuse(self, _cmd); }
@end

@implementation NSEntityDescription
- (instancetype)init { refuse(self, _cmd); }

+ (NSManagedObject *)insertNewObjectForEntityForName:(__unused NSString *)name
                              inManagedObjectContext:(__unused NSManagedObjectContext *)context {
    refuse(self, _cmd);
}
@end
