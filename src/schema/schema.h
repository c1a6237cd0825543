/* One description of each state record. It drives hashing, saving, loading and validation.
 *
 * A record is a plain struct. A list of all its members follows it, in the struct's order:
 *
 *     #define LAMP_MEMBERS(M)                            \
 *         M(NUMBER, power, 1, RANGE_SIZE, .initial = 60) \
 *         M(BOOL, lit, 2)                                \
 *         M(CACHE, heat)
 *     SCHEMA(lamp, LAMP_MEMBERS)
 *
 * That defines lamp_schema(). It does not compile unless the list is complete. A member may be a path, as in
 * `filter.group` or `impulses[1]`; an array is listed element by element.
 *
 * A member that is state is a *field*. `since` is the first version of the save format that has it.
 *
 *     NUMBER, member, since, range        A double or a float.
 *     VECTOR, member, since, range        A struct of two of those, x and y. The range is that of each.
 *     UNSIGNED, member, since, range      An enum, or any integer that is never negative.
 *     SIGNED, member, since, range
 *     BOOL, member, since
 *     TICK, member, since                 A tick that is not in the future.
 *     ID, member, since                   Of an object, living or not, or of a shape of the host's; or 0.
 *     IDENTITY, member, reference, since  An ID, and the member that holds that object's reference.
 *     REFERENCE, member, since            Any weft_object pointer.
 *
 * A field's default is 0, unless its line ends with `.initial` for a number or `.initial_integer` for an
 * integer. A save leaves out a field that has its default, and an older save gives it that.
 *
 * Each other member says why it is no field:
 *
 *     PART, member      State with a schema of its own, or a container. Its owner hashes and saves it.
 *     DERIVED, member   It follows from the state, and a load works it out.
 *     CACHE, member     No result depends on it.
 *     UNSAVED, member   The manual says that a load does not bring it back.
 *
 * A save has the fields in the order of the list. So the fields of a released version keep their order and
 * their defaults, and a new field may go anywhere, except that a journal numbers the fields of the schemas in
 * journal/schemas.h and of those that they include. There a new field goes last. Fields that stand next to
 * each other in the struct may be listed in another order. */
#ifndef WEFT_SCHEMA_SCHEMA_H
#define WEFT_SCHEMA_SCHEMA_H

#include "schema/complete.h"

#include <float.h>
#include <weft/base.h>

/* The version of the format that is written. */
enum { SAVE_VERSION = 2 };

typedef enum schema_type {
    SCHEMA_NUMBER,
    SCHEMA_VECTOR,
    SCHEMA_UNSIGNED,
    SCHEMA_SIGNED,
    SCHEMA_TICK,
    SCHEMA_ID,
    SCHEMA_IDENTITY,
    SCHEMA_REFERENCE
} schema_type;

typedef struct schema_field {
    const char *name;
    schema_type type;
    unsigned since;
    size_t offset, size;  /* For a vector these describe x, and for an identity the id. */
    size_t second_offset; /* The offset of a vector's y, or of an identity's reference. */

    bool any;                     /* The field has no range. A number may even be NaN. */
    cpFloat least, most, initial; /* The range and the default of a NUMBER or VECTOR. */
    int64_t least_integer, most_integer, initial_integer;
    const char *enum_name; /* NULL if the field is not an enum. */
    unsigned tags;         /* Bits that the record's owner gives a meaning. */
} schema_field;

typedef struct schema {
    const char *name;
    const schema_field *fields;
    size_t count;
} schema;

#define RANGE_OF(least, most) (least), (most)
#define RANGE_WITHIN(most) -(most), (most)
#define RANGE_ENUM(type, first, last) (first), (last), .enum_name = #type
#define RANGE_ANY 0, 0, .any = true
#define RANGE_FINITE RANGE_WITHIN(DBL_MAX)
#define RANGE_COORDINATE RANGE_WITHIN(WEFT_MAX_COORDINATE)
#define RANGE_SIZE RANGE_OF(0, WEFT_MAX_COORDINATE)
#define RANGE_INDEX RANGE_OF(0, INT32_MAX)

/* A schema is in a header, and the code that walks it is inlined and unrolled. So a walk compiles to
 * straight-line code for each record. */
#define SCHEMA_INLINE __attribute__((always_inline, unused)) static inline

#define SCHEMA(type, members)      \
    SCHEMA_COMPLETE(type, members) \
    SCHEMA_FUNCTION(type, members)

#define SCHEMA_FLEXIBLE(type, members)      \
    SCHEMA_COMPLETE_FLEXIBLE(type, members) \
    SCHEMA_FUNCTION(type, members)

