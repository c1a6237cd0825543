#include "bench.h"
#include "contest.h"
#include "report.h"

#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct benchmark {
    const char *name;
    const char *subject;
    void (*measure)(const settings *chosen);
} benchmark;

static const benchmark benchmarks[] = {
    {"rays", "a ray in a uniform level, with and without a worker", measure_rays},
    {"clustered", "a ray among clustered polygons", measure_clustered},
    {"maze", "a ray in a maze of tiles", measure_maze},
    {"filters", "a ray that ignores half the shapes", measure_filters},
    {"maps", "a ray in each map given with --map", measure_maps},
    {"build", "building a level", measure_build},
    {"host", "keeping up with the host's space", measure_host},
    {"shapes", "editing one shape of a large static body, with history", measure_shapes},
    {"scripts", "a tick of 10,000 scripts that each cast a ray", measure_scripts},
    {"batches", "that tick, by batch size", measure_batches},
    {"wander", "a million scripts that look, walk and rest", measure_wander},
    {"sleepers", "100 running scripts among many that sleep", measure_sleepers},
    {"fibers", "switching between scripts", measure_fibers},
    {"crowd", "circles that bounce about, far apart", measure_crowd},
    {"dense", "the same, close together", measure_dense},
    {"slants", "the same, among long diagonal walls", measure_slants},
    {"movers", "a ray among moving bodies", measure_movers},
    {"fork", "fork, write to 10 objects, step, drop", measure_fork},
    {"history", "keeping the last 30 ticks", measure_history},
    {"hashing", "hashing and listing 10 changes", measure_hashing},
    {"rigid", "a tick of five large scenes of rigid bodies", measure_rigid},
    {"quality", "the rigid solver's errors in hard scenes", measure_quality},
    {"horde", "a crowd that is steered through a maze", measure_horde},
    {"steer", "lazy circles that each get a new velocity every tick", measure_steer},
    {"pyramid", "a tick of 1,275 stacked boxes", measure_pyramid},
    {"resting", "rigid bodies that sleep", measure_resting},
    {"saving", "saving to bytes, and loading", measure_saving},
    {"growth", "work that must not grow faster than its size", measure_growth},
    {"allocations", "calls of the allocator in steady ticks", measure_allocations},
};

static void list_benchmarks(FILE *to) {
    for (size_t i = 0; i < COUNT_OF(benchmarks); i++)
        fprintf(to, "  %-12s %s\n", benchmarks[i].name, benchmarks[i].subject);
}

static const benchmark *find_benchmark(const char *name) {
    for (size_t i = 0; i < COUNT_OF(benchmarks); i++)
        if (strcmp(benchmarks[i].name, name) == 0)
            return &benchmarks[i];
    list_benchmarks(stderr);
    give_up("'%s' is none of the benchmarks above", name);
}

static void run(const benchmark *which, const settings *chosen) {
    report_table(which->name, which->subject);
    which->measure(chosen);
    report_table_end();
}

static void print_heading(void) {
    cpSpaceFree(cpSpaceNew()); /* Chipmunk prints a banner for its first space. Have it before any table. */
    printf("Build: Weft %s, %s\n", weft_version(), BUILD_DESCRIPTION);
    printf("Peers: Chipmunk %s%s\n", cpVersionString, PEERS_FOUND);
    if (sizeof PEERS_MISSING > 1)
        printf("Skipped, because CMake did not find them installed: %s\n", PEERS_MISSING);
}

int main(int argc, const char **argv) {
    int quick = 0;
    int small = 0;
    int list = 0;
    char *scene = NULL;
    char *engine = NULL;
    char **maps = NULL;
    const struct poptOption options[] = {
        {"quick", 'q', POPT_ARG_NONE, &quick, 0, "take fewer turns, and only the main peer of each case",
         NULL},
        {"map", 'm', POPT_ARG_ARGV, &maps, 0, "a Moving AI map for `maps`; may be repeated", "FILE"},
        {"scene", 's', POPT_ARG_STRING, &scene, 0, "only this scene of `rigid`, `quality` or `horde`",
         "NAME"},
        {"engine", 'e', POPT_ARG_STRING, &engine, 0,
         "run those and `steer` once, in weft, weft-worker, weft-history, box2d or box2d-worker", "NAME"},
        {"small", 0, POPT_ARG_NONE, &small, 0, "make the scenes of those four small", NULL},
        {"list", 'l', POPT_ARG_NONE, &list, 0, "list the benchmarks' names", NULL},
        POPT_AUTOHELP POPT_TABLEEND};
    poptContext parser = poptGetContext(NULL, argc, argv, options, 0);
    poptSetOtherOptionHelp(parser, "[OPTION...] [NAME...]");
    int parsed = poptGetNextOpt(parser);
    if (parsed < -1)
        give_up("%s: %s", poptBadOption(parser, 0), poptStrerror(parsed));
    const char **names = poptGetArgs(parser);
    for (size_t i = 0; names && names[i]; i++)
        find_benchmark(names[i]);
    if (scene)
        scene_named(scene);
    if (engine)
        contender_named(engine);

    bool is_right = true;
    if (list) {
        list_benchmarks(stdout);
    } else {
        const settings chosen = {quick, (const char *const *)maps, small, scene, engine};
        print_heading();
        for (size_t i = 0; names ? names[i] != NULL : i < COUNT_OF(benchmarks); i++)
            run(names ? find_benchmark(names[i]) : &benchmarks[i], &chosen);
        is_right = report_summary();
    }
    for (size_t i = 0; maps && maps[i]; i++)
        free(maps[i]);
    free(maps);
    free(scene);
    free(engine);
    poptFreeContext(parser);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
