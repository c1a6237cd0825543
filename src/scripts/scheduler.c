#include "scripts/scheduler.h"

#include "bodies/prefetch.h"
#include "platform/float_mode.h"
#include "scripts/recording.h"
#include "scripts/waiting.h"

enum {
    VERSION_LOOKAHEAD = 16,
    STACK_LOOKAHEAD = 8,
    STACK_PREFETCH_LINES = 7,
    PACKED_STACK_LINES = 4,
    USUAL_PACKED_PERCENT = 40,
    JOURNAL_PREFETCH_LINES = 2,
    JOURNALED_STACK_LINES = 2, /* So many more, for the frames that keep a journal. */
    STACK_SLACK = 48,          /* The most that the image of a script that goes to sleep may waste. */
};

void scheduler_close(scheduler *s) {
    batches_set_size(&s->batches, 0);
    fiber_stack_close(&s->stack);
    image_patterns_free(s->heap, &s->patterns);
    list_free(s->heap, &s->step_errors);
    list_free(s->heap, &s->fifo);
    contact_index_close(s->heap, &s->contact_index);
    list_free(s->heap, &s->listed);
    list_free(s->heap, &s->others);
    key_map_free(s->heap, &s->filling);
    list_free(s->heap, &s->due);
    radix_scratch_free(s->heap, &s->sorting);
    list_free(s->heap, &s->argument_references);
    key_map_free(s->heap, &s->touched);
    list_free(s->heap, &s->touched_objects);
}

void scheduler_trim(scheduler *s) {
    s->fifo.count = s->listed.count = s->others.count = s->due.count;
    list_trim(s->heap, &s->fifo);
    list_trim(s->heap, &s->listed);
    list_trim(s->heap, &s->others);
    list_trim(s->heap, &s->due);
}

void scheduler_add_error(scheduler *s, step_error_kind kind, const version *v, const char *member) {
    if (!list_push(s->heap, &s->step_errors, (step_error){kind, v->type, v->id, member}))
        s->out_of_memory = true;
}

void scheduler_audit(scheduler *s, version *v) {
    const char *member = version_audit(v);
    if (member)
        scheduler_add_error(s, STEP_ERROR_HIDDEN_WRITE, v, member);
}

static bool make_room_in_fifo(scheduler *s) {
    if (s->head <= s->fifo.count / 2)
        return list_reserve(s->heap, &s->fifo, s->fifo.count + 1);
    s->fifo.count -= s->head;
    memmove(s->fifo.items, s->fifo.items + s->head, s->fifo.count * sizeof(fifo_entry));
    s->head = 0;
    return true;
}

static inline void enqueue(scheduler *s, fifo_entry t) {
    t.version->queued = s->fifo.count < s->fifo.capacity || make_room_in_fifo(s);
    if (t.version->queued)
        s->fifo.items[s->fifo.count++] = t;
    else
        s->out_of_memory = true;
}

static void enqueue_or_schedule(scheduler *s, uint64_t id) {
    version *v = version_edit(s->heap, &s->objects->versions, id);
    if (!v)
        s->out_of_memory = true;
    else if (version_is_due(v, s->now) || contact_index_peek(&s->contact_index, id, version_awaited(v)))
        enqueue(s, (fifo_entry){.version = v});
    else
        object_table_schedule(s->heap, s->objects, v, s->now + 1);
}

/* Fills s->due, in id order and without repeats. */
static bool list_due(scheduler *s, blob *contacts) {
    object_table *objects = s->objects;
    s->listed.count = s->others.count = s->due.count = 0;
    if (!table_collect(s->heap, &objects->listed, &s->listed) ||
        !table_collect_due(s->heap, &objects->timers, (uint64_t)s->now, &s->others))
        return false;
    size_t timed = s->others.count;
    if (!contact_index_fill(s->heap, &s->contact_index, contacts, &objects->versions, &s->others))
        return false;
    if (!s->others.count) {
        list_swap(&s->listed, &s->due);
        return true;
    }
    uint64_t last;
    table_last(&objects->versions, &last);
    if ((s->others.count > timed &&
         !radix_sort(s->heap, &s->sorting, &s->others, UINT64_MAX >> __builtin_clzll(last))) ||
        !list_reserve(s->heap, &s->due, s->listed.count + s->others.count))
        return false;
    for (size_t i = 0, k = 0; i < s->listed.count || k < s->others.count;) {
        bool from_listed =
            k == s->others.count || (i < s->listed.count && s->listed.items[i] < s->others.items[k]);
        uint64_t id = from_listed ? s->listed.items[i++] : s->others.items[k++];
        if (!s->due.count || id != s->due.items[s->due.count - 1])
            s->due.items[s->due.count++] = id;
    }
    return true;
}

