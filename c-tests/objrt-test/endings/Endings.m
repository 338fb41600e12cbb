// Every way for a test to end its process. Those named testPasses must still run.

#import <XCTest/XCTest.h>
#import <sys/wait.h>

static void crash(void) { *(volatile int *)8 = 1; }

@interface BadLoad : NSObject
@end

@implementation BadLoad
+ (void)load { crash(); }
@end

@interface BadDiscovery : XCTestCase
@end

@implementation BadDiscovery
+ (NSArray *)testInvocations { abort(); }
@end

@interface BadSetUp : XCTestCase
@end

@implementation BadSetUp
+ (void)setUp { crash(); }
- (void)testOne {}
- (void)testTwo {}
@end

@interface BadTearDown : XCTestCase
@end

@implementation BadTearDown
+ (void)tearDown { crash(); }
- (void)testPasses {}
- (void)testTheLast {}
@end

@interface Endings : XCTestCase
@end

@implementation Endings

static BOOL isSetUp;

+ (void)setUp { isSetUp = YES; }

- (int)recurse { return [self recurse] + 1; }

- (void)onAnotherThread:(dispatch_block_t)block {
    dispatch_async(dispatch_get_global_queue(0, 0), block);
    pause();
}

- (void)testAbort { abort(); }
- (void)testCallOfNull { ((void (*volatile)(void))NULL)(); }
- (void)testCrash { crash(); }
- (void)testCrashOnAnotherThread { [self onAnotherThread:^{ crash(); }]; }
- (void)testExit { exit(0); }
- (void)testHang { pause(); }
- (void)testKill { kill(0, SIGKILL); }
- (void)testOverflow { [self recurse]; }
- (void)testOverflowOnAnotherThread { [self onAnotherThread:^{ [self recurse]; }]; }
- (void)testThrowOnAnotherThread { [self onAnotherThread:^{ [@[] objectAtIndex:1]; }]; }
- (void)testPasses { XCTAssertTrue(isSetUp); }
- (void)testPassesAndForks { if (fork()) wait(NULL); }

@end
