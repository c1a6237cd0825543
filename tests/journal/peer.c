/* Exchanges snapshots between processes, which may have been built for any platforms, by any compilers.
 *
 *   weft_peer send SEED FILE   plays a match, and writes its hashes and its snapshots at random ticks.
 *   weft_peer join FILE        restores each snapshot, plays on, and exits with 1 unless every hash agrees.
 *
 * Each side rolls back at ticks of its own. The file is little-endian words: the seed, and then for each tick
 * its hash, the size of its snapshot or 0, and that snapshot. */
#include "support/match.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SNAPSHOT_TICKS = 240, MOST_APART = 80, FOLLOWED_TICKS = 200, TICKS = SNAPSHOT_TICKS + FOLLOWED_TICKS };
enum { FEWEST_SNAPSHOTS = 2, LARGEST_SNAPSHOT = 1 << 26 };

typedef struct sent_tick {
    uint64_t hash;
    size_t size;
    unsigned char *snapshot;
} sent_tick;

static void require(bool holds, const char *fault) {
    if (holds)
        return;
    (void)fprintf(stderr, "weft_peer: %s\n", fault);
    exit(EXIT_FAILURE);
}

static void write_word(FILE *file, uint64_t word) {
    for (int shift = 0; shift < 64; shift += 8)
        require(fputc((int)(word >> shift & 255), file) != EOF, "the file cannot be written");
}

static uint64_t read_word(FILE *file) {
    uint64_t word = 0;
    for (int shift = 0; shift < 64; shift += 8) {
        int byte = fgetc(file);
        require(byte != EOF, "the file is cut short");
        word |= (uint64_t)byte << shift;
    }
    return word;
}

static void advance(match *m, dice *d) {
    match_step(m);
    if (dice_one_in(d, 25))
        match_roll_back(m, 1 + dice_below(d, MATCH_HISTORY));
    require(!m->fault[0], m->fault);
}

static void send_match(uint64_t seed, FILE *file) {
    match m;
    dice d = {seed};
    match_open(&m, seed, 0, (weft_world_def){.workers = WEFT_NO_WORKERS});
    require(!m.fault[0], m.fault);
    write_word(file, seed);
    int sent = 0;
    for (int tick = 1, due = 1 + dice_below(&d, MOST_APART); tick <= TICKS; tick++) {
        advance(&m, &d);
        size_t size = 0;
        unsigned char *snapshot = tick >= due && tick <= SNAPSHOT_TICKS ? match_snapshot(&m, &size) : NULL;
        write_word(file, weft_hash(m.world));
        write_word(file, size);
        if (!snapshot)
            continue;
        require(fwrite(snapshot, 1, size, file) == size, "the file cannot be written");
        free(snapshot);
        due = tick + 1 + dice_below(&d, MOST_APART);
        sent++;
    }
    require(!m.fault[0], m.fault);
    require(sent >= FEWEST_SNAPSHOTS, "too few snapshots could be made");
    printf("seed %" PRIu64 ": sent %d snapshots; the last hash is %016" PRIx64 "\n", seed, sent,
           weft_hash(m.world));
    match_close(&m);
}

static void follow(uint64_t seed, const sent_tick *ticks, int first) {
    match m;
    dice d = {seed + (uint64_t)first};
    match_open(&m, seed, first, (weft_world_def){.workers = WEFT_NO_WORKERS, .batch_size = 1 + first % 30});
    require(!m.fault[0], m.fault);
    bool restored = match_restore(&m, ticks[first].snapshot, ticks[first].size) == WEFT_OK;
    require(restored, weft_last_error());
    for (int tick = first; tick <= first + FOLLOWED_TICKS; tick++) {
        if (tick > first)
            advance(&m, &d);
        char fault[100];
        (void)snprintf(fault, sizeof fault,
                       "seed %" PRIu64 ": after a join at tick %d, tick %d has another hash", seed, first,
                       tick);
        require(weft_hash(m.world) == ticks[tick].hash, fault);
    }
    match_close(&m);
}

static void join_match(FILE *file) {
    static sent_tick ticks[TICKS + 1];
    uint64_t seed = read_word(file);
    for (sent_tick *t = ticks + 1; t <= ticks + TICKS; t++) {
        t->hash = read_word(file);
        uint64_t size = read_word(file);
        require(size <= LARGEST_SNAPSHOT, "the file is not one that `send` wrote");
        t->size = (size_t)size;
        t->snapshot = size ? malloc(t->size) : NULL;
        require(!size || (t->snapshot && fread(t->snapshot, 1, t->size, file) == size),
                "the file is cut short");
    }
    int joined = 0;
    for (int tick = 1; tick <= SNAPSHOT_TICKS; tick++) {
        if (!ticks[tick].snapshot)
            continue;
        follow(seed, ticks, tick);
        free(ticks[tick].snapshot);
        joined++;
    }
    require(joined >= FEWEST_SNAPSHOTS, "the file has too few snapshots");
    printf("seed %" PRIu64 ": %d joiners kept in step for %d ticks each\n", seed, joined, FOLLOWED_TICKS);
}

int main(int argc, char **argv) {
    bool sends = argc == 4 && strcmp(argv[1], "send") == 0, joins = argc == 3 && strcmp(argv[1], "join") == 0;
    char *end = NULL;
    uint64_t seed = sends ? strtoull(argv[2], &end, 10) : 0;
    if (sends ? end == argv[2] || *end : !joins) {
        (void)fputs("Usage: weft_peer send SEED FILE\n       weft_peer join FILE\n", stderr);
        return 2;
    }
    FILE *file = fopen(argv[argc - 1], sends ? "wb" : "rb");
    require(file, "the file cannot be opened");
    if (sends)
        send_match(seed, file);
    else
        join_match(file);
    require(fclose(file) == 0, "the file cannot be closed");
    return EXIT_SUCCESS;
}
