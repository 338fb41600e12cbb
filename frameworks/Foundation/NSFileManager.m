// Makes the file manager list folders, and fail, as Apple's does. Base 1.31's errors are a mix of POSIX's
// and Cocoa's, some with no code.

#import <sys/stat.h>

#import "errors.h"
#import "overriding.h"

static BOOL exists(NSString *path) {
    struct stat status;
    return path.length && !lstat(path.fileSystemRepresentation, &status);
}

// Gives Cocoa's error for one of Base's, by way of one of the functions of errors.h.
static BOOL fail(BOOL (*as)(NSError **, int, NSString *), NSError **error, NSError *cause, NSString *path) {
    if ([cause.domain isEqual:NSPOSIXErrorDomain]) return as(error, (int)cause.code, path);
    if (error) *error = cause;
    return NO;
}

@implementation NSFileManager (Darwin)

+ (void)load {
    OBJRT_WRAP(self, attributesOfItemAtPath:error:);
    OBJRT_WRAP(self, contentsOfDirectoryAtPath:error:);
    OBJRT_WRAP(self, moveItemAtPath:toPath:error:);
    OBJRT_WRAP(self, removeItemAtPath:error:);
    OBJRT_WRAP(self, setAttributes:ofItemAtPath:error:);
}

- (NSDictionary *)objrt_attributesOfItemAtPath:(NSString *)path error:(NSError **)error {
    NSError *cause = nil;
    NSDictionary *attributes = [self objrt_attributesOfItemAtPath:path error:&cause];
    if (!attributes) fail(objrt_fail_to_read, error, cause, path);
    return attributes;
}

- (NSArray *)objrt_contentsOfDirectoryAtPath:(NSString *)path error:(NSError **)error {
    NSError *cause = nil;
    NSArray *names = [self objrt_contentsOfDirectoryAtPath:path error:&cause];
    if (!names) fail(objrt_fail_to_read, error, cause, path);
    return names;
}

// Base also takes a file for the folder, and fails if another thread makes the folder first.
- (BOOL)createDirectoryAtPath:(NSString *)path
    withIntermediateDirectories:(BOOL)withParents
                     attributes:(NSDictionary *)attributes
                          error:(NSError **)error {
    if (!path.length) return objrt_fail_to_write(error, ENOENT, path);
    NSString *parent = path.stringByDeletingLastPathComponent;
    if (withParents && parent.length && !exists(parent) &&
        ![self createDirectoryAtPath:parent withIntermediateDirectories:YES attributes:attributes
                                  error:error])
        return NO;
    if (!mkdir(path.fileSystemRepresentation, 0777))
        return !attributes || [self setAttributes:attributes ofItemAtPath:path error:error];
    int failure = errno;
    BOOL isFolder = NO;
    if (withParents && [self fileExistsAtPath:path isDirectory:&isFolder] && isFolder) return YES;
    return objrt_fail_to_write(error, failure, path);
}

- (BOOL)objrt_moveItemAtPath:(NSString *)path toPath:(NSString *)target error:(NSError **)error {
    if (exists(target)) return objrt_fail_to_write(error, EEXIST, target);
    NSError *cause = nil;
    return [self objrt_moveItemAtPath:path toPath:target error:&cause] ||
           fail(objrt_fail_to_write, error, cause, path);
}

- (BOOL)objrt_removeItemAtPath:(NSString *)path error:(NSError **)error {
    NSError *cause = nil;
    return [self objrt_removeItemAtPath:path error:&cause] || fail(objrt_fail_to_write, error, cause, path);
}

// Base cannot set a date before 1970 that has a fraction of a second.
- (BOOL)objrt_setAttributes:(NSDictionary *)attributes ofItemAtPath:(NSString *)path error:(NSError **)error {
    NSTimeInterval time = [attributes[NSFileModificationDate] timeIntervalSince1970];
    if (time < 0) {
        attributes = [[attributes mutableCopy] autorelease];
        [attributes setValue:[NSDate dateWithTimeIntervalSince1970:floor(time)]
                      forKey:NSFileModificationDate];
    }
    NSError *cause = nil;
    return [self objrt_setAttributes:attributes ofItemAtPath:path error:&cause] ||
           fail(objrt_fail_to_write, error, cause, path);
}

- (NSURL *)temporaryDirectory {
    return [NSURL fileURLWithPath:NSTemporaryDirectory() isDirectory:YES];
}

- (NSURL *)homeDirectoryForCurrentUser {
    return [NSURL fileURLWithPath:NSHomeDirectory() isDirectory:YES];
}

- (NSArray *)subpathsOfDirectoryAtPath:(NSString *)path error:(NSError **)error {
    return [self contentsOfDirectoryAtPath:path error:error] ? [self subpathsAtPath:path] : nil;
}

// Base 1.31 takes an empty folder for a failure. The keys only say what to fetch ahead.
- (NSArray *)contentsOfDirectoryAtURL:(NSURL *)url
           includingPropertiesForKeys:(NSArray *)__unused keys
                              options:(NSDirectoryEnumerationOptions)options
                                error:(NSError **)error {
    if (!url.isFileURL) {
        objrt_fail(error, NSFileReadUnsupportedSchemeError, @"only a file URL can be listed");
        return nil;
    }
    NSArray *names = [self contentsOfDirectoryAtPath:url.path error:error];
    if (!names) return nil;
    NSMutableArray *urls = [NSMutableArray array];
    for (NSString *name in names)
        if (!(options & NSDirectoryEnumerationSkipsHiddenFiles && [name hasPrefix:@"."]))
            [urls addObject:[NSURL fileURLWithPath:[url.path stringByAppendingPathComponent:name]]];
    return urls;
}

@end
