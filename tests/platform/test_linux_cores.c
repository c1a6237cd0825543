/* The cores that workers get: under a pinned logic thread, and under a control group's quota. */
#include "suite.h"

#include "platform/linux_cores.h"
#include "platform/os.h"
#include "platform/threads.h"
#include "support/actors.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void note_cores(void *cores) {
    assert_that(sched_getaffinity(0, sizeof(cpu_set_t), cores) == 0);
}

typedef struct witness {
    os_semaphore started;
    cpu_set_t cores;
} witness;

static void note_cores_once_started(void *argument) {
    witness *me = argument;
    os_semaphore_wait(&me->started);
    note_cores(&me->cores);
}

START_TEST(a_worker_does_not_inherit_a_pin_to_one_core) {
    cpu_set_t all, one, after;
    note_cores(&all);
    int count = os_core_count();
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    ck_assert_int_eq(os_core_count(), count);
    witness worker;
    os_thread thread;
    os_semaphore_open(&worker.started);
    ck_assert(os_thread_start(&thread, "witness", note_cores_once_started, &worker));
    os_semaphore_post(&worker.started);
    os_thread_join(&thread);
    os_semaphore_close(&worker.started);
    note_cores(&after);
    ck_assert_int_eq(sched_setaffinity(0, sizeof all, &all), 0);
    ck_assert(CPU_EQUAL(&worker.cores, &all));
    ck_assert(CPU_EQUAL(&after, &one));
}
END_TEST

typedef struct mock_file {
    const char *path, *text;
} mock_file;

static void write_file(const char *root, mock_file mock) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", root, mock.path);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(mock.text, file) >= 0 && fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

#define GROUPS "proc/self/cgroup"
#define TOP "sys/fs/cgroup/"

static const struct {
    int cores;
    mock_file files[4];
} systems[] = {
    {INT_MAX, {{0}}},
    {INT_MAX, {{GROUPS, "0::/\n"}, {TOP "cpu.max", "max 100000\n"}}},
    {INT_MAX, {{GROUPS, "nonsense\n0::/\n"}, {TOP "cpu.max", "100000 0\n"}}},
    {2, {{GROUPS, "0::/\n"}, {TOP "cpu.max", "200000 100000\n"}}},
    {1, {{GROUPS, "0::/\n"}, {TOP "cpu.max", "5000 100000\n"}}},
    {3,
     {{GROUPS, "0::/a/b\n"}, {TOP "a/cpu.max", "250000 100000\n"}, {TOP "a/b/cpu.max", "800000 100000\n"}}},
    {4, {{GROUPS, "0::/a/b\n"}, {TOP "a/cpu.max", "max 100000\n"}, {TOP "a/b/cpu.max", "200000 50000\n"}}},
    {5,
     {{GROUPS, "5:cpuset:/\n4:cpu,cpuacct:/docker/1f\n"},
      {TOP "cpu/cpu.cfs_quota_us", "500000\n"},
      {TOP "cpu/cpu.cfs_period_us", "100000\n"}}},
    {INT_MAX,
     {{GROUPS, "4:cpu:/\n"},
      {TOP "cpu/cpu.cfs_quota_us", "-1\n"},
      {TOP "cpu/cpu.cfs_period_us", "100000\n"}}},
    {INT_MAX,
     {{GROUPS, "5:cpuset:/a\n4:cpu:/\n"},
      {TOP "cpu/a/cpu.cfs_quota_us", "100000\n"},
      {TOP "cpu/a/cpu.cfs_period_us", "100000\n"}}},
};

START_TEST(the_quota_is_the_least_of_a_group_and_those_above_it) {
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        char root[] = "/tmp/weft-cores-XXXXXX";
        ck_assert_ptr_nonnull(mkdtemp(root));
        for (const mock_file *file = systems[i].files; file->path; file++)
            write_file(root, *file);
        int cores = linux_core_quota(root);
        ck_assert_int_eq(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
        ck_assert_msg(cores == systems[i].cores, "system %zu has %d cores, not %d", i, cores,
                      systems[i].cores);
    }
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("linux_cores", a_worker_does_not_inherit_a_pin_to_one_core,
                    the_quota_is_the_least_of_a_group_and_those_above_it);
}
