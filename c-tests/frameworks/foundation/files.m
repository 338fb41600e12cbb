// Files by URL: their resource values, listing them, and the errors of reading and writing.
#import <sys/stat.h>

#import "expect.h"

static void check_data(NSURL *folder, NSURL *file) {
    NSError *error;
    CHECK(![NSData dataWithContentsOfURL:file options:NSDataReadingUncached error:&error]);
    CHECK_EQUAL(error.code, NSFileReadNoSuchFileError);
    CHECK(![utf8(@"x") writeToFile:@"no/such" options:NSDataWritingAtomic error:&error]);
    CHECK_EQUAL(error.code, NSFileNoSuchFileError);
    CHECK([utf8(@"old") writeToURL:file options:NSDataWritingWithoutOverwriting error:&error]);
    CHECK(![utf8(@"x") writeToURL:file options:NSDataWritingWithoutOverwriting error:&error]);
    CHECK_EQUAL(error.code, NSFileWriteFileExistsError);

    struct stat status;
    chmod(file.fileSystemRepresentation, 0600);
    CHECK([utf8(@"hello") writeToURL:file atomically:YES]);
    CHECK(!stat("a folder/é.txt", &status) && (status.st_mode & 0777) == 0600);
    CHECK_SAME([NSFileManager.defaultManager subpathsOfDirectoryAtPath:folder.path error:NULL],
               @[ @"é.txt" ]);
    NSMutableData *read = [NSMutableData data];
    [[NSData dataWithContentsOfFile:file.path options:0 error:NULL]
        enumerateByteRangesUsingBlock:^(const void *bytes, NSRange range, UNUSED BOOL *stop) {
            [read appendBytes:bytes length:range.length];
        }];
    CHECK_SAME(read, utf8(@"hello"));
}

static void check_resources(NSURL *folder, NSURL *file) {
    NSDate *then = [NSDate dateWithTimeIntervalSince1970:1000000.5];
    CHECK([file setResourceValue:then forKey:NSURLContentModificationDateKey error:NULL]);
    NSArray *keys = @[ NSURLFileSizeKey, NSURLNameKey, NSURLContentModificationDateKey, NSURLLabelColorKey ];
    CHECK_SAME([file resourceValuesForKeys:keys error:NULL],
               @{NSURLFileSizeKey : @5, NSURLNameKey : @"é.txt", NSURLContentModificationDateKey : then});
    NSNumber *isFolder;
    CHECK([folder getResourceValue:&isFolder forKey:NSURLIsDirectoryKey error:NULL] && isFolder.boolValue);
    CHECK(folder.hasDirectoryPath && !file.hasDirectoryPath);
    NSError *error;
    CHECK(![[folder URLByAppendingPathComponent:@"none"] resourceValuesForKeys:keys error:&error]);
    CHECK_EQUAL(error.code, NSFileReadNoSuchFileError);
    char small[4];
    CHECK(![file getFileSystemRepresentation:small maxLength:sizeof small]);
}

static void check_handles(NSURL *file) {
    NSOutputStream *stream = [NSOutputStream outputStreamWithURL:file append:YES];
    [stream open], [stream write:(const uint8_t *)"!" maxLength:1], [stream close];
    NSError *error;
    NSFileHandle *handle = [NSFileHandle fileHandleForUpdatingURL:file error:NULL];
    CHECK_SAME([handle readDataUpToLength:2 error:NULL], utf8(@"he"));
    CHECK_SAME([handle readDataToEndOfFileAndReturnError:NULL], utf8(@"llo!"));
    CHECK([handle writeData:utf8(@"?") error:NULL] && [handle synchronizeAndReturnError:NULL]);
    CHECK([handle closeAndReturnError:NULL] && ![handle writeData:utf8(@"?") error:&error] && error);
    CHECK(![[NSFileHandle fileHandleForWritingAtPath:@"/dev/full"] writeData:utf8(@"?") error:&error]);
    CHECK_EQUAL(error.code, NSFileWriteOutOfSpaceError);

    dispatch_semaphore_t loaded = dispatch_semaphore_create(0);
    [NSURLConnection
        sendAsynchronousRequest:[NSURLRequest requestWithURL:file]
                          queue:[NSOperationQueue new]
              completionHandler:^(UNUSED NSURLResponse *response, NSData *data, UNUSED NSError *e) {
                  CHECK_SAME(data, utf8(@"hello!?"));
                  dispatch_semaphore_signal(loaded);
              }];
    dispatch_semaphore_wait(loaded, DISPATCH_TIME_FOREVER);
}

#define CHECK_CODE(expected, ...)                                                 \
    do {                                                                          \
        NSError *error;                                                           \
        CHECK(!(__VA_ARGS__) && [error.domain isEqual:NSCocoaErrorDomain]);       \
        CHECK_EQUAL(error.code, expected);                                        \
    } while (0)

static void check_manager(NSFileManager *manager, NSString *file) {
    CHECK_CODE(NSFileNoSuchFileError, [manager removeItemAtPath:@"none" error:&error]);
    CHECK_CODE(NSFileWriteFileExistsError, [manager moveItemAtPath:file toPath:@"." error:&error]);
    CHECK_CODE(NSFileReadNoSuchFileError, [manager attributesOfItemAtPath:@"none" error:&error]);
    CHECK_CODE(NSFileReadNoSuchFileError, [manager contentsOfDirectoryAtPath:@"none" error:&error]);
    CHECK_CODE(NSFileReadNoSuchFileError,
               [NSString stringWithContentsOfFile:@"none" encoding:NSUTF8StringEncoding error:&error]);
    CHECK_CODE(NSFileWriteFileExistsError, [manager createDirectoryAtPath:file withIntermediateDirectories:YES
                                                                attributes:nil
                                                                     error:&error]);
    for (int i = 0; i < 2; i++)
        CHECK([manager createDirectoryAtPath:@"a folder/b/c/" withIntermediateDirectories:YES attributes:nil
                                       error:NULL]);
    NSDate *early = [NSDate dateWithTimeIntervalSince1970:-0.5];
    CHECK([manager setAttributes:@{NSFileModificationDate : early} ofItemAtPath:file error:NULL]);
}

int main(void) {
    @autoreleasepool {
        NSFileManager *manager = NSFileManager.defaultManager;
        [manager removeItemAtPath:@"a folder" error:NULL];
        CHECK(!mkdir("a folder", 0777));
        NSURL *folder = [NSURL fileURLWithPath:@"a folder"],
              *file = [folder URLByAppendingPathComponent:@"é.txt"];
        NSArray * (^list)(void) = ^{
            return [manager contentsOfDirectoryAtURL:folder includingPropertiesForKeys:nil options:0
                                               error:NULL];
        };
        CHECK_SAME(list(), @[]);
        check_data(folder, file);
        CHECK_SAME([list() valueForKey:@"path"], @[ file.path ]);
        check_resources(folder, file);
        check_handles(file);
        check_manager(manager, file.path);
    }
}
