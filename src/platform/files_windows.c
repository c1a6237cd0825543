/* Paths are UTF-8, whatever the process's code page, and may be longer than MAX_PATH. */
#include "platform/files.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum { LONGEST_PATH = 4096, TEMPORARY_NAME = 32, LARGEST_TRANSFER = 1 << 24 };
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };
enum { KEPT_ATTRIBUTES = FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED };
/* A virus scanner or an indexer holds a new file for a moment. The waits double, and add up to half a second.
 */
enum { LONGEST_WAIT_MILLISECONDS = 256 };

/* An absolute path that begins with \\?\, which lifts the limit of MAX_PATH. */
typedef struct full_path {
    wchar_t text[LONGEST_PATH + TEMPORARY_NAME];
} full_path;

/* What a new save takes over from the file that it replaces. */
typedef struct inheritance {
    DWORD attributes;
    PSECURITY_DESCRIPTOR permissions; /* From LocalAlloc, or NULL for those of the folder. */
} inheritance;

static bool fail(os_failure *why, const char *text) {
    (void)snprintf(why->text, sizeof why->text, "%s", text);
    return false;
}

/* The cause is in the user's language. */
static bool cannot(os_failure *why, const char *action) {
    DWORD code = GetLastError();
    wchar_t wide[sizeof why->text];
    char cause[3 * ARRAYSIZE(wide)];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, code, 0,
                                  wide, ARRAYSIZE(wide), NULL);
    while (length && wcschr(L". \r\n", wide[length - 1]))
        length--;
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, (int)length, cause, sizeof cause, NULL, NULL);
    (void)snprintf(why->text, sizeof why->text, "cannot %s: %.*s (error %lu)", action, size, cause, code);
    return false;
}

static bool too_long(os_failure *why) {
    return fail(why, "its name is too long");
}

static bool begins(const wchar_t *text, const wchar_t *start) {
    return wcsncmp(text, start, wcslen(start)) == 0;
}

static bool resolve(const char *path, full_path *out, os_failure *why) {
    wchar_t absolute[LONGEST_PATH - sizeof "\\\\?\\UNC"];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, out->text, LONGEST_PATH))
        return GetLastError() == ERROR_INSUFFICIENT_BUFFER ? too_long(why)
                                                           : fail(why, "its name is not UTF-8");
    DWORD length = GetFullPathNameW(out->text, ARRAYSIZE(absolute), absolute, NULL);
    if (!length)
        return cannot(why, "look at it");
    if (length >= ARRAYSIZE(absolute))
        return too_long(why);
    /* NUL, CON, a pipe and their like. Opening one could already have an effect. */
    if (begins(absolute, L"\\\\.\\"))
        return fail(why, "it is not a regular file");
    bool prefixed = begins(absolute, L"\\\\?\\");
    bool on_a_server = !prefixed && begins(absolute, L"\\\\");
    wcscpy(out->text, prefixed ? L"" : on_a_server ? L"\\\\?\\UNC" : L"\\\\?\\");
    wcscat(out->text, absolute + on_a_server);
    return true;
}

