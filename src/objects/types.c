#include "objects/types.h"

#include "base/error.h"
#include "base/hash.h"

const char *type_name(const weft_type *type) {
    return !type ? "(no type)" : type->name ? type->name : "(unnamed)";
}

bool member_size_suits_kind(weft_member_kind kind, size_t size) {
    switch (kind) {
    case WEFT_MEMBER_INT:
    case WEFT_MEMBER_UINT:
        return size == 1 || size == 2 || size == 4 || size == 8;
    case WEFT_MEMBER_FLOAT:
        return size == sizeof(float) || size == sizeof(double);
    case WEFT_MEMBER_VECT:
        return size == sizeof(cpVect);
    case WEFT_MEMBER_BYTES:
        return size > 0;
    case WEFT_MEMBER_REF:
    case WEFT_MEMBER_ARRAY:
    case WEFT_MEMBER_REF_ARRAY:
        return size == sizeof(weft_object *);
    }
    return false;
}

static weft_status check_member(const weft_type *type, size_t index) {
    const weft_member *member = &type->members[index];
    if (!member->name)
        return error_set(WEFT_ERR_ARGUMENT, "members[%zu].name is NULL", index);
    if (member->kind < WEFT_MEMBER_INT || member->kind > WEFT_MEMBER_REF_ARRAY)
        return error_set(WEFT_ERR_ARGUMENT, "member %s has kind %d, which is no weft_member_kind",
                         member->name, (int)member->kind);
    if (!member_size_suits_kind(member->kind, member->size))
        return error_set(WEFT_ERR_ARGUMENT, "member %s has size %zu, which does not suit its kind",
                         member->name, member->size);
    if (member->count == 0)
        return error_set(WEFT_ERR_ARGUMENT, "member %s has count 0; it must be 1 or more", member->name);
    if (member->offset > type->size || member->count > (type->size - member->offset) / member->size)
        return error_set(WEFT_ERR_ARGUMENT, "member %s lies outside the struct's %zu bytes", member->name,
                         type->size);
    for (const weft_member *earlier = type->members; earlier < member; earlier++) {
        if (strcmp(earlier->name, member->name) == 0)
            return error_set(WEFT_ERR_ARGUMENT, "member %s is declared twice", member->name);
        if (earlier->offset < member->offset + member->size * member->count &&
            member->offset < earlier->offset + earlier->size * earlier->count)
            return error_set(WEFT_ERR_ARGUMENT, "members %s and %s overlap", earlier->name, member->name);
    }
    return WEFT_OK;
}

/* Hashes the text, since another name may come to lie at the same address. */
static uint64_t name_digest(const char *name) {
    uint64_t digest = name != NULL;
    for (; name && *name; name++)
        digest = (digest ^ (unsigned char)*name) * 0x9e3779b97f4a7c15U;
    return digest;
}

static uint64_t members_digest(const weft_type *type) {
    uint64_t digest = type->size;
    for (size_t i = 0; i < type->member_count; i++) {
        const weft_member *m = &type->members[i];
        uint64_t words[] = {name_digest(m->name), m->kind, m->offset, m->size, m->count};
        digest = hash_bytes(words, sizeof words, digest);
    }
    return digest;
}

static weft_status check_type(type_memo *memo, const weft_type *type) {
    if (type->size > WEFT_MAX_OBJECT_SIZE)
        return error_set(WEFT_ERR_LIMIT, "size is %zu; the limit is %d, so keep the rest in a weft_array",
                         type->size, WEFT_MAX_OBJECT_SIZE);
    if (type->script && type->think)
        return error_set(WEFT_ERR_ARGUMENT, "it has both script and think; it may have one");
    if (type->member_count == 0)
        return WEFT_OK;
    if (!type->members)
        return error_set(WEFT_ERR_ARGUMENT, "members is NULL, but member_count is %zu", type->member_count);
    if (type->member_count > type->size)
        return error_set(WEFT_ERR_ARGUMENT, "member_count is %zu, but its size is only %zu",
                         type->member_count, type->size);
    uint64_t digest = members_digest(type), *known = &memo->digests[digest % TYPE_MEMO_SIZE];
    for (size_t i = 0; *known != digest && i < type->member_count; i++) {
        weft_status status = check_member(type, i);
        if (status)
            return status;
    }
    *known = digest;
    return WEFT_OK;
}

weft_status type_check(type_memo *memo, const weft_type *type) {
    return type && check_type(memo, type) ? error_prefix("type %s: ", type_name(type)) : WEFT_OK;
}

const weft_member *type_array_at(const weft_type *type, size_t offset) {
    for (array_walk walk = {.type = type}; array_walk_next(&walk);)
        if (walk.offset == offset)
            return &type->members[walk.member];
    return NULL;
}

bool array_resize(heap *h, blob **array, size_t size) {
    if (size == 0) {
        blob_release(h, array);
        return true;
    }
    size_t kept = blob_size(*array) < size ? blob_size(*array) : size;
    if (!blob_reserve(h, array, size + 1))
        return false;
    memset((*array)->bytes + kept, 0, size + 1 - kept);
    (*array)->size = (uint32_t)size;
    return true;
}

weft_status array_size_check(const weft_member *member, size_t size) {
    if (size > WEFT_MAX_ARRAY_SIZE)
        return error_set(WEFT_ERR_LIMIT, "size is %zu; the limit is %zu", size, WEFT_MAX_ARRAY_SIZE);
    if (member->kind == WEFT_MEMBER_REF_ARRAY && size % sizeof(weft_object *) != 0)
        return error_set(WEFT_ERR_ARGUMENT, "size is %zu, but member %s holds references of %zu bytes each",
                         size, member->name, sizeof(weft_object *));
    return WEFT_OK;
}

void array_share(heap *h, blob **array, const blob *from) {
    blob *shared = blob_retain((blob *)from);
    blob_release(h, array);
    *array = shared;
}

/* Copies into a new array, since `text` may be a part of the old one. */
bool array_set_text(heap *h, blob **array, const char *text) {
    blob *copy = NULL;
    if (!array_resize(h, &copy, strlen(text)))
        return false;
    if (copy)
        memcpy(copy->bytes, text, copy->size);
    blob_release(h, array);
    *array = copy;
    return true;
}
