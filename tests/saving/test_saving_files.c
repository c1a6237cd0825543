/* Saves on disk. Each test works in a new folder. */
#include "suite.h"
#include "support/actors.h"

#include "support/refusals.h"
#include "support/saves.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[PATH_MAX];

static weft_world *open_in_new_folder(void) {
    const char *parent = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/weft-saves-XXXXXX", parent ? parent : P_tmpdir);
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    weft_world *w = fixture_open((weft_world_def){0});
    weft_spawn(w, &inert, NULL);
    return w;
}

static int remove_entry(const char *path, SPARE const struct stat *facts, SPARE int kind,
                        SPARE struct FTW *place) {
    return remove(path);
}

static void close_with_folder(weft_world *w) {
    fixture_close(w);
    ck_assert(chdir("/") == 0 && nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
}

static int count_entries(void) {
    DIR *here = opendir(".");
    int count = -2;
    while (readdir(here))
        count++;
    closedir(here);
    return count;
}

static mode_t mode_of(const char *path) {
    struct stat facts;
    ck_assert_int_eq(lstat(path, &facts), 0);
    return facts.st_mode;
}

static void fill(weft_world *w, int letter, size_t size) {
    weft_object *object = weft_find(w, 1);
    memset(weft_array_write(w, object, &write_actor(w, object)->text, size), letter, size);
}

static bool holds_this_world(const char *path, weft_world *w) {
    return saves_were_equal(save_from_file(path), save_of(w));
}

START_TEST(a_file_holds_the_same_bytes_under_any_name) {
    weft_world *w = open_in_new_folder();
    char longest[NAME_MAX + 1] = "";
    const char *const names[] = {"save", "100%s \xc3\xa9\n.weft", memset(longest, 'n', NAME_MAX),
                                 ".//./dots"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint64_t hash = weft_hash(w);
        assert_ok(weft_save(w, names[i]));
        assert_that(holds_this_world(names[i], w));
        fixture_step(w, 1);
        assert_ok(weft_load(w, names[i], TYPES(&inert)));
        ck_assert_uint_eq(weft_hash(w), hash);
    }
    ck_assert_int_eq(count_entries(), COUNT_OF(names));
    close_with_folder(w);
}
END_TEST

START_TEST(a_new_file_obeys_the_umask_and_an_old_one_keeps_its_mode) {
    weft_world *w = open_in_new_folder();
    mode_t mask = umask(027);
    assert_ok(weft_save(w, "save"));
    ck_assert_uint_eq(mode_of("save"), S_IFREG | 0640);
    const mode_t modes[] = {0600, 0666, 0444};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        ck_assert_int_eq(chmod("save", modes[i]), 0);
        assert_ok(weft_save(w, "save"));
        ck_assert_uint_eq(mode_of("save"), S_IFREG | modes[i]);
    }
    umask(mask);
    close_with_folder(w);
}
END_TEST

START_TEST(symbolic_links_are_followed_even_to_a_file_that_is_not_there_yet) {
    weft_world *w = open_in_new_folder();
    ck_assert(mkdir("inner", 0700) == 0 && symlink("inner/second", "first") == 0 &&
              symlink("real", "inner/second") == 0);
    for (int turn = 0; turn < 2; turn++) {
        fixture_step(w, 1);
        assert_ok(weft_save(w, "first"));
        assert_that(S_ISLNK(mode_of("first")) && S_ISLNK(mode_of("inner/second")));
        assert_that(holds_this_world("inner/real", w));
    }
    ck_assert_int_eq(symlink("loop", "loop"), 0);
    refuses(IO, "loop: cannot follow its link", weft_save, w, "loop");
    close_with_folder(w);
}
END_TEST

START_TEST(what_is_no_file_is_neither_replaced_nor_waited_for) {
    weft_world *w = open_in_new_folder();
    char endless[2 * PATH_MAX] = "";
    memset(endless, 'n', sizeof endless - 1);
    ck_assert(mkfifo("pipe", 0600) == 0 && mkdir("inner", 0700) == 0);
    refuses(IO, "pipe: it is not a regular file", weft_save, w, "pipe");
    refuses(IO, "pipe: it is not a regular file", weft_load, w, "pipe", NULL, 0);
    refuses(IO, "inner: it is a folder", weft_save, w, "inner");
    refuses(IO, "inner/: it is a folder", weft_save, w, "inner/");
    refuses(IO, "inner: it is a folder", weft_load, w, "inner", NULL, 0);
    refuses(IO, "none/save: cannot open its folder: No such file", weft_save, w, "none/save");
    refuses(IO, "none: cannot open it: No such file", weft_load, w, "none", NULL, 0);
    refuses(IO, "name too long", weft_save, w, endless);
    refuses(IO, "name too long", weft_load, w, endless, NULL, 0);
    assert_that(S_ISFIFO(mode_of("pipe")) && count_entries() == 2);
    close_with_folder(w);
}
END_TEST

