// Darwin's system headers: versions, clocks, threads, byte order, attributes, mounts, logs, watched files.
// flags: -framework CoreData -framework QuartzCore
#import <CoreData/CoreData.h>
#import <QuartzCore/QuartzCore.h>
#include <asl.h>
#include <fcntl.h>
#include <libkern/OSByteOrder.h>
#include <mach/mach_time.h>
#include <mach/vm_param.h>
#include <os/log.h>
#include <pthread/pthread.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>

#include "check.h"

#if __MAC_OS_X_VERSION_MIN_REQUIRED < __MAC_10_15 || MAC_OS_X_VERSION_MIN_REQUIRED < 1080 || \
    MAC_OS_X_VERSION_MAX_ALLOWED < 1080 || defined(__IPHONE_OS_VERSION_MIN_REQUIRED)
#error "code would take its branch for an old system, or for UIKit"
#endif

static void threads(void) {
    pthread_t main_thread = pthread_self();
    dispatch_semaphore_t done = dispatch_semaphore_create(0);
    dispatch_async(dispatch_get_global_queue(QOS_CLASS_UTILITY, 0), ^{
        uint64_t own;
        CHECK(pthread_threadid_np(NULL, &own) == 0 && pthread_threadid_np(0, &own) == 0);
        CHECK_EQUAL(own, syscall(SYS_gettid));
        CHECK_EQUAL(pthread_mach_thread_np(main_thread), getpid());
        CHECK_EQUAL(qos_class_self(), QOS_CLASS_UTILITY);
        dispatch_semaphore_signal(done);
    });
    dispatch_semaphore_wait(done, DISPATCH_TIME_FOREVER);
    CHECK_EQUAL(qos_class_self(), qos_class_main());
}

static void attributes(void) {
    int file = open("file", O_CREAT | O_RDWR, 0600);
    char text[16] = "";
    if (setxattr("file", "a.b", "one", 4, 0, XATTR_CREATE) && errno == ENOTSUP) return;
    CHECK(setxattr("file", "a.b", "two", 4, 0, XATTR_CREATE) == -1 && errno == EEXIST);
    CHECK_EQUAL(fgetxattr(file, "a.b", NULL, 99, 0, 0), 4);
    CHECK_EQUAL(getxattr("file", "user.a.b", text, sizeof text), 4);
    CHECK_TEXT(text, "one");
    CHECK_EQUAL(listxattr("file", text, sizeof text, XATTR_NOFOLLOW), 4);
    CHECK_TEXT(text, "a.b");
    CHECK(flistxattr(file, text, 2, 0) == -1 && errno == ERANGE);
    CHECK_EQUAL(removexattr("file", "a.b", 0), 0);
    CHECK(getxattr("file", "a.b", text, sizeof text, 0, 0) == -1 && errno == ENOATTR);
}

static void mounts(void) {
    struct statfs one, *all;
    CHECK_EQUAL(statfs("/proc/self", &one), 0);
    CHECK_TEXT(one.f_mntonname, "/proc");
    CHECK_TEXT(one.f_fstypename, "proc");
    int count = getmntinfo(&all, MNT_NOWAIT);
    while (count && strcmp(all[count - 1].f_mntonname, "/")) count--;
    CHECK(count && all[count - 1].f_iosize > 0);
}

static void logs(void) {
    int saved = dup(2);
    dup2(open("log", O_CREAT | O_WRONLY | O_TRUNC, 0600), 2);
    os_log_error(os_log_create("app", "net"), "%{public}s %{private}@ %@ %.*f %{BOOL}d %ld%%", "é", @"secret",
                 @7, 1, 2.25, 1, 1L << 40);
    os_log(OS_LOG_DISABLED, "nothing");
    os_log(OS_LOG_DEFAULT, "plain");
    aslclient client = asl_open("me", NULL, 0);
    aslmsg message = asl_new(ASL_TYPE_MSG);
    asl_set(message, ASL_KEY_MSG, "old");
    asl_send(client, message);
    asl_set(message, ASL_KEY_LEVEL, "7");
    asl_send(client, message);
    asl_free(message);
    asl_close(client);
    dup2(saved, 2);
    CHECK_TEXT([NSString stringWithContentsOfFile:@"log" encoding:NSUTF8StringEncoding error:NULL].UTF8String,
               "[app:net] é <private> 7 2.2 YES 1099511627776%\nplain\nme: old\n");
}

// Gives a change's event to a source that watches the path.
static void check_watched(const char *path, unsigned long event, dispatch_block_t change) {
    int file = open(path, O_EVTONLY);
    dispatch_source_t source = dispatch_source_create(DISPATCH_SOURCE_TYPE_VNODE, file, event, NULL);
    dispatch_semaphore_t seen = dispatch_semaphore_create(0);
    dispatch_source_set_event_handler(source, ^{
        CHECK_EQUAL(dispatch_source_get_data(source), event);
        CHECK_EQUAL(dispatch_source_get_handle(source), file);
        dispatch_source_cancel(source);
        dispatch_semaphore_signal(seen);
    });
    dispatch_activate(source);
    change();
    dispatch_semaphore_wait(seen, DISPATCH_TIME_FOREVER);
    close(file);
}

static void watched_files(void) {
    mkdir("folder", 0700);
    check_watched("folder", DISPATCH_VNODE_WRITE, ^{ close(creat("folder/a", 0600)); });
    check_watched("folder/a", DISPATCH_VNODE_EXTEND, ^{ CHECK(!truncate("folder/a", 9)); });
    check_watched("folder/a", DISPATCH_VNODE_ATTRIB, ^{ chmod("folder/a", 0400); });
    check_watched("folder/a", DISPATCH_VNODE_RENAME, ^{ rename("folder/a", "folder/b"); });
    check_watched("folder/b", DISPATCH_VNODE_DELETE, ^{ unlink("folder/b"); });
    check_watched("folder", DISPATCH_VNODE_DELETE, ^{ rmdir("folder"); });
    CHECK(!dispatch_source_create(DISPATCH_SOURCE_TYPE_VNODE, 9999, DISPATCH_VNODE_WRITE, NULL));
}

int main(int count, UNUSED char **words) {
    @autoreleasepool {
        uint64_t deadline = mach_absolute_time() + 1000000;
        mach_wait_until(deadline);
        CHECK(mach_absolute_time() >= deadline && CACurrentMediaTime() >= deadline / 1e9);
        CHECK_EQUAL(round_page(1), getpagesize());

        unsigned char bytes[5] = {0};
        OSWriteBigInt32(bytes, 1, 0x01020304);
        CHECK_EQUAL(OSReadLittleInt32(bytes, 1), 0x04030201);
        _Static_assert(OSSwapHostToBigInt16(0x0102) == 0x0201, "a constant");

        CHECK(ntohl(1) == 1 << 24 && strcasestr("xAb", "aB"));
        _Static_assert(ULONG_LONG_MAX == ULLONG_MAX, "Darwin's name");
        CHECK([NSValue valueWithCGRect:NSMakeRect(1, 2, 3, 4)].rectValue.size.width == 3);
        CHECK([NSValue valueWithSize:CGSizeMake(1, 2)].CGSizeValue.height == 2);

        threads();
        attributes();
        mounts();
        logs();
        watched_files();

        CHECK(![NSString isSubclassOfClass:NSManagedObject.class]);
        @try {
            FAIL("made %p", (__bridge void *)[NSManagedObjectContext new]);
        } @catch (NSException *refusal) {
            CHECK([refusal.reason containsString:@"no Core Data"]);
        }
    }
    atexit_b(^{ _exit(count - 1); });
    return 1;
}
