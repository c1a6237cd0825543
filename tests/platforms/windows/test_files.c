/* Saves on disk, as Windows has them. Each test works in a new folder, and looks at it through the wide API.
 */
#include "suite.h"

#include "support/actors.h"
#include "support/refusals.h"
#include "support/saves.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum { LONG_PATH = 1024, BULK = 400000 };

static wchar_t folder[LONG_PATH];

static weft_world *open_in_new_folder(void) {
    wchar_t parent[MAX_PATH];
    ck_assert(GetTempPathW(MAX_PATH, parent));
    (void)swprintf(folder, LONG_PATH, L"%lsweft-saves-%lu-%llu", parent, GetCurrentProcessId(),
                   GetTickCount64());
    ck_assert(CreateDirectoryW(folder, NULL) && SetCurrentDirectoryW(folder));
    weft_world *w = fixture_open((weft_world_def){0});
    weft_spawn(w, &inert, NULL);
    return w;
}

/* The result lasts until the next call. */
static const wchar_t *in_folder(const wchar_t *name) {
    static wchar_t path[2 * LONG_PATH];
    (void)swprintf(path, COUNT_OF(path), L"\\\\?\\%ls\\%ls", folder, name);
    return path;
}

/* Calls visit, if there is one, with each name in the folder. */
static int count_entries(BOOL(WINAPI *visit)(const wchar_t *path)) {
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(L"*", &entry);
    int count = 0;
    do {
        if (wcscmp(entry.cFileName, L".") == 0 || wcscmp(entry.cFileName, L"..") == 0)
            continue;
        count++;
        ck_assert(!visit || visit(in_folder(entry.cFileName)));
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return count;
}

static void close_with_folder(weft_world *w) {
    fixture_close(w);
    count_entries(DeleteFileW);
    ck_assert(SetCurrentDirectoryW(L"..") && RemoveDirectoryW(folder));
}

static HANDLE open_file(const wchar_t *name, DWORD access, DWORD disposition) {
    HANDLE file = CreateFileW(in_folder(name), access, FILE_SHARE_READ, NULL, disposition, 0, NULL);
    ck_assert_msg(file != INVALID_HANDLE_VALUE, "error %lu", GetLastError());
    return file;
}

static save read_file(const wchar_t *name) {
    HANDLE file = open_file(name, GENERIC_READ, OPEN_EXISTING);
    DWORD size = GetFileSize(file, NULL), count = 0;
    save s = {malloc(size), size};
    ck_assert(ReadFile(file, s.bytes, size, &count, NULL) && count == size && CloseHandle(file));
    return s;
}

static bool holds_this_world(const wchar_t *name, weft_world *w) {
    return saves_were_equal(read_file(name), save_of(w));
}

/* Twice, so that the second save replaces the first. */
static void assert_round_trips(weft_world *w, const char *path, const wchar_t *name) {
    for (int turn = 0; turn < 2; turn++) {
        fixture_step(w, 1);
        uint64_t hash = weft_hash(w);
        assert_ok(weft_save(w, path));
        assert_that(holds_this_world(name, w));
        fixture_step(w, 1);
        assert_ok(weft_load(w, path, TYPES(&inert)));
        ck_assert_uint_eq(weft_hash(w), hash);
    }
}

START_TEST(a_path_is_utf8_whatever_the_code_page) {
    weft_world *w = open_in_new_folder();
    ck_assert_uint_ne(GetACP(), CP_UTF8);
    assert_round_trips(w, "save", L"save");
    assert_round_trips(w, "100%s \xc3\xa9.weft", L"100%s \x00e9.weft");
    assert_round_trips(w, "\xe4\xbf\x9d\xe5\xad\x98\xf0\x9f\x8e\xae", L"\x4fdd\x5b58\xd83c\xdfae");
    assert_round_trips(w, ".//.\\dots", L"dots");
    ck_assert(CreateDirectoryW(L"\x0416", NULL));
    assert_round_trips(w, "\xd0\x96/inner", L"\x0416\\inner");
    ck_assert(DeleteFileW(L"\x0416\\inner") && RemoveDirectoryW(L"\x0416"));
    refuses(IO, "its name is not UTF-8", weft_save, w, "caf\xe9");
    refuses(IO, "its name is not UTF-8", weft_load, w, "caf\xe9", NULL, 0);
    ck_assert_int_eq(count_entries(NULL), 4);
    close_with_folder(w);
}
END_TEST

START_TEST(a_path_may_be_absolute_and_longer_than_max_path) {
    weft_world *w = open_in_new_folder();
    wchar_t name[256] = L"";
    char path[3 * LONG_PATH];
    wmemset(name, L'n', COUNT_OF(name) - 1);
    ck_assert_int_gt(WideCharToMultiByte(CP_UTF8, 0, in_folder(name), -1, path, sizeof path, NULL, NULL),
                     MAX_PATH);
    assert_round_trips(w, path, name);
    assert_round_trips(w, path + strlen("\\\\?\\"), name);
    assert_round_trips(w, strrchr(path, '\\') + 1, name);
    ck_assert_int_eq(count_entries(NULL), 1);
    close_with_folder(w);
}
END_TEST

START_TEST(a_hidden_file_stays_hidden_and_a_read_only_one_is_refused) {
    weft_world *w = open_in_new_folder();
    assert_ok(weft_save(w, "save"));
    ck_assert(SetFileAttributesW(L"save", FILE_ATTRIBUTE_HIDDEN));
    assert_round_trips(w, "save", L"save");
    ck_assert_uint_eq(GetFileAttributesW(L"save") & FILE_ATTRIBUTE_HIDDEN, FILE_ATTRIBUTE_HIDDEN);
    ck_assert(SetFileAttributesW(L"save", FILE_ATTRIBUTE_READONLY));
    save old = save_of(w);
    fixture_step(w, 1);
    refuses(IO, "save: it is read-only", weft_save, w, "save");
    assert_that(saves_were_equal(old, read_file(L"save")) && count_entries(NULL) == 1);
    ck_assert(SetFileAttributesW(L"save", FILE_ATTRIBUTE_NORMAL));
    close_with_folder(w);
}
END_TEST

START_TEST(what_is_no_file_is_neither_replaced_nor_waited_for) {
    weft_world *w = open_in_new_folder();
    char endless[8192] = "";
    memset(endless, 'n', sizeof endless - 1);
    ck_assert(CreateDirectoryW(L"inner", NULL));
    refuses(IO, "NUL: it is not a regular file", weft_save, w, "NUL");
    refuses(IO, "CON: it is not a regular file", weft_load, w, "CON", NULL, 0);
    refuses(IO, "inner: it is a folder", weft_save, w, "inner");
    refuses(IO, "inner/: it is a folder", weft_save, w, "inner/");
    refuses(IO, "inner: it is a folder", weft_load, w, "inner", NULL, 0);
    refuses(IO, "none/save: cannot open its folder: Path not found", weft_save, w, "none/save");
    refuses(IO, "none: cannot open it: File not found", weft_load, w, "none", NULL, 0);
    refuses(IO, "its name is too long", weft_save, w, endless);
    refuses(IO, "its name is too long", weft_load, w, endless, NULL, 0);
    ck_assert(RemoveDirectoryW(L"inner") && count_entries(NULL) == 0);
    close_with_folder(w);
}
END_TEST

static void grow_to_a_gigabyte(const wchar_t *name) {
    HANDLE file = open_file(name, GENERIC_WRITE, OPEN_ALWAYS);
    ck_assert(SetFilePointer(file, 1 << 30, NULL, FILE_BEGIN) == 1 << 30 && SetEndOfFile(file) &&
              CloseHandle(file));
}

START_TEST(a_large_file_that_is_no_save_is_refused_before_it_is_read) {
    weft_world *w = open_in_new_folder();
    assert_ok(weft_save(w, "grown"));
    grow_to_a_gigabyte(L"film");
    grow_to_a_gigabyte(L"grown");
    size_t calls = fixture_of(w)->memory.calls;
    refuses(FORMAT, "film: this is not a Weft save", weft_load, w, "film", NULL, 0);
    refuses(FORMAT, "grown: the save is too long", weft_load, w, "grown", NULL, 0);
    ck_assert_uint_eq(fixture_of(w)->memory.calls, calls);
    close_with_folder(w);
}
END_TEST

/* Lets go of the file once the new one is beside it. */
static DWORD WINAPI scan(void *file) {
    WIN32_FIND_DATAW entry;
    HANDLE search;
    while ((search = FindFirstFileW(L".weft-*", &entry)) == INVALID_HANDLE_VALUE)
        Sleep(1);
    FindClose(search);
    Sleep(20);
    return !CloseHandle(file);
}

START_TEST(a_file_that_another_holds_stays_whole_and_is_replaced_once_it_is_let_go) {
    weft_world *w = open_in_new_folder();
    assert_ok(weft_save(w, "save"));
    save old = save_of(w);
    fixture_step(w, 1);
    HANDLE held = open_file(L"save", GENERIC_READ, OPEN_EXISTING);
    refuses(IO, "save: cannot replace it", weft_save, w, "save");
    assert_that(saves_were_equal(old, read_file(L"save")) && count_entries(NULL) == 1);

    HANDLE scanner = CreateThread(NULL, 0, scan, held, 0, NULL);
    assert_ok(weft_save(w, "save"));
    ck_assert(WaitForSingleObject(scanner, INFINITE) == WAIT_OBJECT_0 && CloseHandle(scanner));
    assert_that(holds_this_world(L"save", w) && count_entries(NULL) == 1);
    close_with_folder(w);
}
END_TEST

/* The child's whole life. It tells of each save that it has finished. */
static _Noreturn void save_for_ever(void) {
    weft_world *w = weft_world_create(&(weft_world_def){.workers = WEFT_NO_WORKERS});
    weft_object *object = weft_spawn(w, &inert, NULL);
    for (int turn = 0;; turn++) {
        size_t size = turn % 2 ? BULK + 1 : BULK;
        actor *data = weft_write(w, object);
        memset(weft_array_write(w, object, &data->text, size), 'a' + turn % 2, size);
        DWORD count;
        if (weft_save(w, "save") || !WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), "", 1, &count, NULL))
            exit(EXIT_FAILURE);
    }
}

