#include "world/testing.h"

#include "world/world.h"

weft_status world_rebuild_caches(weft_world *w) {
    if (!world_for_host(w, __func__))
        return weft_last_status();
    lazy_state_drop_caches(&w->heap, &world_state(w)->motion);
    shape_tables_release(&w->heap, &world_state(w)->rigid.seen);
    return WEFT_OK;
}

static const char *strays_validate(const layer_state *s, const table *by_id) {
    TABLE_EACH (by_id, id) {
        if (!version_find(&s->objects.versions, id))
            return "a dead object has left a body or a field's value";
    }
    return table_validate(by_id);
}

static const char *state_validate(const weft_world *w, const layer_state *s) {
    const char *fault = object_table_validate(&s->objects, state_now(s));
    if (!fault)
        fault = lazy_validate(&w->motion, &s->motion);
    if (!fault)
        fault = strays_validate(s, &s->motion.current.bodies);
    if (!fault)
        fault = rigid_state_validate(&s->rigid, &s->motion, s->next_id);
    if (!fault)
        fault = strays_validate(s, &s->rigid.joints);
    for (uint64_t field = 0; !fault && table_seek(&s->fields, &field); field++)
        fault = strays_validate(s, &((const nested_table *)table_item(&s->fields, field))->table);
    uint64_t beyond = s->next_id;
    if (!fault && table_seek(&s->objects.versions, &beyond))
        fault = "an object has an id that is yet to be given";
    return fault;
}

const char *world_validate(weft_world *w) {
    if (w->heap.most_taken >= HEAP_RESERVE)
        return "a unit of work took more than the heap's reserve";
    const char *fault = table_validate(&w->host.shapes);
    for (size_t i = 0; !fault && i < w->layers.capacity; i++) {
        const layer *l = w->layers.slots[i].item;
        if (l && !l->broken)
            fault = state_validate(w, &l->state);
    }
    return fault;
}