/* Follows links, and opens a folder too. */
static HANDLE open_existing(const full_path *path, DWORD access) {
    return CreateFileW(path->text, access, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static bool check_regular(HANDLE file, BY_HANDLE_FILE_INFORMATION *facts, os_failure *why) {
    if (GetFileType(file) != FILE_TYPE_DISK)
        return fail(why, "it is not a regular file");
    if (!GetFileInformationByHandle(file, facts))
        return cannot(why, "look at it");
    return !(facts->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) || fail(why, "it is a folder");
}

/* Only the low 32 bits of a handle have a meaning. */
bool os_file_open(const char *path, os_file *out, os_failure *why) {
    full_path full;
    if (!resolve(path, &full, why))
        return false;
    HANDLE file = open_existing(&full, GENERIC_READ);
    if (file == INVALID_HANDLE_VALUE)
        return cannot(why, "open it");
    BY_HANDLE_FILE_INFORMATION facts;
    bool regular = check_regular(file, &facts, why);
    if (regular)
        *out = (os_file){HandleToLong(file), (size_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow};
    else
        CloseHandle(file);
    return regular;
}

static DWORD one_transfer(size_t left) {
    return left < LARGEST_TRANSFER ? (DWORD)left : LARGEST_TRANSFER;
}

bool os_file_read_start(os_file file, unsigned char *bytes, size_t size, os_failure *why) {
    HANDLE handle = LongToHandle(file.native);
    if (!SetFilePointerEx(handle, (LARGE_INTEGER){.QuadPart = 0}, NULL, FILE_BEGIN))
        return cannot(why, "read it");
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count) {
        if (!ReadFile(handle, bytes + done, one_transfer(size - done), &count, NULL))
            return cannot(why, "read it");
        if (count == 0)
            return fail(why, "it shrank while it was being read");
    }
    return true;
}

void os_file_close(os_file file) {
    CloseHandle(LongToHandle(file.native));
}

static bool is_link(const full_path *path) {
    DWORD attributes = GetFileAttributesW(path->text);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT;
}

static bool follow_link(HANDLE file, full_path *path, os_failure *why) {
    DWORD length = GetFinalPathNameByHandleW(file, path->text, LONGEST_PATH, VOLUME_NAME_DOS);
    return length ? length < LONGEST_PATH || too_long(why) : cannot(why, "follow its link");
}

/* NULL if the file system has no permissions, as on FAT. */
static PSECURITY_DESCRIPTOR permissions_of(const full_path *path) {
    DWORD size = 0;
    (void)GetFileSecurityW(path->text, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    PSECURITY_DESCRIPTOR found = size ? LocalAlloc(LMEM_FIXED, size) : NULL;
    if (found && GetFileSecurityW(path->text, DACL_SECURITY_INFORMATION, found, size, &size))
        return found;
    LocalFree(found);
    return NULL;
}

/* Turns the path of a link into that of its file. Leaves `old` alone if there is no file yet. */
static bool find_target(full_path *path, inheritance *old, os_failure *why) {
    bool linked = is_link(path);
    HANDLE file = open_existing(path, FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE) {
        if (linked)
            return cannot(why, "follow its link");
        DWORD code = GetLastError();
        return code == ERROR_FILE_NOT_FOUND ||
               cannot(why, code == ERROR_PATH_NOT_FOUND ? "open its folder" : "look at it");
    }
    BY_HANDLE_FILE_INFORMATION facts;
    bool ok = check_regular(file, &facts, why) && (!linked || follow_link(file, path, why));
    CloseHandle(file);
    if (!ok)
        return false;
    if (facts.dwFileAttributes & FILE_ATTRIBUTE_READONLY)
        return fail(why, "it is read-only");
    *old = (inheritance){facts.dwFileAttributes & KEPT_ATTRIBUTES, permissions_of(path)};
    return true;
}

/* Changes the last name of the path to that of the new file. */
static HANDLE create_temporary(full_path *path, inheritance old) {
    wchar_t *name = wcsrchr(path->text, L'\\') + 1;
    SECURITY_ATTRIBUTES security = {sizeof security, old.permissions, FALSE};
    for (unsigned attempt = 0;; attempt++) {
        (void)swprintf(name, TEMPORARY_NAME, L".weft-%lu-%u.tmp", GetCurrentProcessId(), attempt);
        HANDLE file = CreateFileW(path->text, GENERIC_WRITE, 0, &security, CREATE_NEW,
                                  old.attributes | FILE_ATTRIBUTE_ARCHIVE, NULL);
        if (file != INVALID_HANDLE_VALUE || GetLastError() != ERROR_FILE_EXISTS)
            return file;
    }
}

static bool write_through(HANDLE file, const unsigned char *bytes, size_t size, os_failure *why) {
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count)
        if (!WriteFile(file, bytes + done, one_transfer(size - done), &count, NULL))
            return cannot(why, "write it");
    return FlushFileBuffers(file) || cannot(why, "write it");
}

/* Not ReplaceFile, which leaves the name without a file for a moment. */
static bool move_over(const full_path *from, const full_path *to, os_failure *why) {
    for (DWORD wait = 1;
         !MoveFileExW(from->text, to->text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH); wait *= 2) {
        bool held = GetLastError() == ERROR_ACCESS_DENIED || GetLastError() == ERROR_SHARING_VIOLATION;
        if (!held || wait > LONGEST_WAIT_MILLISECONDS)
            return cannot(why, "replace it");
        Sleep(wait);
    }
    return true;
}

static bool replace(const full_path *target, inheritance old, const unsigned char *bytes, size_t size,
                    os_failure *why) {
    full_path temporary = *target;
    HANDLE file = create_temporary(&temporary, old);
    if (file == INVALID_HANDLE_VALUE)
        return cannot(why, "create a file in its folder");
    bool ok = write_through(file, bytes, size, why);
    if (!CloseHandle(file) && ok)
        ok = cannot(why, "write it");
    ok = ok && move_over(&temporary, target, why);
    if (!ok)
        (void)DeleteFileW(temporary.text);
    return ok;
}

bool os_file_replace(const char *path, const unsigned char *bytes, size_t size, os_failure *why) {
    full_path target;
    inheritance old = {0};
    bool ok = resolve(path, &target, why) && find_target(&target, &old, why) &&
              replace(&target, old, bytes, size, why);
    LocalFree(old.permissions);
    return ok;
}
