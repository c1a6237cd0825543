#include "world/events.h"

mail world_mail(const weft_world *w, weft_event_kind kind) {
    const version *sender = w->scheduler.running;
    return (mail){.kind = kind,
                  .other = sender ? sender->reference : NULL,
                  .other_id = sender ? sender->id : 0,
                  .time = world_time(w)};
}

bool world_send(weft_world *w, uint64_t to, const weft_message *message) {
    object_table *r = &world_state(w)->objects;
    version *own = scheduler_prepare_mail(&w->scheduler, r, to);
    if (!own)
        return false;
    mail item = world_mail(w, WEFT_MESSAGE);
    item.message = *message;
    scheduler_deliver(&w->scheduler, r, own, &item);
    return true;
}

bool world_emit(weft_world *w, const weft_message *effect) {
    layer_state *state = world_state(w);
    weft_effect *added = blob_insert(&w->heap, &state->emitted, blob_size(state->emitted), sizeof *added);
    if (!added)
        return false;
    *added = (weft_effect){state_now(state), w->scheduler.running ? w->scheduler.running->id : 0, *effect, 0};
    return true;
}

static bool number_effects(weft_world *w, weft_effect *effects, size_t count) {
    key_map *emitted_by = &w->effect_counts;
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        uint64_t earlier = key_map_get(emitted_by, effects[i].source_id + 1);
        effects[i].sequence = (int)earlier;
        done = key_map_put(&w->heap, emitted_by, effects[i].source_id + 1, earlier + 1);
    }
    for (size_t i = 0; i < count; i++)
        key_map_remove(emitted_by, effects[i].source_id + 1);
    return done;
}

bool world_publish_effects(weft_world *w) {
    layer_state *state = world_state(w);
    blob_release(&w->heap, &state->effects);
    state->effects = state->emitted;
    state->emitted = NULL;
    size_t count = blob_count(state->effects, weft_effect);
    return count < 2 || (blob_reserve(&w->heap, &state->effects, blob_size(state->effects)) &&
                         number_effects(w, blob_items(state->effects, weft_effect), count));
}

bool world_list_contacts(weft_world *w) {
    blob *contacts = world_state(w)->lazy.contacts;
    size_t count = blob_count(contacts, contact_event);
    if (!list_reserve(&w->heap, &w->contact_events, count))
        return false;
    for (size_t i = 0; i < count; i++)
        w->contact_events.items[i] =
            contact_as_event(blob_items(contacts, contact_event) + i, false, &w->host);
    w->contact_events.count = count;
    return true;
}