static void look_ahead_to_waking(const scheduler *s, size_t first) {
    const uint64_t *ids = s->due.items + first;
    size_t count = batch_of(s->due.count - first);
    table_prefetch_items(&s->objects->versions, ids, count, 1);
    for (size_t i = 0; i < count; i++) {
        const version *v = version_find(&s->objects->versions, ids[i]);
        if (v->mailbox)
            prefetch_lines(v->mailbox, 1);
    }
}

void scheduler_wake(scheduler *s, object_table *objects, const body_store *bodies, blob *contacts) {
    s->objects = objects;
    s->now = store_now(bodies).tick;
    s->timer_event = (weft_event){.kind = WEFT_TIMER, .time = (cpFloat)s->now * s->dt};
    s->fifo.count = s->head = s->resumed = 0;
    s->batches.counts = (batch_counts){0};
    key_map_clear(&s->filling);
    s->out_of_memory = !list_due(s, contacts);
    s->scattered = object_table_outgrows_cache(objects) && s->due.count < objects->versions.count / 4;
    s->bodies = bodies;
    for (size_t i = 0; !s->out_of_memory && i < s->due.count; i++) {
        if (s->scattered && i % PREFETCH_BATCH == 0)
            look_ahead_to_waking(s, i);
        enqueue_or_schedule(s, s->due.items[i]);
    }
}

void scheduler_enqueue_if_due(scheduler *s, object_table *objects, version *v) {
    if (v->queued || !version_is_due(v, -1))
        return;
    if (s->objects && s->round + 1 < WEFT_MAX_ROUNDS) {
        enqueue(s, (fifo_entry){.version = v, .round = s->round + 1});
        return;
    }
    if (s->objects)
        scheduler_add_error(s, STEP_ERROR_RUNAWAY, v, NULL);
    object_table_list(s->heap, objects, v);
}

version *scheduler_prepare_mail(scheduler *s, object_table *objects, uint64_t id) {
    version *v = version_edit(s->heap, &objects->versions, id);
    if (!v || !mailbox_prepare(s->heap, v, 1))
        return NULL;
    if (!s->objects && v->activity > ACTIVITY_SLEEPING)
        object_table_list(s->heap, objects, v);
    return v;
}

void scheduler_deliver(scheduler *s, object_table *objects, version *to, const mail *item) {
    mailbox_add(to, item);
    s->wrote_to_itself |= to == s->running;
    if (to->activity >= ACTIVITY_WAITING && !(version_awaited(to) & WEFT_EVENT_BIT(item->kind)))
        return;
    if (s->objects && !heap_ready(s->heap))
        s->out_of_memory = true;
    else
        scheduler_enqueue_if_due(s, objects, to);
}

void scheduler_remove(scheduler *s, object_table *objects, const version *v) {
    if (v->queued) {
        version *held = (version *)v;
        held->dead = true;
        held->count.refs++;
    }
    object_table_remove(s->heap, objects, v);
}

static void enter_script(scheduler *s) {
    if (s->running->journaled)
        recording_start(s);
    else if (s->owes_deferral)
        defer_runaway(s);
    s->running->type->script(s->world, s->running->reference, s->data);
}

/* Most structs are a line or two, for which a call of memcpy costs more than the copy. */
static inline void copy_data(unsigned char *to, const unsigned char *from, size_t size) {
    if (size > 2 * (size_t)CACHE_LINE) {
        memcpy(to, from, size);
        return;
    }
    for (size_t at = 0; at < size; at += HEAP_GRAIN) {
        memcpy(to + at, from + at, HEAP_GRAIN);
        __asm__ volatile(""); /* Otherwise the compiler makes it a call again. */
    }
}

