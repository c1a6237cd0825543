/** @file
 * Types, objects, their arrays and accelerated fields.
 */
#ifndef WEFT_OBJECTS_H
#define WEFT_OBJECTS_H

#include <weft/events.h>

WEFT_BEGIN_DECLARATIONS

/** The most bytes in an object's struct. Keep larger data in a weft_array. */
#define WEFT_MAX_OBJECT_SIZE 16384
/** The most bytes in a weft_array. */
#define WEFT_MAX_ARRAY_SIZE ((size_t)1 << 30)
/** The most accelerated fields at a time. */
#define WEFT_MAX_FIELDS 256

/** How a member is hashed and saved. */
typedef enum weft_member_kind {
    WEFT_MEMBER_INT = 1,  /**< Signed, of 1, 2, 4 or 8 bytes. */
    WEFT_MEMBER_UINT,     /**< Unsigned or bool, of 1, 2, 4 or 8 bytes. */
    WEFT_MEMBER_FLOAT,    /**< A float or a double. */
    WEFT_MEMBER_VECT,     /**< A cpVect. */
    WEFT_MEMBER_BYTES,    /**< Plain bytes: no pointers, no padding. */
    WEFT_MEMBER_REF,      /**< A `weft_object *`. */
    WEFT_MEMBER_ARRAY,    /**< A `weft_array *` of plain bytes or text. */
    WEFT_MEMBER_REF_ARRAY /**< A `weft_array *` of `weft_object *`. */
} weft_member_kind;

/** One member of an object's struct. Write it with WEFT_MEMBER() or WEFT_FIXED_ARRAY(). */
typedef struct weft_member {
    const char *name;      /**< Unique within its type. A load matches members by name. */
    weft_member_kind kind; /**< What the member holds. */
    size_t offset;         /**< Bytes from the start of the struct. */
    size_t size;           /**< Bytes in one element. */
    size_t count;          /**< Number of elements: 1, unless the member is a C array. */
} weft_member;

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression) */
/* clang-format off */
/** Declares the member `name` of the struct `type`. */
#define WEFT_MEMBER(type, name, kind) {#name, kind, offsetof(type, name), sizeof(((type *)0)->name), 1}
/** Declares a member that is a C array; `kind` is that of its elements. */
#define WEFT_FIXED_ARRAY(type, name, kind)                            \
    {#name, kind, offsetof(type, name), sizeof(((type *)0)->name[0]), \
     sizeof(((type *)0)->name) / sizeof(((type *)0)->name[0])}
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression) */

/**
 * A kind of object: its struct, and its behaviour, which is `script`, `think` or neither.
 *
 * Weft does not copy a type. It must stay valid and unchanged while any layer, history or journal has an
 * object of it, so make it `static const`. `script` and `think` run on the logic thread. Their `data` is the
 * object's own struct, writable and aligned to 16 bytes.
 */
typedef struct weft_type {
    /** Used in error messages, hashes and saves. A type that is saved needs a unique name. */
    const char *name;
    size_t size; /**< Bytes in the struct, up to WEFT_MAX_OBJECT_SIZE. Default 0: no data. */
    /**
     * Runs for the object's whole life. When it returns, `self` is destroyed. Default: none.
     *
     * `data` stays valid across waits. While the script waits, no other code may use `data` or a pointer to
     * one of its locals. weft/scripts.h has the rules for waiting.
     */
    void (*script)(weft_world *w, weft_object *self, void *data);
    /**
     * An alternative to `script`: called once for each event. It cannot wait. Default: none.
     *
     * It returns the ticks until its next WEFT_TIMER, WEFT_FOREVER to cancel the timer, or 0 to leave the
     * timer as it is. A timer fires once.
     *
     * @warning Every delay that is returned replaces the timer. A function that returns a delay for every
     * event postpones its timer each time, perhaps for ever. Return the delay for WEFT_STARTED and
     * WEFT_TIMER, and 0 for other events.
     */
    weft_tick (*think)(weft_world *w, weft_object *self, void *data, weft_event why);
    /**
     * The members that are hashed and saved. Every weft_array must be among them. Default: none.
     *
     * @warning A member that is left out loads as zero. No error is reported, and weft_hash() is equal before
     * and after, since the hash skips that member too. Declare every member, and check `member_count`.
     */
    const weft_member *members;
    size_t member_count; /**< Number of entries in `members`. */
    void *user;          /**< For the game. Weft does not use it. */
    /**
     * Whether `script` continues in mid-call after a load, in any process. Default: it restarts from the top.
     *
     * Weft records the result of each call that the script makes in a *journal*. A load runs the script again
     * with those results. So `members` must declare all the data that the script uses, and a script that
     * never ends must call weft_repeat() in place of an endless loop.
     */
    bool resumable;
    /**
     * Change this number whenever the script's code changes. If a save has another revision, weft_load()
     * restarts the script, and weft_restore() fails. Default 0.
     */
    int revision;
} weft_type;

/**
 * Creates an object. If it is spawned within a step, it first runs in that step; otherwise in the next.
 *
 * @param w The world.
 * @param type NULL for an object with no data and no behaviour.
 * @param data `type->size` bytes to copy, or NULL for zeros. Arrays in it are shared with their owner.
 * @return The object; NULL on failure, as when `type` is not valid.
 */
