/* The scenes that Weft and Box2D are compared on, each with the gauges that judge a run of it.
 * docs/performance.md describes them. */
#ifndef GAUGED_SCENES_H
#define GAUGED_SCENES_H

#include "gauges.h"

typedef struct gauged_scene {
    const char *name;  /* For the command line. */
    const char *title; /* For a table. */
    /* Fills in a blueprint that has its `size`, and the usual gravity and friction. */
    void (*draw)(blueprint *plan);
    size_t full_size, small_size; /* The gauges' limits hold for both. */
    gauge gauges[MAX_GAUGES];
} gauged_scene;

enum { SPEED_SCENE_COUNT = 5, QUALITY_SCENE_COUNT = 6, FURTHER_SCENE_COUNT = 11 };

extern const gauged_scene *const speed_scenes[SPEED_SCENE_COUNT];
extern const gauged_scene large_pyramid_scene, net_scene, tumbler_scene, smash_scene, ragdolls_scene;

/* A scene whose one gauge is the error that is compared. */
typedef struct quality_scene {
    gauged_scene scene;
    /* What Box2D 3.2 gives at the full size. The benchmark checks these against the peer itself. */
    cpFloat box2d_error;
    bool box2d_sleeps;
} quality_scene;

/* Weft's error should be at most this many times Box2D's. */
#define QUALITY_GOAL 1.5

extern const quality_scene quality_scenes[QUALITY_SCENE_COUNT];

/* More scenes for the quality table, with no record of Box2D's errors. */
extern const gauged_scene *const further_scenes[FURTHER_SCENE_COUNT];
extern const gauged_scene tower_scene, storeys_scene, arch_scene, dominoes_scene, churn_scene, heap_scene,
    pendulum_scene, double_pendulum_scene, rope_scene, cradle_scene, car_scene;

extern const gauged_scene rigid_horde_scene, lazy_horde_scene, steer_scene;
/* The places of two of a horde's gauges. */
enum { HORDE_DEPTH_IN_WALL, HORDE_OVERLAP };
/* Sends a whole horde to one place. Returns false, and changes nothing, for a wall or for lack of memory. */
bool horde_set_target(blueprint *plan, cpVect target);

/* Free the result with blueprint_free(). */
static inline blueprint scene_blueprint(const gauged_scene *gauged, size_t size) {
    blueprint plan = {.size = size, .gravity = 10, .friction = 0.6};
    gauged->draw(&plan);
    return plan;
}

#endif