/* Gives the script a blob of its own for an image of this size. NULL when memory runs out. */
static inline blob *room_for_image(scheduler *s, version *v, size_t size, size_t capacity, bool brief) {
    blob *image = v->stack;
    if (!image || image->count.refs > 1 || image->capacity < size ||
        (!brief && image->capacity > capacity + STACK_SLACK)) {
        blob_release(s->heap, &v->stack);
        image = v->stack = blob_make(s->heap, capacity);
    }
    if (image)
        image->size = (uint32_t)size;
    return image;
}

/* Returns false if the image is to be kept as it is. A debugging tool must see each image saved, so none is
 * packed while one watches the stack. */
__attribute__((noinline)) static bool keep_packed_image(scheduler *s, version *v, size_t size) {
    size_t packed =
        s->stack.direct ? image_pack(s->heap, &s->patterns, v->type, s->stack.low, size, &s->image) : 0;
    /* The heap keeps a freed block for its own size, and a script's first image differs least from its
     * pattern. Blocks that fitted a million first images would lie idle for ever. */
    size_t usual = size * USUAL_PACKED_PERCENT / 100;
    size_t capacity = round_up_to_lines(sizeof(blob) + (packed > usual ? packed : usual)) - sizeof(blob);
    if (!packed || capacity >= size || !room_for_image(s, v, packed, capacity, false))
        return false;
    memcpy(v->stack->bytes, s->image.words, packed);
    return true;
}

static inline bool keep_image(scheduler *s, version *v, size_t size) {
    bool brief = s->awaited || v->timer <= s->now + 1;
    v->packed = !brief && object_table_outgrows_cache(s->objects) && keep_packed_image(s, v, size);
    if (v->packed)
        return true;
    blob *image = room_for_image(s, v, size, size, brief);
    fiber_save(&s->stack, blob_bytes(image));
    return image != NULL;
}

/* For a fiber that has ended. Starts it again for as long as it repeats, and returns as fiber_start does. */
static size_t repeat_script(scheduler *s) {
    size_t size = 0;
    while (!size && s->repeats) {
        s->repeats = s->running->restarted = false;
        s->journal = NULL;
        size = fiber_start(&s->stack, enter_script, s);
    }
    s->journal = NULL;
    s->owes_deferral = false;
    s->argument_references.count = 0;
    return size;
}

/* Returns whether the script is over. Inlined, for the reason that fiber.h gives. */
__attribute__((always_inline)) static inline bool run_script(scheduler *s, version *v) {
    copy_data(s->data, v->data, v->size);
    s->in_script = true;
    s->resumed++;
    size_t size;
    if (v->stack) {
        size = v->packed ? image_unpack(&s->patterns, v->stack, &s->image) : v->stack->size;
        size = fiber_resume(&s->stack, v->packed ? (const unsigned char *)s->image.words : v->stack->bytes,
                            size);
    } else {
        v->restarted = v->activity != ACTIVITY_NEW;
        v->activity = ACTIVITY_SLEEPING;
        v->ignored = 0;
        size = fiber_start(&s->stack, enter_script, s);
    }
    if (!size)
        size = repeat_script(s);
    s->in_script = false;
    copy_data(v->data, s->data, v->size);
    if (size && !keep_image(s, v, size))
        s->out_of_memory = true;
    return size == 0;
}

static void call_think(scheduler *s, version *v, const weft_event *why) {
    s->resumed++;
    weft_tick ticks = v->type->think(s->world, v->reference, v->data, *why);
    float_mode_reset();
    if (ticks > 0)
        v->timer = tick_after(s->now, ticks);
    else if (ticks < 0)
        scheduler_add_error(s, STEP_ERROR_NEGATIVE_TIMER, v, NULL);
}

/* Mail that arrives meanwhile waits for another turn. So each message that an object sends to itself counts
 * as a round. */
static void run_think(scheduler *s, version *v) {
    size_t unread = mailbox_count(v);
    weft_event why;
    s->timer_event.object = v->reference;
    if (v->activity == ACTIVITY_NEW) {
        v->activity = ACTIVITY_WAITING;
        why = plain_event(s, WEFT_STARTED);
        call_think(s, v, &why);
    }
    while (!v->dead && take_event(s, unread ? ANY_EVENT : ANY_CONTACT, &why)) {
        unread -= why.kind < WEFT_BUMP || why.kind > WEFT_LEAVE;
        call_think(s, v, &why);
    }
    if (!v->dead && v->timer <= s->now) {
        v->timer = WEFT_FOREVER;
        call_think(s, v, &s->timer_event);
    }
}

