/** @file
 * Rays, casts, overlaps and nearest points.
 *
 * In a script, each query waits within the tick for its batch. The host and `think` functions get the answer
 * at once. Within a step, a query sees the geometry as it was at the start of the tick, so a hit may name an
 * object that has died since. Between steps, a query sees every change to a body.
 *
 * Ties go to the object with the lower id, and then to the host's shapes in the order in which they were
 * added.
 */
#ifndef WEFT_QUERIES_H
#define WEFT_QUERIES_H

#include <weft/shapes.h>

WEFT_BEGIN_DECLARATIONS

/** The id of a host's shape is this value plus n, for the nth shape added to the space, counted from 0. */
#define WEFT_HOST_ID ((uint64_t)1 << 63)

/** The most rays in one call. */
#define WEFT_MAX_RAYS (1 << 26)

/** What a query may find. */
typedef struct weft_scope {
    weft_filter filter;  /**< Which shapes the query can hit. Default: all. */
    weft_object *ignore; /**< An object to skip, besides the caller's own. Default: none. */
    cpBody *ignore_body; /**< A body of the host's space to skip. Default: none. */
    /**
     * Whether the query finds sensors too. Default off.
     *
     * @warning Chipmunk's cpSpaceSegmentQuery(), cpSpacePointQuery(), cpSpaceBBQuery() and
     * cpSpaceShapeQuery() report sensors. Set this to get the same from weft_raycast_all() and
     * weft_overlap().
     */
    bool sensors;
    int ticks_ago; /**< Queries the world as it was this many steps ago, up to `history`. Default 0: now. */
} weft_scope;

/** A straight path. */
typedef struct weft_ray {
    cpVect from; /**< The start, in world coordinates. */
    cpVect to;   /**< The end, in world coordinates. */
    /**
     * In units. Default 0: a thin ray, which hits a shape that it only grazes. A thick ray hits only a shape
     * that it would penetrate, so it can slide along a surface.
     */
    cpFloat radius;
    weft_scope scope; /**< What the ray may hit. */
} weft_ray;

/** What a query found. */
typedef struct weft_hit {
    bool hit;            /**< Whether the query found anything. */
    int shape_index;     /**< The index of the shape in `object`. */
    weft_object *object; /**< The object that was hit; NULL for a host's shape. */
    cpShape *shape;      /**< The host's shape that was hit; NULL once the host has removed it. */
    cpVect point;        /**< On the shape's surface. On a miss, the ray's end. */
    cpVect normal;       /**< Points out of the shape's surface. */
    cpFloat alpha;       /**< 0 at `from`, 1 at `to`. 1 on a miss. */
    cpFloat distance;    /**< From the query's origin. For a path, `alpha * length`. */
    uint64_t id; /**< The id of `object`, even if that is dead. For the host's shapes, see WEFT_HOST_ID. */
} weft_hit;

/**
 * Finds the closest shape along a ray.
 *
 * A ray that starts inside a shape hits it at the ray's start, with alpha 0; the normal is the shortest way
 * out. A ray that starts on a surface, and moves along it or away from it, does not hit that surface.
 *
 * @return The hit; `hit` is false on a miss, and on a ray that is not finite (WEFT_ERR_ARGUMENT).
 */
WEFT_API weft_hit weft_raycast(weft_world *w, weft_ray ray);
/** Returns whether the ray hits any shape. This is faster than weft_raycast(). */
WEFT_API bool weft_raycast_any(weft_world *w, weft_ray ray);
/**
 * Does weft_raycast() for each ray, with one wait. Workers share the rays, even when the host calls.
 *
 * If one ray is not valid, or `count` is above WEFT_MAX_RAYS, the whole call is refused.
 */
WEFT_API weft_status weft_raycast_many(weft_world *w, const weft_ray *rays, weft_hit *hits, size_t count);
/**
 * Finds every shape along a ray. Unlike cpSpaceSegmentQuery(), it skips sensors unless the scope asks.
 *
 * @return The number of hits. The first `capacity` are stored, nearest first.
 */
WEFT_API size_t weft_raycast_all(weft_world *w, weft_ray ray, weft_hit *hits, size_t capacity);

/**
 * Moves a shape, turned by `angle`, along a path, and finds the first shape that it would penetrate.
 *
 * The path's radius is added to the shape's radius. The filter is that of the path's scope, not the shape's.
 */
WEFT_API weft_hit weft_shapecast(weft_world *w, weft_shape shape, cpFloat angle, weft_ray path);
/**
 * Finds the closest surface within `max_distance` of a point. `max_distance` may be INFINITY.
 *
 * If the point is inside shapes, the result is the deepest one, and `distance` is negative. A hit's `alpha`
 * is 0.
 */
WEFT_API weft_hit weft_nearest(weft_world *w, cpVect point, cpFloat max_distance, weft_scope scope);
/**
 * Finds the shapes that `shape` overlaps. Shapes that only touch do not overlap. The filter is that of
 * `scope`, not that of `shape`.
 *
 * Unlike cpSpaceShapeQuery(), it skips sensors unless the scope asks. A hit's `normal` is the shortest way
 * out of the shape found. Its `distance` is from `position` to that shape, and is negative inside. Its
 * `alpha` is 0.
 *
 * @return The number of hits. The first `capacity` are stored, nearest first.
 */
WEFT_API size_t weft_overlap(weft_world *w, weft_shape shape, cpVect position, cpFloat angle,
                             weft_scope scope, weft_hit *hits, size_t capacity);

/**
 * Keeps each object's first hit, and every hit on the host's shapes, in order. Misses are removed.
 *
 * Use it after weft_overlap() or weft_raycast_all(), so that a body of many shapes takes damage once. The
 * call needs no world, and any thread may make it.
 *
 * @return The number of hits that remain, at the front of `hits`.
 */
WEFT_API size_t weft_one_hit_each(weft_hit *hits, size_t count);

/** The most requests that are not yet finished. */
#define WEFT_MAX_REQUESTS 4096

/** Rays that the host has handed to the workers. */
typedef struct weft_request weft_request;

/**
 * Starts tracing rays on the workers, against the world as it is now. From the host only.
 *
 * The host may continue meanwhile, and may even step. `rays` is copied. `hits` must stay valid until
 * weft_finish(), and holds the answers after that call.
 *
 * @return The request; NULL if a ray is not valid, or if WEFT_MAX_REQUESTS requests are unfinished.
 */
WEFT_API weft_request *weft_submit(weft_world *w, const weft_ray *rays, weft_hit *hits, size_t count);
/** Returns whether weft_finish() would not have to wait; always true without workers. From the host only. */
WEFT_API bool weft_ready(weft_world *w, const weft_request *request);
/**
 * Helps to trace the request, waits for it, and frees it. From the host only.
 *
 * @return WEFT_ERR_MEMORY if memory ran out while checking which shapes the host has removed. Every hit's
 * `shape` is then NULL, and the request is kept, so call weft_finish() again.
 */
WEFT_API weft_status weft_finish(weft_world *w, weft_request *request);

WEFT_END_DECLARATIONS
#endif
