/* Types as a save describes them, and matching those to the program's. */
#include "base/binary_search.h"
#include "saving/records.h"

#include <inttypes.h>

static const char *const kind_names[] = {
    [WEFT_MEMBER_INT] = "INT",     [WEFT_MEMBER_UINT] = "UINT",           [WEFT_MEMBER_FLOAT] = "FLOAT",
    [WEFT_MEMBER_VECT] = "VECT",   [WEFT_MEMBER_BYTES] = "BYTES",         [WEFT_MEMBER_REF] = "REF",
    [WEFT_MEMBER_ARRAY] = "ARRAY", [WEFT_MEMBER_REF_ARRAY] = "REF_ARRAY",
};

behaviour behaviour_of(const weft_type *type) {
    return !type          ? BEHAVIOUR_NONE
           : type->script ? BEHAVIOUR_SCRIPT
           : type->think  ? BEHAVIOUR_THINK
                          : BEHAVIOUR_NONE;
}

weft_status type_check_savable(const weft_type *type) {
    if (!type->name)
        return error_set(WEFT_ERR_ARGUMENT, "its type has no name; a save tells types by their names");
    if (type->size == 0 || type->member_count > 0)
        return WEFT_OK;
    return error_set(WEFT_ERR_ARGUMENT,
                     "type %s has %zu bytes of data and no members; declare what is to be saved", type->name,
                     type->size);
}

static bool named_before(const void *a, const void *b) {
    return strcmp((*(const weft_type *const *)a)->name, (*(const weft_type *const *)b)->name) < 0;
}

static weft_status sort_by_name(type_list *types) {
    list_sort(types, named_before);
    for (size_t i = 1; i < types->count; i++)
        if (types->items[i] != types->items[i - 1] && !named_before(&types->items[i - 1], &types->items[i]))
            return error_set(WEFT_ERR_ARGUMENT, "two types are named %s; a save tells types by their names",
                             types->items[i]->name);
    return WEFT_OK;
}

static void describe(saver *s, const weft_type *type) {
    writer *out = &s->out;
    put_name(out, type->name);
    put_unsigned(out, behaviour_of(type));
    put_unsigned(out, type->resumable);
    put_signed(out, type->revision);
    if (s->is_snapshot)
        put_unsigned(out, type->size);
    put_unsigned(out, type->member_count);
    for (size_t i = 0; i < type->member_count; i++) {
        put_name(out, type->members[i].name);
        put_unsigned(out, type->members[i].kind);
        put_unsigned(out, type->members[i].size);
        put_unsigned(out, type->members[i].count);
    }
}

void save_type(saver *s, const weft_type *type) {
    uint64_t number = type ? key_map_get(&s->type_numbers, (uintptr_t)type) : 0;
    if (number || !type) {
        put_unsigned(&s->out, number);
        return;
    }
    if (!s->out.status)
        s->out.status = type_check_savable(type);
    if (s->out.status ||
        !writer_got(&s->out, list_push(s->out.heap, &s->types, type) &&
                                 key_map_put(s->out.heap, &s->type_numbers, (uintptr_t)type, s->types.count)))
        return;
    put_unsigned(&s->out, s->types.count);
    describe(s, type);
}

void save_check_types(saver *s) {
    if (!s->out.status)
        s->out.status = sort_by_name(&s->types);
}

weft_status load_offer_types(loader *l, const weft_type *const *types, size_t count) {
    if (!types && count)
        return error_set(WEFT_ERR_ARGUMENT, "types is NULL, but type_count is %zu", count);
    for (size_t i = 0; i < count; i++) {
        if (!types[i])
            return error_set(WEFT_ERR_ARGUMENT, "types[%zu] is NULL", i);
        if (!types[i]->name)
            return error_set(WEFT_ERR_ARGUMENT, "types[%zu] has no name; a save tells types by their names",
                             i);
        if (type_check(&l->world->types, types[i]))
            return weft_last_status();
        if (!list_push(l->heap, &l->offered, types[i]))
            return error_no_memory();
    }
    return list_push(l->heap, &l->types, (saved_type){0}) ? sort_by_name(&l->offered) : error_no_memory();
}

static int compare_with_name(const void *type, const void *name) {
    return -name_compare(*(const saved_name *)name, (*(const weft_type *const *)type)->name);
}

static const weft_type *offered_type(const loader *l, saved_name name) {
    const weft_type *const *found = binary_search(l->offered.items, l->offered.count,
                                                  sizeof(const weft_type *), &name, compare_with_name);
    return found ? *found : NULL;
}

/* Types may share their members, so each is taken on behalf of the type being read. */
static bool take_once(loader *l, uintptr_t address) {
    return reader_expect(&l->in, key_map_get(&l->taken, address) != l->types.count,
                         "a type has two members of one name") &&
           reader_got(&l->in, key_map_put(l->heap, &l->taken, address, l->types.count));
}

