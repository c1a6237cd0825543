/** @file
 * Handles, statuses, errors, the allocator, and maths that gives the same bits everywhere.
 *
 * Terms:
 * - The *host* is the game's code that calls Weft between steps, outside any script or `think` function.
 * - The *logic thread* is the thread that calls Weft. A world has one at a time. Worlds share nothing.
 * - A *unit* is the game's unit of length: a metre, unless the world sets `units_per_meter`.
 *
 * Rules for the whole API:
 * - A struct member that is zero means its default.
 * - A call that fails changes nothing, and returns a status, NULL or a zero value. It sets the last error and
 *   calls the world's `on_error`. A dead object is normal, so WEFT_ERR_DEAD never calls `on_error`.
 * - A NULL object is WEFT_ERR_ARGUMENT, unless the call says what NULL means. So is a number that is not
 *   finite, unless the call allows INFINITY.
 * - A call that is "from the host only" fails with WEFT_ERR_STATE inside a step or a callback.
 */
#ifndef WEFT_BASE_H
#define WEFT_BASE_H

#include <chipmunk/chipmunk.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** The version of these headers. weft_version() gives the library's. */
#define WEFT_VERSION "0.2.0"

/** @cond */
#if defined(_WIN32) || !defined(__GNUC__)
#define WEFT_API /* weft.def lists what the DLL exports, so one header serves it and the static library. */
#else
#define WEFT_API __attribute__((visibility("default")))
#endif
#ifdef __cplusplus
#define WEFT_BEGIN_DECLARATIONS extern "C" {
#define WEFT_END_DECLARATIONS }
#define WEFT_STATIC_ASSERT static_assert
#else
#define WEFT_BEGIN_DECLARATIONS
#define WEFT_END_DECLARATIONS
#define WEFT_STATIC_ASSERT _Static_assert
#endif
WEFT_STATIC_ASSERT(sizeof(cpFloat) == sizeof(double), "Weft needs Chipmunk built with doubles");
WEFT_STATIC_ASSERT(sizeof(void *) == 8, "Weft needs a 64-bit target");
/** @endcond */

WEFT_BEGIN_DECLARATIONS

/** A simulation: objects, their bodies, and the layers that hold them. */
typedef struct weft_world weft_world;
/**
 * A reference to an object. Compare it and store it, but never dereference it. Once the object is destroyed,
 * the reference reads as dead, and never as another object.
 */
typedef struct weft_object weft_object;
/** A time or a duration, counted in steps. */
typedef int64_t weft_tick;

/** A timeout or a delay that never ends. */
#define WEFT_FOREVER INT64_MAX
/** The largest magnitude of a coordinate, radius, speed or angle. */
#define WEFT_MAX_COORDINATE 1e12

/** Why a call failed. */
typedef enum weft_status {
    WEFT_OK,           /**< The call succeeded. */
    WEFT_ERR_ARGUMENT, /**< An argument is wrong. */
    WEFT_ERR_STATE,    /**< Not allowed now, such as weft_sleep() outside a script. */
    WEFT_ERR_DEAD,     /**< The object does not exist in the current layer. */
    WEFT_ERR_MEMORY,   /**< The allocator returned NULL. */
    WEFT_ERR_LIMIT,    /**< A documented limit was reached. */
    WEFT_ERR_IO,       /**< A file could not be read or written. */
    WEFT_ERR_FORMAT,   /**< A save is damaged, or does not fit the program. */
    WEFT_ERR_DESYNC    /**< A debug check found a fault, or a script differs from its journal. */
} weft_status;

/** A world's source of memory. Set both functions or neither. Only the logic thread calls them. */
typedef struct weft_allocator {
    /**
     * Returns `size` bytes, or NULL on failure. The address must be a multiple of `alignment`, which is a
     * power of two up to 128 KiB.
     */
    void *(*allocate)(void *user, size_t size, size_t alignment);
    /** Frees `memory`. `size` is the size that was passed to `allocate`. */
    void (*release)(void *user, void *memory, size_t size);
    void *user; /**< Passed to both functions. */
} weft_allocator;

/** Returns the status of this thread's last failed call. A successful call does not reset it. */
WEFT_API weft_status weft_last_status(void);
/**
 * Returns the message of this thread's last failed call, which names the call, the argument and the cause.
 *
 * The text is thread-local, and the next failure overwrites it. A script must copy it before a wait.
 */
WEFT_API const char *weft_last_error(void);
/** Returns the library's version, as "major.minor.patch". */
WEFT_API const char *weft_version(void);

/**
 * Returns the sine of an angle in radians.
 *
 * Use this function and the next four in the game's own logic. Unlike the C library's functions, they give
 * the same bits on every platform and in every floating-point mode. Each is within 2 ulp of the true value,
 * for any argument. Zeros, infinities and NaN give what C specifies, but `errno` is never set. Any thread may
 * call them.
 */
WEFT_API cpFloat weft_sin(cpFloat angle);
/** Returns the cosine of an angle in radians. */
WEFT_API cpFloat weft_cos(cpFloat angle);
/** Returns (weft_cos(), weft_sin()), for the cost of one of them. Use it in place of `cpvforangle`. */
WEFT_API cpVect weft_direction(cpFloat angle);
/** Returns the angle of the vector (x, y), from -pi to pi. Use it in place of `cpvtoangle`. */
WEFT_API cpFloat weft_atan2(cpFloat y, cpFloat x);
/** Returns e to the power x. */
WEFT_API cpFloat weft_exp(cpFloat x);

WEFT_END_DECLARATIONS
#endif
