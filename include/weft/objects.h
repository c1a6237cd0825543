/** @file
 * Types, objects, their arrays and accelerated fields.
 */
#ifndef WEFT_OBJECTS_H
#define WEFT_OBJECTS_H

#include <weft/events.h>

WEFT_BEGIN_DECLARATIONS

/** The largest struct of an object. More goes in a weft_array. */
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
    const char *name;      /**< Unique in its type. Saves know the member by it. */
    weft_member_kind kind; /**< What it holds. */
    size_t offset;         /**< In the struct. */
    size_t size;           /**< Of one element. */
    size_t count;          /**< Of elements. */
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
 * A kind of object. It is not copied: it must stay, unchanged, while any layer, history or journal has one.
 *
 * In `script` and `think`, `data` is the object's own struct, writable, and aligned to 16 bytes.
 */
typedef struct weft_type {
    const char *name; /**< For messages, hashes and saves. */
    size_t size;      /**< Of the struct: at most WEFT_MAX_OBJECT_SIZE. */
    /**
     * The object's life, from the first step after its spawn. Returning destroys `self`. `data` is valid
     * for the script's whole life, but nobody else may use that pointer, or one to a local, while it waits.
     */
    void (*script)(weft_world *w, weft_object *self, void *data);
    /**
     * In place of `script`: called once per event. It cannot wait. Returns the ticks until its next
     * WEFT_TIMER, WEFT_FOREVER for none, or 0 to keep the timer as it is.
     */
    weft_tick (*think)(weft_world *w, weft_object *self, void *data, weft_event why);
    const weft_member *members; /**< What is hashed and saved. Arrays must be declared here. */
    size_t member_count;        /**< Of `members`. */
    void *user;                 /**< The game's own. */
    /**
     * Its `script` continues in mid-call after a load, in any process. Weft keeps a journal of the answers
     * that the script gets, and a load runs it again from its top against that. So `members` must declare all
     * that the script uses, and a lifelong script ends each round with weft_repeat().
     */
    bool resumable;
    /** Change it with the script's code. A save of another revision restarts the script, and a snapshot of
     * one is refused. */
    int revision;
} weft_type;

/**
 * Makes an object. Spawned within a step, it runs in that step; otherwise in the next.
 *
 * @param w The world.
 * @param type NULL for an object with no data and no behaviour.
 * @param data `type->size` bytes to copy, or NULL for zeros. Its arrays are shared, not taken.
 */
WEFT_API weft_object *weft_spawn(weft_world *w, const weft_type *type, const void *data);
/** Ends an object, with its body, fields and stack. Called on a script's own object, it does not return. */
WEFT_API weft_status weft_destroy(weft_world *w, weft_object *object);
/** Whether the object exists in the current layer. NULL does not. */
WEFT_API bool weft_alive(weft_world *w, weft_object *object);

/**
 * The object's struct in the current layer, or NULL when it is dead.
 *
 * Good until the next wait, step, load or call on layers, or until that object is written or destroyed.
 */
WEFT_API const void *weft_read(weft_world *w, weft_object *object);
/**
 * The object's struct, to change: cloned first if another layer shares it. NULL when it is dead.
 *
 * Good until the next wait, step, load or call on layers, or until that object is destroyed.
 */
WEFT_API void *weft_write(weft_world *w, weft_object *object);

/** The type it was spawned with; NULL when it is dead. */
WEFT_API const weft_type *weft_type_of(weft_world *w, weft_object *object);
/** Its number, counted from 1 in order of spawning; 0 when it is dead. Equal after rollback and load. */
WEFT_API uint64_t weft_id(weft_world *w, weft_object *object);
/** The object with this id in the current layer, or NULL. */
WEFT_API weft_object *weft_find(weft_world *w, uint64_t id);
/**
 * Walks the objects in id order. Start with `previous` NULL; NULL is the end.
 *
 * `previous` may be the object just destroyed. One that died longer ago may end the walk with WEFT_ERR_DEAD,
 * and whether it does depends on other layers; so do not keep a walk's place across a wait in which that
 * object may die. `type` NULL means all.
 */
WEFT_API weft_object *weft_next(weft_world *w, const weft_type *type, weft_object *previous);

/**
 * A string or an array that clones share until one writes. NULL is the empty array.
 *
 * It lives in a declared member. Never assign one: use weft_array_copy(). In the calls below, `member`
 * points inside what weft_write() gave for `owner`, or inside `data`. Pointers last as weft_read()'s do,
 * or until that member is next written. What weft_array_write() gave also ends when the array is shared, by
 * weft_array_copy() or weft_spawn().
 */
typedef struct weft_array weft_array;

/** In bytes. A string's end mark is not counted. */
WEFT_API size_t weft_array_size(const weft_array *array);
/** The bytes, aligned to 16; NULL if there are none. */
WEFT_API const void *weft_array_read(const weft_array *array);
/** Makes the array the owner's alone, and `size` bytes long; new bytes are zero. NULL for size 0. */
WEFT_API void *weft_array_write(weft_world *w, weft_object *owner, weft_array **member, size_t size);
/** Makes `member` share `from`. */
WEFT_API weft_status weft_array_copy(weft_world *w, weft_object *owner, weft_array **member,
                                     const weft_array *from);
/** Copies text into `member`. */
WEFT_API weft_status weft_string_set(weft_world *w, weft_object *owner, weft_array **member,
                                     const char *text);
/** The array as text, always terminated; "" for the empty array. */
WEFT_API const char *weft_string(const weft_array *array);

/**
 * An accelerated field: a sparse value beside every object, in every layer.
 *
 * 0 is absent and takes no memory. Fields are forked, but never hashed or saved.
 */
typedef struct weft_field weft_field;

/** Makes a field that is 0 for every object. */
WEFT_API weft_field *weft_field_create(weft_world *w);
/** Ends a field, in all layers. NULL does nothing. */
WEFT_API void weft_field_destroy(weft_world *w, weft_field *field);
/** The object's value; 0 when it is dead. */
WEFT_API uint64_t weft_field_get(weft_world *w, const weft_field *field, weft_object *object);
/** Sets the object's value. The object is not cloned. */
WEFT_API weft_status weft_field_set(weft_world *w, weft_field *field, weft_object *object, uint64_t value);
/** Sets the bits under `mask` to those of `bits`, and keeps the others. */
WEFT_API weft_status weft_field_set_bits(weft_world *w, weft_field *field, weft_object *object, uint64_t bits,
                                         uint64_t mask);
/** Sets every value in the current layer to 0. Touches no object. */
WEFT_API void weft_field_clear(weft_world *w, weft_field *field);
/** How many objects of the current layer have a value. */
WEFT_API size_t weft_field_count(weft_world *w, const weft_field *field);

WEFT_END_DECLARATIONS
#endif
