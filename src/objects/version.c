#include "objects/version.h"

#include "base/hash.h"
#include "objects/types.h"

/* One checksum for each member, and one for the whole struct. */
static size_t checksum_count(const weft_type *type) {
    return type ? type->member_count + 1 : 0;
}

static bool keeps_journal(const weft_type *type) {
    return type && type->resumable && type->script;
}

/* The bytes from the start of a version's data to its checksums. */
static size_t tail_size(const weft_type *type) {
    return heap_rounded(type ? type->size : 0) + (keeps_journal(type) ? sizeof(journal) : 0);
}

static size_t size_for(const weft_type *type, bool checked) {
    return sizeof(version) + tail_size(type) + (checked ? checksum_count(type) * sizeof(uint64_t) : 0);
}

static void destroy_version(heap *h, counted *item) {
    version *v = (version *)item;
    release_arrays(h, v->type, v->data);
    if (v->journaled)
        journal_release(h, version_journal(v));
    blob_release(h, &v->stack);
    mailbox_release(h, &v->mailbox);
    handle_slot_release(v->reference);
    heap_free(h, v, size_for(v->type, v->checked));
}

const table_kind table_of_versions = {.destroy = destroy_version};

void version_release(heap *h, version *v) {
    if (--v->count.refs == 0)
        destroy_version(h, &v->count);
}

version *version_make(heap *h, chunks *c, uint64_t id, const weft_type *type, bool checked) {
    size_t size = size_for(type, checked);
    version *v = try_alloc(h, size);
    weft_object *reference = v ? chunks_add(h, c, id) : NULL;
    if (!reference) {
        if (v)
            heap_free(h, v, size);
        return NULL;
    }
    memset(v, 0, size);
    v->count.refs = 1;
    v->activity = type && (type->script || type->think) ? ACTIVITY_NEW : ACTIVITY_NONE;
    v->checked = checked;
    v->journaled = keeps_journal(type);
    v->size = type ? (uint32_t)type->size : 0;
    v->type = type;
    v->timer = WEFT_FOREVER;
    v->id = id;
    v->reference = reference;
    handle_slot_hold(reference);
    return v;
}

void version_fill(version *v, const void *data) {
    memcpy(v->data, data, v->size);
    retain_arrays(v->type, v->data);
}

version *version_clone_into(heap *h, counted **slot) {
    version *shared = (version *)*slot;
    size_t size = size_for(shared->type, shared->checked);
    version *clone = try_alloc(h, size);
    if (!clone)
        return NULL;
    memcpy(clone, shared, size);
    clone->count.refs = 1;
    retain_arrays(clone->type, clone->data);
    if (clone->journaled)
        journal_cloned(version_journal(clone), version_journal(shared));
    blob_retain(clone->stack);
    mailbox_retain(clone->mailbox);
    handle_slot_hold(clone->reference);
    shared->count.refs--;
    *slot = &clone->count;
    return clone;
}

static uint64_t member_checksum(const version *v, const weft_member *member) {
    uint64_t sum = hash_bytes(v->data + member->offset, member->size * member->count, 0);
    for (size_t i = 0; member_is_array(member) && i < member->count; i++) {
        blob *array = array_at(v->data, member->offset + i * member->size);
        sum = hash_bytes(blob_bytes(array), blob_size(array), sum);
    }
    return sum;
}

const char *version_audit(version *v) {
    uint64_t *sums = (uint64_t *)(v->data + tail_size(v->type));
    const char *written = NULL;
    for (size_t i = 0; i < checksum_count(v->type); i++) {
        const weft_member *member = i < v->type->member_count ? &v->type->members[i] : NULL;
        uint64_t sum = member ? member_checksum(v, member) : hash_bytes(v->data, v->size, 0);
        if (v->sealed && sum != sums[i] && !written)
            written = member ? member->name : "(not declared)";
        sums[i] = sum;
    }
    v->sealed = true;
    return written;
}
