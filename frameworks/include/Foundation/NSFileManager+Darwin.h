// What Apple's file manager, file handles and file streams have and Base's lack.

#import <Foundation/NSFileHandle.h>
#import <Foundation/NSFileManager.h>
#import <Foundation/NSStream.h>

@interface NSFileManager (Darwin)
@property(readonly, copy) NSURL *temporaryDirectory;
@property(readonly, copy) NSURL *homeDirectoryForCurrentUser;
- (NSArray<NSString *> *)subpathsOfDirectoryAtPath:(NSString *)path error:(NSError **)error;
@end

/// Each gives an error where its older form raises an exception.
@interface NSFileHandle (Darwin)
- (NSData *)readDataToEndOfFileAndReturnError:(NSError **)error;
- (NSData *)readDataUpToLength:(NSUInteger)length error:(NSError **)error;
- (BOOL)writeData:(NSData *)data error:(NSError **)error;
- (BOOL)synchronizeAndReturnError:(NSError **)error;
- (BOOL)closeAndReturnError:(NSError **)error;
@end

@interface NSOutputStream (Darwin)
/// The result is nil unless the URL is a file's.
+ (instancetype)outputStreamWithURL:(NSURL *)url append:(BOOL)append;
- (instancetype)initWithURL:(NSURL *)url append:(BOOL)append;
@end
