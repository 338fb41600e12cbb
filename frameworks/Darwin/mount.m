// Darwin's statfs, which also names the mount, from Linux's and the table in /proc.

#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>

#undef statfs
#undef fstatfs

_Static_assert(__builtin_offsetof(struct objrt_statfs, f_iosize) == sizeof(struct statfs), "Linux's layout");

static void each_mount(void (^visit)(const struct mntent *)) {
    FILE *table = setmntent("/proc/self/mounts", "re");
    if (!table) return;
    struct mntent entry;
    char text[8192];
    while (getmntent_r(table, &entry, text, sizeof text)) visit(&entry);
    endmntent(table);
}

static void fill(struct objrt_statfs *result, const struct statfs *figures) {
    *result = (struct objrt_statfs){.f_iosize = figures->f_bsize};
    memcpy(result, figures, sizeof *figures);
}

static void name(struct objrt_statfs *result, const struct mntent *entry) {
    strlcpy(result->f_fstypename, entry->mnt_type, sizeof result->f_fstypename);
    strlcpy(result->f_mntonname, entry->mnt_dir, sizeof result->f_mntonname);
    strlcpy(result->f_mntfromname, entry->mnt_fsname, sizeof result->f_mntfromname);
}

// A path is on the last of the longest mount points that it starts with.
static void name_mount_of(const char *path, struct objrt_statfs *result) {
    char *real = realpath(path, NULL);
    if (!real) return;
    each_mount(^(const struct mntent *entry) {
        size_t length = strlen(entry->mnt_dir);
        if (length < strlen(result->f_mntonname) || strncmp(real, entry->mnt_dir, length)) return;
        if (length == 1 || real[length] == '/' || !real[length]) name(result, entry);
    });
    free(real);
}

int objrt_statfs(const char *path, struct objrt_statfs *result) {
    struct statfs figures;
    if (statfs(path, &figures)) return -1;
    fill(result, &figures);
    name_mount_of(path, result);
    return 0;
}

int objrt_fstatfs(int file, struct objrt_statfs *result) {
    struct statfs figures;
    if (fstatfs(file, &figures)) return -1;
    fill(result, &figures);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    name_mount_of(path, result);
    return 0;
}

int getmntinfo(struct objrt_statfs **mounted, __unused int flags) {
    static struct objrt_statfs *all;
    __block int count = 0;
    each_mount(^(const struct mntent *entry) {
        struct statfs figures;
        if (statfs(entry->mnt_dir, &figures)) return;
        struct objrt_statfs *grown = reallocarray(all, count + 1, sizeof *all);
        if (!grown) return;
        all = grown;
        fill(&all[count], &figures);
        name(&all[count++], entry);
    });
    *mounted = all;
    return count;
}
