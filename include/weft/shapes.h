/** @file
 * Shapes and filters.
 */
#ifndef WEFT_SHAPES_H
#define WEFT_SHAPES_H

#include <weft/base.h>

WEFT_BEGIN_DECLARATIONS

/** The most vertices in a weft_shape. The host's polygons may have any number. */
#define WEFT_MAX_VERTICES 256
/** The most vertices in an outline for weft_decompose(). */
#define WEFT_MAX_OUTLINE 32768

/** Two sides meet unless they share a group, or one ignores all the other's categories. */
typedef struct weft_filter {
    cpGroup group;        /**< 0 is no group. */
    cpBitmask categories; /**< What this side is. Default: 1 for a shape, all for a query. */
    cpBitmask ignores;    /**< The categories that it passes through. */
} weft_filter;

/** The filter that means what Chipmunk's does. */
WEFT_API weft_filter weft_filter_from(cpShapeFilter filter);

/** Which members of a weft_shape give its outline. */
typedef enum weft_shape_kind {
    WEFT_CIRCLE = 1, /**< The centre `a`. */
    WEFT_SEGMENT,    /**< The ends `a` and `b`. */
    WEFT_BOX,        /**< The opposite corners `a` and `b`. */
    WEFT_POLYGON     /**< `vertices`. */
} weft_shape_kind;

/** A convex shape, in its body's own coordinates. */
typedef struct weft_shape {
    weft_shape_kind kind;   /**< Its outline. */
    cpVect a;               /**< A circle's centre, a segment's end or a box's corner. */
    cpVect b;               /**< A segment's other end, or a box's opposite corner. */
    cpFloat radius;         /**< Added all round the outline. */
    const cpVect *vertices; /**< Convex, in either winding. Copied. */
    int vertex_count;       /**< From 3 to WEFT_MAX_VERTICES. */
    weft_filter filter;     /**< What it meets. */
    bool sensor;            /**< Blocks nothing, and gives ENTER and LEAVE. */
    /** If set, solid only to what comes from this side: (0, 1) for a platform. It turns with the body. */
    cpVect one_way;
    cpFloat friction;   /**< For rigid bodies. The two sides' values multiply. */
    cpFloat elasticity; /**< For rigid bodies. The two sides' values multiply. */
    /** Mass for each unit of area. If any of a body's shapes has one, those that have none weigh nothing. */
    cpFloat density;
    /** For rigid bodies and characters: a conveyor. Units a second, clockwise round the shape, so that its
     * top moves right. */
    cpFloat surface_speed;
    /** For rigid bodies: the torque against rolling, over normal force times radius. The greater side's
     * counts. */
    cpFloat rolling_resistance;
    /** The most impulse that it takes from one rigid body in a tick. Past it the WEFT_BUMP has `broke`, and
     * that pair passes freely until it parts. The shape stays, for the game to remove. 0 is no limit. */
    cpFloat strength;
    int material; /**< The game's own, such as the sound of a footstep. Weft only keeps it. */
} weft_shape;

/** A circle around the origin. */
WEFT_API weft_shape weft_circle(cpFloat radius);
/** A box around the origin. */
WEFT_API weft_shape weft_box(cpFloat width, cpFloat height);
/** A segment, or with a radius a capsule. */
WEFT_API weft_shape weft_segment(cpVect a, cpVect b, cpFloat radius);
/** A polygon. It points to `vertices` until a call copies them. */
WEFT_API weft_shape weft_polygon(const cpVect *vertices, int count, cpFloat radius);

/**
 * Cuts a simple polygon, concave or not and in either winding, into convex polygons.
 *
 * Each piece copies `like` in all but its outline. `shapes` needs room for `count` shapes, and `storage`,
 * which holds their vertices, for 3 * `count`. Repeated and collinear vertices do no harm. It needs no world,
 * and any thread may call it.
 *
 * @return How many pieces. On an error, as when the outline crosses or touches itself, it is 0, nothing is
 * written, and weft_last_error() names the cause and the place.
 */
WEFT_API size_t weft_decompose(const cpVect *outline, size_t count, weft_shape like, weft_shape *shapes,
                               cpVect *storage);

WEFT_END_DECLARATIONS
#endif
