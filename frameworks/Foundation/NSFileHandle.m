// The methods of a file handle that give errors, and an output stream to a file's URL.

#import "errors.h"
#import "overriding.h"

// Base's exception leaves errno as the failed call set it, unless the handle refused by itself.
static int failureOf(void (^work)(void)) {
    errno = 0;
    @try {
        work();
        return 0;
    } @catch (NSException *exception) {
        if (![exception.name isEqual:NSFileHandleOperationException]) @throw;
        return errno ?: EBADF;
    }
}

@implementation NSFileHandle (Darwin)

- (NSData *)readDataToEndOfFileAndReturnError:(NSError **)error {
    __block NSData *data = nil;
    int failure = failureOf(^{ data = [self readDataToEndOfFile]; });
    if (failure) objrt_fail_to_read(error, failure, nil);
    return data;
}

- (NSData *)readDataUpToLength:(NSUInteger)length error:(NSError **)error {
    if (length > INT_MAX) length = INT_MAX;
    __block NSData *data = nil;
    int failure = failureOf(^{ data = [self readDataOfLength:(unsigned)length]; });
    if (failure) objrt_fail_to_read(error, failure, nil);
    return data;
}

- (BOOL)writeData:(NSData *)data error:(NSError **)error {
    int failure = failureOf(^{ [self writeData:data]; });
    return !failure || objrt_fail_to_write(error, failure, nil);
}

- (BOOL)synchronizeAndReturnError:(NSError **)error {
    // EINVAL is from a pipe or a device, which has nothing to flush.
    return !fsync(self.fileDescriptor) || errno == EINVAL || objrt_fail_to_write(error, errno, nil);
}

- (BOOL)closeAndReturnError:(NSError **)error {
    int failure = failureOf(^{ [self closeFile]; });
    return !failure || objrt_fail_to_write(error, failure, nil);
}

@end

@implementation NSOutputStream (Darwin)

+ (instancetype)outputStreamWithURL:(NSURL *)url append:(BOOL)append {
    return url.isFileURL ? [self outputStreamToFileAtPath:url.path append:append] : nil;
}

- (instancetype)initWithURL:(NSURL *)url append:(BOOL)append {
    if (url.isFileURL) return [self initToFileAtPath:url.path append:append];
    [self release];
    return nil;
}

@end
