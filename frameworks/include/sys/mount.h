// Linux's header of this name. For Objective-C, also what Darwin's has: statfs and getmntinfo.

#include_next <sys/mount.h>

#if defined(__OBJC__) && !defined(OBJRT_SYS_MOUNT_H)
#define OBJRT_SYS_MOUNT_H

#include <stdint.h>
#include <sys/statfs.h>

#define MNT_WAIT 1
#define MNT_NOWAIT 2
#define MNT_RDONLY 1

// Linux's `struct statfs`, and then the members that only Darwin's has.
struct objrt_statfs {
    long f_type, f_bsize;
    uint64_t f_blocks, f_bfree, f_bavail, f_files, f_ffree;
    __fsid_t f_fsid;
    long f_namelen, f_frsize, f_flags, f_spare[4];

    int32_t f_iosize;
    char f_fstypename[16], f_mntonname[1024], f_mntfromname[1024];
};

__BEGIN_DECLS

int objrt_statfs(const char *path, struct objrt_statfs *result);
int objrt_fstatfs(int file, struct objrt_statfs *result);

// Gives the number of mounted file systems, or zero for an error. The next call frees the array.
int getmntinfo(struct objrt_statfs **mounted, int flags);

__END_DECLS

#define statfs objrt_statfs
#define fstatfs objrt_fstatfs

#endif
