/* The digest of a call's arguments, by which a replay sees that a script has strayed.
 *
 * The digest covers fields, but no padding and no address. A reference may be dead, and then has no id, so
 * references are set aside to be stored and compared. A field at its default adds nothing, so a struct can
 * gain members without changing the digests in older saves. Arguments have not been checked yet. */
#ifndef WEFT_JOURNAL_ARGUMENTS_H
#define WEFT_JOURNAL_ARGUMENTS_H

#include "schema/values.h"
#include "world/world.h"

/* Arguments that take more than one parameter of the call. */
typedef struct ray_list {
    const weft_ray *items;
    size_t count;
} ray_list;

typedef struct object_list {
    weft_object *const *items;
    size_t count;
} object_list;

typedef struct vector_list {
    const cpVect *items;
    size_t count;
} vector_list;

typedef struct typed_data {
    const weft_type *type;
    const void *data;
} typed_data;

/* A body's definition whose shapes the call does not look at. */
typedef struct settings_only {
    const weft_body_def *def;
} settings_only;

/* A pointer that a waiting call reads or writes through after its wait. Only whether the pointer is NULL
 * counts. */
typedef struct kept_pointer {
    const void *address;
} kept_pointer;

/* The factor is odd. The shift lets the sign of a number reach the other bits. */
static inline uint64_t digest_term(uint64_t word, uint64_t factor) {
    return (word ^ word >> 32) * factor;
}

static inline uint64_t digest_next(uint64_t digest, uint64_t word) {
    return digest_term(digest + 1, 0x9e3779b97f4a7c15U) + digest_term(word, 0xd6e8feb86659fd93U);
}

/* The sign of a NaN depends on the processor and the compiler, so all count as one. */
static inline uint64_t digest_bits(uint64_t bits) {
    return bits << 1 > bits_of(INFINITY) << 1 ? UINT64_MAX : bits;
}

uint64_t digest_other_object(weft_world *w, const weft_object *object);

static inline uint64_t digest_object(weft_world *w, const weft_object *object) {
    return !object ? 0 : object == w->scheduler.running->reference ? 1 : digest_other_object(w, object);
}

uint64_t digest_ray_at(weft_world *w, const weft_ray *ray);
uint64_t digest_scope(weft_world *w, weft_scope scope);
uint64_t digest_shape(weft_world *w, weft_shape shape);
uint64_t digest_message(weft_world *w, weft_message message);
uint64_t digest_joint_def(weft_world *w, weft_joint_def def);
uint64_t digest_character_def(weft_world *w, weft_character_def def);
uint64_t digest_body_def(weft_world *w, const weft_body_def *def);
uint64_t digest_settings(weft_world *w, settings_only settings);
uint64_t digest_type(weft_world *w, const weft_type *type);
uint64_t digest_text(weft_world *w, const char *text);
uint64_t digest_typed_data(weft_world *w, typed_data given);
uint64_t digest_rays(weft_world *w, ray_list rays);
uint64_t digest_objects(weft_world *w, object_list objects);
uint64_t digest_vectors(weft_world *w, vector_list vectors);
uint64_t digest_kept_pointer(weft_world *w, kept_pointer kept);

#define DIGEST_BY(name, type, expression)                \
    static inline uint64_t name(weft_world *w, type x) { \
        (void)w, (void)x;                                \
        return expression;                               \
    }

DIGEST_BY(digest_world, const weft_world *, 0)
DIGEST_BY(digest_signed, long long, (uint64_t)x)
DIGEST_BY(digest_unsigned, unsigned long long, x)
DIGEST_BY(digest_number, cpFloat, digest_bits(bits_of(x)))
DIGEST_BY(digest_vector, cpVect, digest_next(digest_number(w, x.x), digest_number(w, x.y)))
DIGEST_BY(digest_ray, weft_ray, digest_ray_at(w, &x))
DIGEST_BY(digest_array, const weft_array *, blob_size(x))
DIGEST_BY(digest_presence, const void *, x != NULL)

/* An argument of any other type does not compile. */
/* clang-format off */
#define DIGEST_OF(w, x)                                                                            \
    _Generic((x),                                                                                  \
        weft_world *: digest_world, const weft_world *: digest_world,                              \
        int: digest_signed, long: digest_signed, long long: digest_signed,                         \
        bool: digest_unsigned, unsigned: digest_unsigned, unsigned long: digest_unsigned,          \
        unsigned long long: digest_unsigned,                                                       \
        cpFloat: digest_number, cpVect: digest_vector, weft_object *: digest_object,               \
        weft_ray: digest_ray, weft_scope: digest_scope, weft_shape: digest_shape,                  \
        weft_message: digest_message, weft_joint_def: digest_joint_def,                            \
        weft_character_def: digest_character_def, const weft_body_def *: digest_body_def,          \
        settings_only: digest_settings, const weft_type *: digest_type, const char *: digest_text, \
        const weft_array *: digest_array, typed_data: digest_typed_data, ray_list: digest_rays,    \
        object_list: digest_objects, vector_list: digest_vectors, kept_pointer: digest_kept_pointer, \
        weft_field *: digest_presence, const weft_field *: digest_presence, cpShape *: digest_presence, \
        weft_array **: digest_presence, size_t *: digest_presence, weft_body_def *: digest_presence, \
        weft_shape *: digest_presence, weft_pose *: digest_presence, weft_event *: digest_presence, \
        weft_joint_info *: digest_presence)(w, x)
/* clang-format on */

/* Adds from one to seven arguments to the variable `digest`, from left to right. */
#define DIGEST_ALL(w, digest, ...)                                                                       \
    DIGEST_PICK(__VA_ARGS__, DIGEST_7, DIGEST_6, DIGEST_5, DIGEST_4, DIGEST_3, DIGEST_2, DIGEST_1, none) \
    (w, digest, __VA_ARGS__)
#define DIGEST_PICK(a, b, c, d, e, f, g, chosen, ...) chosen
#define DIGEST_1(w, digest, x) ((digest) = digest_next(digest, DIGEST_OF(w, x)))
#define DIGEST_2(w, digest, x, ...) (DIGEST_1(w, digest, x), DIGEST_1(w, digest, __VA_ARGS__))
#define DIGEST_3(w, digest, x, ...) (DIGEST_1(w, digest, x), DIGEST_2(w, digest, __VA_ARGS__))
#define DIGEST_4(w, digest, x, ...) (DIGEST_1(w, digest, x), DIGEST_3(w, digest, __VA_ARGS__))
#define DIGEST_5(w, digest, x, ...) (DIGEST_1(w, digest, x), DIGEST_4(w, digest, __VA_ARGS__))
#define DIGEST_6(w, digest, x, ...) (DIGEST_1(w, digest, x), DIGEST_5(w, digest, __VA_ARGS__))
#define DIGEST_7(w, digest, x, ...) (DIGEST_1(w, digest, x), DIGEST_6(w, digest, __VA_ARGS__))

#endif
