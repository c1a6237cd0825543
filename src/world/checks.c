#include "world/checks.h"

#include "world/world.h"

#include <inttypes.h>

static void audit_all(weft_world *w, const table *versions) {
    TABLE_EACH (versions, id) {
        scheduler_audit(&w->scheduler, (version *)table_item(versions, id));
    }
}

/* What a state shares with the current one has been audited already. */
static void audit_state(weft_world *w, const layer_state *s, uint64_t unused) {
    (void)unused;
    const table *versions = &s->objects.versions, *audited = &world_state(w)->objects.versions;
    w->ids.count = 0;
    if (!table_collect_changed(&w->heap, versions, audited, 0, &w->ids)) {
        audit_all(w, versions);
        return;
    }
    for (size_t i = 0; i < w->ids.count; i++) {
        version *v = (version *)table_item(versions, w->ids.items[i]);
        if (v)
            scheduler_audit(&w->scheduler, v);
    }
}

void checks_audit_writes(weft_world *w) {
    if (!w->def.check_writes)
        return;
    audit_all(w, &world_state(w)->objects.versions);
    world_each_state(w, audit_state, 0);
}

void checks_keep_hidden_writes(weft_world *w, size_t first) {
    step_error *items = w->scheduler.step_errors.items;
    size_t kept = first;
    for (size_t i = first; i < w->scheduler.step_errors.count; i++)
        if (items[i].kind == STEP_ERROR_HIDDEN_WRITE)
            items[kept++] = items[i];
    w->scheduler.step_errors.count = kept;
}

/* A script that has ended or repeated since its journal was dropped has lost nothing. */
static bool lacks_its_journal(const weft_world *w, uint64_t id) {
    const version *v = version_find(&world_state(w)->objects.versions, id);
    return v && !version_has_journal(v);
}

static void report(weft_world *w, step_error c) {
    const char *type = type_name(c.type);
    switch (c.kind) {
    case STEP_ERROR_RUNAWAY:
        world_fail(
            w, "weft_step", WEFT_ERR_LIMIT,
            "%s %" PRIu64
            " is in a chain of %d rounds of queries, messages, spawns or waits of no length in one tick; it "
            "carries on in the next. A loop, or a script that repeats, needs a wait such as weft_yield",
            type, c.id, WEFT_MAX_ROUNDS);
        break;
    case STEP_ERROR_FULL_JOURNAL:
        if (!lacks_its_journal(w, c.id))
            break;
        world_fail(w, "weft_step", WEFT_ERR_LIMIT,
                   "the journal of %s %" PRIu64
                   " has passed %d KiB, and is dropped until the script calls weft_repeat; "
                   "call that sooner, read no object with a large array, and leave a long search to a think "
                   "function",
                   type, c.id, WEFT_MAX_JOURNAL / 1024);
        break;
    case STEP_ERROR_NEGATIVE_TIMER:
        world_fail(w, "weft_step", WEFT_ERR_ARGUMENT,
                   "the think function of %s %" PRIu64
                   " returned a negative number of ticks; its timer is kept",
                   type, c.id);
        break;
    case STEP_ERROR_DIVERGED_BODY:
        world_fail(w, "weft_step", WEFT_ERR_LIMIT,
                   "the rigid body of %s %" PRIu64
                   " diverged, past WEFT_MAX_RIGID_SPEED or WEFT_MAX_COORDINATE, "
                   "and was stopped; look at the forces on it",
                   type, c.id);
        break;
    case STEP_ERROR_DIVERGED_JOINT:
        world_fail(w, "weft_step", WEFT_ERR_LIMIT,
                   "joint %" PRIu64 " diverged, and was destroyed; give it a max_force", c.id);
        break;
    case STEP_ERROR_HIDDEN_WRITE:
        world_fail(w, "weft_step", WEFT_ERR_DESYNC,
                   "check_writes: member %s of %s %" PRIu64 " was written without weft_write, or through a "
                   "pointer kept past a wait, a step or a fork",
                   c.member, type, c.id);
        break;
    }
}

bool checks_report_step_errors(weft_world *w) {
    bool hidden_write = false;
    for (int writes = 0; writes <= 1; writes++) {
        for (size_t i = 0; i < w->scheduler.step_errors.count; i++) {
            step_error c = w->scheduler.step_errors.items[i];
            hidden_write |= c.kind == STEP_ERROR_HIDDEN_WRITE;
            if ((c.kind == STEP_ERROR_HIDDEN_WRITE) == writes)
                report(w, c);
        }
    }
    w->scheduler.step_errors.count = 0;
    return hidden_write;
}
