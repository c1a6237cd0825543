/* Users' types: checking them, and finding the arrays in their structs. */
#ifndef WEFT_OBJECTS_TYPES_H
#define WEFT_OBJECTS_TYPES_H

#include "memory/blob.h"

#include <string.h>
#include <weft/objects.h>

enum { TYPE_MEMO_SIZE = 32 };

/* Remembers the types whose members have been checked, since that check is too slow for every spawn. Zero is
 * empty. */
typedef struct type_memo {
    uint64_t digests[TYPE_MEMO_SIZE];
} type_memo;

/* Refuses through error_set, with a text that names the type and the member. */
weft_status type_check(type_memo *memo, const weft_type *type);
/* For messages: never NULL, even if the type or its name is NULL. */
const char *type_name(const weft_type *type);

bool member_size_suits_kind(weft_member_kind kind, size_t size);

static inline bool member_is_array(const weft_member *member) {
    return member->kind == WEFT_MEMBER_ARRAY || member->kind == WEFT_MEMBER_REF_ARRAY;
}

/* The member that has a weft_array pointer at offset, or NULL. */
const weft_member *type_array_at(const weft_type *type, size_t offset);

/* Visits each weft_array pointer in a struct. Start with only type set, which may be NULL. */
typedef struct array_walk {
    const weft_type *type;
    size_t member, element;
    size_t offset;
} array_walk;

static inline bool array_walk_next(array_walk *walk) {
    for (; walk->type && walk->member < walk->type->member_count; walk->member++, walk->element = 0) {
        const weft_member *member = &walk->type->members[walk->member];
        if (member_is_array(member) && walk->element < member->count) {
            walk->offset = member->offset + walk->element++ * member->size;
            return true;
        }
    }
    return false;
}

static inline blob *array_at(const unsigned char *data, size_t offset) {
    blob *array;
    memcpy(&array, data + offset, sizeof(blob *));
    return array;
}

static inline weft_object *reference_at(const unsigned char *at) {
    weft_object *reference;
    memcpy(&reference, at, sizeof(weft_object *));
    return reference;
}

/* These two are for all the arrays of a struct. type may be NULL. */

static inline void retain_arrays(const weft_type *type, const unsigned char *data) {
    for (array_walk walk = {.type = type}; array_walk_next(&walk);)
        blob_retain(array_at(data, walk.offset));
}

static inline void release_arrays(heap *h, const weft_type *type, const unsigned char *data) {
    for (array_walk walk = {.type = type}; array_walk_next(&walk);) {
        blob *array = array_at(data, walk.offset);
        blob_release(h, &array);
    }
}

/* Whether the member can hold `size` bytes. Refuses through error_set. */
weft_status array_size_check(const weft_member *member, size_t size);
void array_share(heap *h, blob **array, const blob *from);
/* False when memory runs out. */
bool array_set_text(heap *h, blob **array, const char *text);
/* Unshares and resizes *array. A zero follows the bytes, so that the array is always a string. New bytes are
 * zero, and size 0 leaves NULL. False when memory runs out. */
bool array_resize(heap *h, blob **array, size_t size);

#endif
