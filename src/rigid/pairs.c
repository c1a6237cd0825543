/* The broad phase of rigid bodies.
 *
 * Each awake shape has a fat box, which is its leaf in the awake tree. The pairs whose fat boxes meet are
 * kept from tick to tick, and new ones are looked for only round a shape that has left its box. Outsiders can
 * change in many ways, and few lie near an awake shape, so they are found anew in each tick. */
#include "broadphase/slanted.h"
#include "broadphase/tree_walk.h"
#include "rigid/shape_pair.h"

#include <stdatomic.h>

enum { NODE_GRAIN = 16, OUTSIDER_BATCH = 128 };

/* Building the tree costs about this many visits to a node for each leaf. */
#define VISITS_PER_BUILT_LEAF 12.0

static uint32_t lower_place(place_pair p) {
    return (uint32_t)(p >> 32);
}

/* A proxy that is new has no place, so a reused address cannot pass for an old shape. */
bool renumber_pairs(rigid *r) {
    pair_cache *c = &r->pairs;
    size_t count = r->awake.shapes.count, old_count = r->awake.old_shapes.count;
    list_swap(&c->fat, &c->old_fat);
    list_swap(&c->moved, &c->old_moved);
    if (!list_reserve(r->heap, &c->fat, count) || !list_reserve(r->heap, &c->moved, count) ||
        !list_reserve(r->heap, &c->new_places, old_count))
        return false;
    for (size_t i = 0; i < old_count; i++)
        c->new_places.items[i] = NOT_AWAKE;
    for (uint32_t place = 0; place < count; place++) {
        const proxy *p = r->awake.shapes.items[place].proxy;
        uint32_t old = proxy_rigid_part(p)->place;
        proxy_rigid_part(p)->place = place;
        bool known = old < old_count && r->awake.old_shapes.items[old].proxy == p;
        c->fat.items[place] = known ? c->old_fat.items[old] : empty_box();
        c->moved.items[place] = !known || c->old_moved.items[old];
        if (known)
            c->new_places.items[old] = place;
    }
    size_t kept = 0;
    for (size_t i = 0; i < c->pairs.count; i++) {
        uint32_t a = c->new_places.items[lower_place(c->pairs.items[i])],
                 b = c->new_places.items[(uint32_t)c->pairs.items[i]];
        c->pairs.items[kept] = (place_pair)a << 32 | b;
        kept += (a != NOT_AWAKE) & (b != NOT_AWAKE);
    }
    c->pairs.count = kept;
    return true;
}

static bool any_moved(const rigid *r) {
    return r->awake.shapes.count && memchr(r->pairs.moved.items, true, r->awake.shapes.count);
}

static bool refit(rigid *r) {
    pair_cache *c = &r->pairs;
    r->state->stamps.tree = r->stamps.tree = ++r->next_stamp;
    return tree_refit(r->heap, &r->store->broadphase.awake, (leaf_boxes){c->fat.items, c->moved.items},
                      &c->index);
}

/* Threads append to one list. If the list is too short they still count, and the search is made again. */
typedef struct search {
    rigid *rigid;
    _Atomic size_t found, visits, nodes;
} search;

typedef struct filtered_batch {
    pair_batch batch;
    search *search;
} filtered_batch;

static void flush_pairs(pair_batch *batch) {
    search *s = ((filtered_batch *)batch)->search;
    const awake_set *awake = &s->rigid->awake;
    size_t kept = 0;
    for (size_t i = 0; i < batch->count; i++) {
        uint32_t a = lower_place(batch->pairs[i]), b = (uint32_t)batch->pairs[i];
        batch->pairs[kept] = batch->pairs[i];
        kept += awake->briefs.items[a].body != awake->briefs.items[b].body &&
                filters_meet(awake->shapes.items[a].filter, awake->shapes.items[b].filter);
    }
    key_list *found = &s->rigid->pairs.found;
    size_t at = atomic_fetch_add_explicit(&s->found, kept, memory_order_relaxed);
    if (kept && at + kept <= found->capacity)
        memcpy(found->items + at, batch->pairs, kept * sizeof *found->items);
    batch->count = 0;
}

static void search_pairs(void *context, uint32_t first, uint32_t end) {
    filtered_batch out;
    out.search = context;
    out.batch.flush = flush_pairs;
    out.batch.count = 0;
    const tree_index *index = &out.search->rigid->pairs.index;
    size_t visits = 0, nodes = 0;
    for (uint32_t at = first; at < end; at++) {
        if (index->items[at].marked) {
            visits += tree_find_pairs(index, at, &out.batch);
            nodes++;
        }
    }
    flush_pairs(&out.batch);
    atomic_fetch_add_explicit(&out.search->visits, visits, memory_order_relaxed);
    atomic_fetch_add_explicit(&out.search->nodes, nodes, memory_order_relaxed);
}

