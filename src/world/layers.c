#include "world/layers.h"

#include "world/checks.h"

void world_each_state(weft_world *w, void (*visit)(weft_world *w, const layer_state *s, uint64_t argument),
                      uint64_t argument) {
    for (size_t i = 0, seen = 0; seen < w->layers.count; i++) {
        const layer *l = w->layers.slots[i].item;
        if (!l)
            continue;
        seen++;
        visit(w, &l->state, argument);
        TABLE_EACH (&l->snapshots, tick) {
            visit(w, &((const snapshot *)table_item(&l->snapshots, tick))->state, argument);
        }
    }
}

void world_drop_layer(weft_world *w, layer *l) {
    handles_remove(&w->layers, handles_find(&w->layers, l->handle, "layer"));
    layer_release(&w->heap, l);
    heap_free(&w->heap, l, sizeof *l);
}

layer *world_fork(weft_world *w) {
    layer *copy = try_alloc(&w->heap, sizeof *copy);
    if (!copy)
        return NULL;
    checks_audit_writes(w);
    hash_context_end_lending(&w->hashing);
    *copy = layer_retain(w->current);
    copy->handle = handle_of(handles_add(&w->layers, copy));
    return copy;
}

void world_promote(weft_world *w, layer *l) {
    layer *old = w->base;
    w->current = w->base = l;
    if (old != l)
        world_drop_layer(w, old);
}

layer *world_find_layer(const weft_world *w, const char *call, const weft_layer *handle) {
    if (!world_between_steps(w, call))
        return NULL;
    const handle_entry *slot = handles_find(&w->layers, handle, "layer");
    if (!slot)
        world_refuse(w, call);
    return slot ? slot->item : NULL;
}
