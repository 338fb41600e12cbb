// Sources that watch a file. Each is a DATA_OR source, into which inotify's events are merged. All share
// one inotify descriptor, since a user may have only 128.

#import <Foundation/Foundation.h>
#import <objc/runtime.h>
#include <fcntl.h>
#include <os/lock.h>
#include <sys/inotify.h>
#include <sys/stat.h>

// libdispatch's own.
dispatch_source_t create_source(dispatch_source_type_t, uintptr_t, uintptr_t, dispatch_queue_t)
    __asm__("dispatch_source_create");
uintptr_t handle_of_source(dispatch_source_t) __asm__("dispatch_source_get_handle");
uintptr_t mask_of_source(dispatch_source_t) __asm__("dispatch_source_get_mask");

// Only its address matters.
const dispatch_source_type_t objrt_dispatch_source_type_vnode =
    (const void *)&objrt_dispatch_source_type_vnode;

enum { ENTRY_EVENTS = IN_CREATE | IN_DELETE | IN_MOVE };

// Its source owns it.
@interface ObjrtFileWatch : NSObject {
@public
    id source; // Weak.
    uintptr_t handle, mask;
    int file, watch, watch_of_parent;
    struct stat last;
}
@end

static os_unfair_lock lock;
static int inotify = -1;
static NSMutableSet<ObjrtFileWatch *> *watches; // Unretained.

// inotify gives all who watch a file the same number.
static void forget(int number) {
    for (ObjrtFileWatch *other in watches)
        if (other->watch == number || other->watch_of_parent == number) return;
    if (number >= 0) inotify_rm_watch(inotify, number);
}

@implementation ObjrtFileWatch

- (void)dealloc {
    os_unfair_lock_lock(&lock);
    [watches removeObject:self];
    forget(watch);
    forget(watch_of_parent);
    os_unfair_lock_unlock(&lock);
    objc_storeWeak(&source, nil);
    if (file >= 0) close(file);
    [super dealloc];
}

// inotify does not tell of the removal of a file that is open, or of growth. Its status does.
- (uintptr_t)changesSinceLast {
    struct stat now;
    if (fstat(file, &now)) return 0;
    uintptr_t changes = now.st_nlink != last.st_nlink ? DISPATCH_VNODE_LINK : 0;
    if (now.st_nlink < last.st_nlink && !(S_ISDIR(now.st_mode) && now.st_nlink))
        changes |= DISPATCH_VNODE_DELETE;
    if (now.st_size > last.st_size) changes |= DISPATCH_VNODE_EXTEND;
    last = now;
    return changes;
}

- (void)take:(const struct inotify_event *)event {
    bool overflowed = event->mask & IN_Q_OVERFLOW;
    if (event->wd != watch && event->wd != watch_of_parent && !overflowed) return;
    uintptr_t changes = [self changesSinceLast];
    // An event with a name is about an entry of the folder.
    uint32_t own = event->wd != watch ? 0 : event->len ? event->mask & ENTRY_EVENTS : event->mask;
    if (own & (IN_MODIFY | ENTRY_EVENTS) || overflowed) changes |= DISPATCH_VNODE_WRITE;
    if (own & IN_ATTRIB && !(changes & DISPATCH_VNODE_LINK)) changes |= DISPATCH_VNODE_ATTRIB;
    if (own & IN_MOVE_SELF) changes |= DISPATCH_VNODE_RENAME;
    if (own & IN_UNMOUNT) changes |= DISPATCH_VNODE_REVOKE;
    dispatch_source_t target = changes & mask ? objc_loadWeak(&source) : nil;
    if (target) dispatch_source_merge_data(target, changes & mask);
}

@end

// The pool is outside the lock, since it may hold the last reference to a source.
static void read_events(__unused void *context) {
    _Alignas(struct inotify_event) char bytes[4096];
    ssize_t size = read(inotify, bytes, sizeof bytes);
    @autoreleasepool {
        os_unfair_lock_lock(&lock);
        for (ssize_t at = 0; at < size;) {
            const struct inotify_event *event = (const void *)(bytes + at);
            for (ObjrtFileWatch *watch in watches) [watch take:event];
            at += sizeof *event + event->len;
        }
        os_unfair_lock_unlock(&lock);
    }
}

static bool start_reading(void) {
    if (inotify >= 0) return true;
    if ((inotify = inotify_init1(IN_CLOEXEC | IN_NONBLOCK)) < 0) return false;
    watches = (id)CFSetCreateMutable(NULL, 0, NULL);
    dispatch_source_t reader = create_source(DISPATCH_SOURCE_TYPE_READ, inotify, 0, NULL);
    dispatch_source_set_event_handler_f(reader, read_events);
    dispatch_activate(reader);
    return true;
}

// The watch has a descriptor of its own, since the program may close its one at any time.
static bool begin(ObjrtFileWatch *watch) {
    char path[48];
    snprintf(path, sizeof path, "/proc/self/fd/%d", (int)watch->handle);
    watch->watch = watch->watch_of_parent = -1;
    watch->file = open(path, O_PATH | O_CLOEXEC);
    if (fstat(watch->file, &watch->last) || !start_reading()) return false;
    bool wants_writes = watch->mask & (DISPATCH_VNODE_WRITE | DISPATCH_VNODE_EXTEND);
    uint32_t events = IN_MASK_ADD | IN_ATTRIB | IN_MOVE_SELF | ENTRY_EVENTS | (wants_writes ? IN_MODIFY : 0);
    if ((watch->watch = inotify_add_watch(inotify, path, events)) < 0) return false;
    // Only its parent hears of a folder's removal.
    if (S_ISDIR(watch->last.st_mode))
        watch->watch_of_parent = inotify_add_watch(inotify, strcat(path, "/.."), IN_MASK_ADD | IN_DELETE);
    [watches addObject:watch];
    return true;
}

dispatch_source_t dispatch_source_create(dispatch_source_type_t type, uintptr_t handle, uintptr_t mask,
                                         dispatch_queue_t queue) {
    if (type != DISPATCH_SOURCE_TYPE_VNODE) return create_source(type, handle, mask, queue);
    ObjrtFileWatch *watch = [ObjrtFileWatch new];
    watch->handle = handle;
    watch->mask = mask;
    dispatch_source_t source = NULL;
    os_unfair_lock_lock(&lock);
    if (begin(watch)) {
        source = create_source(DISPATCH_SOURCE_TYPE_DATA_OR, 0, 0, queue);
        objc_storeWeak(&watch->source, source);
        objc_setAssociatedObject(source, &watches, watch, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    }
    os_unfair_lock_unlock(&lock);
    [watch release];
    return source;
}

uintptr_t dispatch_source_get_handle(dispatch_source_t source) {
    ObjrtFileWatch *watch = objc_getAssociatedObject(source, &watches);
    return watch ? watch->handle : handle_of_source(source);
}

uintptr_t dispatch_source_get_mask(dispatch_source_t source) {
    ObjrtFileWatch *watch = objc_getAssociatedObject(source, &watches);
    return watch ? watch->mask : mask_of_source(source);
}
