// What Apple's NSURL and NSURLConnection have and Base's lack.

#import <Foundation/NSObject+Darwin.h>
#import <Foundation/NSURL.h>
#import <Foundation/NSURLConnection.h>

@class NSOperationQueue;

@interface NSURL (Darwin)
/// The path, which lasts until the autorelease pool is drained.
@property(readonly) const char *fileSystemRepresentation NS_RETURNS_INNER_POINTER;
- (BOOL)getFileSystemRepresentation:(char *)buffer maxLength:(NSUInteger)maxLength;
/// Whether the path ends with a slash.
@property(readonly) BOOL hasDirectoryPath;

/// Asks the file system each time. A key that has no meaning on Linux has no value.
- (NSDictionary<NSURLResourceKey, id> *)resourceValuesForKeys:(NSArray<NSURLResourceKey> *)keys
                                                        error:(NSError **)error;
/// The name and the dates of access and modification can be set. Other keys are ignored.
- (BOOL)setResourceValue:(id)value forKey:(NSURLResourceKey)key error:(NSError **)error;
@end

@interface NSURLConnection (Darwin)
+ (void)sendAsynchronousRequest:(NSURLRequest *)request
                          queue:(NSOperationQueue *)queue
              completionHandler:(void (^)(NSURLResponse *response, NSData *data, NSError *error))handler;
@end
