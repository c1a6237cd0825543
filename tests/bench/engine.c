#include "engine.h"

const engine *const *peer_engines(const settings *chosen) {
    static const engine *const chipmunk_alone[] = {&chipmunk_engine, NULL};
    static const engine *const all[] = {
        &chipmunk_engine,
#if HAVE_BOX2D
        &box2d_engine,
#endif
#if HAVE_EMBREE
        &embree_engine,
#endif
        NULL,
    };
    return chosen->quick ? chipmunk_alone : all;
}

const engine *snapshot_engine(const settings *chosen) {
    const engine *const *peer = peer_engines(chosen);
    while (*peer && !(*peer)->snapshot)
        peer++;
    return *peer;
}

void lineup_add(lineup *all, scene *opened) {
    all->scenes[all->count++] = opened;
}

void lineup_close(lineup *all) {
    for (size_t i = 0; i < all->count; i++)
        all->scenes[i]->engine->close(all->scenes[i]);
    all->count = 0;
}

void lineup_report(const lineup *all, phrase label, double goal) {
    for (size_t i = 1; i < all->count; i++) {
        const engine *peer = all->scenes[i]->engine;
        report_speed(label, all->seconds[0], peer->name, all->seconds[i],
                     peer == &chipmunk_engine ? goal : NO_GOAL);
    }
}

void run_scene_step(void *opened) {
    ((scene *)opened)->engine->step(opened);
}

void run_snapshot(void *opened) {
    ((scene *)opened)->engine->snapshot(opened);
}

void run_restore(void *opened) {
    ((scene *)opened)->engine->restore(opened);
}
