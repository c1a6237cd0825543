#include "peers.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_PEERS = 64 };

save snapshot_of(weft_world *w) {
    size_t size = weft_snapshot(w, weft_base(w), NULL, 0);
    if (!size)
        ck_abort_msg("%s", weft_last_error());
    save s = {malloc(size), size};
    assert_that(weft_snapshot(w, weft_base(w), s.bytes, size) == size);
    return s;
}

static void print_difference(void *user, uint64_t id, const char *text) {
    (void)user, (void)id;
    (void)fprintf(stderr, "%s\n", text);
}

void assert_in_step(weft_world *a, weft_world *b) {
    if (weft_hash(a) != weft_hash(b))
        ck_abort_msg("%zu differences at tick %lld", weft_compare(a, b, print_difference, NULL),
                     (long long)weft_now(a));
}

weft_world *join(weft_world *from, weft_world_def def, const weft_type *const *types, size_t type_count) {
    weft_world *w = fixture_open(def);
    save s = snapshot_of(from);
    if (weft_restore(w, s.bytes, s.size, types, type_count))
        ck_abort_msg("at tick %lld: %s", (long long)weft_now(from), weft_last_error());
    free(s.bytes);
    assert_in_step(from, w);
    return w;
}

static void take_step(weft_world *w, joining plan) {
    if (plan.input)
        plan.input(w);
    fixture_step(w, 1);
    fixture_forgive(w);
}

void assert_peers_keep_in_step(weft_world *w, joining plan, const weft_type *const *types,
                               size_t type_count) {
    weft_world *peers[MOST_PEERS] = {0};
    assert_that(plan.lasting <= MOST_PEERS);
    for (int tick = 0; tick < plan.ticks + plan.lasting; tick++) {
        weft_world **newest = &peers[tick % plan.lasting];
        if (*newest)
            fixture_close(*newest);
        *newest = tick < plan.ticks ? join(w, plan.def, types, type_count) : NULL;
        take_step(w, plan);
        for (int i = 0; i < plan.lasting; i++) {
            if (!peers[i])
                continue;
            take_step(peers[i], plan);
            assert_in_step(w, peers[i]);
        }
    }
}

void assert_restore_refused(weft_world *w, save s, const weft_type *const *types, size_t type_count,
                            const char *text) {
    uint64_t hash = weft_hash(w);
    weft_object *first = weft_next(w, NULL, NULL);
    weft_stats before = weft_get_stats(w);
    assert_that(weft_restore(w, s.bytes, s.size, types, type_count) == WEFT_ERR_FORMAT);
    assert_refused(w, WEFT_ERR_FORMAT, text);
    assert_that(weft_hash(w) == hash && weft_next(w, NULL, NULL) == first);
    assert_that(weft_get_stats(w).graveyard == before.graveyard && weft_get_stats(w).clones == before.clones);
}
