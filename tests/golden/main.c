/* Runs the scenes in every way that this build can, and compares their hashes with those in hashes.inc.
 *
 * The bytes of a snapshot are pinned too. So the snapshot that a platform restores here is, byte for byte,
 * the one that each of the others takes. */
#include "run.h"

#ifdef GOLDEN_TUNED
#include "world/lifetime.h"
#endif

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const scene *const scenes[] = {&lazy_scene,      &query_scene,  &pile_scene,  &joint_scene,
                                      &character_scene, &import_scene, &script_scene};

typedef struct pin {
    uint64_t first_half, second_half, save, snapshot;
    uint64_t after_load; /* The second half again. A load loses the history, so it may differ. */
} pin;

static const pin pins[] = {
#include "hashes.inc"
};

static const setup plain = {WEFT_NO_WORKERS, weft_world_create};

typedef struct tally {
    int compared, wrong;
} tally;

static void compare(tally *t, const scene *s, const char *way, const char *part, uint64_t got,
                    uint64_t pinned) {
    t->compared++;
    if (got == pinned)
        return;
    t->wrong++;
    printf("%s, %s: %s is %016" PRIx64 ", and %016" PRIx64 " is pinned\n", s->name, way, part, got, pinned);
}

/* Frees the run. */
static void compare_run(tally *t, const scene *s, const char *way, run r, const pin *p) {
    compare(t, s, way, "the first half", r.first_half, p->first_half);
    compare(t, s, way, "the second half", r.second_half, p->second_half);
    if (r.save.data) {
        compare(t, s, way, "the save", digest_of_bytes(r.save), p->save);
        compare(t, s, way, "the snapshot", digest_of_bytes(r.snapshot), p->snapshot);
    }
    run_free(&r);
}

#ifdef GOLDEN_TUNED
static world_tuning tuning;

static weft_world *create_tuned(const weft_world_def *def) {
    return world_create_tuned(def, tuning);
}

/* The plain runs have the best SIMD level and the best back end. These have the others. */
static void check_tunings(tally *t, const scene *s, const pin *p) {
    for (simd_level simd = 0; simd < SIMD_LEVEL_COUNT; simd++) {
        tuning = (world_tuning){simd, FIBER_PORTABLE};
        if (!simd_supported(simd) || (simd == simd_best() && simd != SIMD_SCALAR))
            continue;
        char way[64];
        (void)snprintf(way, sizeof way, "SIMD level %d with portable fibers", (int)simd);
        compare_run(t, s, way, run_straight(s, (setup){WEFT_NO_WORKERS, create_tuned}), p);
    }
}
#endif

static void check_scene(tally *t, const scene *s, const pin *p) {
    run r = run_straight(s, plain);
    compare(t, s, "restored", "the second half", run_from_snapshot(s, plain, r.snapshot), p->second_half);
    compare(t, s, "loaded", "the second half", run_from_save(s, plain, r.save), p->after_load);
    compare_run(t, s, "straight", r, p);
    compare_run(t, s, "with rollbacks", run_with_rollbacks(s, plain), p);
    compare_run(t, s, "with two workers", run_straight(s, (setup){2, weft_world_create}), p);
#ifdef GOLDEN_TUNED
    check_tunings(t, s, p);
#endif
}

static int check(void) {
    if (COUNT_OF(pins) != COUNT_OF(scenes)) {
        printf("hashes.inc pins %d scenes, and there are %d.\n", (int)COUNT_OF(pins), (int)COUNT_OF(scenes));
        return EXIT_FAILURE;
    }
    tally t = {0};
    for (size_t i = 0; i < COUNT_OF(pins); i++)
        check_scene(&t, scenes[i], &pins[i]);
    printf("%d of %d hashes are as pinned.\n", t.compared - t.wrong, t.compared);
    if (t.wrong)
        puts("If the physics or the format was meant to change, run: ./run tests golden pin");
    return t.wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int write_pins(const char *path) {
    pin fresh[COUNT_OF(scenes)];
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        run r = run_straight(scenes[i], plain);
        fresh[i] = (pin){r.first_half, r.second_half, digest_of_bytes(r.save), digest_of_bytes(r.snapshot),
                         run_from_save(scenes[i], plain, r.save)};
        run_free(&r);
    }
    FILE *file = fopen(path, "wb");
    if (!file) {
        perror(path);
        return EXIT_FAILURE;
    }
    (void)fputs("/* Written by `./run tests golden pin`. Each row is a `pin` of main.c. */\n", file);
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        (void)fprintf(file,
                      "/* %s */\n{0x%016" PRIx64 ", 0x%016" PRIx64 ", 0x%016" PRIx64 ", 0x%016" PRIx64
                      ", 0x%016" PRIx64 "},\n",
                      scenes[i]->name, fresh[i].first_half, fresh[i].second_half, fresh[i].save,
                      fresh[i].snapshot, fresh[i].after_load);
    if (fclose(file) == 0)
        return EXIT_SUCCESS;
    perror(path);
    return EXIT_FAILURE;
}

int main(int argc, char **argv) {
    if (argc == 1)
        return check();
    if (argc == 3 && strcmp(argv[1], "--pin") == 0)
        return write_pins(argv[2]);
    (void)fputs("Usage: weft_golden [--pin FILE]\n"
                "Checks the pinned hashes; or writes them anew, in the form of tests/golden/hashes.inc.\n",
                stderr);
    return 2;
}
