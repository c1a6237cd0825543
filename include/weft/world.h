/** @file
 * Creating and stepping a world, and the host's Chipmunk space.
 */
#ifndef WEFT_WORLD_H
#define WEFT_WORLD_H

#include <weft/base.h>

WEFT_BEGIN_DECLARATIONS

/** For `workers`: no threads; the logic thread traces every batch. */
#define WEFT_NO_WORKERS (-1)
/** The most worker threads. */
#define WEFT_MAX_WORKERS 256
/** The most queries in a batch. */
#define WEFT_MAX_BATCH_SIZE 1024
/** The most ticks of `history`. */
#define WEFT_MAX_HISTORY 4096
/** The longest chain of queries, messages, spawns or waits of no length in a tick. The rest is put off. */
#define WEFT_MAX_ROUNDS 1024

/** The host's own job system, in place of Weft's threads. `workers` then says how many tasks may run at once.
 */
typedef struct weft_executor {
    /**
     * Has `task(argument)` run once, on any thread, at any later time: even after the world is destroyed.
     *
     * No step waits for a task that has not started, and `argument` is not from the world's allocator. Weft
     * calls this on the logic thread, perhaps on a script's stack, and never after weft_world_destroy(). It
     * must not call Weft.
     */
    void (*submit)(void *user, void (*task)(void *argument), void *argument);
    void *user; /**< For `submit`. */
} weft_executor;

/** How to make a world. Every member may be left zero. */
typedef struct weft_world_def {
    /** The host's own space, to query and to bump into. The host steps it, and frees it after the world. */
    cpSpace *space;
    int workers;             /**< Threads. Default: one per spare core. WEFT_NO_WORKERS: none. */
    int batch_size;          /**< Queries handed to a worker at a time. Default 20. */
    cpFloat dt;              /**< Seconds per tick, from 1e-6 to 1000. Default 1/60. */
    cpFloat units_per_meter; /**< Scales every tolerance, for games in pixels. 1e-6 to 1e6; default 1. */
    cpVect gravity;          /**< Units a second squared. Acts on rigid bodies. */
    int iterations;          /**< Of the rigid solver, up to 1000. More is stiffer and slower. Default 10. */
    uint64_t seed;           /**< Of weft_random(). */
    int history;             /**< Past ticks kept for `ticks_ago` and weft_past(). */
    /** How deep a script may call, from 64 KiB to 1 GiB. Default 1 MiB, shared by all scripts. */
    size_t stack_size;
    bool check_writes;        /**< Debug: find writes that skipped weft_write(). Slow. */
    bool check_replay;        /**< Debug: run each tick twice, and find state kept outside the world. */
    weft_allocator allocator; /**< Default: the system's. */
    /** Hears each failure, on the logic thread. It must not change the world, and cannot wait: its queries
     * are answered at once. Default: a line on stderr. */
    void (*on_error)(void *user, weft_status status, const char *message);
    void *user;   /**< For `on_error` and weft_user(). */
    bool profile; /**< Time the stages of each step, for weft_get_profile(). Off, no clock is read. */
    weft_executor executor; /**< Default: threads of the world's own. */
} weft_world_def;

/** What a world holds, and what its last step did. */
typedef struct weft_stats {
    size_t objects;        /**< Alive in the current layer. */
    size_t layers;         /**< The base and its forks. History is not counted. */
    size_t clones;         /**< Versions of objects beyond the first of each, in layers and history. */
    size_t graveyard;      /**< Objects that the base lacks, kept for other layers and history. */
    size_t bytes;          /**< Held by all layers and history. Scratch space and spare blocks aside. */
    size_t resumed;        /**< Resumes of scripts and calls of `think`, in the last step. */
    size_t queries;        /**< Asked in the last step. */
    size_t batches;        /**< Traced in the last step. */
    size_t worker_batches; /**< Those of them that a worker took. */
    size_t predictions;    /**< Shapes whose contacts the last step had to work out. */
    size_t awake;          /**< Rigid bodies that are not asleep. */
    size_t restarted;      /**< Scripts that the last load had to start again from their tops. */
} weft_stats;

/** Seconds of real time that the last step spent in each stage, waits for workers included. */
typedef struct weft_profile {
    cpFloat step;         /**< The whole step: the stages below, and the debug checks. */
    cpFloat scripts;      /**< Scripts and `think` functions, with their queries and jobs. */
    cpFloat broad_phase;  /**< Bringing the trees up to date with bodies that changed. */
    cpFloat lazy;         /**< Predicting and resolving the contacts of lazy bodies and sensors. */
    cpFloat narrow_phase; /**< Working out where rigid bodies touch. */
    cpFloat solver;       /**< Solving contacts and joints, and moving rigid bodies. */
    cpFloat history;      /**< Keeping this tick for `history`, and dropping the oldest. */
    cpFloat host_space;   /**< Taking in the changes to the host's space. */
} weft_profile;

/**
 * Makes a world, and takes in all of the host's space. `def` may be NULL.
 *
 * @return NULL on failure. That is WEFT_ERR_STATE if the program's Chipmunk has other structs than the one
 * that Weft was built for.
 */
