/* Which scripts a save lets continue, and how a load resumes them. */
#include "journal/replay.h"
#include "saving/records.h"

#include <inttypes.h>

static weft_status check_continues(const weft_world *w, const version *v) {
    if (!v->journaled)
        return error_set(WEFT_ERR_STATE, "its type is not resumable");
    const journal *j = version_journal(v);
    if (!j->last)
        return error_set(WEFT_ERR_STATE, "its journal has passed the limit; call weft_repeat more often");
    uint64_t removed = journal_removed_shape(j, &w->host);
    if (removed)
        return error_set(WEFT_ERR_STATE,
                         "since its last weft_repeat it has met the host's shape %" PRIu64
                         ", which has been removed",
                         removed - WEFT_HOST_ID);
    if (!journal_check_types(j))
        return WEFT_OK;
    saved_error cause = error_save();
    return error_set(WEFT_ERR_STATE, "its journal has an object that cannot be saved: %s", cause.text);
}

/* A script without a stack would start from its top even without a snapshot, so it needs no check. */
weft_status check_scripts_continue(const weft_world *w, const layer_state *s) {
    TABLE_EACH (&s->objects.versions, id) {
        const version *v = version_find(&s->objects.versions, id);
        if (v->stack && check_continues(w, v))
            return error_prefix("the script of %s %" PRIu64 " would not continue: ", type_name(v->type), id);
    }
    return WEFT_OK;
}

static void name_stray(loader *l, const version *v) {
    error_prefix("the script of %s %" PRIu64 " %s: ", type_name(v->type), v->id,
                 l->restores ? "strays" : "starts again from its top");
    if (l->restores) {
        reader_stop(&l->in, WEFT_ERR_FORMAT);
        return;
    }
    text_list *texts = &l->made->strays;
    size_t size = strlen(weft_last_error()) + 1;
    if (!reader_got(&l->in, list_reserve(l->heap, texts, texts->count + size)))
        return;
    memcpy(texts->items + texts->count, weft_last_error(), size);
    texts->count += size;
}

static void resume_script(loader *l, replay *r, version *v) {
    weft_status status = replay_script(r, v, true);
    if (status == WEFT_ERR_MEMORY) {
        reader_stop(&l->in, status);
    } else if (status) {
        journal_release(l->heap, version_journal(v));
        name_stray(l, v);
    } else if (reader_got(&l->in, heap_ready(l->heap))) {
        object_table_schedule(l->heap, &l->state.objects, v, state_now(&l->state));
        v->sealed = false;
        if (v->checked)
            version_audit(v);
    }
}

void resume_scripts(loader *l) {
    replay r = {l->world, &l->state};
    saved_error before = error_save();
    for (size_t i = 0; !l->in.status && i < l->objects.count; i++) {
        version *v = l->objects.items[i].version;
        if (version_has_journal(v))
            resume_script(l, &r, v);
        l->made->restarted += v->type && v->type->script && v->activity != ACTIVITY_NEW && !v->stack;
    }
    if (!l->in.status)
        error_restore(&before);
    replay_close(&r);
}