static inline void end_turn(scheduler *s, version *v) {
    v->queued = false;
    if (v->dead) {
        version_release(s->heap, v);
    } else if (s->awaited) {
        enqueue(s, (fifo_entry){v, s->awaited, s->round + 1});
    } else if (!heap_ready(s->heap)) {
        s->out_of_memory = true;
    } else {
        if (v->mailbox)
            scheduler_enqueue_if_due(s, s->objects, v);
        if (!v->queued && (!v->listed || v->timed || v->timer != s->now + 1))
            object_table_schedule(s->heap, s->objects, v, s->now + 1);
    }
}

static inline void prefetch_next_turns(const scheduler *s) {
    if (s->head + VERSION_LOOKAHEAD >= s->fifo.count)
        return;
    prefetch_lines(s->fifo.items[s->head + VERSION_LOOKAHEAD].version, 3);
    const version *soon = s->fifo.items[s->head + STACK_LOOKAHEAD].version;
    bool has_journal = version_has_journal(soon);
    if (soon->stack)
        prefetch_lines(soon->stack, STACK_PREFETCH_LINES + (has_journal ? JOURNALED_STACK_LINES : 0));
    if (has_journal)
        prefetch_lines(journal_end(version_journal(soon)), JOURNAL_PREFETCH_LINES);
}

/* A turn is likely to take mail, to read or move its own body, and to set its timer. */
__attribute__((noinline)) static void look_ahead_to_turns(const scheduler *s) {
    const fifo_entry *turns = s->fifo.items + s->head;
    const table_node *leaves[PREFETCH_BATCH];
    body_batch bodies;
    bodies.count = batch_of(s->fifo.count - s->head);
    for (size_t i = 0; i < bodies.count; i++)
        prefetch_lines(turns[i].version, 2);
    for (size_t i = 0; i < bodies.count; i++) {
        const version *v = turns[i].version;
        bodies.ids[i] = v->id;
        if (v->mailbox)
            prefetch_lines(v->mailbox, 2);
        if (v->stack)
            prefetch_lines(v->stack, v->packed ? PACKED_STACK_LINES : STACK_PREFETCH_LINES + 2);
    }
    table_prefetch_leaves(&s->objects->timers, bodies.ids, bodies.count, leaves);
    prefetch_bodies(s->bodies, &bodies);
    /* A script that has made a query often moves next, which copies its body's page. */
    for (size_t i = 0; i < bodies.count; i++)
        if (turns[i].awaited && bodies.states[i])
            prefetch_lines(bodies.states[i] - bodies.ids[i] % PAGE_RECORDS,
                           PAGE_RECORDS * sizeof(body_state) / CACHE_LINE);
}

weft_object *scheduler_run(scheduler *s) {
    while (s->head < s->fifo.count) {
        if (!s->scattered)
            prefetch_next_turns(s);
        else if (s->head % PREFETCH_BATCH == 0)
            look_ahead_to_turns(s);
        fifo_entry t = s->fifo.items[s->head++];
        version *v = t.version;
        bool over = false;
        s->round = t.round;
        s->awaited = NULL;
        if (t.awaited && !t.awaited->finished)
            batches_finish_through(&s->batches, t.awaited);
        if (!v->dead && !s->out_of_memory) {
            s->running = v;
            s->wrote_to_itself = false;
            s->empty_waits = 0;
            s->refusal = WEFT_OK;
            if (v->checked)
                scheduler_audit(s, v);
            if (v->type->script)
                over = run_script(s, v) && !v->dead;
            else
                run_think(s, v);
            v->sealed = false;
            if (v->checked)
                version_audit(v);
            s->running = NULL;
        }
        if (t.awaited && t.awaited != s->batches.oldest)
            batches_recycle_before(&s->batches, t.awaited);
        if (over && !s->out_of_memory) {
            v->queued = false;
            return v->reference;
        }
        end_turn(s, v);
    }
    batches_recycle_before(&s->batches, NULL);
    s->objects = NULL;
    return NULL;
}
