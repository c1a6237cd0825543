/* A save's contents, from end to end. */
#include "saving/rows.h"

#include <float.h>

weft_status save_contents(const weft_world *w, writer *out) {
    saver s = {.out = *out, .world = w, .state = &w->base->state};
    put_number(&s.out, w->def.dt);
    put_number(&s.out, w->def.units_per_meter);
    put_unsigned(&s.out, (uint64_t)state_now(s.state));
    save_record(&s, layer_state_schema(), s.state);
    save_objects(&s);
    save_persistent_pairs(&s);
    save_contacts(&s);
    save_rigid_world(&s);
    save_characters(&s);

    *out = s.out;
    list_free(out->heap, &s.types);
    key_map_free(out->heap, &s.type_numbers);
    key_map_free(out->heap, &s.dead_numbers);
    written_pieces_free(out->heap, &s.shapes);
    written_pieces_free(out->heap, &s.arrays);
    written_pieces_free(out->heap, &s.reference_arrays);
    return out->status;
}

static void match_setting(reader *in, const char *name, cpFloat own) {
    cpFloat saved = get_number(in, name, DBL_MAX);
    if (saved != own)
        reader_refuse(in, "the save's %s is %.17g, but this world's is %.17g", name, saved, own);
}

static void read_state(loader *l) {
    match_setting(&l->in, "dt", l->world->def.dt);
    match_setting(&l->in, "units_per_meter", l->world->def.units_per_meter);
    l->state = layer_state_empty((weft_tick)get_between(&l->in, "the tick", 0, MAX_SAVED_TICK), 0);
    if (!load_record(l, layer_state_schema(), &l->state))
        return;
    load_objects(l);
    load_persistent_pairs(l);
    load_contacts(l);
    load_rigid_world(l);
    load_characters(l);
    reader_expect(&l->in, l->in.at == l->in.end, "bytes follow its last record");
}

static void close_loader(loader *l) {
    for (size_t i = 0; i < l->dead.count; i++)
        handle_slot_release(l->dead.items[i]);
    list_free(l->heap, &l->dead);
    list_free(l->heap, &l->offered);
    key_map_free(l->heap, &l->taken);
    list_free(l->heap, &l->types);
    list_free(l->heap, &l->members);
    list_free(l->heap, &l->objects);
    read_pieces_free(l->heap, &l->arrays);
    read_pieces_free(l->heap, &l->reference_arrays);
    release_shapes(l->heap, &l->shape_pieces);
    list_free(l->heap, &l->shape_pieces);
    list_free(l->heap, &l->body_shapes);
}

weft_status load_contents(weft_world *w, reader in, const weft_type *const *types, size_t type_count,
                          layer_state *out) {
    loader l = {.in = in, .world = w, .heap = &w->heap, .state = layer_state_empty(0, 0)};
    l.in.status = load_offer_types(&l, types, type_count);
    if (!l.in.status)
        read_state(&l);
    if (l.in.status)
        layer_state_release(l.heap, &l.state);
    else
        *out = l.state;
    close_loader(&l);
    return l.in.status;
}
