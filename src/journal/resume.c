/* The host's side of a replay. */
#include "journal/replay.h"

#include "objects/member_values.h"
#include "platform/float_mode.h"

#include <inttypes.h>

void replay_close(replay *r) {
    heap *h = &r->world->heap;
    list_free(h, &r->cells);
    list_free(h, &r->pieces);
    key_map_free(h, &r->touched);
    key_map_free(h, &r->types);
    key_map_free(h, &r->living);
    key_map_free(h, &r->given);
}

uint64_t journal_removed_shape(const journal *j, const host_space *host) {
    journal_walk walk = journal_walk_of(j);
    for (const journal_cell *record; (record = journal_next(&walk));)
        if (record->head.kind == RECORD_HOST_SHAPE && !host_space_shape(host, record[1].word))
            return record[1].word;
    return 0;
}

static bool copy_journal(replay *r, const journal *j) {
    r->cells.count = journal_length(j);
    if (!list_reserve(&r->world->heap, &r->cells, r->cells.count))
        return false;
    size_t end = r->cells.count;
    for (const journal_block *b = j->last; b; end = b->before, b = b->earlier)
        memcpy(r->cells.items + b->before, b->cells, (end - b->before) * sizeof(journal_cell));
    return true;
}

/* The script returns within the replay only if it has strayed. */
static void enter_replay(scheduler *s) {
    replay_give(s, s->running->reference);
    replay_start(s);
    s->running->type->script(s->world, s->running->reference, s->data);
    if (s->replay)
        replay_stray(s, "it returns before its journal ends");
}

/* The script's image, or NULL if the script has strayed or memory has run out. */
static blob *run_to_end(replay *r, scheduler *s) {
    for (size_t size = fiber_start(&s->stack, enter_replay, s); size;) {
        blob *image = blob_make(s->heap, size);
        fiber_save(&s->stack, blob_bytes(image));
        if (!image)
            r->status = error_no_memory();
        if (!image || !r->job.run)
            return image;
        float_mode_run_job(r->job.run, r->job.data);
        r->job.run = NULL;
        size = fiber_resume(&s->stack, image->bytes, image->size);
        blob_release(s->heap, &image);
    }
    return NULL;
}

static bool members_are_equal(const weft_member *member, const unsigned char *a, const unsigned char *b) {
    if (!member_is_array(member))
        return member_values_equal(member, a + member->offset, b + member->offset,
                                   member->size * member->count);
    for (size_t i = 0, at = member->offset; i < member->count; i++, at += member->size)
        if (!blobs_are_equal(array_at(a, at), array_at(b, at)))
            return false;
    return true;
}

static weft_status compare_data(const version *v, const unsigned char *replayed) {
    for (size_t i = 0; !version_journal(v)->written && i < v->type->member_count; i++)
        if (!members_are_equal(&v->type->members[i], v->data, replayed))
            return error_set(WEFT_ERR_FORMAT, "it ends its journal with another value in member %s",
                             v->type->members[i].name);
    return WEFT_OK;
}

/* The image may point into the replay's arrays, so the object takes those where they are equal to its own.
 * The object also takes the bytes outside its members, which the script has worked out again. */
static void adopt_data(version *v, unsigned char *replayed) {
    unsigned char held[sizeof(blob *)];
    if (!version_journal(v)->written) {
        for (size_t i = 0; i < v->size; i++) {
            held[0] = v->data[i];
            v->data[i] = replayed[i];
            replayed[i] = held[0];
        }
        return;
    }
    for (array_walk walk = {.type = v->type}; array_walk_next(&walk);) {
        if (!blobs_are_equal(array_at(v->data, walk.offset), array_at(replayed, walk.offset)))
            continue;
        memcpy(held, v->data + walk.offset, sizeof held);
        memcpy(v->data + walk.offset, replayed + walk.offset, sizeof held);
        memcpy(replayed + walk.offset, held, sizeof held);
    }
}

/* The calls that no journal holds see a script within a step, and report nothing. */
static blob *run_as_script(replay *r, version *v) {
    weft_world *w = r->world;
    scheduler *s = &w->scheduler;
    world_phase phase = w->phase;
    w->phase = PHASE_STEP;
    w->quiet = s->in_script = true;
    s->running = v;
    s->replay = r;
    blob *image = run_to_end(r, s);
    s->replay = NULL;
    s->running = NULL;
    s->journal = NULL;
    s->argument_references.count = 0;
    w->quiet = s->in_script = false;
    w->phase = phase;
    return image;
}

weft_status replay_script(replay *r, version *v, bool keep) {
    scheduler *s = &r->world->scheduler;
    uint64_t removed = journal_removed_shape(version_journal(v), &r->world->host);
    if (removed)
        return error_set(WEFT_ERR_FORMAT, "it has met the host's shape %" PRIu64 ", which the space lacks",
                         removed - WEFT_HOST_ID);
    if (!copy_journal(r, version_journal(v)))
        return error_no_memory();
    r->first_open = r->call = r->next = r->kept_pointer_count = 0;
    r->job = (replay_job){0};
    r->status = WEFT_OK;
    key_map_clear(&r->types);
    key_map_clear(&r->living);
    key_map_clear(&r->given);
    if (keep)
        v->restarted = r->cells.count && r->cells.items[0].head.value;
    memset(s->data, 0, v->size);

    blob *image = run_as_script(r, v);
    weft_status status = image ? compare_data(v, s->data) : r->status;
    if (!status && keep) {
        adopt_data(v, s->data);
        v->stack = blob_retain(image);
    }
    blob_release(s->heap, &image);
    release_arrays(s->heap, v->type, s->data);
    replay_free_pieces(r);
    system_free(s->heap, r->job.data, r->job.capacity);
    return status;
}
