/* A save's contents, from end to end. */
#include "saving/views.h"

#include <float.h>

weft_status save_contents(const weft_world *w, const layer *l, bool is_snapshot, writer *out) {
    saver s = {.out = *out, .world = w, .state = &l->state, .is_snapshot = is_snapshot};
    put_number(&s.out, w->def.dt);
    put_number(&s.out, w->def.units_per_meter);
    put_unsigned(&s.out, is_snapshot);
    if (is_snapshot)
        save_settings(&s);
    put_unsigned(&s.out, (uint64_t)state_now(s.state));
    save_record(&s, layer_state_schema(), s.state);
    save_objects(&s);
    save_persistent_pairs(&s);
    save_contacts(&s);
    save_rigid_world(&s);
    save_characters(&s);
    if (is_snapshot)
        save_snapshot_parts(&s, l);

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
    l->is_snapshot = l->in.format > 1 && get_between(&l->in, "whether it is a snapshot", 0, 1);
    if (l->is_snapshot)
        load_settings(l);
    else if (l->restores)
        reader_refuse(&l->in, "this is a save, not a snapshot; make one with weft_snapshot");
    l->state = layer_state_empty((weft_tick)get_between(&l->in, "the tick", 0, MAX_SAVED_TICK), 0);
    if (!load_record(l, layer_state_schema(), &l->state))
        return;
    load_objects(l);
    load_persistent_pairs(l);
    load_contacts(l);
    load_rigid_world(l);
    load_characters(l);
    if (l->restores && !l->in.status)
        load_snapshot_parts(l);
}

/* A plain load skips the parts at the end of a snapshot. No script runs until all else has been found
 * sound. */
static void read_layer(loader *l) {
    read_state(l);
    layer *made = &l->made->layer;
    if (l->restores && !l->in.status)
        load_views(l, made);
    if (l->restores || !l->is_snapshot)
        reader_expect(&l->in, l->in.at == l->in.end, "bytes follow its last record");
    resume_scripts(l);
    made->state = l->state;
    made->restored_at = l->restores ? state_now(&l->state) : NOT_RESTORED;
    if (l->restores && l->world->def.history && !l->in.status && reader_got(&l->in, heap_ready(l->heap)))
        layer_keep_state(l->heap, made);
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

weft_status load_contents(weft_world *w, reader in, load_request request, loaded_layer *out) {
    *out = (loaded_layer){layer_from(layer_state_empty(0, 0))};
    loader l = {.in = in,
                .world = w,
                .heap = &w->heap,
                .state = layer_state_empty(0, 0),
                .made = out,
                .restores = request.restores};
    l.in.status = load_offer_types(&l, request.types, request.type_count);
    if (!l.in.status)
        read_layer(&l);
    if (l.in.status) {
        layer_release(l.heap, &out->layer);
        list_free(l.heap, &out->strays);
    }
    close_loader(&l);
    return l.in.status;
}
