/** @file
 * Creating and stepping a world, and the host's Chipmunk space.
 */
#ifndef WEFT_WORLD_H
#define WEFT_WORLD_H

#include <weft/base.h>

WEFT_BEGIN_DECLARATIONS

/** A value for `workers`: start no threads, and do all work on the logic thread. */
#define WEFT_NO_WORKERS (-1)
/** The most worker threads. */
#define WEFT_MAX_WORKERS 256
/** The most queries in a batch. */
#define WEFT_MAX_BATCH_SIZE 1024
/** The most ticks of `history`. */
#define WEFT_MAX_HISTORY 4096
/**
 * The longest chain of queries, messages, spawns or zero-length waits within one tick. A longer chain is
 * reported to `on_error`, and continues in the next tick.
 */
#define WEFT_MAX_ROUNDS 1024

/** The host's job system, used in place of Weft's threads. `workers` then limits the tasks at a time. */
typedef struct weft_executor {
    /**
     * Must arrange for `task(argument)` to run once, on any thread, at any later time. The task may even run
     * after the world is destroyed: `argument` does not come from the world's allocator.
     *
     * No step waits for a task that has not started. Weft calls `submit` on the logic thread, perhaps on a
     * script's stack, and never after weft_world_destroy(). `submit` must not call Weft or switch fibers.
     */
    void (*submit)(void *user, void (*task)(void *argument), void *argument);
    void *user; /**< Passed to `submit`. */
} weft_executor;

/** The settings of a new world. Every member may be left zero. */
typedef struct weft_world_def {
    /**
     * A Chipmunk space whose shapes Weft's queries and bodies can hit. The host steps the space, and frees it
     * after the world. Default: none.
     */
    cpSpace *space;
    /** Worker threads, or WEFT_NO_WORKERS. Default: one for each core but the logic thread's. */
    int workers;
    int batch_size; /**< Queries that a worker takes at a time, up to WEFT_MAX_BATCH_SIZE. Default 20. */
    cpFloat dt;     /**< Seconds per tick, from 1e-6 to 1000. Default 1/60. */
    cpFloat units_per_meter; /**< Scales every tolerance, as for a game in pixels. 1e-6 to 1e6. Default 1. */
    cpVect gravity; /**< Units per second squared. It accelerates only rigid bodies. Default: none. */
    int iterations; /**< Of the rigid solver, up to 1000. More is stiffer and slower. Default 10. */
    uint64_t seed;  /**< The seed of weft_random(). Default 0. */
    int history; /**< Past ticks kept for `ticks_ago` and weft_past(), up to WEFT_MAX_HISTORY. Default 0. */
    /** Bytes in the one stack that all scripts share, from 64 KiB to 1 GiB. Default 1 MiB. */
    size_t stack_size;
    bool check_writes; /**< Debug: finds writes that skipped weft_write(). Slow. Default off. */
    bool check_replay; /**< Debug: runs each tick twice, to find state outside the world. Default off. */
    weft_allocator allocator; /**< Default: the system's allocator. */
    /**
     * Called for each failure, on the logic thread. It must not change the world, and cannot wait, so its
     * queries are answered at once. Default: prints a line on stderr.
     */
    void (*on_error)(void *user, weft_status status, const char *message);
    void *user; /**< Passed to `on_error`, and returned by weft_user(). Default NULL. */
    /** Times the stages of each step, for weft_get_profile(). Default off: no clock is read. */
    bool profile;
    weft_executor executor; /**< Default: the world starts its own threads. */
} weft_world_def;

/** What a world holds, and what its last step did. */
typedef struct weft_stats {
    size_t objects;        /**< Objects alive in the current layer. */
    size_t layers;         /**< The base and its forks. History is not counted. */
    size_t clones;         /**< Extra versions of objects, beyond one each, in layers and history. */
    size_t graveyard;      /**< Objects that are not in the base, but in another layer or in history. */
    size_t bytes;          /**< Memory of all layers and history, without scratch space and spare blocks. */
    size_t resumed;        /**< Script resumes and `think` calls in the last step. */
    size_t queries;        /**< Queries made in the last step. */
    size_t batches;        /**< Batches traced in the last step. */
    size_t worker_batches; /**< How many of those batches a worker traced. */
    size_t predictions;    /**< Shapes whose contacts the last step had to predict. */
    size_t awake;          /**< Rigid bodies that are not asleep. */
    size_t restarted;      /**< Scripts that the last load restarted from the top. */
} weft_stats;

/** Seconds of real time that the last step spent in each stage, waits for workers included. */
typedef struct weft_profile {
    cpFloat step;         /**< The whole step: the stages below, and the debug checks. */
    cpFloat scripts;      /**< Scripts and `think` functions, with their queries and jobs. */
    cpFloat broad_phase;  /**< Updating the trees, and finding pairs of rigid bodies. */
    cpFloat lazy;         /**< Predicting and resolving the contacts of lazy bodies and sensors. */
    cpFloat narrow_phase; /**< Computing the contact points of rigid bodies. */
    cpFloat solver;       /**< Solving contacts and joints, and moving rigid bodies. */
    cpFloat history;      /**< Keeping this tick for `history`, and dropping the oldest. */
    cpFloat host_space;   /**< Copying the changes to the host's space. */
} weft_profile;

/**
 * Creates a world, and copies the shapes of `def->space` into it. `def` may be NULL, for all defaults.
 *
 * @return The world, or NULL on failure. The status is WEFT_ERR_STATE if the program's Chipmunk has a
 * different struct layout from the Chipmunk that Weft was built with.
 */
