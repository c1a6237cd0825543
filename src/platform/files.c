#include "platform/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; /* As many as Linux follows. */
enum { PERMISSIONS = 0777, ALL_READ_WRITE = 0666 };

/* A name in an open folder. */
typedef struct place {
    int folder;
    char name[NAME_MAX + 1];
} place;

static bool fail(os_failure *why, const char *text) {
    (void)snprintf(why->text, sizeof why->text, "%s", text);
    return false;
}

static bool cannot(os_failure *why, const char *action) {
    (void)snprintf(why->text, sizeof why->text, "cannot %s: %s", action, strerror(errno));
    return false;
}

static bool check_regular(mode_t mode, os_failure *why) {
    return S_ISREG(mode) || fail(why, S_ISDIR(mode) ? "it is a folder" : "it is not a regular file");
}

bool os_file_open(const char *path, os_file *out, os_failure *why) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return cannot(why, "open it");
    struct stat facts;
    bool regular = fstat(file, &facts) == 0 ? check_regular(facts.st_mode, why) : cannot(why, "read it");
    if (regular)
        *out = (os_file){file, (size_t)facts.st_size};
    else
        close(file);
    return regular;
}

bool os_file_read_start(os_file file, unsigned char *bytes, size_t size, os_failure *why) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(file.native, bytes + done, size - done, (off_t)done);
        if (count == 0)
            return fail(why, "it shrank while it was being read");
        if (count < 0 && errno != EINTR)
            return cannot(why, "read it");
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

void os_file_close(os_file file) {
    close(file.native);
}

static void leave(const place *p) {
    if (p->folder >= 0)
        close(p->folder);
}

/* Resolves `path` from p's folder, and sets p to the folder and the name that result. */
static bool go_to(place *p, const char *path, os_failure *why) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char folder_path[PATH_MAX];
    if ((size_t)(name - path) + sizeof "." > sizeof folder_path || strlen(name) >= sizeof p->name) {
        errno = ENAMETOOLONG;
        return cannot(why, "write it");
    }
    (void)snprintf(folder_path, sizeof folder_path, "%.*s.", (int)(name - path), path);
    int folder = openat(p->folder, folder_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return cannot(why, "open its folder");
    leave(p);
    p->folder = folder;
    name = *name ? name : ".";
    memcpy(p->name, name, strlen(name) + 1);
    return true;
}

/* Follows symbolic links, even one to a file that does not exist yet. For such a file, *mode stays 0. */
static bool find_target(place *p, const char *path, mode_t *mode, os_failure *why) {
    char link[PATH_MAX];
    for (int links = 0; links <= MAX_LINKS; links++) {
        struct stat facts;
        if (!go_to(p, links ? link : path, why))
            return false;
        if (fstatat(p->folder, p->name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
            return errno == ENOENT || cannot(why, "look at it");
        if (!S_ISLNK(facts.st_mode)) {
            *mode = facts.st_mode;
            return check_regular(facts.st_mode, why);
        }
        ssize_t length = readlinkat(p->folder, p->name, link, sizeof link - 1);
        if (length < 0)
            return cannot(why, "follow its link");
        link[length] = '\0';
    }
    errno = ELOOP;
    return cannot(why, "follow its link");
}

/* Not mkstemp, which would keep the umask from deciding the mode of a new save. */
static int create_temporary(place *p, mode_t mode) {
    for (unsigned attempt = 0;; attempt++) {
        (void)snprintf(p->name, sizeof p->name, ".weft-%ld-%u.tmp", (long)getpid(), attempt);
        int file = openat(p->folder, p->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
}

#ifdef __EMSCRIPTEN__
/* Under Asyncify, Emscripten's fsync may unwind the host's own calls, and it throws on node's files. */
static bool flush(int file) {
    (void)file;
    return true;
}
#else
/* On macOS fsync leaves the data in the drive's own cache. Some file systems can do no better. */
static bool flush(int file) {
#ifdef F_FULLFSYNC
    if (fcntl(file, F_FULLFSYNC) == 0)
        return true;
#endif
    return fsync(file) == 0;
}
#endif

static bool write_through(int file, const unsigned char *bytes, size_t size, os_failure *why) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return cannot(why, "write it");
        done += count > 0 ? (size_t)count : 0;
    }
    return flush(file) || cannot(why, "write it");
}

static bool replace(const place *target, mode_t old_mode, const unsigned char *bytes, size_t size,
                    os_failure *why) {
    place temporary = {.folder = target->folder};
    int file = create_temporary(&temporary, old_mode ? old_mode & PERMISSIONS : ALL_READ_WRITE);
    if (file < 0)
        return cannot(why, "create a file in its folder");
    /* Restores the permissions that the umask removed. This fails on a file system without modes, such as
     * FAT. */
    if (old_mode)
        (void)fchmod(file, old_mode & PERMISSIONS);
    bool ok = write_through(file, bytes, size, why);
    if (close(file) != 0 && ok)
        ok = cannot(why, "write it");
    if (ok && renameat(target->folder, temporary.name, target->folder, target->name) != 0)
        ok = cannot(why, "replace it");
    if (!ok)
        unlinkat(target->folder, temporary.name, 0);
    else if (!flush(target->folder) && errno != EINVAL)
        ok = cannot(why, "make sure that the new save, which is in place, outlasts a power cut");
    return ok;
}

bool os_file_replace(const char *path, const unsigned char *bytes, size_t size, os_failure *why) {
    place target = {.folder = AT_FDCWD};
    mode_t old_mode = 0;
    bool ok = find_target(&target, path, &old_mode, why) && replace(&target, old_mode, bytes, size, why);
    leave(&target);
    return ok;
}
