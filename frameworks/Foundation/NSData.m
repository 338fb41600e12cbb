// Reads and writes files with the errors that Apple gives. Base 1.31 only logs why it could not write.

#import <fcntl.h>
#import <sys/stat.h>

#import "errors.h"
#import "overriding.h"

// Why Base could not read the file.
static int obstacleToReading(NSString *path) {
    struct stat status;
    if (!path.length) return ENOENT;
    if (stat(path.fileSystemRepresentation, &status) || access(path.fileSystemRepresentation, R_OK))
        return errno;
    return S_ISDIR(status.st_mode) ? EISDIR : EIO;
}

// These two return an errno, or 0.
static int writeFile(NSData *data, const char *path, int flags) {
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
    if (file < 0) return errno;
    int failure = 0;
    for (NSUInteger done = 0; done < data.length && !failure;) {
        ssize_t written =
            TEMP_FAILURE_RETRY(write(file, (const char *)data.bytes + done, data.length - done));
        if (written < 0) failure = errno;
        done += written;
    }
    return close(file) && !failure ? errno : failure;
}

static int replaceFile(NSData *data, NSString *path) {
    NSString *name = [@".tmp-" stringByAppendingString:NSUUID.UUID.UUIDString];
    const char *target = path.fileSystemRepresentation;
    const char *draft =
        [path.stringByDeletingLastPathComponent stringByAppendingPathComponent:name].fileSystemRepresentation;
    // The draft has the old file's permissions before it has any contents.
    struct stat old;
    int failure = writeFile(nil, draft, O_EXCL);
    if (failure) return failure;
    BOOL exists = !stat(target, &old);
    if (exists && chmod(draft, (old.st_mode & 0777) | S_IWUSR)) failure = errno;
    if (!failure) failure = writeFile(data, draft, 0);
    if (!failure && ((exists && chmod(draft, old.st_mode & 0777)) || rename(draft, target))) failure = errno;
    if (failure) unlink(draft);
    return failure;
}

@implementation NSData (Darwin)

+ (instancetype)dataWithContentsOfFile:(NSString *)path
                               options:(NSDataReadingOptions)options
                                 error:(NSError **)error {
    return [[[self alloc] initWithContentsOfFile:path options:options error:error] autorelease];
}

+ (instancetype)dataWithContentsOfURL:(NSURL *)url
                              options:(NSDataReadingOptions)options
                                error:(NSError **)error {
    return [[[self alloc] initWithContentsOfURL:url options:options error:error] autorelease];
}

- (instancetype)initWithContentsOfFile:(NSString *)path
                               options:(NSDataReadingOptions)__unused options
                                 error:(NSError **)error {
    self = [self initWithContentsOfFile:path];
    if (!self) objrt_fail_to_read(error, obstacleToReading(path), path);
    return self;
}

- (instancetype)initWithContentsOfURL:(NSURL *)url
                              options:(NSDataReadingOptions)options
                                error:(NSError **)error {
    if (url.isFileURL) return [self initWithContentsOfFile:url.path options:options error:error];
    self = [self initWithContentsOfURL:url];
    if (!self) objrt_fail(error, NSFileReadUnknownError, [NSString stringWithFormat:@"cannot read %@", url]);
    return self;
}

- (BOOL)writeToFile:(NSString *)path options:(NSDataWritingOptions)options error:(NSError **)error {
    BOOL atomic = (options & NSDataWritingAtomic) != 0,
         fresh = (options & NSDataWritingWithoutOverwriting) != 0;
    if (atomic && fresh)
        [NSException raise:NSInvalidArgumentException format:@"an atomic write cannot refuse to overwrite"];
    if (!path.length) return objrt_fail_to_write(error, ENOENT, path);
    int failure = atomic ? replaceFile(self, path)
                         : writeFile(self, path.fileSystemRepresentation, fresh ? O_EXCL : O_TRUNC);
    return !failure || objrt_fail_to_write(error, failure, path);
}

- (void)enumerateByteRangesUsingBlock:(void(NS_NOESCAPE ^)(const void *, NSRange, BOOL *))block {
    BOOL stop = NO;
    if (self.length) block(self.bytes, NSMakeRange(0, self.length), &stop);
}

@end
