// Loads a request in the background.

#import <Foundation/Foundation.h>

@implementation NSURLConnection (Darwin)

+ (void)sendAsynchronousRequest:(NSURLRequest *)request
                          queue:(NSOperationQueue *)queue
              completionHandler:(void (^)(NSURLResponse *, NSData *, NSError *))handler {
    NSURLRequest *fixed = [[request copy] autorelease];
    [NSThread detachNewThreadWithBlock:^{
        @autoreleasepool {
            NSURLResponse *response = nil;
            NSError *error = nil;
            NSData *data = [self sendSynchronousRequest:fixed returningResponse:&response error:&error];
            [queue addOperationWithBlock:^{ handler(response, error ? nil : data, error); }];
        }
    }];
}

@end