WEFT_API weft_object *weft_spawn(weft_world *w, const weft_type *type, const void *data);
/**
 * Destroys an object, with its body, joints, field values and stack.
 *
 * If a script destroys its own object, the call does not return.
 */
WEFT_API weft_status weft_destroy(weft_world *w, weft_object *object);
/** Returns whether the object exists in the current layer. For NULL the result is false, with no error. */
WEFT_API bool weft_alive(weft_world *w, weft_object *object);

/**
 * Returns the object's struct in the current layer, or NULL if the object is dead.
 *
 * The pointer is valid until the next wait, step, load or call on layers, or until the object is written or
 * destroyed.
 */
WEFT_API const void *weft_read(weft_world *w, weft_object *object);
/**
 * Returns the object's struct for writing, or NULL if the object is dead.
 *
 * If another layer shares the struct, it is copied first. The pointer is valid until the next wait, step,
 * load or call on layers, or until the object is destroyed.
 */
WEFT_API void *weft_write(weft_world *w, weft_object *object);

/** Returns the type that the object was spawned with, or NULL if the object is dead. */
WEFT_API const weft_type *weft_type_of(weft_world *w, weft_object *object);
/**
 * Returns the object's id, or 0 if the object is dead. Ids count from 1 in spawn order, and survive a load.
 *
 * @warning A rollback also rewinds the count. If the replay spawns different objects, or in a different
 * order, an id from the first run can name another object. After a rollback, look up again every id that was
 * given out in the replayed ticks, for example by a key in the object's struct.
 */
WEFT_API uint64_t weft_id(weft_world *w, weft_object *object);
/** Returns the object that has this id in the current layer, or NULL. See the warning at weft_id(). */
WEFT_API weft_object *weft_find(weft_world *w, uint64_t id);
/**
 * Iterates over the objects of `type`, or over all objects if `type` is NULL, in id order.
 *
 * Start with `previous` NULL. `previous` may be the object that was just destroyed. If it died earlier, the
 * iteration may end with WEFT_ERR_DEAD, depending on other layers. So do not keep `previous` across a wait in
 * which it may die.
 *
 * @return The next object, or NULL at the end.
 */
WEFT_API weft_object *weft_next(weft_world *w, const weft_type *type, weft_object *previous);

/**
 * A string or an array, shared by copy-on-write. NULL is the empty array.
 *
 * An array must be in a declared member. Never assign one: use weft_array_copy(). In the calls below,
 * `member` points into the struct that weft_write() returned for `owner`, or into a behaviour's `data`.
 *
 * A pointer to the contents is valid as long as one from weft_read(), or until that member is next written. A
 * pointer from weft_array_write() also becomes invalid when weft_array_copy() or weft_spawn() shares the
 * array.
 */
typedef struct weft_array weft_array;

/** Returns the size in bytes, without a string's terminating zero. */
WEFT_API size_t weft_array_size(const weft_array *array);
/** Returns the bytes, aligned to 16; NULL if the array is empty. */
WEFT_API const void *weft_array_read(const weft_array *array);
/**
 * Resizes the array to `size` bytes, and copies it first if it is shared. New bytes are zero.
 *
 * @return The bytes, for writing; NULL if `size` is 0, and on failure.
 */
WEFT_API void *weft_array_write(weft_world *w, weft_object *owner, weft_array **member, size_t size);
/** Makes `member` share the array `from`, which must belong to the same world. */
WEFT_API weft_status weft_array_copy(weft_world *w, weft_object *owner, weft_array **member,
                                     const weft_array *from);
/** Copies `text`, which must not be NULL, into `member`. */
WEFT_API weft_status weft_string_set(weft_world *w, weft_object *owner, weft_array **member,
                                     const char *text);
/** Returns the array as zero-terminated text; "" for the empty array. */
WEFT_API const char *weft_string(const weft_array *array);

/**
 * An accelerated field: a sparse 64-bit value for each object, in each layer.
 *
 * A value of 0 takes no memory. Fields are forked, and are in snapshots, but not in hashes or saves.
 */
typedef struct weft_field weft_field;

/** Creates a field that is 0 for every object. Returns NULL if there are WEFT_MAX_FIELDS already. */
WEFT_API weft_field *weft_field_create(weft_world *w);
/** Destroys a field, in all layers. NULL does nothing. */
WEFT_API void weft_field_destroy(weft_world *w, weft_field *field);
/** Returns the object's value, or 0 if the object is dead. */
WEFT_API uint64_t weft_field_get(weft_world *w, const weft_field *field, weft_object *object);
/** Sets the object's value. The object's struct is not copied. */
WEFT_API weft_status weft_field_set(weft_world *w, weft_field *field, weft_object *object, uint64_t value);
/** Sets the object's value to `(value & ~mask) | (bits & mask)`. */
WEFT_API weft_status weft_field_set_bits(weft_world *w, weft_field *field, weft_object *object, uint64_t bits,
                                         uint64_t mask);
/** Sets every value in the current layer to 0, without visiting the objects. */
WEFT_API void weft_field_clear(weft_world *w, weft_field *field);
/** Returns how many objects of the current layer have a value other than 0. */
WEFT_API size_t weft_field_count(weft_world *w, const weft_field *field);

WEFT_END_DECLARATIONS
#endif
