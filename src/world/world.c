/* Making and ending a world, and what it can say of itself. */
#include "world/world.h"

#include "geometry/hull.h"
#include "platform/float_mode.h"
#include "platform/os.h"
#include "world/testing.h"

enum {
    DEFAULT_BATCH_SIZE = 20,
    DEFAULT_ITERATIONS = 10,
    MAX_ITERATIONS = 1000,
    MIN_STACK_SIZE = 64 * 1024,
    DEFAULT_STACK_SIZE = 1024 * 1024,
    MAX_STACK_SIZE = 1024 * 1024 * 1024,
};

_Static_assert(WEFT_MAX_LAYERS <= HANDLES_MOST, "a handle holds its slot's number");
_Static_assert(WEFT_MAX_FIELDS <= HANDLES_MOST, "a handle holds its slot's number");
_Static_assert(WEFT_MAX_REQUESTS <= HANDLES_MOST, "a handle holds its slot's number");

static void print_error(void *user, weft_status status, const char *message) {
    (void)user;
    (void)status;
    os_print_line(message);
}

/* 0 stands for the default, whatever the range. */
static weft_status check_range(const char *name, cpFloat value, cpFloat least, cpFloat most) {
    if (value == 0 || (value >= least && value <= most))
        return WEFT_OK;
    return error_set(value > most && isfinite(value) ? WEFT_ERR_LIMIT : WEFT_ERR_ARGUMENT,
                     "%s is %.10g; it must be from %.10g to %.10g", name, value, least, most);
}

static weft_status check_workers(int workers) {
    return check_range("workers", workers, WEFT_NO_WORKERS, WEFT_MAX_WORKERS);
}

static weft_status check_batch_size(int batch_size) {
    return check_range("batch_size", batch_size, 1, WEFT_MAX_BATCH_SIZE);
}

static weft_status check_def(const weft_world_def *def) {
    if (!def->allocator.allocate != !def->allocator.release)
        return error_set(WEFT_ERR_ARGUMENT, "allocator needs both allocate and release, or neither");
    if (check_workers(def->workers) || check_batch_size(def->batch_size) ||
        check_range("dt", def->dt, 1e-6, 1e3) ||
        check_range("units_per_meter", def->units_per_meter, 1e-6, 1e6) ||
        check_vector("gravity", def->gravity) ||
        check_range("iterations", def->iterations, 1, MAX_ITERATIONS) ||
        check_range("history", def->history, 0, WEFT_MAX_HISTORY) ||
        check_range("stack_size", (cpFloat)def->stack_size, MIN_STACK_SIZE, MAX_STACK_SIZE))
        return weft_last_status();
    return WEFT_OK;
}

static int threads_for(int workers) {
    int spare = os_core_count() - 1;
    return workers < 0 ? 0 : workers > 0 ? workers : spare < WEFT_MAX_WORKERS ? spare : WEFT_MAX_WORKERS;
}

static weft_world_def with_defaults(const weft_world_def *given) {
    weft_world_def def = {0};
    if (given)
        def = *given;
    def.batch_size = def.batch_size ? def.batch_size : DEFAULT_BATCH_SIZE;
    def.dt = def.dt != 0 ? def.dt : 1.0 / 60;
    def.units_per_meter = def.units_per_meter != 0 ? def.units_per_meter : 1;
    def.iterations = def.iterations ? def.iterations : DEFAULT_ITERATIONS;
    def.stack_size = def.stack_size ? def.stack_size : DEFAULT_STACK_SIZE;
    def.on_error = def.on_error ? def.on_error : print_error;
    return def;
}

static size_t views_size(const weft_world *w) {
    return ((size_t)w->def.history + 1) * sizeof *w->views;
}

/* Also for a world that is half made. */
static void dismantle(weft_world *w) {
    heap *h = &w->heap;
    world_settle_requests(w, true);
    pool_destroy(w->scheduler.batches.pool);
    for (size_t i = 0; i < w->layers.capacity; i++)
        if (w->layers.slots[i].item)
            layer_release(h, w->layers.slots[i].item);
    table_release(h, &w->host_log);
    host_space_close(&w->host);
    scheduler_close(&w->scheduler);
    rigid_close(&w->rigid);
    lazy_close(&w->lazy);
    body_context_close(&w->bodies);
    handles_close(h, &w->layers);
    handles_close(h, &w->fields);
    handles_close(h, &w->requests);
    system_free(h, w->views, views_size(w));
    list_free(h, &w->contact_events);
    list_free(h, &w->slices);
    list_free(h, &w->drawn);
    list_free(h, &w->found_bodies);
    list_free(h, &w->ids);
    chunks_close(h, &w->chunks);
    heap_close(h);
    weft_allocator allocator = h->allocator;
    allocator.release(allocator.user, w, sizeof *w);
}

