/** @file
 * Rays, casts, overlaps and nearest points.
 *
 * In a script each query waits, within the tick, for its batch. The host and `think` functions are answered
 * at once. Within a step a query sees the geometry of the start of the tick, so a hit may name an object
 * that has died since; between steps it sees every change to a body. Ties go to the lower id, then to the
 * host's shapes in the order of adding.
 */
#ifndef WEFT_QUERIES_H
#define WEFT_QUERIES_H

#include <weft/shapes.h>

WEFT_BEGIN_DECLARATIONS

/** The `id` of a hit on the host's shape is this plus the shape's place in the order of adding. */
#define WEFT_HOST_ID ((uint64_t)1 << 63)

/** The most rays in one call. */
#define WEFT_MAX_RAYS (1 << 26)

/** What a query may find. */
typedef struct weft_scope {
    weft_filter filter;  /**< What it meets. */
    weft_object *ignore; /**< An object to pass through, besides the asker's own. */
    cpBody *ignore_body; /**< A body of the host's space to pass through. */
    bool sensors;        /**< Whether it finds sensors too. */
    int ticks_ago;       /**< Asks the world as that earlier step left it. At most `history`. */
} weft_scope;

/** A straight path. */
typedef struct weft_ray {
    cpVect from; /**< Its origin. */
    cpVect to;   /**< Its end. */
    /** 0 counts a graze as a hit. Anything thicker hits only what it would sink into, and so glides. */
    cpFloat radius;
    weft_scope scope; /**< What it may hit. */
} weft_ray;

/** What a query found. */
typedef struct weft_hit {
    bool hit;            /**< Whether it found anything. */
    int shape_index;     /**< Which of the object's shapes. */
    weft_object *object; /**< What was hit: an object, */
    cpShape *shape;      /**< or a shape of the host's space, NULL once the host has removed it. */
    cpVect point;        /**< On its surface; the ray's end on a miss. */
    cpVect normal;       /**< Out of its surface. */
    cpFloat alpha;       /**< 0 at `from`, 1 at `to`. 1 on a miss. */
    cpFloat distance;    /**< From the query's origin: for a path, `alpha` times its length. */
    uint64_t id;         /**< Of `object`, even when that is dead. For the host's, see WEFT_HOST_ID. */
} weft_hit;

/**
 * Finds the closest shape along a ray.
 *
 * A ray that starts inside a shape hits it at alpha 0, at its origin, with the shortest way out as its
 * normal. One that starts on a surface, and moves along it or away, does not hit it.
 *
 * @return The hit; `hit` is false on a miss, and on a ray that is not finite (WEFT_ERR_ARGUMENT).
 */
WEFT_API weft_hit weft_raycast(weft_world *w, weft_ray ray);
/** Whether anything is in the way. Quicker than weft_raycast(). */
WEFT_API bool weft_raycast_any(weft_world *w, weft_ray ray);
/** Does weft_raycast() for each ray, with one wait. The host's rays go to the workers too. */
WEFT_API weft_status weft_raycast_many(weft_world *w, const weft_ray *rays, weft_hit *hits, size_t count);
/** Finds every shape along a ray. @return How many. The first `capacity` are stored, nearest first. */
WEFT_API size_t weft_raycast_all(weft_world *w, weft_ray ray, weft_hit *hits, size_t capacity);

/**
 * Moves a shape, turned by `angle`, along a path, and finds the first thing that it would sink into.
 *
 * The path's radius is added to the shape's. The path's scope filters; the shape's own filter is not used.
 */
WEFT_API weft_hit weft_shapecast(weft_world *w, weft_shape shape, cpFloat angle, weft_ray path);
/**
 * Finds the closest surface within `max_distance` of a point, which may be INFINITY.
 *
 * Inside a shape `distance` is negative, and the deepest is the closest. A hit's `alpha` is 0.
 */
WEFT_API weft_hit weft_nearest(weft_world *w, cpVect point, cpFloat max_distance, weft_scope scope);
/**
 * Finds the shapes that a shape overlaps. Touching is not overlapping.
 *
 * A hit's `normal` is the shortest way out of it, and its `distance` is from `position` to that shape,
 * negative inside it. Its `alpha` is 0.
 *
 * @return How many there are. The first `capacity` are stored, nearest first.
 */
WEFT_API size_t weft_overlap(weft_world *w, weft_shape shape, cpVect position, cpFloat angle,
                             weft_scope scope, weft_hit *hits, size_t capacity);

/**
 * Keeps each object's first hit, and every hit on the host's shapes, in order. It drops misses.
 *
 * Use it after weft_overlap() or weft_raycast_all(), so that a body of many shapes takes damage once. It
 * needs no world, and any thread may call it.
 *
 * @return How many are left, at the front of `hits`.
 */
WEFT_API size_t weft_one_hit_each(weft_hit *hits, size_t count);

/** The most requests that are not yet finished. */
#define WEFT_MAX_REQUESTS 4096

/** Rays that the host has handed to the workers. */
typedef struct weft_request weft_request;

/**
 * Has workers trace the world as it is now, while the host goes on, even stepping. From the host only.
 *
 * `rays` is copied. `hits` must last until weft_finish(), and holds the answers after it.
 */
WEFT_API weft_request *weft_submit(weft_world *w, const weft_ray *rays, weft_hit *hits, size_t count);
/** Whether weft_finish() would return without waiting. Without workers, it always would. */
WEFT_API bool weft_ready(weft_world *w, const weft_request *request);
/**
 * Helps with the request, waits for it, and frees it.
 *
 * @return WEFT_ERR_MEMORY if it could not learn which shapes the host has removed. Then every hit's `shape`
 * is NULL, and the request is kept, to be finished again.
 */
WEFT_API weft_status weft_finish(weft_world *w, weft_request *request);

WEFT_END_DECLARATIONS
#endif
