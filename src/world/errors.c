/* How a public call fails. */
#include "scripts/waiting.h"
#include "world/world.h"

/* on_error may make calls that fail too, so the last error is restored afterwards. */
static void tell_user(weft_world *w, weft_status status) {
    saved_error error = error_save();
    world_phase phase = w->phase;
    w->phase = phase == PHASE_HOST ? PHASE_ERROR : phase;
    w->in_on_error = true;
    w->def.on_error(w->def.user, status, error.text);
    w->in_on_error = false;
    w->phase = phase;
    error_restore(&error);
}

weft_status world_refuse(const weft_world *w, const char *call) {
    weft_status status = error_prefix("%s: ", call);
    weft_world *world = (weft_world *)w;
    if (world && !world->in_on_error)
        world->scheduler.refusal = status;
    if (!world || status == WEFT_ERR_DEAD)
        return status;
    if (status == WEFT_ERR_MEMORY && world->phase == PHASE_STEP) {
        /* A script that went on would take another path than in a run with enough memory. The step reports
         * the error. */
        world->scheduler.out_of_memory = true;
        if (world_in_script(world))
            fiber_exit(&world->scheduler.stack);
    } else if (!world->quiet && !world->in_on_error) {
        tell_user(world, status);
    }
    return status;
}

weft_status world_fail(const weft_world *w, const char *call, weft_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_set_list(status, format, arguments);
    va_end(arguments);
    return world_refuse(w, call);
}

weft_status world_out_of_memory(const weft_world *w, const char *call) {
    error_no_memory();
    return world_refuse(w, call);
}

bool world_exists(const weft_world *w, const char *call) {
    if (!w)
        world_fail(w, call, WEFT_ERR_ARGUMENT, "the world is NULL");
    return w != NULL;
}

void world_explain_unusable(const weft_world *w, const char *call) {
    if (world_exists(w, call))
        world_fail(
            w, call, WEFT_ERR_STATE,
            "this layer is broken, since memory ran out within a step; drop it, replace it or load over it");
}

bool world_between_steps(const weft_world *w, const char *call) {
    if (!world_exists(w, call))
        return false;
    if (w->phase != PHASE_HOST)
        world_fail(w, call, WEFT_ERR_STATE, "called inside %s; only the host may call it, between steps",
                   w->phase == PHASE_CALLBACK || w->in_on_error ? "a callback"
                   : w->scheduler.in_script                     ? "a script"
                   : w->scheduler.running                       ? "a think function"
                                                                : "a step");
    return w->phase == PHASE_HOST;
}

weft_status reference_check(const weft_world *w, const weft_object *reference, const char *name) {
    if (!reference || chunks_own(&w->chunks, reference))
        return WEFT_OK;
    return error_set(WEFT_ERR_ARGUMENT, "%s belongs to another world, or is no reference at all", name);
}

const version *world_object(const weft_world *w, const char *call, const weft_object *object,
                            const char *name) {
    if (!world_usable(w, call))
        return NULL;
    const version *v = w->scheduler.running;
    if (v && v->reference == object && !v->dead)
        return v;
    if (!object) {
        error_set(WEFT_ERR_ARGUMENT, "%s is NULL", name);
    } else if (!reference_check(w, object, name)) {
        v = version_of(&world_state(w)->objects.versions, object);
        if (v)
            return v;
        error_set(WEFT_ERR_DEAD, "%s is dead in this layer", name);
    }
    world_refuse(w, call);
    return NULL;
}

bool world_id_after(const weft_world *w, const char *call, const weft_object *previous, uint64_t *id) {
    if (!world_usable(w, call))
        return false;
    if (reference_check(w, previous, "previous") ||
        (previous && !handle_slot_last_id(previous) &&
         error_set(WEFT_ERR_DEAD, "previous died too long ago to tell its place"))) {
        world_refuse(w, call);
        return false;
    }
    *id = previous ? handle_slot_last_id(previous) + 1 : 0;
    return true;
}

void world_count_refused_wait(weft_world *w) {
    if (w && world_in_script(w))
        count_empty_wait(&w->scheduler);
}

weft_status world_refuse_wait(weft_world *w, const char *call) {
    weft_status status = world_refuse(w, call);
    world_count_refused_wait(w);
    return status;
}
