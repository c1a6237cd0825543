#include "setup.h"

#include "report.h"

#include <chipmunk/chipmunk_structs.h>
#include <stdlib.h>

static void require_memory(const void *memory) {
    if (!memory)
        give_up("out of memory");
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    require_memory(memory);
    return memory;
}

bench_level make_level(bench_level_kind kind, size_t count) {
    bench_level level = bench_level_make(kind, count, SCENE_SEED);
    require_memory(level.shapes);
    return level;
}

bench_crowd make_crowd(size_t count, cpFloat spacing) {
    bench_crowd crowd = bench_crowd_make(count, spacing, SCENE_SEED);
    require_memory(crowd.movers);
    return crowd;
}

weft_ray *make_rays(size_t count, bench_ray_kind kind, const bench_level *level, cpSpace *space) {
    weft_ray *rays = allocate(count, sizeof *rays);
    if (!bench_rays_fill(rays, count, kind, level, space, RAY_SEED + (uint64_t)kind))
        give_up("the level has no open ground to cast rays from");
    return rays;
}

cpSpace *make_space(const bench_level *level) {
    cpSpace *space = cpSpaceNew();
    bench_level_add_to_space(level, space);
    cpBBTreeOptimize(space->staticShapes);
    return space;
}

static void on_error(void *user, weft_status status, const char *message) {
    (void)user, (void)status;
    give_up("%s", message);
}

weft_world *make_world(weft_world_def def) {
    def.workers = def.workers == 0 ? WEFT_NO_WORKERS : def.workers;
    def.on_error = on_error;
    return weft_world_create(&def);
}

weft_world *make_crowd_world(const bench_crowd *crowd, weft_world_def def) {
    weft_world *w = make_world(def);
    bench_crowd_add_to_world(crowd, w, NULL, NULL);
    return w;
}

static void cast_every_tick(weft_world *w, weft_object *self, void *data) {
    (void)self;
    for (caster *own = data;; weft_yield(w))
        own->alpha = weft_raycast(w, (weft_ray){.from = own->from, .to = own->to}).alpha;
}

static void cast_in_rounds(weft_world *w, weft_object *self, void *data) {
    (void)self;
    caster *own = data;
    for (int tick = 0; tick < TICKS_A_ROUND; tick++, weft_yield(w))
        own->alpha = weft_raycast(w, (weft_ray){.from = own->from, .to = own->to}).alpha;
    weft_repeat(w);
}

static weft_world *make_casters(const weft_type *type, const weft_ray *rays, size_t count,
                                weft_world_def def) {
    weft_world *w = make_world(def);
    for (size_t i = 0; i < count; i++)
        weft_spawn(w, type, &(caster){.from = rays[i].from, .to = rays[i].to});
    return w;
}

weft_world *make_caster_world(const weft_ray *rays, size_t count, weft_world_def def) {
    static const weft_type type = {.name = "caster", .size = sizeof(caster), .script = cast_every_tick};
    return make_casters(&type, rays, count, def);
}

weft_world *make_resumable_caster_world(const weft_ray *rays, size_t count, weft_world_def def) {
    static const weft_member members[] = {WEFT_MEMBER(caster, from, WEFT_MEMBER_VECT),
                                          WEFT_MEMBER(caster, to, WEFT_MEMBER_VECT),
                                          WEFT_MEMBER(caster, alpha, WEFT_MEMBER_FLOAT)};
    static const weft_type type = {"caster",
                                   sizeof(caster),
                                   cast_in_rounds,
                                   .members = members,
                                   .member_count = COUNT_OF(members),
                                   .resumable = true};
    return make_casters(&type, rays, count, def);
}

void step_times(weft_world *w, size_t ticks) {
    for (size_t i = 0; i < ticks; i++)
        weft_step(w);
}

void run_step(void *world) {
    weft_step(world);
}

void keep_awake(weft_world *w, weft_object *body) {
    weft_apply_force(w, body, cpv(0, -1e-6), weft_position(w, body));
}