WEFT_API weft_world *weft_world_create(const weft_world_def *def);
/** Frees a world with its layers, fields and requests. Scripts are not unwound. NULL does nothing. */
WEFT_API void weft_world_destroy(weft_world *w);

/**
 * Advances the current layer by one tick: wakes objects, runs them, then moves bodies.
 *
 * If memory runs out, the layer is broken: it can only be dropped, replaced or loaded over.
 *
 * @return WEFT_ERR_DESYNC if a debug check found a fault; the tick is still taken. A runaway script is
 * reported through `on_error`, and the step succeeds.
 */
WEFT_API weft_status weft_step(weft_world *w);

/**
 * Takes all of the host's space into the base layer, as creating the world does. From the host only.
 *
 * A step takes in what was added or removed, and what has moved. Edits to static and sleeping shapes need
 * this call.
 */
WEFT_API weft_status weft_sync(weft_world *w);
/**
 * Takes in one shape just added, edited or removed, and so spares the next step a full scan.
 *
 * Call it after cpSpaceRemoveShape() and before cpShapeFree(). A script or a `think` function may call it
 * too: hits and events stop naming a removed shape at once, and the geometry changes when the step is over.
 */
WEFT_API weft_status weft_sync_shape(weft_world *w, cpShape *shape);

/**
 * Copies a space's bodies, shapes and constraints into the current layer as objects. From the host only.
 *
 * The space stays as it was, and must not be the world's own `space`. Dynamic bodies become rigid, kinematic
 * ones lazy with WEFT_PUSH, and static ones static. A body's shapes get their indices in the order of adding.
 * The space's damping becomes each body's; its gravity and iterations are left to the world's definition.
 *
 * What cannot carry over, such as a velocity function, is told to `on_error`. The rest is still copied, and
 * the result is WEFT_OK. Any other result has changed nothing.
 *
 * When all is copied, `made` hears each body and then each constraint, with the other of the two NULL. It may
 * edit objects, but not make the calls that are for the host only. It may be NULL.
 */
WEFT_API weft_status weft_import_space(weft_world *w, cpSpace *space,
                                       void (*made)(void *user, cpBody *body, cpConstraint *constraint,
                                                    weft_object *object),
                                       void *user);

/** Changes `workers`, as weft_world_def has it. No result depends on it. From the host only. */
WEFT_API weft_status weft_set_workers(weft_world *w, int workers);
/** Changes `batch_size`, as weft_world_def has it. No result depends on it. From the host only. */
WEFT_API weft_status weft_set_batch_size(weft_world *w, int batch_size);

/** How many steps the current layer has taken. */
WEFT_API weft_tick weft_now(const weft_world *w);
/** Seconds per tick. */
WEFT_API cpFloat weft_dt(const weft_world *w);
/**
 * Sets the current layer's gravity, and wakes its sleepers. From now on it is forked, hashed and saved.
 *
 * Until this call the definition's gravity applies, and a save does not hold that.
 */
WEFT_API weft_status weft_set_gravity(weft_world *w, cpVect gravity);
/** The current layer's gravity. */
WEFT_API cpVect weft_gravity(const weft_world *w);
/** The `user` of the world's definition. */
WEFT_API void *weft_user(const weft_world *w);
/** Counts of what the world holds and did. */
WEFT_API weft_stats weft_get_stats(const weft_world *w);
/**
 * Where the last step's time went, whichever layer took it. A script gets the step before its own.
 *
 * It is all zeros before the first step, and unless the world's definition sets `profile`. Times differ from
 * run to run, so a game's logic must not depend on them.
 */
WEFT_API weft_profile weft_get_profile(const weft_world *w);

/**
 * Hashes the current layer's state. Equal states hash alike in any process. From the host only.
 *
 * It covers declared members, bodies, timers and events; not stacks, accelerated fields or the host's shapes.
 * The first call reads everything, and a later one only what has changed. It does not fail for lack of
 * memory.
 */
WEFT_API uint64_t weft_hash(weft_world *w);

/** The next 64 bits of the current layer's random generator, which is forked and saved with it. */
WEFT_API uint64_t weft_random(weft_world *w);
/** A uniform number from `low` up to, but not including, `high`. If they are equal, that number. */
WEFT_API cpFloat weft_random_range(weft_world *w, cpFloat low, cpFloat high);

/**
 * Draws the objects' shapes that lie in `view`, through Chipmunk's debug-draw callbacks. From the host only.
 *
 * They come in no particular order. The host's shapes are left to cpSpaceDebugDraw(). Objects have no
 * cpShape, so `colorForShape` is not called: the fill tells a body's kind. The callbacks must not change the
 * world.
 *
 * Shapes are always drawn. With CP_SPACE_DEBUG_DRAW_CONSTRAINTS in `flags`, joints are drawn over them, and
 * with CP_SPACE_DEBUG_DRAW_COLLISION_POINTS the points where rigid bodies touch.
 */
WEFT_API weft_status weft_draw(weft_world *w, const cpSpaceDebugDrawOptions *options, cpBB view);

WEFT_END_DECLARATIONS
#endif