WEFT_API weft_world *weft_world_create(const weft_world_def *def);
/**
 * Frees a world with its layers, fields and requests. From the host only.
 *
 * The stacks of scripts are not unwound. NULL does nothing.
 */
WEFT_API void weft_world_destroy(weft_world *w);

/**
 * Advances the current layer by one tick: wakes objects, runs them, then moves bodies. From the host only.
 *
 * If memory runs out, the step fails and the layer is *broken*: it can only be dropped, replaced by
 * weft_promote(), or loaded over. A script that reaches WEFT_MAX_ROUNDS is reported to `on_error`, but the
 * step succeeds.
 *
 * @return WEFT_ERR_DESYNC if a debug check found a fault. The tick is still taken.
 */
WEFT_API weft_status weft_step(weft_world *w);

/**
 * Copies all shapes of the host's space into the base layer again. From the host only.
 *
 * A step finds the shapes that were added, removed or moved. Edits to static and sleeping shapes need this
 * call, or weft_sync_shape().
 */
WEFT_API weft_status weft_sync(weft_world *w);
/**
 * Copies one shape that the host has just added, edited or removed, so the next step needs no full scan.
 *
 * For a removal, call it after cpSpaceRemoveShape() and before cpShapeFree(). A script or a `think` function
 * may call it too. Hits and events then give NULL for a removed shape at once, but the geometry changes only
 * when the step ends.
 *
 * @return WEFT_ERR_STATE if the world has no `space`.
 */
WEFT_API weft_status weft_sync_shape(weft_world *w, cpShape *shape);

/**
 * Copies a space's bodies, shapes and constraints into the current layer as objects. From the host only.
 *
 * The space is not changed. It must not be locked, or be the world's own `space`. Dynamic bodies become
 * rigid, kinematic ones become lazy with WEFT_PUSH, and static ones stay static. A body's shapes get their
 * indices in the order in which they were added. Each body gets the space's damping. The space's gravity and
 * iterations are not copied: set them in weft_world_def.
 *
 * Anything that cannot be copied, such as a velocity function, is reported to `on_error`. The rest is still
 * copied, and the result is WEFT_OK. With any other result, nothing has changed.
 *
 * After the copy, Weft calls `made` on this thread: once for each body, with `constraint` NULL, and then once
 * for each constraint, with `body` NULL. `made` may edit objects, but must not make the calls that are from
 * the host only. `made` may be NULL.
 */
WEFT_API weft_status weft_import_space(weft_world *w, cpSpace *space,
                                       void (*made)(void *user, cpBody *body, cpConstraint *constraint,
                                                    weft_object *object),
                                       void *user);

/** Changes the `workers` of weft_world_def. No result depends on the number. From the host only. */
WEFT_API weft_status weft_set_workers(weft_world *w, int workers);
/** Changes the `batch_size` of weft_world_def. No result depends on the size. From the host only. */
WEFT_API weft_status weft_set_batch_size(weft_world *w, int batch_size);

/** Returns the number of steps that the current layer has taken. */
WEFT_API weft_tick weft_now(const weft_world *w);
/** Returns the seconds per tick. */
WEFT_API cpFloat weft_dt(const weft_world *w);
/**
 * Sets the current layer's gravity, in units per second squared. A change wakes all sleeping rigid bodies.
 *
 * Gravity that is set by this call is forked, hashed and saved. The `gravity` of weft_world_def, which
 * applies until then, is not saved.
 */
WEFT_API weft_status weft_set_gravity(weft_world *w, cpVect gravity);
/** Returns the current layer's gravity. */
WEFT_API cpVect weft_gravity(const weft_world *w);
/** Returns the `user` of weft_world_def. */
WEFT_API void *weft_user(const weft_world *w);
/** Returns counts of what the world holds, and of what its last step did. */
WEFT_API weft_stats weft_get_stats(const weft_world *w);
/**
 * Returns the times of the last step, in whichever layer it ran. A script gets those of the previous step.
 *
 * All times are zero before the first step, or if weft_world_def does not set `profile`. Times differ from
 * run to run, so the game's logic must not depend on them.
 */
WEFT_API weft_profile weft_get_profile(const weft_world *w);

/**
 * Returns a hash of the current layer's state. Equal states hash alike in any process. From the host only.
 *
 * The hash covers declared members, bodies, timers and events. It does not cover struct members that are
 * missing from `members`, scripts' stacks, accelerated fields or the host's shapes. The first call reads
 * everything, and later calls read only what has changed. The call does not fail for lack of memory.
 */
WEFT_API uint64_t weft_hash(weft_world *w);

/** Returns the next 64 bits of the current layer's random generator, which is forked and saved. */
WEFT_API uint64_t weft_random(weft_world *w);
/**
 * Returns a uniform number with `low <= number < high`, or `low` if the two are equal. Refuses `low > high`.
 */
WEFT_API cpFloat weft_random_range(weft_world *w, cpFloat low, cpFloat high);

/**
 * Draws the objects' shapes that lie in `view`, through Chipmunk's debug-draw callbacks. From the host only.
 *
 * The callbacks run on this thread, in no particular order of shapes, and must not change the world. Objects
 * have no cpShape, so `colorForShape` is not called: the fill colour shows the body's kind. To draw the
 * host's shapes, call cpSpaceDebugDraw().
 *
 * Shapes are always drawn. CP_SPACE_DEBUG_DRAW_CONSTRAINTS in `flags` adds the joints on top of them, and
 * CP_SPACE_DEBUG_DRAW_COLLISION_POINTS adds the contact points of rigid bodies.
 */
WEFT_API weft_status weft_draw(weft_world *w, const cpSpaceDebugDrawOptions *options, cpBB view);

WEFT_END_DECLARATIONS
#endif
