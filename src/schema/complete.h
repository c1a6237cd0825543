/* The proof, at compile time, that a list names every member of its struct. schema.h describes the lists.
 *
 * The proof counts members and not bytes, so it also finds a missing member that fits in padding. It relies
 * on no warning, so no compiler flag turns it off. */
#ifndef WEFT_SCHEMA_COMPLETE_H
#define WEFT_SCHEMA_COMPLETE_H

#include <stddef.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members. */

#define SCHEMA_MEMBER(member) (((schema_record *)0)->member)

/* clang-format off */
#define SCHEMA_PROOF(type, ...)                                            \
    _Pragma("GCC diagnostic push")                                         \
    _Pragma("GCC diagnostic ignored \"-Wmissing-braces\"")                 \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")     \
    __attribute__((unused)) static inline void type##_is_complete(void) {  \
        __VA_ARGS__                                                        \
    }                                                                      \
    _Pragma("GCC diagnostic pop")

/* An array of the struct is initialized without inner braces: one value for each listed member, then one
 * more. If the list is complete, the last value starts a second element. If the list is incomplete, the array
 * has only one element, or a value meets a member of another type.
 *
 * A member that is listed twice could make up for a missing one. The switch catches that, as a duplicate case
 * label. */
#define SCHEMA_COMPLETE(type, members)                                                        \
    SCHEMA_PROOF(type,                                                                        \
        typedef type schema_record;                                                           \
        _Static_assert(sizeof((schema_record[]){members(SCHEMA_VALUE) 0}) == 2 * sizeof(type), \
                       "a member of " #type " is missing from its schema");                   \
        switch (sizeof(type)) {                                                               \
            members(SCHEMA_CASE)                                                              \
        default:                                                                              \
            break;                                                                            \
        })

/* For a struct that ends in a flexible array, which is not listed, and has only scalars and bit-fields before
 * that. No array of such a struct can be made. Instead, the value after the listed ones is one that suits
 * only a very long array. A member that is listed twice is caught as a duplicate enumerator. */
#define SCHEMA_COMPLETE_FLEXIBLE(type, members)                                                          \
    SCHEMA_PROOF(type,                                                                                   \
        enum { members(SCHEMA_NAME) };                                                                   \
        __extension__ static const type a_member_is_missing = {members(SCHEMA_ZERO){[4096] = 0}};        \
        (void)a_member_is_missing;)
/* clang-format on */

/* How each of the proofs above expands one line of a list. */
#define SCHEMA_VALUE(role, ...) SCHEMA_BY_##role(SCHEMA_VALUE_OF, __VA_ARGS__, unused)
#define SCHEMA_VALUE_OF_FIELD(member) 0,
#define SCHEMA_VALUE_OF_OTHER(member) SCHEMA_MEMBER(member),

#define SCHEMA_CASE(role, ...) SCHEMA_BY_##role(SCHEMA_CASE_OF, __VA_ARGS__, unused)
#define SCHEMA_CASE_OF_FIELD(member) case offsetof(schema_record, member):
#define SCHEMA_CASE_OF_OTHER(member) case offsetof(schema_record, member):

#define SCHEMA_ZERO(role, ...) SCHEMA_BY_##role(SCHEMA_ZERO_OF, __VA_ARGS__, unused)
#define SCHEMA_ZERO_OF_FIELD(member) 0,
#define SCHEMA_ZERO_OF_OTHER(member) 0,

#define SCHEMA_NAME(role, ...) SCHEMA_BY_##role(SCHEMA_NAME_OF, __VA_ARGS__, unused)
#define SCHEMA_NAME_OF_FIELD(member) listed_##member,
#define SCHEMA_NAME_OF_OTHER(member) listed_##member,

/* Each applies use_FIELD to every scalar of a field, or use_OTHER to a member that is no field. */
#define SCHEMA_BY_NUMBER(use, member, ...) use##_FIELD(member)
#define SCHEMA_BY_VECTOR(use, member, ...) use##_FIELD(member.x) use##_FIELD(member.y)
#define SCHEMA_BY_UNSIGNED(use, member, ...) use##_FIELD(member)
#define SCHEMA_BY_SIGNED(use, member, ...) use##_FIELD(member)
#define SCHEMA_BY_BOOL(use, member, ...) use##_FIELD(member)
#define SCHEMA_BY_TICK(use, member, ...) use##_FIELD(member)
#define SCHEMA_BY_ID(use, member, ...) use##_FIELD(member)
#define SCHEMA_BY_IDENTITY(use, member, reference, ...) use##_FIELD(member) use##_FIELD(reference)
#define SCHEMA_BY_REFERENCE(use, member, ...) use##_FIELD(member)
#define SCHEMA_BY_PART(use, member, ...) use##_OTHER(member)
#define SCHEMA_BY_DERIVED(use, member, ...) use##_OTHER(member)
#define SCHEMA_BY_CACHE(use, member, ...) use##_OTHER(member)
#define SCHEMA_BY_UNSAVED(use, member, ...) use##_OTHER(member)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