START_TEST(a_large_file_that_is_no_save_is_refused_before_it_is_read) {
    weft_world *w = open_in_new_folder();
    assert_ok(weft_save(w, "grown"));
    ck_assert(close(creat("film", 0600)) == 0 && truncate("film", 1 << 30) == 0 &&
              truncate("grown", 1 << 30) == 0);
    size_t calls = fixture_of(w)->memory.calls;
    refuses(FORMAT, "film: this is not a Weft save", weft_load, w, "film", NULL, 0);
    refuses(FORMAT, "grown: the save is too long", weft_load, w, "grown", NULL, 0);
    ck_assert_uint_eq(fixture_of(w)->memory.calls, calls);
    close_with_folder(w);
}
END_TEST

START_TEST(a_full_disk_leaves_the_old_file_whole_and_nothing_else) {
    weft_world *w = open_in_new_folder();
    assert_ok(weft_save(w, "save"));
    save old = save_of(w);
    fill(w, 'a', 100000);
    struct rlimit before;
    ck_assert(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &before) == 0);
    const rlim_t rooms[] = {0, 1, 4096, weft_save_bytes(w, NULL, 0) - 1};
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        /* Check writes to a file too, so nothing is asserted while the limit holds. */
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){rooms[i], before.rlim_max});
        weft_status status = weft_save(w, "save");
        setrlimit(RLIMIT_FSIZE, &before);
        ck_assert_int_eq(status, WEFT_ERR_IO);
        assert_refused(w, WEFT_ERR_IO, "save: cannot write it: File too large");
    }
    assert_that(saves_were_equal(old, save_from_file("save")) && count_entries() == 1);
    close_with_folder(w);
}
END_TEST

enum { BULK = 400000 };

/* Tells of each save that it has finished. */
static void save_for_ever(weft_world *w, int pipe_end) {
    for (int turn = 0;; turn++) {
        fill(w, 'a' + turn % 2, turn % 2 ? BULK + 1 : BULK);
        if (weft_save(w, "save") || write(pipe_end, "", 1) != 1)
            _exit(EXIT_FAILURE);
    }
}

START_TEST(a_save_that_is_killed_at_any_moment_leaves_a_whole_file) {
    weft_world *w = open_in_new_folder();
    dice d = {1};
    int left_behind = 0;
    for (int kills = 0; kills < 20 || (!left_behind && kills < 200); kills++) {
        int ends[2], status;
        ck_assert_int_eq(pipe(ends), 0);
        pid_t child = fork();
        ck_assert_int_ge(child, 0);
        if (child == 0) {
            close(ends[0]);
            save_for_ever(w, ends[1]);
        }
        close(ends[1]);
        ck_assert_int_eq(read(ends[0], &(char){0}, 1), 1);
        usleep((useconds_t)dice_below(&d, 4000));
        ck_assert(kill(child, SIGKILL) == 0 && waitpid(child, &status, 0) == child && WIFSIGNALED(status));
        close(ends[0]);
        assert_ok(weft_load(w, "save", TYPES(&inert)));
        const char *text = weft_string(read_actor(w, weft_find(w, 1))->text);
        assert_that(strspn(text, "a") == BULK || strspn(text, "b") == BULK + 1);
        left_behind = count_entries() - 1;
    }
    ck_assert_msg(left_behind > 0, "no kill came while a file was being written");
    close_with_folder(w);
}
END_TEST

START_TEST(a_temporary_file_that_was_left_behind_is_not_in_the_way) {
    weft_world *w = open_in_new_folder();
    char name[64];
    (void)snprintf(name, sizeof name, ".weft-%ld-0.tmp", (long)getpid());
    ck_assert_int_eq(symlink("other", name), 0);
    assert_ok(weft_save(w, "save"));
    assert_that(holds_this_world("save", w) && S_ISLNK(mode_of(name)) && count_entries() == 2);
    close_with_folder(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("saving files", a_file_holds_the_same_bytes_under_any_name,
                    a_new_file_obeys_the_umask_and_an_old_one_keeps_its_mode,
                    symbolic_links_are_followed_even_to_a_file_that_is_not_there_yet,
                    what_is_no_file_is_neither_replaced_nor_waited_for,
                    a_large_file_that_is_no_save_is_refused_before_it_is_read,
                    a_full_disk_leaves_the_old_file_whole_and_nothing_else,
                    a_save_that_is_killed_at_any_moment_leaves_a_whole_file,
                    a_temporary_file_that_was_left_behind_is_not_in_the_way);
}