/* Assigns each field of the list, and no other member. The two pointers may be to different structs. */
#define SCHEMA_COPY(members, to, from)         \
    do {                                       \
        __typeof__(to) schema_to = (to);       \
        __typeof__(from) schema_from = (from); \
        members(SCHEMA_ASSIGN)                 \
    } while (0)

/* The rest is how a list is expanded. */

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are members, and the ends of initializers. */

#define SCHEMA_ASSIGN(role, ...) SCHEMA_BY_##role(SCHEMA_ASSIGN_OF, __VA_ARGS__, unused)
#define SCHEMA_ASSIGN_OF_FIELD(member) schema_to->member = schema_from->member;
#define SCHEMA_ASSIGN_OF_OTHER(member)

#define SCHEMA_FUNCTION(type, members)                                               \
    SCHEMA_INLINE const schema *type##_schema(void) {                                \
        typedef type schema_record;                                                  \
        static const schema_field fields[] = {members(SCHEMA_ROW)};                  \
        static const schema whole = {#type, fields, sizeof fields / sizeof *fields}; \
        return &whole;                                                               \
    }

#define SCHEMA_ROW(role, ...) SCHEMA_ROW_##role(__VA_ARGS__)

/* These do not compile for a member of another type, or for a format version that does not exist. */
#define SCHEMA_NUMBER_SIZE(member) _Generic(SCHEMA_MEMBER(member), double : 8U, float : 4U)
#define SCHEMA_INTEGER_SIZE(member) (sizeof(SCHEMA_MEMBER(member) % 2) ? sizeof SCHEMA_MEMBER(member) : 0)
#define SCHEMA_REFERENCE_SIZE(member) _Generic(SCHEMA_MEMBER(member), weft_object * : sizeof(weft_object *))
#define SCHEMA_SINCE(added) sizeof(char[(added) >= 1 && (added) <= SAVE_VERSION ? (added) : -1])

#define SCHEMA_FIELD(kind, member, bytes, added, ...) \
    {.name = #member,                                 \
     .type = kind,                                    \
     .since = SCHEMA_SINCE(added),                    \
     .offset = offsetof(schema_record, member),       \
     .size = bytes,                                   \
     __VA_ARGS__},
#define SCHEMA_INTEGER(kind, member, added, ...) \
    SCHEMA_FIELD(kind, member, SCHEMA_INTEGER_SIZE(member), added, __VA_ARGS__)
#define SCHEMA_RANGED_INTEGER(kind, member, added, lowest, ...) \
    SCHEMA_INTEGER(kind, member, added, .least_integer = lowest, .most_integer = __VA_ARGS__)

#define SCHEMA_ROW_NUMBER(member, added, lowest, ...)                                       \
    SCHEMA_FIELD(SCHEMA_NUMBER, member, SCHEMA_NUMBER_SIZE(member), added, .least = lowest, \
                 .most = __VA_ARGS__)
#define SCHEMA_ROW_VECTOR(member, added, lowest, ...)                        \
    SCHEMA_FIELD(SCHEMA_VECTOR, member, SCHEMA_NUMBER_SIZE(member.x), added, \
                 .second_offset = offsetof(schema_record, member.y), .least = lowest, .most = __VA_ARGS__)
#define SCHEMA_ROW_UNSIGNED(...) SCHEMA_RANGED_INTEGER(SCHEMA_UNSIGNED, __VA_ARGS__)
#define SCHEMA_ROW_SIGNED(...) SCHEMA_RANGED_INTEGER(SCHEMA_SIGNED, __VA_ARGS__)
#define SCHEMA_ROW_BOOL(...) SCHEMA_INTEGER(SCHEMA_UNSIGNED, __VA_ARGS__, .most_integer = 1)
#define SCHEMA_ROW_TICK(...) SCHEMA_INTEGER(SCHEMA_TICK, __VA_ARGS__, .most_integer = INT64_MAX)
#define SCHEMA_ROW_ID(...) SCHEMA_INTEGER(SCHEMA_ID, __VA_ARGS__, .any = true)
#define SCHEMA_ROW_IDENTITY(member, reference, ...)                   \
    SCHEMA_INTEGER(SCHEMA_IDENTITY, member, __VA_ARGS__, .any = true, \
                   .second_offset = offsetof(schema_record, reference))
#define SCHEMA_ROW_REFERENCE(member, added) \
    SCHEMA_FIELD(SCHEMA_REFERENCE, member, SCHEMA_REFERENCE_SIZE(member), added, .any = true)
#define SCHEMA_ROW_PART(member)
#define SCHEMA_ROW_DERIVED(member)
#define SCHEMA_ROW_CACHE(member)
#define SCHEMA_ROW_UNSAVED(member)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
