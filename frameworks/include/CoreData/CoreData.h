// Not Core Data: only enough for a library such as MJExtension to ask whether an object is a managed one.
// There are no models, stores or contexts, so making an instance of any of these classes raises.

#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

@class NSEntityDescription;

@interface NSManagedObjectContext : NSObject
@end

@interface NSManagedObject : NSObject
@property(class, readonly) NSEntityDescription *entity;
@property(readonly) NSEntityDescription *entity;
@end

@interface NSEntityDescription : NSObject
@property(nullable, readonly, copy) NSString *name;
+ (__kindof NSManagedObject *)insertNewObjectForEntityForName:(NSString *)name
                                       inManagedObjectContext:(NSManagedObjectContext *)context;
@end

NS_ASSUME_NONNULL_END
