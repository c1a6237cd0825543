#include "saving/file.h"

#include "base/error.h"
#include "saving/framing.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; /* As many as Linux follows. */

/* A name in an open folder. */
typedef struct place {
    int folder;
    char name[NAME_MAX + 1];
} place;

static weft_status cannot(const char *action) {
    return error_set(WEFT_ERR_IO, "cannot %s: %s", action, strerror(errno));
}

static weft_status check_regular(mode_t mode) {
    if (S_ISREG(mode))
        return WEFT_OK;
    return error_set(WEFT_ERR_IO, "it is %s", S_ISDIR(mode) ? "a folder" : "not a regular file");
}

static weft_status read_start(int file, unsigned char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(file, bytes + done, size - done, (off_t)done);
        if (count == 0)
            return error_set(WEFT_ERR_IO, "it shrank while it was being read");
        if (count < 0 && errno != EINTR)
            return cannot("read it");
        done += count > 0 ? (size_t)count : 0;
    }
    return WEFT_OK;
}

static weft_status read_save(heap *h, int file, file_bytes *out) {
    struct stat facts;
    if (fstat(file, &facts) != 0)
        return cannot("read it");
    size_t size = (size_t)facts.st_size;
    unsigned char head[FRAMING_HEAD];
    if (check_regular(facts.st_mode) || read_start(file, head, size < sizeof head ? size : sizeof head) ||
        framing_check_head(head, size))
        return weft_last_status();
    unsigned char *bytes = system_alloc(h, size, CACHE_LINE);
    weft_status status = bytes ? read_start(file, bytes, size) : error_no_memory();
    if (status)
        system_free(h, bytes, size);
    else
        *out = (file_bytes){bytes, size};
    return status;
}

weft_status file_read_save(heap *h, const char *path, file_bytes *out) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* Or a pipe would wait for a writer. */
    if (file < 0)
        return cannot("open it");
    weft_status status = read_save(h, file, out);
    close(file);
    return status;
}

static void leave(const place *p) {
    if (p->folder >= 0)
        close(p->folder);
}

/* Goes along a path that starts from p's folder. */
static weft_status go_to(place *p, const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char folder_path[PATH_MAX];
    if ((size_t)(name - path) + sizeof "." > sizeof folder_path || strlen(name) >= sizeof p->name) {
        errno = ENAMETOOLONG;
        return cannot("write it");
    }
    (void)snprintf(folder_path, sizeof folder_path, "%.*s.", (int)(name - path), path);
    int folder = openat(p->folder, folder_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return cannot("open its folder");
    leave(p);
    p->folder = folder;
    (void)snprintf(p->name, sizeof p->name, "%s", *name ? name : ".");
    return WEFT_OK;
}

/* Follows symbolic links, also one to a file that is yet to be made. Then mode is 0. */
static weft_status find_target(place *p, const char *path, mode_t *mode) {
    char link[PATH_MAX];
    for (int links = 0; links <= MAX_LINKS; links++) {
        struct stat facts;
        if (go_to(p, links ? link : path))
            return weft_last_status();
        if (fstatat(p->folder, p->name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
            return errno == ENOENT ? WEFT_OK : cannot("look at it");
        if (!S_ISLNK(facts.st_mode)) {
            *mode = facts.st_mode;
            return check_regular(facts.st_mode);
        }
        ssize_t length = readlinkat(p->folder, p->name, link, sizeof link - 1);
        if (length < 0)
            return cannot("follow its link");
        link[length] = '\0';
    }
    errno = ELOOP;
    return cannot("follow its link");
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

static weft_status write_through(int file, const unsigned char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return cannot("write it");
        done += count > 0 ? (size_t)count : 0;
    }
    return fsync(file) == 0 ? WEFT_OK : cannot("write it");
}

static weft_status replace(const place *target, mode_t old_mode, const unsigned char *bytes, size_t size) {
    place temporary = {.folder = target->folder};
    int file = create_temporary(&temporary, old_mode ? old_mode & ACCESSPERMS : DEFFILEMODE);
    if (file < 0)
        return cannot("create a file in its folder");
    /* This gives back what the umask took. It fails where there are no modes, as on FAT. */
    if (old_mode)
        (void)fchmod(file, old_mode & ACCESSPERMS);
    weft_status status = write_through(file, bytes, size);
    if (close(file) != 0 && !status)
        status = cannot("write it");
    if (!status && renameat(target->folder, temporary.name, target->folder, target->name) != 0)
        status = cannot("replace it");
    if (status)
        unlinkat(target->folder, temporary.name, 0);
    else if (fsync(target->folder) != 0 && errno != EINVAL)
        status = cannot("make sure that the new save, which is in place, outlasts a power cut");
    return status;
}

weft_status file_replace(const char *path, const unsigned char *bytes, size_t size) {
    place target = {.folder = AT_FDCWD};
    mode_t old_mode = 0;
    weft_status status = find_target(&target, path, &old_mode);
    if (!status)
        status = replace(&target, old_mode, bytes, size);
    leave(&target);
    return status;
}
