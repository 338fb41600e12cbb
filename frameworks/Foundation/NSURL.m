// A file URL's path and resource values. Base 1.31 has the keys, but gives no value for any.

#import <fcntl.h>
#import <sys/stat.h>
#import <sys/statvfs.h>

#import "errors.h"
#import "overriding.h"

static NSDate *dateOf(struct statx_timestamp time) {
    return [NSDate dateWithTimeIntervalSince1970:time.tv_sec + time.tv_nsec / 1e9];
}

static NSString *typeOf(mode_t mode) {
    switch (mode & S_IFMT) {
    case S_IFREG: return NSURLFileResourceTypeRegular;
    case S_IFDIR: return NSURLFileResourceTypeDirectory;
    case S_IFLNK: return NSURLFileResourceTypeSymbolicLink;
    case S_IFIFO: return NSURLFileResourceTypeNamedPipe;
    case S_IFSOCK: return NSURLFileResourceTypeSocket;
    case S_IFCHR: return NSURLFileResourceTypeCharacterSpecial;
    case S_IFBLK: return NSURLFileResourceTypeBlockSpecial;
    default: return NSURLFileResourceTypeUnknown;
    }
}

static NSNumber *boolean(BOOL value) { return [NSNumber numberWithBool:value]; }

static id valueOfVolume(NSURL *url, NSString *key) {
    struct statvfs volume;
    if (![key hasPrefix:@"NSURLVolume"] || statvfs(url.fileSystemRepresentation, &volume)) return nil;
    if ([key isEqual:NSURLVolumeTotalCapacityKey]) return @(volume.f_blocks * volume.f_frsize);
    if ([key isEqual:NSURLVolumeAvailableCapacityKey]) return @(volume.f_bavail * volume.f_frsize);
    if ([key isEqual:NSURLVolumeIsReadOnlyKey]) return boolean((volume.f_flag & ST_RDONLY) != 0);
    return nil;
}

static id valueOfFile(NSURL *url, const struct statx *file, NSString *key) {
    if ([key isEqual:NSURLNameKey] || [key isEqual:NSURLLocalizedNameKey]) return url.lastPathComponent;
    if ([key isEqual:NSURLPathKey]) return url.path;
    if ([key isEqual:NSURLParentDirectoryURLKey])
        return [url.path isEqual:@"/"] ? nil : url.URLByDeletingLastPathComponent;
    if ([key isEqual:NSURLIsHiddenKey]) return boolean([url.lastPathComponent hasPrefix:@"."]);

    if ([key isEqual:NSURLFileResourceTypeKey]) return typeOf(file->stx_mode);
    if ([key isEqual:NSURLIsRegularFileKey]) return boolean(S_ISREG(file->stx_mode));
    if ([key isEqual:NSURLIsDirectoryKey]) return boolean(S_ISDIR(file->stx_mode));
    if ([key isEqual:NSURLIsSymbolicLinkKey]) return boolean(S_ISLNK(file->stx_mode));
    if ([key isEqual:NSURLIsReadableKey]) return boolean(!access(url.fileSystemRepresentation, R_OK));
    if ([key isEqual:NSURLIsWritableKey]) return boolean(!access(url.fileSystemRepresentation, W_OK));
    if ([key isEqual:NSURLIsExecutableKey]) return boolean(!access(url.fileSystemRepresentation, X_OK));
    if ([key isEqual:NSURLLinkCountKey]) return @(file->stx_nlink);
    if ([key isEqual:NSURLPreferredIOBlockSizeKey]) return @(file->stx_blksize);
    if ([key isEqual:NSURLFileResourceIdentifierKey])
        return @[ @(file->stx_dev_major), @(file->stx_dev_minor), @(file->stx_ino) ];

    // Not every file system records a birth.
    if ([key isEqual:NSURLCreationDateKey])
        return dateOf(file->stx_mask & STATX_BTIME ? file->stx_btime : file->stx_mtime);
    if ([key isEqual:NSURLContentAccessDateKey]) return dateOf(file->stx_atime);
    if ([key isEqual:NSURLContentModificationDateKey]) return dateOf(file->stx_mtime);
    if ([key isEqual:NSURLAttributeModificationDateKey]) return dateOf(file->stx_ctime);

    if ([key isEqual:NSURLFileSizeKey] || [key isEqual:NSURLTotalFileSizeKey])
        return S_ISDIR(file->stx_mode) ? nil : @(file->stx_size);
    if ([key isEqual:NSURLFileAllocatedSizeKey] || [key isEqual:NSURLTotalFileAllocatedSizeKey])
        return S_ISDIR(file->stx_mode) ? nil : @(file->stx_blocks * 512);
    return valueOfVolume(url, key);
}

@implementation NSURL (Darwin)

- (const char *)fileSystemRepresentation {
    return self.path.length ? self.path.fileSystemRepresentation : "";
}

- (BOOL)getFileSystemRepresentation:(char *)buffer maxLength:(NSUInteger)maxLength {
    return strlcpy(buffer, self.fileSystemRepresentation, maxLength) < maxLength;
}

- (BOOL)hasDirectoryPath {
    // `path` leaves the slash out.
    NSCharacterSet *ends = [NSCharacterSet characterSetWithCharactersInString:@"?#"];
    return [[self.absoluteString componentsSeparatedByCharactersInSet:ends][0] hasSuffix:@"/"];
}

- (NSDictionary *)resourceValuesForKeys:(NSArray *)keys error:(NSError **)error {
    if (!self.isFileURL) return @{};
    struct statx file;
    const char *path = self.fileSystemRepresentation;
    if (statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS | STATX_BTIME, &file)) {
        int failure = errno;
        objrt_fail_to_read(error, failure, self.path);
        return nil;
    }
    NSMutableDictionary *values = [NSMutableDictionary dictionary];
    for (NSString *key in keys) [values setValue:valueOfFile(self, &file, key) forKey:key];
    return values;
}

- (BOOL)getResourceValue:(id *)value forKey:(NSString *)key error:(NSError **)error {
    NSDictionary *values = [self resourceValuesForKeys:@[ key ] error:error];
    *value = values[key];
    return values != nil;
}

- (BOOL)setResourceValue:(id)value forKey:(NSString *)key error:(NSError **)error {
    if (!self.isFileURL) return YES;
    NSString *path = self.path;
    if ([key isEqual:NSURLNameKey]) {
        NSString *renamed = [path.stringByDeletingLastPathComponent stringByAppendingPathComponent:value];
        return [NSFileManager.defaultManager moveItemAtPath:path toPath:renamed error:error];
    }
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}, {.tv_nsec = UTIME_OMIT}};
    NSUInteger which = [@[ NSURLContentAccessDateKey, NSURLContentModificationDateKey ] indexOfObject:key];
    if (which == NSNotFound) return [self resourceValuesForKeys:@[] error:error] != nil;
    NSTimeInterval time = [value timeIntervalSince1970];
    times[which] = (struct timespec){(time_t)floor(time), (long)((time - floor(time)) * 1e9)};
    return !utimensat(AT_FDCWD, self.fileSystemRepresentation, times, AT_SYMLINK_NOFOLLOW) ||
           objrt_fail_to_write(error, errno, path);
}

@end
