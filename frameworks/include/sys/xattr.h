// Linux's extended attributes, and beside them Darwin's functions, which have more arguments.
//
// Darwin's names are free, and Linux keeps such names under "user.". Darwin's functions add that prefix,
// and list only the names that have it. The position is for resource forks, and must be zero.

#include_next <sys/xattr.h>

#ifndef OBJRT_SYS_XATTR_H
#define OBJRT_SYS_XATTR_H

#include <errno.h>
#include <stdint.h>

#ifndef ENOATTR
#define ENOATTR ENODATA
#endif

// XATTR_CREATE and XATTR_REPLACE keep Linux's values.
#define XATTR_NOFOLLOW 0x100
#define XATTR_MAXNAMELEN 127

#ifdef __cplusplus
#define OBJRT_XATTR(name) __asm__("objrt_" #name)
#else
#define OBJRT_XATTR(name) __asm__("objrt_" #name) __attribute__((__overloadable__))
#endif

#ifdef __cplusplus
extern "C++" {
#endif

ssize_t getxattr(const char *path, const char *name, void *value, size_t size, uint32_t position,
                 int options) OBJRT_XATTR(getxattr);
ssize_t fgetxattr(int file, const char *name, void *value, size_t size, uint32_t position, int options)
    OBJRT_XATTR(fgetxattr);
int setxattr(const char *path, const char *name, const void *value, size_t size, uint32_t position,
             int options) OBJRT_XATTR(setxattr);
int fsetxattr(int file, const char *name, const void *value, size_t size, uint32_t position, int options)
    OBJRT_XATTR(fsetxattr);
int removexattr(const char *path, const char *name, int options) OBJRT_XATTR(removexattr);
int fremovexattr(int file, const char *name, int options) OBJRT_XATTR(fremovexattr);
ssize_t listxattr(const char *path, char *names, size_t size, int options) OBJRT_XATTR(listxattr);
ssize_t flistxattr(int file, char *names, size_t size, int options) OBJRT_XATTR(flistxattr);

#ifdef __cplusplus
}
#endif

#endif
