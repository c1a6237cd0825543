/* The calls of weft/world.h. */
#include "world/world.h"
#include "base/splitmix64.h"
#include "journal/checks.h"
#include "journal/journaled.h"
#include "platform/float_mode.h"
#include "saving/compare.h"
#include "world/import.h"
#include "world/lifetime.h"
#include "world/world_def.h"

weft_world *weft_world_create(const weft_world_def *def) {
    DEFAULT_FLOAT_MODE;
    return world_create_tuned(def, (world_tuning){.simd = simd_best(), .backend = fiber_best_backend()});
}

void weft_world_destroy(weft_world *w) {
    DEFAULT_FLOAT_MODE;
    if (w && world_between_steps(w, __func__))
        world_close(w);
}

weft_status weft_step(weft_world *w) {
    DEFAULT_FLOAT_MODE;
    weft_status status =
        world_for_host(w, __func__) ? world_step(w, __func__, compare_runs) : weft_last_status();
    return status || !w->def.check_replay ? status : check_journals(w, __func__);
}

weft_status weft_sync(weft_world *w) {
    DEFAULT_FLOAT_MODE;
    return world_between_steps(w, __func__) ? world_adopt_host(w, __func__, host_space_scan(&w->host))
                                            : weft_last_status();
}

weft_status weft_sync_shape(weft_world *w, cpShape *shape) {
    JOURNAL(status, weft_sync_shape, w, shape);
    DEFAULT_FLOAT_MODE;
    if (!world_exists(w, __func__))
        return weft_last_status();
    bool within_step = w->scheduler.running && !w->in_on_error;
    if (!within_step && !world_between_steps(w, __func__))
        return weft_last_status();
    if (!shape)
        return world_fail(w, __func__, WEFT_ERR_ARGUMENT, "shape is NULL");
    if (!w->host.space)
        return world_fail(w, __func__, WEFT_ERR_STATE, "this world has no space");
    weft_status status = host_space_take(&w->host, shape);
    if (!within_step)
        return world_adopt_host(w, __func__, status);
    return status ? world_refuse(w, __func__) : WEFT_OK;
}

weft_status weft_import_space(weft_world *w, cpSpace *space, import_listener *made, void *user) {
    DEFAULT_FLOAT_MODE;
    if (!world_for_host(w, __func__))
        return weft_last_status();
    if (!space)
        return world_fail(w, __func__, WEFT_ERR_ARGUMENT, "space is NULL");
    if (space == w->def.space)
        return world_fail(
            w, __func__, WEFT_ERR_ARGUMENT,
            "space is the world's own, so each shape would be there twice; make the world without it");
    if (cpSpaceIsLocked(space))
        return world_fail(w, __func__, WEFT_ERR_STATE, "space is locked; call this outside its callbacks");
    return world_import_space(w, __func__, space, made, user);
}

weft_status weft_set_workers(weft_world *w, int workers) {
    DEFAULT_FLOAT_MODE;
    if (!world_between_steps(w, __func__))
        return weft_last_status();
    return workers_check(workers) || world_set_workers(w, workers) ? world_refuse(w, __func__) : WEFT_OK;
}

weft_status weft_set_batch_size(weft_world *w, int batch_size) {
    DEFAULT_FLOAT_MODE;
    if (!world_between_steps(w, __func__))
        return weft_last_status();
    if (batch_size_check(batch_size))
        return world_refuse(w, __func__);
    batches_set_size(&w->scheduler.batches, batch_size ? (uint32_t)batch_size : DEFAULT_BATCH_SIZE);
    return WEFT_OK;
}

weft_tick weft_now(const weft_world *w) {
    JOURNAL(tick, weft_now, w);
    return world_exists(w, __func__) ? state_now(world_state(w)) : 0;
}

cpFloat weft_dt(const weft_world *w) {
    return world_exists(w, __func__) ? w->def.dt : 0;
}

void *weft_user(const weft_world *w) {
    return world_exists(w, __func__) ? w->def.user : NULL;
}

weft_status weft_set_gravity(weft_world *w, cpVect gravity) {
    JOURNAL(status, weft_set_gravity, w, gravity);
    DEFAULT_FLOAT_MODE;
    if (!world_usable(w, __func__))
        return weft_last_status();
    if (check_vector("gravity", gravity))
        return world_refuse(w, __func__);
    rigid_state *s = &world_state(w)->rigid;
    bool changed = s->gravity.changed || !cpveql(gravity, rigid_gravity(&w->rigid, s));
    s->gravity = (layer_gravity){gravity, true, changed};
    return WEFT_OK;
}

cpVect weft_gravity(const weft_world *w) {
    JOURNAL(vector, weft_gravity, w);
    return world_usable(w, __func__) ? rigid_gravity(&w->rigid, &world_state(w)->rigid) : cpvzero;
}

weft_stats weft_get_stats(const weft_world *w) {
    JOURNAL(stats, weft_get_stats, w);
    if (!world_exists(w, __func__))
        return (weft_stats){0};
    const batch_counts *counts = &w->scheduler.batches.counts;
    return (weft_stats){
        .objects = world_state(w)->objects.versions.count,
        .layers = w->layers.count,
        .clones = w->chunks.holds - w->chunks.handle_slots,
        .graveyard = w->chunks.handle_slots - w->base->state.objects.versions.count,
        .bytes = w->heap.bytes + w->chunks.handle_slots * sizeof(handle_slot),
        .resumed = w->scheduler.resumed,
        .queries = counts->queries,
        .batches = counts->batches,
        .worker_batches = counts->worker_batches,
        .predictions = w->lazy.predictions,
        .awake = world_state(w)->rigid.awake.count,
        .restarted = w->restarted,
    };
}

weft_profile weft_get_profile(const weft_world *w) {
    JOURNAL(profile, weft_get_profile, w);
    return world_exists(w, __func__) ? w->profile : (weft_profile){0};
}

uint64_t weft_random(weft_world *w) {
    JOURNAL(word, weft_random, w);
    return world_usable(w, __func__) ? splitmix64_next(&world_state(w)->random) : 0;
}

static bool is_range(cpFloat low, cpFloat high) {
    return isfinite(high - low) && low <= high;
}

cpFloat weft_random_range(weft_world *w, cpFloat low, cpFloat high) {
    JOURNAL_SURE(number, is_range(low, high), weft_random_range, (w, low, high), (w, low, high),
                 expect_answer(w, is_range(low, high) && answer >= low && (answer < high || answer == low),
                               "it is out of range"));
    DEFAULT_FLOAT_MODE;
    if (!world_usable(w, __func__))
        return 0;
    if (!is_range(low, high)) {
        world_fail(w, __func__, WEFT_ERR_ARGUMENT,
                   "low is %g and high is %g; they must be finite, and low no more than high", low, high);
        return 0;
    }
    cpFloat number =
        low + (high - low) * ((cpFloat)(splitmix64_next(&world_state(w)->random) >> 11) * 0x1p-53);
    return number < high ? number : low;
}
