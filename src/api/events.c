/* The calls of weft/events.h. */
#include "world/events.h"
#include "journal/journaled.h"
#include "platform/float_mode.h"

static weft_status check_message(const weft_world *w, const weft_message *message, const char *name) {
    if (!isfinite(message->value))
        return error_set(WEFT_ERR_ARGUMENT, "%s.value is %g; it must be finite", name, message->value);
    if (!isfinite(message->vector.x) || !isfinite(message->vector.y))
        return error_set(WEFT_ERR_ARGUMENT, "%s.vector is (%g, %g); it must be finite", name,
                         message->vector.x, message->vector.y);
    return reference_check(w, message->object, "object") ? error_prefix("%s.", name) : WEFT_OK;
}

weft_status weft_send(weft_world *w, weft_object *to, weft_message message) {
    JOURNAL(status, weft_send, w, to, message);
    DEFAULT_FLOAT_MODE;
    const version *v = world_object(w, __func__, to, "to");
    if (!v)
        return weft_last_status();
    if (check_message(w, &message, "message"))
        return world_refuse(w, __func__);
    if (v->activity == ACTIVITY_NONE)
        return WEFT_OK;
    if (mailbox_count(v) >= WEFT_MAX_MAILBOX)
        return world_fail(w, __func__, WEFT_ERR_LIMIT,
                          "the mailbox of %s %llu is full: the limit is %d events", type_name(v->type),
                          (unsigned long long)v->id, WEFT_MAX_MAILBOX);
    return world_send(w, v->id, &message) ? WEFT_OK : world_out_of_memory(w, __func__);
}

weft_status weft_watch(weft_world *w, weft_object *watcher, weft_object *watched) {
    JOURNAL(status, weft_watch, w, watcher, watched);
    const version *subject = world_object(w, __func__, watcher, "watcher");
    const version *object = subject ? world_object(w, __func__, watched, "watched") : NULL;
    if (!object)
        return weft_last_status();
    if (subject->activity == ACTIVITY_NONE || subject == object ||
        object_table_watch(&w->heap, &world_state(w)->objects, subject->id, object->id))
        return WEFT_OK;
    return world_out_of_memory(w, __func__);
}

weft_status weft_emit(weft_world *w, weft_message effect) {
    JOURNAL(status, weft_emit, w, effect);
    DEFAULT_FLOAT_MODE;
    if (!world_usable(w, __func__))
        return weft_last_status();
    if (check_message(w, &effect, "effect"))
        return world_refuse(w, __func__);
    return world_emit(w, &effect) ? WEFT_OK : world_out_of_memory(w, __func__);
}

static bool may_list(const weft_world *w, const char *call, size_t *count) {
    if (count)
        *count = 0;
    if (!world_usable(w, call))
        return false;
    if (!count)
        world_fail(w, call, WEFT_ERR_ARGUMENT, "count is NULL");
    return count != NULL;
}

const weft_effect *weft_effects(weft_world *w, size_t *count) {
    JOURNAL_SURE(pointer, count, weft_effects, (w, count), (w, count),
                 answer = journal_effects(w, answer, count));
    if (!may_list(w, __func__, count))
        return NULL;
    *count = blob_count(world_state(w)->effects, weft_effect);
    return blob_items(world_state(w)->effects, weft_effect);
}

const weft_event *weft_contacts(weft_world *w, size_t *count) {
    JOURNAL_SURE(pointer, count, weft_contacts, (w, count), (w, count),
                 answer = journal_contacts(w, answer, count));
    DEFAULT_FLOAT_MODE;
    if (!may_list(w, __func__, count) || (world_is_idle(w) && !world_notice_removals(w, __func__)))
        return NULL;
    if (!world_list_contacts(w)) {
        world_out_of_memory(w, __func__);
        return NULL;
    }
    *count = w->contact_events.count;
    return *count ? w->contact_events.items : NULL;
}