/* The tree is built anew once its decay has cost as much as building would. */
static void judge_tree(pair_cache *c, size_t visits, size_t nodes) {
    double each = (double)visits / (double)nodes;
    if (nodes > c->index.count / 4 && (c->best_visits == 0 || each < c->best_visits))
        c->best_visits = each;
    /* Until a search of most of the tree gives a measure, a tenth of the work counts as waste. */
    c->excess_visits +=
        c->best_visits > 0 ? cpfmax(each - c->best_visits, each / 50) * (double)nodes : (double)visits / 10;
}

/* Drops the old pairs of the shapes that moved, and merges in the new. */
static void merge_pairs(pair_cache *c) {
    const bool *moved = c->moved.items;
    place_pair *old = c->pairs.items, *out = c->merged.items;
    size_t kept = 0;
    for (size_t i = 0; i < c->pairs.count; i++) {
        old[kept] = old[i];
        kept += !(moved[lower_place(old[i])] | moved[(uint32_t)old[i]]);
    }
    const place_pair *fresh = c->found.items;
    size_t i = 0, k = 0;
    while (i < kept && k < c->found.count) {
        bool old_first = old[i] < fresh[k];
        *out++ = old_first ? old[i] : fresh[k];
        i += old_first;
        k += !old_first;
    }
    while (i < kept)
        *out++ = old[i++];
    while (k < c->found.count)
        *out++ = fresh[k++];
    c->merged.count = kept + c->found.count;
    list_swap(&c->pairs, &c->merged);
}

static bool update_pairs(rigid *r) {
    pair_cache *c = &r->pairs;
    for (size_t wanted = c->pairs.count;; wanted = c->found.count) {
        if (!list_reserve(r->heap, &c->found, wanted))
            return false;
        search s = {.rigid = r};
        run_stage(r, search_pairs, &s, c->index.count, NODE_GRAIN);
        c->found.count = s.found;
        if (c->found.count <= c->found.capacity) {
            judge_tree(c, s.visits, s.nodes);
            break;
        }
    }
    if (c->found.count > INT32_MAX || !radix_sort(r->heap, &r->sorting, &c->found, UINT64_MAX) ||
        !list_reserve(r->heap, &c->merged, c->pairs.count + c->found.count))
        return false;
    merge_pairs(c);
    memset(c->moved.items, 0, r->awake.shapes.count);
    return true;
}

typedef struct outsider_batch {
    search *search;
    size_t count;
    outsider items[OUTSIDER_BATCH];
} outsider_batch;

static void flush_outsiders(outsider_batch *batch) {
    pair_cache *c = &batch->search->rigid->pairs;
    if (!batch->count)
        return;
    size_t at = atomic_fetch_add_explicit(&batch->search->found, batch->count, memory_order_relaxed);
    if (at + batch->count <= c->found_outsiders.capacity)
        memcpy(c->found_outsiders.items + at, batch->items, batch->count * sizeof(outsider));
    batch->count = 0;
}

/* A static shape's leaf depends on the shape alone. Any other leaf may be larger than it need be. */
static void meet_outsider(const rigid *r, uint32_t place, const proxy *other, f32x4 leaf,
                          outsider_batch *out) {
    awake_shape *own = &r->awake.shapes.items[place];
    if (!boxes_meet(own->path, leaf) || !filters_meet(own->filter, other->filter))
        return;
    own->near_lazy |= proxy_is_lazy_or_sensor(other);
    if ((other->flags & PROXY_SENSOR) || other->response == RESPONSE_PASS ||
        proxy_clears_box(other, box_bounds(own->path), r->rules.speculative) ||
        is_parted(r, body_of_shape(r, place), other->id))
        return;
    outsider_path path = proxy_path_of(r, other);
    if (!(other->flags & PROXY_NEVER_MOVES) && !boxes_meet(own->path, outsider_box(r, other, path)))
        return;
    out->items[out->count++] =
        (outsider){other, place, cpveql(path.travel, cpvzero) && path.turn == 0 ? SOLVER_GROUND : 0};
    if (out->count == OUTSIDER_BATCH)
        flush_outsiders(out);
}

static f32x4 box_of_leaves(const indexed_node *entry, unsigned slots) {
    if (slots == entry->node->cow.present)
        return node_box(entry->node);
    f32x4 box = empty_box();
    for (; slots; slots &= slots - 1)
        box = f32x4_min(box, slot_box(entry->node, lowest_bit(slots)));
    return box;
}

