#include "platform/linux_cores.h"

#ifdef __linux__
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cpu_set_t first_cores;

/* Linux keeps a set of cores for each thread, but none for the process. So this notes the main thread's set
 * before the game can pin that thread. */
__attribute__((constructor)) static void note_first_cores(void) {
    (void)sched_getaffinity(getpid(), sizeof first_cores, &first_cores);
}

bool linux_worker_cores(cpu_set_t *cores) {
    if (sched_getaffinity(0, sizeof *cores, cores) != 0)
        return false;
    if (CPU_COUNT(cores) == 1)
        CPU_OR(cores, cores, &first_cores);
    return true;
}

/* If the file cannot be read, the text is empty. */
static void read_text(const char *folder, const char *name, char *text, size_t capacity) {
    char path[PATH_MAX];
    bool fits = (size_t)snprintf(path, sizeof path, "%s/%s", folder, name) < sizeof path;
    int file = fits ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t length = file < 0 ? 0 : read(file, text, capacity - 1);
    text[length > 0 ? length : 0] = '\0';
    if (file >= 0)
        close(file);
}

/* Version 2 has "QUOTA PERIOD" in one file, and version 1 a file for each. No quota is "max", or -1. */
static int quota_of_group(const char *folder, bool version_2) {
    char text[64], *rest;
    read_text(folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us", text, sizeof text);
    long long quota = strtoll(text, &rest, 10);
    if (quota <= 0)
        return INT_MAX;
    if (!version_2)
        read_text(folder, "cpu.cfs_period_us", rest = text, sizeof text);
    long long period = strtoll(rest, NULL, 10);
    return period > 0 && quota / period < INT_MAX ? (int)((quota - 1) / period + 1) : INT_MAX;
}

/* A container may see its own group at the top, under a name that has no folder. So the walk goes on past a
 * missing folder. */
static int least_quota_upward(const char *root, const char *group, bool version_2) {
    char folder[PATH_MAX];
    size_t length =
        (size_t)snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s", root, version_2 ? "" : "/cpu", group);
    if (length >= sizeof folder)
        return INT_MAX;
    char *below_top = folder + length - strlen(group);
    for (int least = INT_MAX;;) {
        int quota = quota_of_group(folder, version_2);
        least = quota < least ? quota : least;
        char *slash = strrchr(below_top, '/');
        if (!slash)
            return least;
        *slash = '\0';
    }
}

static bool lists_cpu(char *controllers) {
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

/* Each line is "NUMBER:CONTROLLERS:GROUP". Version 2 lists no controllers. */
int linux_core_quota(const char *root) {
    char text[4096], *lines = text;
    read_text(root, "proc/self/cgroup", text, sizeof text);
    int least = INT_MAX;
    for (char *line; (line = strsep(&lines, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (!line)
            continue;
        bool version_2 = !*controllers;
        int quota = version_2 || lists_cpu(controllers) ? least_quota_upward(root, line, version_2) : INT_MAX;
        least = quota < least ? quota : least;
    }
    return least;
}
#endif
