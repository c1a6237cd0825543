/* The game that wrote the save and the snapshot of format version 2. A journal replays only against the script
 * that wrote it, so the game is frozen with the files. It uses only the public API.
 *
 *     saved_game check FOLDER    opens the two files in FOLDER, and fails unless they are whole
 *     saved_game write FOLDER    writes them
 */
#include "checks.h"
#include "writing.h"

int main(int argc, char **argv) {
    if (argc != 3 || (strcmp(argv[1], "check") != 0 && strcmp(argv[1], "write") != 0)) {
        fprintf(stderr, "usage: saved_game check|write FOLDER\n");
        return 2;
    }
    char save[4096], snapshot[4096];
    snprintf(save, sizeof save, "%s/version-2.weft", argv[2]);
    snprintf(snapshot, sizeof snapshot, "%s/version-2-snapshot.weft", argv[2]);
    if (strcmp(argv[1], "write") == 0)
        write_files(save, snapshot);
    check_file(save, LOAD_SAVE);
    check_file(snapshot, LOAD_SNAPSHOT);
    check_file(snapshot, RESTORE_SNAPSHOT);
    return 0;
}
