#include "saving/views.h"

#include "broadphase/tree_diff.h"

typedef struct view_saver {
    saver *saver;
    tree_diff diff;
    key_list pages, moved;
    key_map
        /* From a cpBody's address to the id of a shape that the body has now. Filled when needed. */
        host_bodies;
} view_saver;

/* NULL if the record is absent. */
static const trajectory *trajectory_in(const table *states, uint64_t id) {
    const page *p = page_at(states, id / PAGE_RECORDS);
    return p && p->present >> id % PAGE_RECORDS & 1 ? &state_at(states, id)->trajectory : NULL;
}

static void save_motions(view_saver *v, const table *old, const table *fresh) {
    writer *out = &v->saver->out;
    v->pages.count = v->moved.count = 0;
    writer_got(out, table_collect_changed(out->heap, old, fresh, 0, &v->pages));
    for (size_t i = 0; !out->status && i < v->pages.count * PAGE_RECORDS; i++) {
        uint64_t id = v->pages.items[i / PAGE_RECORDS] * PAGE_RECORDS + i % PAGE_RECORDS;
        const trajectory *was = trajectory_in(old, id), *is = trajectory_in(fresh, id);
        if (is && (!was || schema_difference(trajectory_schema(), was, is)))
            writer_got(out, list_push(out->heap, &v->moved, id));
    }
    put_unsigned(out, v->moved.count);
    for (size_t i = 0; i < v->moved.count; i++) {
        put_unsigned(out, v->moved.items[i] - (i ? v->moved.items[i - 1] : 0));
        save_record(v->saver, trajectory_schema(), trajectory_in(fresh, v->moved.items[i]));
    }
}

/* A query may ignore a body of the host's, which a peer can find only through one of its shapes. */
static uint64_t shape_of_same_body(view_saver *v, const proxy *p) {
    const table *present = &v->saver->state->bodies.current.host;
    const proxy *same = (const proxy *)table_item(present, p->id - WEFT_HOST_ID);
    if (same && same->owner.host_body == p->owner.host_body)
        return p->id;
    writer *out = &v->saver->out;
    bool filled = v->host_bodies.count > 0;
    for (uint64_t hashid = 0; !filled && !out->status && table_seek(present, &hashid); hashid++) {
        const proxy *other = (const proxy *)table_item(present, hashid);
        writer_got(out,
                   key_map_put(out->heap, &v->host_bodies, (uintptr_t)other->owner.host_body, other->id));
    }
    return p->owner.host_body ? key_map_get(&v->host_bodies, (uintptr_t)p->owner.host_body) : 0;
}

static void save_leaf(view_saver *v, const proxy *p) {
    saver *s = v->saver;
    if (p->flags & PROXY_HOST)
        save_id(s, shape_of_same_body(v, p));
    else
        save_identity(s, (identity){p->id, p->owner.object});
    save_record(s, past_leaf_schema(),
                &(past_leaf){p->flags & QUERY_FLAGS, p->filter, p->radius, p->one_way});
    put_unsigned(&s->out, p->vertex_count);
    for (uint32_t i = 0; i < p->vertex_count; i++)
        put_vector(&s->out, p->vertices[i]);
}

static bool leaf_before(const void *a, const void *b) {
    leaf_key x = key_of_leaf(*(proxy *const *)a), y = key_of_leaf(*(proxy *const *)b);
    return leaf_key_compare(&x, &y) < 0;
}

static void save_leaves(view_saver *v, const broadphase *old, const broadphase *fresh) {
    saver *s = v->saver;
    const tree was[] = {old->still, old->moving, old->awake},
               is[] = {fresh->still, fresh->moving, fresh->awake};
    if (!writer_got(&s->out, tree_diff_find(s->out.heap, &v->diff, was, is, sizeof is / sizeof *is)))
        return;
    for (int added = 0; added < 2; added++) {
        proxy_list *leaves = &v->diff.only_in[added];
        list_sort(leaves, leaf_before);
        put_unsigned(&s->out, leaves->count);
        for (size_t i = 0; i < leaves->count; i++) {
            save_id(s, leaves->items[i]->id);
            put_unsigned(&s->out, (uint64_t)leaves->items[i]->shape_index);
            if (added)
                save_leaf(v, leaves->items[i]);
        }
    }
}

void save_views(saver *s, const layer *l) {
    view_saver v = {s};
    int count = layer_view_count(l, s->world->def.history);
    put_unsigned(&s->out, (uint64_t)count);
    const broadphase *old = &l->state.bodies.broadphase;
    for (int ticks_ago = count - 1; ticks_ago >= 0 && !s->out.status; ticks_ago--) {
        const broadphase *fresh = layer_kept_view(l, ticks_ago);
        save_motions(&v, &old->states, &fresh->states);
        save_leaves(&v, old, fresh);
        old = fresh;
    }
    tree_diff_free(s->out.heap, &v.diff);
    list_free(s->out.heap, &v.pages);
    list_free(s->out.heap, &v.moved);
    key_map_free(s->out.heap, &v.host_bodies);
}
