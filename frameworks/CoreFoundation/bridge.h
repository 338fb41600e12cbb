// What the files of this folder share to go between CoreFoundation's types and Foundation's.

#import <Foundation/Foundation.h>
#import <objc/objc-arc.h>
#import <objc/runtime.h>

// All memory is malloc's, so no function has a use for its allocator.
#define ALLOCATOR __unused CFAllocatorRef allocator
#define HIDDEN __attribute__((visibility("hidden")))

// The storage of a constant that is one of Base's objects, and so is set as the library loads.
#define SET_AT_LOAD(name) const void *name##Storage __asm__(#name)

// Gives the caller an object that a method autoreleases. A caller in C may have no pool.
#define RETURN_OWNED(...)                     \
    @autoreleasepool {                        \
        return (void *)[(__VA_ARGS__) retain]; \
    }

static inline NSRange ns_range(CFRange range) { return NSMakeRange(range.location, range.length); }

static inline void check_range(CFRange range, CFIndex count) {
    if (range.location < 0 || range.length < 0 || range.length > count - range.location)
        [NSException raise:NSRangeException
                    format:@"the range {%ld, %ld} is out of bounds: the length is %ld", range.location,
                           range.length, count];
}

// Memory from malloc, for a variable that frees it.
#define FREED __attribute__((cleanup(free_variable)))
static inline void free_variable(void *variable) { free(*(void **)variable); }

static inline void *resize(void *items, size_t count, size_t size) {
    void *resized = reallocarray(items, count ?: 1, size);
    if (!resized) [NSException raise:NSMallocException format:@"no memory for %zu items", count];
    return resized;
}
