// Makes the errors that Apple's Foundation gives.

#import "errors.h"

NSString *const NSDebugDescriptionErrorKey = @"NSDebugDescription";

BOOL objrt_fail(NSError **error, NSInteger code, NSString *reason) {
    NSDictionary *info = @{NSDebugDescriptionErrorKey : reason, NSLocalizedDescriptionKey : reason};
    if (error) *error = [NSError errorWithDomain:NSCocoaErrorDomain code:code userInfo:info];
    return NO;
}

static BOOL failOnFile(NSError **error, NSInteger code, int number, NSString *path) {
    if (!error) return NO;
    NSMutableDictionary *info = [NSMutableDictionary dictionary];
    info[NSUnderlyingErrorKey] = [NSError errorWithDomain:NSPOSIXErrorDomain code:number userInfo:nil];
    info[NSLocalizedDescriptionKey] =
        [NSString stringWithFormat:@"%@: %s", path ?: @"file", strerror(number)];
    if (path) info[NSFilePathErrorKey] = path;
    *error = [NSError errorWithDomain:NSCocoaErrorDomain code:code userInfo:info];
    return NO;
}

static NSInteger readingCode(int number) {
    switch (number) {
    case ENOENT: return NSFileReadNoSuchFileError;
    case EACCES:
    case EPERM: return NSFileReadNoPermissionError;
    case ENAMETOOLONG: return NSFileReadInvalidFileNameError;
    case EFBIG: return NSFileReadTooLargeError;
    default: return NSFileReadUnknownError;
    }
}

static NSInteger writingCode(int number) {
    switch (number) {
    case ENOENT: return NSFileNoSuchFileError;
    case EACCES:
    case EPERM: return NSFileWriteNoPermissionError;
    case ENAMETOOLONG: return NSFileWriteInvalidFileNameError;
    case EEXIST: return NSFileWriteFileExistsError;
    case EDQUOT:
    case ENOSPC: return NSFileWriteOutOfSpaceError;
    case EROFS: return NSFileWriteVolumeReadOnlyError;
    default: return NSFileWriteUnknownError;
    }
}

BOOL objrt_fail_to_read(NSError **error, int number, NSString *path) {
    return failOnFile(error, readingCode(number), number, path);
}

BOOL objrt_fail_to_write(NSError **error, int number, NSString *path) {
    return failOnFile(error, writingCode(number), number, path);
}
