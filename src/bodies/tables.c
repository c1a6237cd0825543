#include "bodies/tables.h"

enum { PAGES_AHEAD = 4 };

body_tables body_tables_empty(void) {
    return (body_tables){table_empty(&table_of_bodies), table_empty(&table_of_pages),
                         table_empty(&table_of_blobs), table_empty(&table_of_proxies)};
}

body_tables body_tables_retain(const body_tables *t) {
    table_hold(&t->bodies);
    table_hold(&t->states);
    table_hold(&t->carries);
    table_hold(&t->host);
    return *t;
}

void body_tables_release(heap *h, body_tables *t) {
    table_release(h, &t->bodies);
    table_release(h, &t->states);
    table_release(h, &t->carries);
    table_release(h, &t->host);
}

void body_tables_assign(heap *h, body_tables *t, const body_tables *from) {
    body_tables kept = body_tables_retain(from);
    body_tables_release(h, t);
    *t = kept;
}

proxy *proxy_find(const body_tables *t, uint64_t id, int32_t shape_index) {
    if (id >= WEFT_HOST_ID)
        return shape_index == 0 ? (proxy *)table_item(&t->host, id - WEFT_HOST_ID) : NULL;
    const body_state *s = state_find(&t->states, id);
    return s ? body_proxy(s->body, (uint32_t)shape_index) : NULL;
}

static const body_state *present_in(const page *p, uint64_t id) {
    const body_state *s = p ? page_record(p, id, sizeof *s) : NULL;
    return s && s->body ? s : NULL;
}

static inline __attribute__((always_inline)) void prefetch_stamps(const page *p) {
    for (uint64_t id = 0; p && id < PAGE_RECORDS; id++)
        prefetch_lines(&((const body_state *)page_record(p, id, sizeof(body_state)))->stamp, 1);
}

/* The old tables hold their bodies, so no new body can have the address of one. */
static bool compare_page(heap *h, comparison *c, uint64_t number) {
    const page *old = page_at(&c->old->states, number), *fresh = page_at(&c->fresh->states, number);
    if (!list_reserve(h, &c->bodies, c->bodies.count + PAGE_RECORDS))
        return false;
    for (uint64_t id = number * PAGE_RECORDS; id < (number + 1) * PAGE_RECORDS; id++) {
        body_change change = {id, present_in(old, id), present_in(fresh, id)};
        if (change.old && change.fresh ? change_moves(change) || change.old->body != change.fresh->body
                                       : change.old != change.fresh)
            c->bodies.items[c->bodies.count++] = change;
    }
    return true;
}

bool compare_tables(heap *h, comparison *c, const body_tables *old, const body_tables *fresh) {
    c->old = old;
    c->fresh = fresh;
    c->bodies.count = c->keys.count = 0;
    if (!table_collect_changed(h, &old->states, &fresh->states, 0, &c->keys))
        return false;
    for (size_t i = 0; i < c->keys.count; i++) {
        if (i + PAGES_AHEAD < c->keys.count) {
            prefetch_stamps(page_at(&old->states, c->keys.items[i + PAGES_AHEAD]));
            prefetch_stamps(page_at(&fresh->states, c->keys.items[i + PAGES_AHEAD]));
        }
        if (!compare_page(h, c, c->keys.items[i]))
            return false;
    }
    c->keys.count = 0;
    if (!table_collect_changed(h, &old->host, &fresh->host, WEFT_HOST_ID, &c->keys))
        return false;
    for (size_t i = 0; i < c->keys.count; i++)
        if (!list_push(h, &c->bodies, (body_change){.id = c->keys.items[i]}))
            return false;
    return true;
}

static bool add_shape(heap *h, comparison *c, const body *old, const body *fresh, uint32_t index, bool all) {
    proxy_change change = {old ? body_proxy(old, index) : NULL, fresh ? body_proxy(fresh, index) : NULL};
    return (change.old == change.fresh && (!all || !change.old)) || list_push(h, &c->proxies, change);
}

static table others_of(const body *b) {
    return b && b->others ? b->others->proxies : table_empty(&table_of_proxies);
}

bool compare_proxies(heap *h, comparison *c, body_change change, bool all) {
    c->proxies.count = c->keys.count = 0;
    if (change.id >= WEFT_HOST_ID)
        return list_push(
            h, &c->proxies,
            (proxy_change){proxy_find(c->old, change.id, 0), proxy_find(c->fresh, change.id, 0)});
    const body *old = change.old ? change.old->body : NULL, *fresh = change.fresh ? change.fresh->body : NULL;
    if (all) {
        uint32_t had = old ? old->shape_count : 0, has = fresh ? fresh->shape_count : 0;
        for (uint32_t i = 0; i < had || i < has; i++)
            if (!add_shape(h, c, old, fresh, i, true))
                return false;
        return true;
    }
    table before = others_of(old), after = others_of(fresh);
    if (!add_shape(h, c, old, fresh, 0, false) || !table_collect_changed(h, &before, &after, 0, &c->keys))
        return false;
    for (size_t i = 0; i < c->keys.count; i++)
        if (!add_shape(h, c, old, fresh, (uint32_t)c->keys.items[i], false))
            return false;
    return true;
}

void comparison_free(heap *h, comparison *c) {
    list_free(h, &c->bodies);
    list_free(h, &c->proxies);
    list_free(h, &c->keys);
}
