/* The benchmarks. Each prints the rows of one table. docs/performance.md gives their methods. */
#ifndef WEFT_BENCH_H
#define WEFT_BENCH_H

#include <weft/weft.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { SCENE_SEED = 1, RAY_SEED = 2 };

typedef struct settings {
    bool quick;              /* Fewer turns, and only the main peer of each case. */
    const char *const *maps; /* Ends with NULL, or is NULL. */
    /* These three are for the scenes of contest.h. */
    bool small;
    const char *scene, *engine; /* The only one to run, or NULL. */
} settings;

void measure_rays(const settings *chosen);
void measure_clustered(const settings *chosen);
void measure_maze(const settings *chosen);
void measure_filters(const settings *chosen);
void measure_maps(const settings *chosen);
void measure_build(const settings *chosen);
void measure_host(const settings *chosen);
void measure_shapes(const settings *chosen);
void measure_scripts(const settings *chosen);
void measure_batches(const settings *chosen);
void measure_wander(const settings *chosen);
void measure_sleepers(const settings *chosen);
void measure_fibers(const settings *chosen);
void measure_crowd(const settings *chosen);
void measure_dense(const settings *chosen);
void measure_slants(const settings *chosen);
void measure_movers(const settings *chosen);
void measure_fork(const settings *chosen);
void measure_history(const settings *chosen);
void measure_hashing(const settings *chosen);
void measure_rigid(const settings *chosen);
void measure_quality(const settings *chosen);
void measure_horde(const settings *chosen);
void measure_steer(const settings *chosen);
void measure_pyramid(const settings *chosen);
void measure_resting(const settings *chosen);
void measure_saving(const settings *chosen);
void measure_growth(const settings *chosen);
void measure_allocations(const settings *chosen);

#endif
