/* The calls whose results a script points into. A replay makes them again, on its own copies. */
#include "journal/answers.h"
#include "journal/replay.h"

/* A second copy in one turn could share an array that the script is still writing, so only the first touch of
 * an object is recorded. */
void *journal_struct(weft_world *w, weft_object *object, const void *data) {
    scheduler *s = &w->scheduler;
    if (s->replay)
        return replay_copy_of(s, object, replay_take_if(s->replay, RECORD_STRUCT));
    const version *v = version_of(&world_state(w)->objects.versions, object);
    if (recording_touch(s, v))
        record_struct(s, RECORD_STRUCT, v);
    return (void *)data;
}

bool array_change_is_sound(const weft_world *w, const weft_object *owner, weft_array **member, size_t size) {
    const weft_member *declared = replay_array_member(&w->scheduler, owner, member);
    return declared && !array_size_check(declared, size);
}

static void expect_array(weft_world *w, const weft_object *owner, weft_array **member, size_t size) {
    expect_answer(w, array_change_is_sound(w, owner, member, size),
                  "member is no declared array that can have that size");
}

void *journal_array_write(weft_world *w, const weft_object *owner, weft_array **member, size_t size,
                          const void *bytes) {
    scheduler *s = &w->scheduler;
    if (!s->replay)
        return (void *)bytes;
    expect_array(w, owner, member, size);
    if (!array_resize(s->heap, member, size))
        replay_out_of_memory(s);
    return blob_bytes(*member);
}

void journal_array_copy(weft_world *w, const weft_object *owner, weft_array **member,
                        const weft_array *from) {
    scheduler *s = &w->scheduler;
    if (!s->replay)
        return;
    expect_array(w, owner, member, blob_size(from));
    replay_expect(s, blob_belongs(s->heap, from), "from belongs to another world");
    array_share(s->heap, member, from);
}

void journal_string_set(weft_world *w, const weft_object *owner, weft_array **member, const char *text) {
    scheduler *s = &w->scheduler;
    if (!s->replay)
        return;
    replay_expect(s, text, "text is NULL");
    expect_array(w, owner, member, strlen(text));
    if (!array_set_text(s->heap, member, text))
        replay_out_of_memory(s);
}

void journal_job(weft_world *w, void (*job)(void *data), void *data, size_t size) {
    scheduler *s = &w->scheduler;
    if (!s->replay) {
        /* A journal that ends with a call means that the script still waits in that call, so an empty record
         * follows. */
        record_bytes(s, RECORD_BYTES, 0, NULL, 0);
        return;
    }
    replay_take(s, RECORD_BYTES);
    replay_expect(s, job && (data || !size) && size <= WEFT_MAX_ARRAY_SIZE, "its arguments are wrong");
    unsigned char *copy = system_alloc(s->heap, size + 1, CACHE_LINE);
    if (!copy)
        replay_out_of_memory(s);
    s->replay->job = (replay_job){job, size ? memcpy(copy, data, size) : copy, size + 1};
    fiber_suspend(&s->stack);
    if (size)
        memcpy(data, copy, size);
    system_free(s->heap, copy, size + 1);
    s->replay->job.data = NULL;
}
