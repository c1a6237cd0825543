/** @file
 * Handles, statuses, errors, the allocator, and maths that gives the same bits everywhere.
 *
 * Everywhere in the API:
 * - A zero member of a struct means its default.
 * - A call that fails changes nothing, returns a status, NULL or a zero value, sets the last error and
 *   calls the world's `on_error`. A dead object is ordinary: WEFT_ERR_DEAD never calls `on_error`.
 * - An object that is NULL is WEFT_ERR_ARGUMENT, unless a call says what NULL means.
 * - A world belongs to one logic thread at a time. Worlds share nothing.
 */
#ifndef WEFT_BASE_H
#define WEFT_BASE_H

#include <chipmunk/chipmunk.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** The version of these headers. weft_version() gives the library's. */
#define WEFT_VERSION "0.1.0"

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

/** Objects, their bodies and their layers. */
typedef struct weft_world weft_world;
/** A reference to an object: compare it, store it, never dereference it. A stale one reads as dead. */
typedef struct weft_object weft_object;
/** A count of steps. */
typedef int64_t weft_tick;

/** A wait without end. */
#define WEFT_FOREVER INT64_MAX
/** The largest magnitude of a coordinate, radius, speed or angle. */
#define WEFT_MAX_COORDINATE 1e12

/** Why a call failed. */
typedef enum weft_status {
    WEFT_OK,           /**< It did not. */
    WEFT_ERR_ARGUMENT, /**< An argument is wrong. */
    WEFT_ERR_STATE,    /**< Not allowed here: weft_sleep() outside a script, weft_step() inside one. */
    WEFT_ERR_DEAD,     /**< The object does not exist in this layer. */
    WEFT_ERR_MEMORY,   /**< The allocator returned NULL. */
    WEFT_ERR_LIMIT,    /**< A stated limit was reached. */
    WEFT_ERR_IO,       /**< A file could not be read or written. */
    WEFT_ERR_FORMAT,   /**< A save is damaged, or does not fit the program. */
    WEFT_ERR_DESYNC    /**< `check_writes` or `check_replay` found a fault. */
} weft_status;

/** Where a world gets its memory. Set both functions or neither. Called on the logic thread only. */
typedef struct weft_allocator {
    /** Returns NULL on failure. `alignment` is a power of two, up to 128 KiB, and must be honoured. */
    void *(*allocate)(void *user, size_t size, size_t alignment);
    /** `size` is what `memory` was allocated with. */
    void (*release)(void *user, void *memory, size_t size);
    void *user; /**< Passed to both. */
} weft_allocator;

/** The status of this thread's last failed call. Success does not reset it. */
WEFT_API weft_status weft_last_status(void);
/** The text of this thread's last failed call. It names the call, the argument and the cause. */
WEFT_API const char *weft_last_error(void);
/** The library's version, as "major.minor.patch". */
WEFT_API const char *weft_version(void);

/**
 * The sine of an angle in radians.
 *
 * This and the next four functions are for a game's own logic. Unlike the C library's, they give the same
 * bits on every platform and in every floating-point mode. Each is within 2 ulp of the true value, for any
 * argument. Zeros, infinities and NaN give what C specifies, but `errno` is never set. Any thread may call
 * them.
 */
WEFT_API cpFloat weft_sin(cpFloat angle);
/** The cosine of an angle in radians. */
WEFT_API cpFloat weft_cos(cpFloat angle);
/** The unit vector (weft_cos(), weft_sin()), for the cost of one of them. Use it in place of `cpvforangle`.
 */
WEFT_API cpVect weft_direction(cpFloat angle);
/** The angle of the vector (x, y), from -pi to pi. Use it in place of `cpvtoangle`. */
WEFT_API cpFloat weft_atan2(cpFloat y, cpFloat x);
/** e to the power x. */
WEFT_API cpFloat weft_exp(cpFloat x);

WEFT_END_DECLARATIONS
#endif