static weft_status assemble(weft_world *w, world_tuning tuning) {
    heap *h = &w->heap;
    scheduler *s = &w->scheduler;
    if (tuning.probing)
        heap_start_probing(h);
    w->profiler.on = w->def.profile;
    host_space_open(&w->host, h, w->def.space);
    w->host_log = host_log_empty();
    body_context_open(&w->bodies, h, w->def.dt, w->def.units_per_meter);
    lazy_open(&w->lazy, &w->bodies);
    rigid_open(&w->rigid, &w->lazy, &w->def);
    s->heap = h;
    s->world = w;
    s->host = &w->host;
    s->dt = w->def.dt;
    w->views = system_alloc(h, views_size(w), CACHE_LINE);
    s->batches = (batches){.heap = h,
                           .tracer = {w->views, w->def.dt, w->bodies.scale.tolerance, tuning.simd},
                           .size = (uint32_t)w->def.batch_size};
    if (!w->views || !handles_open(h, &w->layers, WEFT_MAX_LAYERS) ||
        !handles_open(h, &w->fields, WEFT_MAX_FIELDS) || !handles_open(h, &w->requests, WEFT_MAX_REQUESTS) ||
        !fiber_stack_open(&s->stack, w->def.stack_size, tuning.backend) || !heap_ready(h))
        return error_no_memory();
    memset(w->views, 0, views_size(w));
    w->current = w->base = alloc_reserved(h, sizeof(layer));
    *w->base = layer_from(layer_state_empty(0, w->def.seed));
    w->base->handle = handle_of(handles_add(&w->layers, w->base));
    if (host_space_scan(&w->host))
        return weft_last_status();
    table_assign(h, &w->base->state.bodies.current.host, w->host.shapes);
    if (!broadphase_update(&w->bodies, &w->base->state.bodies))
        return error_no_memory();
    return pool_create(h, threads_for(w->def.workers), &s->batches.pool);
}

static weft_world *build(const weft_world_def *def, world_tuning tuning) {
    heap memory;
    heap_open(&memory, def->allocator);
    weft_world *w = system_alloc(&memory, sizeof *w, _Alignof(weft_world));
    if (!w) {
        error_no_memory();
        return NULL;
    }
    memset(w, 0, sizeof *w);
    w->def = *def;
    w->heap = memory;
    if (!assemble(w, tuning))
        return w;
    dismantle(w);
    return NULL;
}

weft_world *world_create_tuned(const weft_world_def *def, world_tuning tuning) {
    weft_world_def full = with_defaults(def);
    weft_world *w = !def || !check_def(def) ? build(&full, tuning) : NULL;
    if (!w) {
        weft_status status = world_refuse(NULL, "weft_world_create");
        full.on_error(full.user, status, weft_last_error());
    }
    return w;
}

weft_world *weft_world_create(const weft_world_def *def) {
    DEFAULT_FLOAT_MODE;
    return world_create_tuned(def, (world_tuning){.simd = simd_best(), .backend = fiber_best_backend()});
}

void weft_world_destroy(weft_world *w) {
    DEFAULT_FLOAT_MODE;
    if (w && world_at_rest(w, __func__))
        dismantle(w);
}

weft_status weft_set_workers(weft_world *w, int workers) {
    DEFAULT_FLOAT_MODE;
    if (!world_at_rest(w, __func__))
        return weft_last_status();
    pool *fresh = NULL;
    if (check_workers(workers) || pool_create(&w->heap, threads_for(workers), &fresh))
        return world_refuse(w, __func__);
    world_settle_requests(w, false);
    pool_destroy(w->scheduler.batches.pool);
    w->scheduler.batches.pool = fresh;
    return WEFT_OK;
}

weft_status weft_set_batch_size(weft_world *w, int batch_size) {
    DEFAULT_FLOAT_MODE;
    if (!world_at_rest(w, __func__))
        return weft_last_status();
    if (check_batch_size(batch_size))
        return world_refuse(w, __func__);
    batches_set_size(&w->scheduler.batches, batch_size ? (uint32_t)batch_size : DEFAULT_BATCH_SIZE);
    return WEFT_OK;
}

weft_tick weft_now(const weft_world *w) {
    return world_exists(w, __func__) ? state_now(world_state(w)) : 0;
}

cpFloat weft_dt(const weft_world *w) {
    return world_exists(w, __func__) ? w->def.dt : 0;
}

void *weft_user(const weft_world *w) {
    return world_exists(w, __func__) ? w->def.user : NULL;
}

weft_stats weft_get_stats(const weft_world *w) {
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
    };
}

weft_profile weft_get_profile(const weft_world *w) {
    return world_exists(w, __func__) ? w->profile : (weft_profile){0};
}