/* One walk of each tree serves all the leaves of a node. Without `out`, the walk only sets near_lazy. */
static void look_round(const rigid *r, const indexed_node *entry, unsigned leaves, outsider_batch *out) {
    const tree *trees[] = {&r->store->broadphase.still, &r->store->broadphase.moving};
    f32x4 box = box_of_leaves(entry, leaves);
    tree_walk walk;
    for (size_t i = 0; i < 2; i++) {
        tree_walk_start(&walk, trees[i], box);
        for (const proxy *other; (other = tree_walk_next(&walk));) {
            f32x4 leaf = slot_box(walk.node, walk.slot);
            for (unsigned met = slots_overlapping(entry->node, box_as_limits(leaf)) & leaves; met;
                 met &= met - 1) {
                uint32_t place = entry->links[lowest_bit(met)];
                if (out)
                    meet_outsider(r, place, other, leaf, out);
                else
                    r->awake.shapes.items[place].near_lazy |= proxy_is_lazy_or_sensor(other);
            }
        }
    }
}

static void search_outsiders(void *context, uint32_t first, uint32_t end) {
    outsider_batch out;
    out.search = context;
    out.count = 0;
    const rigid *r = out.search->rigid;
    for (const indexed_node *entry = r->pairs.index.items + first; first < end; first++, entry++)
        if (entry->leaves)
            look_round(r, entry, entry->leaves, &out);
    flush_outsiders(&out);
}

/* Sorts the outsiders by their awake shapes. An outsider that moves gets a row in the solver for each shape
 * that it may touch. */
static bool order_outsiders(rigid *r) {
    pair_cache *c = &r->pairs;
    size_t count = c->found_outsiders.count;
    if (count > INT32_MAX || !list_reserve(r->heap, &c->found, count) ||
        !list_reserve(r->heap, &c->outsiders, count))
        return false;
    for (size_t i = 0; i < count; i++)
        c->found.items[i] = (uint64_t)c->found_outsiders.items[i].shape << 32 | i;
    c->found.count = c->outsiders.count = count;
    if (!radix_sort(r->heap, &r->sorting, &c->found, (uint64_t)UINT32_MAX << 32))
        return false;
    for (size_t i = 0; i < count; i++) {
        outsider *o = &c->outsiders.items[i];
        *o = c->found_outsiders.items[(uint32_t)c->found.items[i]];
        if (o->row == SOLVER_GROUND)
            continue;
        o->row = (uint32_t)r->rows.count;
        if (!list_push(r->heap, &r->rows, (solver_body){0}))
            return false;
    }
    return true;
}

static bool find_outsiders(rigid *r) {
    pair_cache *c = &r->pairs;
    const broadphase *trees = &r->store->broadphase;
    c->found_outsiders.count = 0;
    while (trees->still.root || trees->moving.root) {
        search s = {.rigid = r};
        run_stage(r, search_outsiders, &s, c->index.count, 2 * NODE_GRAIN);
        size_t count = s.found, capacity = c->found_outsiders.capacity;
        if (!list_reserve(r->heap, &c->found_outsiders, count))
            return false;
        c->found_outsiders.count = count;
        if (count <= capacity)
            break;
    }
    return order_outsiders(r);
}

bool find_pairs(rigid *r) {
    pair_cache *c = &r->pairs;
    tree *awake = &r->store->broadphase.awake;
    uint64_t stamp = r->state->stamps.tree;
    if (!stamp || stamp != r->stamps.tree)
        c->index.count = 0;
    bool moved = any_moved(r);
    if ((moved || !c->index.count) && !refit(r))
        return false;
    if (moved && c->excess_visits > VISITS_PER_BUILT_LEAF * (double)awake->count &&
        awake->count > TREE_WIDTH) {
        c->index.count = 0;
        c->best_visits = c->excess_visits = 0;
        if (!tree_rebuild(r->heap, awake) || !refit(r))
            return false;
    }
    return (!moved || update_pairs(r)) && find_outsiders(r);
}

void follow_path(rigid *r, uint32_t shape) {
    awake_shape *s = &r->awake.shapes.items[shape];
    const awake_body *b = body_of_shape(r, shape);
    s->path = box_swept(shape_box(r, b, s), f64x2_to_f32x4(f64x2_load(&b->travel)));
    s->strayed = true;
    f32x4 *fat = &r->pairs.fat.items[shape];
    if (!box_holds(*fat, s->path)) {
        *fat = s->path;
        r->pairs.moved.items[shape] = true;
    }
}

bool cover_paths(rigid *r) {
    return !any_moved(r) || refit(r);
}

static void search_round_strays(void *context, uint32_t first, uint32_t end) {
    const rigid *r = context;
    for (const indexed_node *entry = r->pairs.index.items + first; first < end; first++, entry++) {
        unsigned strays = 0;
        for (unsigned slots = entry->leaves; slots; slots &= slots - 1)
            strays |= (unsigned)r->awake.shapes.items[entry->links[lowest_bit(slots)]].strayed
                      << lowest_bit(slots);
        if (strays)
            look_round(r, entry, strays, NULL);
    }
}

void look_round_strays(rigid *r) {
    if (r->store->lazy_or_sensor_leaves)
        run_stage(r, search_round_strays, r, r->pairs.index.count, 4 * NODE_GRAIN);
}
