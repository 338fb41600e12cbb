// Darwin's functions for extended attributes, over Linux's of the same names.

#include <linux/limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>

#define DARWINS __attribute__((overloadable))

static const char prefix[] = "user.";
enum { PREFIX_LENGTH = sizeof prefix - 1, SET_OPTIONS = XATTR_CREATE | XATTR_REPLACE };

typedef char LinuxName[PREFIX_LENGTH + XATTR_MAXNAMELEN + 1];

static int fail(int error) {
    errno = error;
    return -1;
}

// Gives false, with errno set, for what Darwin refuses.
static bool translate(LinuxName translated, const char *name, uint32_t position, int unknown_options) {
    if (!name || position || unknown_options) return !fail(EINVAL);
    if (strlen(name) > XATTR_MAXNAMELEN) return !fail(ENAMETOOLONG);
    strcpy(stpcpy(translated, prefix), name);
    return true;
}

DARWINS ssize_t getxattr(const char *path, const char *name, void *value, size_t size, uint32_t position,
                         int options) {
    LinuxName full;
    if (!translate(full, name, position, options & ~XATTR_NOFOLLOW)) return -1;
    if (!value) size = 0;
    return options ? lgetxattr(path, full, value, size) : getxattr(path, full, value, size);
}

DARWINS ssize_t fgetxattr(int file, const char *name, void *value, size_t size, uint32_t position,
                          int options) {
    LinuxName full;
    return translate(full, name, position, options) ? fgetxattr(file, full, value, value ? size : 0) : -1;
}

DARWINS int setxattr(const char *path, const char *name, const void *value, size_t size, uint32_t position,
                     int options) {
    LinuxName full;
    if (!translate(full, name, position, options & ~(SET_OPTIONS | XATTR_NOFOLLOW))) return -1;
    if (options & XATTR_NOFOLLOW) return lsetxattr(path, full, value, size, options & SET_OPTIONS);
    return setxattr(path, full, value, size, options);
}

DARWINS int fsetxattr(int file, const char *name, const void *value, size_t size, uint32_t position,
                      int options) {
    LinuxName full;
    if (!translate(full, name, position, options & ~SET_OPTIONS)) return -1;
    return fsetxattr(file, full, value, size, options);
}

DARWINS int removexattr(const char *path, const char *name, int options) {
    LinuxName full;
    if (!translate(full, name, 0, options & ~XATTR_NOFOLLOW)) return -1;
    return options ? lremovexattr(path, full) : removexattr(path, full);
}

DARWINS int fremovexattr(int file, const char *name, int options) {
    LinuxName full;
    return translate(full, name, 0, options) ? fremovexattr(file, full) : -1;
}

// Of the names that `list` gives, copies those that have the prefix, without it.
static ssize_t list_user_names(char *names, size_t size, ssize_t (^list)(char *all)) {
    char *all = malloc(XATTR_LIST_MAX);
    ssize_t end = all ? list(all) : -1;
    size_t kept = 0;
    for (ssize_t at = 0, length; at < end; at += length) {
        length = strlen(all + at) + 1;
        if (strncmp(all + at, prefix, PREFIX_LENGTH)) continue;
        memmove(all + kept, all + at + PREFIX_LENGTH, length - PREFIX_LENGTH);
        kept += length - PREFIX_LENGTH;
    }
    if (end >= 0 && names && size) {
        if (kept > size) end = fail(ERANGE);
        else memcpy(names, all, kept);
    }
    free(all);
    return end < 0 ? -1 : (ssize_t)kept;
}

DARWINS ssize_t listxattr(const char *path, char *names, size_t size, int options) {
    if (options & ~XATTR_NOFOLLOW) return fail(EINVAL);
    return list_user_names(names, size, ^(char *all) {
        return options ? llistxattr(path, all, XATTR_LIST_MAX) : listxattr(path, all, XATTR_LIST_MAX);
    });
}

DARWINS ssize_t flistxattr(int file, char *names, size_t size, int options) {
    if (options) return fail(EINVAL);
    return list_user_names(names, size, ^(char *all) { return flistxattr(file, all, XATTR_LIST_MAX); });
}
