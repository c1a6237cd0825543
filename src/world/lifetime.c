#include "world/lifetime.h"

#include "chipmunk/layout.h"
#include "platform/os.h"
#include "world/characters.h"
#include "world/world.h"
#include "world/world_def.h"

_Static_assert(WEFT_MAX_LAYERS <= HANDLES_MOST, "a handle holds its slot's number");
_Static_assert(WEFT_MAX_FIELDS <= HANDLES_MOST, "a handle holds its slot's number");
_Static_assert(WEFT_MAX_REQUESTS <= HANDLES_MOST, "a handle holds its slot's number");

/* A host that gives an executor has a thread for that executor, even on one core. */
static int default_workers(const weft_world *w) {
    int spare = os_core_count() - 1;
    return spare > WEFT_MAX_WORKERS ? WEFT_MAX_WORKERS : spare == 0 && w->def.executor.submit ? 1 : spare;
}

static weft_status open_pool(weft_world *w, int workers, pool **out) {
    int count = workers < 0 ? 0 : workers > 0 ? workers : default_workers(w);
    return pool_create(&w->heap, count, w->def.executor, out);
}

static size_t views_size(const weft_world *w) {
    return ((size_t)w->def.history + 1) * sizeof *w->views;
}

/* Also for a world that is half made. */
void world_close(weft_world *w) {
    heap *h = &w->heap;
    world_settle_requests(w, true);
    pool_destroy(w->scheduler.batches.pool);
    for (size_t i = 0; i < w->layers.capacity; i++)
        if (w->layers.slots[i].item)
            layer_release(h, w->layers.slots[i].item);
    table_release(h, &w->host_log);
    host_space_close(&w->host);
    scheduler_close(&w->scheduler);
    hash_context_close(h, &w->hashing);
    rigid_close(&w->rigid);
    lazy_close(&w->lazy);
    body_context_close(&w->bodies);
    handles_close(h, &w->layers);
    handles_close(h, &w->fields);
    handles_close(h, &w->requests);
    system_free(h, w->views, views_size(w));
    list_free(h, &w->contact_events);
    list_free(h, &w->characters);
    list_free(h, &w->drawn);
    list_free(h, &w->found_bodies);
    list_free(h, &w->ids);
    key_map_free(h, &w->effect_counts);
    chunks_close(h, &w->chunks);
    heap_close(h);
    weft_allocator allocator = h->allocator;
    allocator.release(allocator.user, w, sizeof *w);
}

static weft_status assemble(weft_world *w, world_tuning tuning) {
    heap *h = &w->heap;
    scheduler *s = &w->scheduler;
    if (tuning.fault_injection)
        heap_enable_fault_injection(h);
    w->profiler.on = w->def.profile;
    host_space_open(&w->host, h, w->def.space);
    w->host_log = host_log_empty();
    w->hashing = hash_context_empty();
    body_context_open(&w->bodies, h, w->def.dt, w->def.units_per_meter);
    lazy_open(&w->lazy, &w->bodies);
    rigid_open(&w->rigid, &w->lazy, &w->profiler, &w->def, tuning.simd);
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
    return open_pool(w, w->def.workers, &s->batches.pool);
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
    world_close(w);
    return NULL;
}

weft_world *world_create_tuned(const weft_world_def *def, world_tuning tuning) {
    weft_world_def full = world_def_with_defaults(def);
    bool refused = (def && world_def_check(def)) || chipmunk_layout_check(full.space);
    weft_world *w = refused ? NULL : build(&full, tuning);
    if (!w) {
        weft_status status = world_refuse(NULL, "weft_world_create");
        full.on_error(full.user, status, weft_last_error());
    }
    return w;
}

weft_status world_set_workers(weft_world *w, int workers) {
    pool *fresh = NULL;
    weft_status status = open_pool(w, workers, &fresh);
    if (status)
        return status;
    world_settle_requests(w, false);
    pool_destroy(w->scheduler.batches.pool);
    w->scheduler.batches.pool = fresh;
    return WEFT_OK;
}
