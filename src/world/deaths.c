#include "world/deaths.h"

#include "memory/fields.h"
#include "rigid/edits.h"

/* `deaths` is the most deaths that one watcher may be told of at once. */
static bool prepare_end(weft_world *w, uint64_t id, size_t deaths) {
    layer_state *state = world_state(w);
    object_table *r = &state->objects;
    sorted_walk walk = {.set = object_table_watchers(r, id)};
    for (const version *watcher; (watcher = object_table_next_watcher(r, &walk));) {
        version *v = scheduler_prepare_mail(&w->scheduler, r, watcher->id);
        if (!v || !mailbox_prepare(&w->heap, v, deaths))
            return false;
    }
    return fields_prepare_removal(&w->heap, &state->fields, id) && heap_ready(&w->heap);
}

static void end_object(weft_world *w, uint64_t id) {
    layer_state *state = world_state(w);
    object_table *r = &state->objects;
    const version *v = version_find(&r->versions, id);
    mail gone = {.kind = WEFT_GONE, .other = v->reference, .other_id = id, .time = world_time(w)};
    sorted_set *watchers = sorted_retain(object_table_watchers(r, id));
    fields_remove_object(&w->heap, &state->fields, id);
    const body_state *b = store_state(&state->bodies, id);
    rigid_forget_body(&w->heap, &state->rigid, b);
    if (b)
        store_remove(&w->bodies, &state->bodies, id);
    scheduler_remove(&w->scheduler, r, v);
    sorted_walk walk = {.set = watchers};
    for (const version *watcher; (watcher = object_table_next_watcher(r, &walk));)
        scheduler_deliver(&w->scheduler, r, (version *)watcher, &gone);
    sorted_release(&w->heap, &watchers);
}

static bool prepare_joint(weft_world *w, joint_removal *p, uint64_t id) {
    object_table *r = &world_state(w)->objects;
    /* The body's own death, or the end of its move, is one item of mail more. */
    if (!rigid_remove_joint(&w->heap, &p->without, world_bodies(w), id) ||
        !prepare_end(w, id, blob_count(p->joints, uint64_t) + 1))
        return false;
    table_edit(&w->heap, &r->versions, id);
    if (object_table_watchers(r, id))
        table_edit(&w->heap, &r->watches, id);
    return true;
}

/* Takes ownership of `joints`. */
static bool prepare_joints(weft_world *w, blob *joints, joint_removal *out) {
    out->joints = joints;
    if (!joints)
        return true;
    out->without = rigid_state_retain(&world_state(w)->rigid);
    for (size_t i = blob_count(joints, uint64_t); i-- > 0;) {
        if (!prepare_joint(w, out, blob_items(joints, uint64_t)[i])) {
            joint_removal_abandon(w, out);
            return false;
        }
    }
    return true;
}

bool joint_removal_prepare(weft_world *w, uint64_t id, joint_removal *out) {
    sorted_walk walk = joint_links_of(&world_state(w)->rigid, id);
    key_list ids = {.count = sorted_count(walk.set)};
    blob *joints = ids.count ? blob_make(&w->heap, ids.count * sizeof id) : NULL;
    if (ids.count && !joints)
        return false;
    ids.items = blob_items(joints, uint64_t);
    for (size_t i = 0; i < ids.count; i++)
        ids.items[i] = ((const joint_link *)sorted_next(&walk))->joint;
    key_list_sort(&ids);
    return prepare_joints(w, joints, out);
}

void joint_removal_abandon(weft_world *w, joint_removal *p) {
    if (p->joints)
        rigid_state_release(&w->heap, &p->without);
    blob_release(&w->heap, &p->joints);
}

void joint_removal_commit(weft_world *w, joint_removal *p) {
    if (!p->joints)
        return;
    rigid_state_release(&w->heap, &world_state(w)->rigid);
    world_state(w)->rigid = p->without;
    for (size_t i = 0; i < blob_count(p->joints, uint64_t); i++)
        end_object(w, blob_items(p->joints, uint64_t)[i]);
    blob_release(&w->heap, &p->joints);
}

static bool destroy_joint(weft_world *w, uint64_t id) {
    blob *only = blob_make(&w->heap, sizeof id);
    if (!only)
        return false;
    *blob_items(only, uint64_t) = id;
    joint_removal p;
    if (!prepare_joints(w, only, &p))
        return false;
    joint_removal_commit(w, &p);
    return true;
}

bool world_destroy_object(weft_world *w, uint64_t id) {
    if (rigid_joint_find(&world_state(w)->rigid, id))
        return destroy_joint(w, id);
    joint_removal p;
    if (!joint_removal_prepare(w, id, &p))
        return false;
    if (!prepare_end(w, id, 1)) {
        joint_removal_abandon(w, &p);
        return false;
    }
    joint_removal_commit(w, &p);
    end_object(w, id);
    return true;
}