/* Returns once it has saved. */
static HANDLE start_saver(HANDLE *reports) {
    wchar_t program[LONG_PATH];
    STARTUPINFOW start = {sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    PROCESS_INFORMATION child;
    ck_assert(GetModuleFileNameW(NULL, program, LONG_PATH) &&
              CreatePipe(reports, &start.hStdOutput, NULL, 0) &&
              SetHandleInformation(start.hStdOutput, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT));
    ck_assert(SetEnvironmentVariableW(L"WEFT_SAVE_FOR_EVER", L"1") &&
              CreateProcessW(program, NULL, NULL, NULL, TRUE, DETACHED_PROCESS, NULL, NULL, &start, &child));
    CloseHandle(start.hStdOutput);
    CloseHandle(child.hThread);
    ck_assert(ReadFile(*reports, &(char){0}, 1, &(DWORD){0}, NULL));
    return child.hProcess;
}

START_TEST(a_save_that_is_killed_at_any_moment_leaves_a_whole_file) {
    weft_world *w = open_in_new_folder();
    dice d = {1};
    int left_behind = 0;
    for (int kills = 0; kills < 20 || (!left_behind && kills < 200); kills++) {
        HANDLE reports;
        HANDLE child = start_saver(&reports);
        Sleep((DWORD)dice_below(&d, 8));
        ck_assert(TerminateProcess(child, 9) && WaitForSingleObject(child, INFINITE) == WAIT_OBJECT_0);
        ck_assert(CloseHandle(child) && CloseHandle(reports));
        assert_ok(weft_load(w, "save", TYPES(&inert)));
        const char *text = weft_string(read_actor(w, weft_find(w, 1))->text);
        assert_that(strspn(text, "a") == BULK || strspn(text, "b") == BULK + 1);
        left_behind = count_entries(NULL) - 1;
    }
    ck_assert_msg(left_behind > 0, "no kill came while a file was being written");
    close_with_folder(w);
}
END_TEST

START_TEST(a_temporary_file_that_was_left_behind_is_not_in_the_way) {
    weft_world *w = open_in_new_folder();
    wchar_t name[64];
    (void)swprintf(name, COUNT_OF(name), L".weft-%lu-0.tmp", GetCurrentProcessId());
    CloseHandle(open_file(name, GENERIC_WRITE, CREATE_NEW));
    assert_ok(weft_save(w, "save"));
    assert_that(holds_this_world(L"save", w) && count_entries(NULL) == 2);
    close_with_folder(w);
}
END_TEST

Suite *test_suite(void) {
    if (getenv("WEFT_SAVE_FOR_EVER"))
        save_for_ever();
    return SUITE_OF("files on Windows", a_path_is_utf8_whatever_the_code_page,
                    a_path_may_be_absolute_and_longer_than_max_path,
                    a_hidden_file_stays_hidden_and_a_read_only_one_is_refused,
                    what_is_no_file_is_neither_replaced_nor_waited_for,
                    a_large_file_that_is_no_save_is_refused_before_it_is_read,
                    a_file_that_another_holds_stays_whole_and_is_replaced_once_it_is_let_go,
                    a_save_that_is_killed_at_any_moment_leaves_a_whole_file,
                    a_temporary_file_that_was_left_behind_is_not_in_the_way);
}
