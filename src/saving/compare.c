#include "saving/compare.h"

#include "base/error.h"
#include "objects/types.h"
#include "saving/hashing.h"

#include <inttypes.h>

static weft_status describe_object(const layer_state *one, const layer_state *other, uint64_t id) {
    const version *a = version_find(&one->objects.versions, id),
                  *b = version_find(&other->objects.versions, id);
    if (!a && !b)
        return WEFT_OK;
    const char *type = type_name((a ? a : b)->type);
    if (!a || !b || a->type != b->type)
        return error_set(WEFT_ERR_DESYNC, "whether %s %" PRIu64 " exists", type, id);
    for (size_t i = 0; a->type && i < a->type->member_count; i++) {
        const weft_member *member = &a->type->members[i];
        if (hash_of_member(one, a, member) != hash_of_member(other, b, member))
            return error_set(WEFT_ERR_DESYNC, "member %s of %s %" PRIu64, member->name, type, id);
    }
    if (hash_of_object(one, a) != hash_of_object(other, b))
        return error_set(WEFT_ERR_DESYNC, "the body, joint, timer, mailbox or watchers of %s %" PRIu64, type,
                         id);
    return WEFT_OK;
}

static weft_status describe_difference(const layer_state *one, const layer_state *other) {
    const table *versions[] = {&one->objects.versions, &other->objects.versions};
    for (size_t i = 0; i < 2; i++) {
        TABLE_EACH (versions[i], id) {
            if (describe_object(one, other, id))
                return WEFT_ERR_DESYNC;
        }
    }
    return error_set(WEFT_ERR_DESYNC, "%s",
                     one->random != other->random                     ? "the use of the random generator"
                     : hash_of_effects(one) != hash_of_effects(other) ? "the effects"
                                                                      : "the spawns or the contacts");
}

weft_status compare_runs(const layer_state *one, const layer_state *other) {
    if (hash_of_state(one) == hash_of_state(other) && hash_of_effects(one) == hash_of_effects(other))
        return WEFT_OK;
    describe_difference(one, other);
    return error_prefix("check_replay: state is kept outside the world, since two runs of tick %" PRId64
                        " differ in ",
                        state_now(one) - 1);
}
