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

/**
 * A collision filter. Two sides collide unless they share a group, or one ignores all categories of the
 * other.
 */
typedef struct weft_filter {
    cpGroup group;        /**< Sides with the same group do not collide. Default 0: no group. */
    cpBitmask categories; /**< The categories of this side. Default: 1 for a shape, all for a query. */
    cpBitmask ignores;    /**< The categories that this side passes through. Default: none. */
} weft_filter;

/** Converts a Chipmunk filter to the weft_filter with the same effect. */
WEFT_API weft_filter weft_filter_from(cpShapeFilter filter);

/** Which members of a weft_shape give its outline. */
typedef enum weft_shape_kind {
    WEFT_CIRCLE = 1, /**< The centre `a`. */
    WEFT_SEGMENT,    /**< The ends `a` and `b`. */
    WEFT_BOX,        /**< The opposite corners `a` and `b`. */
    WEFT_POLYGON     /**< `vertices`. */
} weft_shape_kind;

/** A convex shape, in its body's coordinates. Lengths are in units. */
typedef struct weft_shape {
    weft_shape_kind kind;   /**< Which outline it has. There is no default. */
    cpVect a;               /**< A circle's centre, a segment's end or a box's corner. */
    cpVect b;               /**< A segment's other end, or a box's opposite corner. */
    cpFloat radius;         /**< Thickness added all around the outline. Default 0. */
    const cpVect *vertices; /**< A convex polygon, in either winding. Copied. */
    int vertex_count;       /**< From 3 to WEFT_MAX_VERTICES. */
    weft_filter filter;     /**< What the shape collides with. Default: everything. */
    bool sensor;            /**< Blocks nothing, and causes ENTER and LEAVE events. Default off. */
    /**
     * If not zero, the shape blocks only what comes from this direction: (0, 1) for a platform. The direction
     * turns with the body. Default: solid from all sides.
     */
    cpVect one_way;
    cpFloat friction;   /**< For rigid bodies. The values of the two shapes are multiplied. Default 0. */
    cpFloat elasticity; /**< For rigid bodies. The values of the two shapes are multiplied. Default 0. */
    /**
     * Mass per unit of area. If any shape of a body has one, the shapes without one weigh nothing. Default 0.
     */
    cpFloat density;
    /**
     * Makes a conveyor for rigid bodies and characters. Units per second, clockwise around the shape, so a
     * positive speed moves the top to the right. Default 0.
     */
    cpFloat surface_speed;
    /**
     * For rigid bodies: `torque against rolling / (normal force * radius)`. The greater value of the two
     * shapes is used. Default 0.
     */
    cpFloat rolling_resistance;
    /**
     * The largest impulse that the shape takes from one rigid body in one tick. Default 0: no limit.
     *
     * A larger impulse sets `broke` in the WEFT_BUMP, and the two pass through each other until they
     * separate. Weft does not remove the shape.
     */
    cpFloat strength;
    int material; /**< For the game, such as the sound of a footstep. Weft only stores it. Default 0. */
} weft_shape;

/** Returns a circle centred on the origin. Shapes are checked when they are used, not here. */
WEFT_API weft_shape weft_circle(cpFloat radius);
/** Returns a box centred on the origin. */
WEFT_API weft_shape weft_box(cpFloat width, cpFloat height);
/** Returns a segment, or a capsule if `radius` is more than 0. */
WEFT_API weft_shape weft_segment(cpVect a, cpVect b, cpFloat radius);
/** Returns a polygon. `vertices` must stay valid until a call such as weft_set_body() copies them. */
WEFT_API weft_shape weft_polygon(const cpVect *vertices, int count, cpFloat radius);

/**
 * Cuts a simple polygon, concave or not and in either winding, into convex polygons.
 *
 * Each piece is a copy of `like` with a new outline. `shapes` needs room for `count` shapes. `storage` holds
 * their vertices, and needs room for `3 * count`. Repeated and collinear vertices are allowed. The call needs
 * no world, and any thread may make it.
 *
 * @return The number of pieces. On an error, as when the outline crosses or touches itself, the result is 0,
 * nothing is written, and weft_last_error() names the cause and the place.
 */
WEFT_API size_t weft_decompose(const cpVect *outline, size_t count, weft_shape like, weft_shape *shapes,
                               cpVect *storage);

WEFT_END_DECLARATIONS
#endif
