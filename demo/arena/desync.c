#include "desync.h"

#include "game.h"

enum { MOST_LINES = 20 };

typedef struct report {
    FILE *out;
    size_t lines;
} report;

static void print_difference(void *user, uint64_t id, const char *text) {
    (void)id;
    report *r = user;
    if (r->lines++ < MOST_LINES)
        (void)fprintf(r->out, "    %s\n", text);
}

static void leave_to_the_caller(void *user, weft_status status, const char *message) {
    (void)user, (void)status, (void)message;
}

bool desync_report(weft_world *ours, const unsigned char *snapshot, size_t size, FILE *out) {
    weft_world_def def =
        game_world_def((weft_world_def){.workers = WEFT_NO_WORKERS, .on_error = leave_to_the_caller});
    weft_world *theirs = weft_world_create(&def);
    bool restored = theirs && game_restore(theirs, snapshot, size) == WEFT_OK;
    size_t count = restored ? weft_compare(ours, theirs, print_difference, &(report){out, 0}) : 0;
    if (count > MOST_LINES)
        (void)fprintf(out, "    and %zu more\n", count - MOST_LINES);
    weft_world_destroy(theirs);
    return restored;
}
