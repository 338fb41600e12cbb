// NSURLSession fetches from a server of this program's own, on loopback.
#import <Foundation/Foundation.h>
#include <arpa/inet.h>
#include <unistd.h>

#include "check.h"

// Answers one request, and gives the port.
static int serve(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof address;
    int server = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(!bind(server, (struct sockaddr *)&address, length) && !listen(server, 1));
    CHECK(!getsockname(server, (struct sockaddr *)&address, &length));
    dispatch_async(dispatch_get_global_queue(0, 0), ^{
        FILE *client = fdopen(accept(server, NULL, NULL), "r");
        char line[1024];
        CHECK_TEXT(fgets(line, sizeof line, client), "GET /greeting HTTP/1.1\r\n");
        while (fgets(line, sizeof line, client) && line[0] != '\r') continue;
        dprintf(fileno(client), "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello");
        fclose(client);
    });
    return ntohs(address.sin_port);
}

int main(void) {
    setenv("no_proxy", "*", 1);
    @autoreleasepool {
        NSURL *url = [NSURL URLWithString:[NSString stringWithFormat:@"http://127.0.0.1:%d/greeting", serve()]];
        dispatch_semaphore_t done = dispatch_semaphore_create(0);
        [[NSURLSession.sharedSession dataTaskWithURL:url
                                   completionHandler:^(NSData *data, NSURLResponse *response, NSError *error) {
                                       CHECK(!error && ((NSHTTPURLResponse *)response).statusCode == 200);
                                       CHECK([data isEqual:[NSData dataWithBytes:"hello" length:5]]);
                                       dispatch_semaphore_signal(done);
                                   }] resume];
        dispatch_semaphore_wait(done, DISPATCH_TIME_FOREVER);
    }
}