/* A hash takes the members in their order, so a peer's members must be the same in all but their offsets. */
static void match_member(reader *in, const weft_type *type, size_t index, saved_name name,
                         saved_member saved) {
    if (!saved.now)
        reader_refuse(in, "the snapshot's type %s has a member %s, which this program's lacks", type->name,
                      name_for_message(name).text);
    else if (saved.now != &type->members[index] || saved.now->size != saved.size ||
             saved.now->count != saved.count)
        reader_refuse(in, "member %s of type %s has another place, size or count in the snapshot",
                      saved.now->name, type->name);
}

/* `type` is NULL if the program lacks the saved type. */
static void read_member(loader *l, const weft_type *type, size_t index) {
    saved_name name = get_name(&l->in);
    saved_member member = {0};
    member.kind =
        (weft_member_kind)get_between(&l->in, "a member's kind", WEFT_MEMBER_INT, WEFT_MEMBER_REF_ARRAY);
    member.size = get_between(&l->in, "a member's size", 1, WEFT_MAX_OBJECT_SIZE);
    if (!member.size || !reader_expect(&l->in, member_size_suits_kind(member.kind, member.size),
                                       "a member's size does not suit its kind"))
        return;
    member.count = get_between(&l->in, "a member's count", 1, WEFT_MAX_OBJECT_SIZE / member.size);
    for (size_t i = 0; type && !member.now && i < type->member_count; i++)
        if (name_compare(name, type->members[i].name) == 0)
            member.now = &type->members[i];
    if (member.now && member.now->kind != member.kind)
        reader_refuse(&l->in, "member %s of type %s was saved as WEFT_MEMBER_%s, and is now WEFT_MEMBER_%s",
                      member.now->name, type->name, kind_names[member.kind], kind_names[member.now->kind]);
    else if (!member.now || take_once(l, (uintptr_t)member.now))
        reader_got(&l->in, list_push(l->heap, &l->members, member));
    if (type && l->restores)
        match_member(&l->in, type, index, name, member);
}

static void match_type(reader *in, const saved_type *saved, uint64_t size) {
    const weft_type *now = saved->now;
    if (saved->revision != now->revision)
        reader_refuse(in, "the snapshot's type %s has revision %d, but this program's has %d", now->name,
                      saved->revision, now->revision);
    else if (saved->behaviour != behaviour_of(now) || saved->resumable != now->resumable)
        reader_refuse(in, "the snapshot's type %s differs from this program's in script, think or resumable",
                      now->name);
    else if (saved->member_count < now->member_count)
        reader_refuse(in, "the snapshot's type %s has %zu members, but this program's has %zu", now->name,
                      saved->member_count, now->member_count);
    else if (size != now->size)
        reader_refuse(in, "the snapshot's type %s has size %" PRIu64 ", but this program's has %zu",
                      now->name, size, now->size);
}

static bool take_type(loader *l, const weft_type *type) {
    if (!reader_expect(&l->in, !key_map_get(&l->taken, (uintptr_t)type), "two types have one name") ||
        !take_once(l, (uintptr_t)type))
        return false;
    if (type_check_savable(type))
        reader_stop(&l->in, weft_last_status());
    return !l->in.status;
}

static void read_description(loader *l, type_need need) {
    reader *in = &l->in;
    saved_name name = get_name(in);
    saved_type type = {.now = offered_type(l, name), .first_member = l->members.count};
    if (!type.now && (need == TYPE_REQUIRED || l->restores))
        reader_refuse(in, "the save holds the type %s, which is not among types",
                      name_for_message(name).text);
    if (in->status || (type.now && !take_type(l, type.now)))
        return;
    type.behaviour = (behaviour)get_between(in, "a type's behaviour", 0, BEHAVIOUR_THINK);
    if (in->format > 1) {
        type.resumable = get_between(in, "whether a type is resumable", 0, 1);
        int64_t revision = get_signed(in);
        reader_expect(in, revision >= INT32_MIN && revision <= INT32_MAX,
                      "a type's revision has more than 32 bits");
        type.revision = (int)revision;
    }
    uint64_t size = l->is_snapshot ? get_unsigned(in) : 0;
    type.member_count = get_between(in, "a type's count of members", 0, WEFT_MAX_OBJECT_SIZE);
    for (size_t i = 0; !in->status && i < type.member_count; i++)
        read_member(l, type.now, i);
    if (type.now && l->restores)
        match_type(in, &type, size);
    reader_got(in, list_push(l->heap, &l->types, type));
}

size_t load_type(loader *l, type_need need) {
    size_t number = get_between(&l->in, "the number of a type", 0, l->types.count);
    if (number == l->types.count)
        read_description(l, need);
    return l->in.status ? 0 : number;
}
