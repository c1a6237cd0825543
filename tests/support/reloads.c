#include "reloads.h"

#include "dice.h"

#include <stdlib.h>

enum { LEVELS = 4, RAYS = 200 };

typedef struct saved_level {
    unsigned char *bytes;
    size_t size;
    weft_hit hits[RAYS];
} saved_level;

/* The more a level crowds its middle, the deeper its tree is. */
static void make_level(saved_level *level, dice *d, int shapes, int crowding, const weft_ray *rays) {
    weft_world *w = weft_world_create(&(weft_world_def){.workers = WEFT_NO_WORKERS});
    for (int i = 0; i < shapes; i++) {
        cpFloat reach = 100 * pow(dice_between(d, 0.01, 1), 0.5 + 2 * crowding);
        weft_body_def def = {.kind = WEFT_STATIC, .shape = weft_circle(reach / 50)};
        def.position = cpvmult(cpvforangle(dice_between(d, 0, 2 * M_PI)), reach);
        weft_set_body(w, weft_spawn(w, NULL, NULL), &def);
    }
    for (int i = 0; i < RAYS; i++)
        level->hits[i] = weft_raycast(w, rays[i]);
    level->size = weft_save_bytes(w, NULL, 0);
    level->bytes = malloc(level->size);
    weft_save_bytes(w, level->bytes, level->size);
    weft_world_destroy(w);
}

static const char *visit_level(weft_world *w, const saved_level *level, const weft_ray *rays) {
    weft_hit hits[RAYS];
    if (weft_load_bytes(w, level->bytes, level->size, NULL, 0) || weft_raycast_many(w, rays, hits, RAYS))
        return weft_last_error();
    for (int i = 0; i < RAYS; i++)
        if (hits[i].id != level->hits[i].id || hits[i].alpha != level->hits[i].alpha)
            return "a ray in a level that was loaded over another has a wrong hit";
    return NULL;
}

const char *reloads_run(uint64_t seed, int workers) {
    dice d = {seed};
    weft_ray rays[RAYS];
    for (int i = 0; i < RAYS; i++)
        rays[i] = (weft_ray){.to = cpvmult(cpvforangle(dice_between(&d, 0, 2 * M_PI)), 100)};
    saved_level levels[LEVELS];
    int shapes = 20 + dice_below(&d, 600);
    for (int i = 0; i < LEVELS; i++)
        make_level(&levels[i], &d, shapes, i, rays);

    weft_world *w = weft_world_create(&(weft_world_def){.workers = workers, .batch_size = RAYS / 2});
    const char *fault = NULL;
    for (int i = 0; i < RELOADS_PER_RUN && !fault; i++) {
        fault = visit_level(w, &levels[dice_below(&d, LEVELS)], rays);
        if (!fault && dice_one_in(&d, 4) && weft_step(w))
            fault = weft_last_error();
    }
    weft_world_destroy(w);
    for (int i = 0; i < LEVELS; i++)
        free(levels[i].bytes);
    return fault;
}
