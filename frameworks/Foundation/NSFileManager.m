// Lists folders as Apple's file manager does.

#import "errors.h"
#import "overriding.h"

@implementation NSFileManager (Darwin)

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
