// Makes the errors that Apple's Foundation gives. Each function stores one if the caller gave a place
// for it, and returns NO.

#import <Foundation/Foundation.h>

#pragma GCC visibility push(hidden)

BOOL objrt_fail(NSError **error, NSInteger code, NSString *reason);

// `number` is an errno. The path may be nil.
BOOL objrt_fail_to_read(NSError **error, int number, NSString *path);
BOOL objrt_fail_to_write(NSError **error, int number, NSString *path);

#pragma GCC visibility pop
