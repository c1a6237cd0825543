/* A leaf's box holds its shape from the view in which the shape gets its trajectory until the snapshot's
 * tick, so no box expires. */
#include "saving/views.h"

/* Far beyond a body's place plus a shape's size. */
#define MAX_VERTEX (2 * MAX_PLACE)
enum { MAX_LEAF_VERTICES = (1 << 24) - 1 };

typedef struct placed_leaf {
    leaf_key key;
    proxy *leaf;
    bool in_tree; /* If false, the leaf enters its tree when this view has been read. */
    cpVect within;
} placed_leaf;

static const sorted_kind set_of_leaves = {sizeof(placed_leaf), leaf_key_compare};

typedef struct view_loader {
    loader *loader;
    broadphase view;
    sorted_set *leaves;      /* All the view's leaves. */
    LIST(leaf_key) entering; /* Some may have left again. */
    proxy_list made;         /* Each holds a count. */
    tree_entry_list entries[2];
} view_loader;

static bool is_ready(view_loader *v) {
    return reader_got(&v->loader->in, heap_ready(v->loader->heap));
}

static tree *home_of(view_loader *v, const proxy *p) {
    return p->flags & PROXY_NEVER_MOVES ? &v->view.still : &v->view.moving;
}

static void put_leaf(view_loader *v, placed_leaf placed) {
    loader *l = v->loader;
    if (is_ready(v) && (placed.in_tree || reader_got(&l->in, list_push(l->heap, &v->entering, placed.key))))
        sorted_put(l->heap, &set_of_leaves, &v->leaves, &placed);
}

static void take_out_of_tree(view_loader *v, placed_leaf placed) {
    if (placed.in_tree && is_ready(v))
        tree_remove(v->loader->heap, home_of(v, placed.leaf), placed.leaf, placed.within);
}

/* The present's still tree is used unchanged. */
static void start_from_present(view_loader *v) {
    loader *l = v->loader;
    const body_store *store = &l->state.bodies;
    v->view = (broadphase){.still = tree_retain(store->broadphase.still),
                           .states = table_retain(store->current.states)};
    proxy_list all = {0};
    reader_got(&l->in, broadphase_collect(l->heap, &store->broadphase,
                                          cpBBNew(-INFINITY, -INFINITY, INFINITY, INFINITY), &all));
    for (size_t i = 0; !l->in.status && i < all.count; i++) {
        proxy *p = all.items[i];
        put_leaf(v, (placed_leaf){key_of_leaf(p), p, p->flags & PROXY_NEVER_MOVES, p->vertices[0]});
    }
    list_free(l->heap, &all);
}

static void move_body(view_loader *v, uint64_t id, const trajectory *t) {
    loader *l = v->loader;
    state_edit(l->heap, &v->view.states, id)->trajectory = *t;
    leaf_key from = {id, 0};
    for (const placed_leaf *next;
         !l->in.status && (next = sorted_seek(&set_of_leaves, v->leaves, &from)) && next->key.id == id;) {
        placed_leaf placed = *next;
        if (!(placed.leaf->flags & PROXY_LOCAL))
            return;
        from.shape_index = placed.key.shape_index + 1;
        take_out_of_tree(v, placed);
        put_leaf(v, (placed_leaf){placed.key, placed.leaf});
    }
}

static void read_motions(view_loader *v) {
    loader *l = v->loader;
    uint64_t id = 0;
    for (size_t left = get_count(&l->in, "trajectories", 2); left && !l->in.status; left--) {
        id = load_next_id(l, id);
        trajectory t = {0};
        load_record(l, trajectory_schema(), &t);
        t.rotation = trajectory_rotation(t.angle);
        if (is_ready(v))
            move_body(v, id, &t);
    }
}

static leaf_key read_key(loader *l) {
    uint64_t id = load_id(l);
    reader_expect(&l->in, id, "a shape of the past is nobody's");
    return (leaf_key){
        id, (int32_t)get_between(&l->in, "a shape's index", 0, id < WEFT_HOST_ID ? INT32_MAX - 1 : 0)};
}

/* The host's space may lack a shape that the sender's has. That shape then counts as removed already. */
static void read_removals(view_loader *v) {
    loader *l = v->loader;
    for (size_t left = get_count(&l->in, "shapes of the past", 2); left && !l->in.status; left--) {
        leaf_key key = read_key(l);
        const placed_leaf *placed = sorted_find(&set_of_leaves, v->leaves, &key);
        if (!reader_expect(&l->in, placed || key.id >= WEFT_HOST_ID,
                           "the past loses a shape that it lacks") ||
            !placed)
            continue;
        take_out_of_tree(v, *placed);
        if (is_ready(v))
            sorted_remove(l->heap, &set_of_leaves, &v->leaves, &key);
    }
}

static bool flags_suit(unsigned flags, leaf_key key, size_t vertex_count) {
    bool host = flags & PROXY_HOST, local = flags & PROXY_LOCAL;
    return host == (key.id >= WEFT_HOST_ID) && (local || !(flags & PROXY_TURNS)) &&
           (host ? !local
                 : local != ((flags & PROXY_NEVER_MOVES) != 0) && vertex_count <= WEFT_MAX_VERTICES) &&
           (!local || key.shape_index < WEFT_MAX_MOVING_SHAPES);
}

static void read_vertices(reader *in, proxy *p) {
    for (uint32_t i = 0; i < p->vertex_count; i++) {
        cpFloat x = get_number(in, "a vertex", MAX_VERTEX);
        p->vertices[i] = cpv(x, get_number(in, "a vertex", MAX_VERTEX));
    }
    for (uint32_t i = 0; p->vertex_count > 1 && i < p->vertex_count; i++)
        reader_expect(in, !cpveql(p->vertices[i], p->vertices[(i + 1) % p->vertex_count]),
                      "a vertex is repeated");
}

static void read_owner(loader *l, leaf_key key, proxy *header) {
    if (key.id < WEFT_HOST_ID) {
        identity owner = load_identity(l);
        reader_expect(&l->in, owner.id == key.id, "a shape of the past has another owner");
        header->owner.object = owner.reference;
        return;
    }
    uint64_t sibling = load_id(l);
    const proxy *present = sibling >= WEFT_HOST_ID ? proxy_find(&l->state.bodies.current, sibling, 0) : NULL;
    header->owner.host_body = present ? present->owner.host_body : NULL;
}

/* NULL after a refusal. */
static proxy *read_leaf(view_loader *v, leaf_key key) {
    loader *l = v->loader;
    proxy header = {.count = {1}, .response = RESPONSE_FIXED, .id = key.id, .shape_index = key.shape_index};
    read_owner(l, key, &header);
    past_leaf read = {0};
    load_record(l, past_leaf_schema(), &read);
    size_t count = get_count(&l->in, "vertices", 2);
    if (!reader_expect(&l->in, count && count <= MAX_LEAF_VERTICES && flags_suit(read.flags, key, count),
                       "a shape of the past is of no kind") ||
        !reader_got(&l->in, list_reserve(l->heap, &v->made, v->made.count + 1)))
        return NULL;
    proxy *p = try_alloc(l->heap, proxy_size((uint32_t)count));
    if (!reader_got(&l->in, p))
        return NULL;
    *p = header;
    p->flags = read.flags;
    p->filter = read.filter;
    p->radius = read.radius;
    p->one_way = read.one_way;
    p->vertex_count = count & MAX_LEAF_VERTICES;
    v->made.items[v->made.count++] = p;
    read_vertices(&l->in, p);
    return l->in.status ? NULL : p;
}

static void read_additions(view_loader *v) {
    loader *l = v->loader;
    for (size_t left = get_count(&l->in, "shapes of the past", 2); left && !l->in.status; left--) {
        leaf_key key = read_key(l);
        proxy *p = read_leaf(v, key);
        const placed_leaf *placed = sorted_find(&set_of_leaves, v->leaves, &key);
        if (!p ||
            !reader_expect(&l->in, !placed || key.id >= WEFT_HOST_ID, "the past gains a shape that it has") ||
            !reader_expect(&l->in,
                           !(p->flags & PROXY_LOCAL) || page_at(&v->view.states, key.id / PAGE_RECORDS),
                           "a shape of the past has no trajectory"))
            return;
        if (placed)
            take_out_of_tree(v, *placed);
        put_leaf(v, (placed_leaf){key, p});
    }
}

static bool lies_within_bounds(cpVect v) {
    return fabs(v.x) <= MAX_PLACE && fabs(v.y) <= MAX_PLACE;
}

static void enter_leaves(view_loader *v) {
    loader *l = v->loader;
    const world_scale *scale = &l->world->bodies.scale;
    instant at = {v->view.tick, 0};
    weft_tick until = state_now(&l->state);
    v->entries[0].count = v->entries[1].count = 0;
    for (size_t i = 0; !l->in.status && i < v->entering.count; i++) {
        const placed_leaf *placed = sorted_find(&set_of_leaves, v->leaves, &v->entering.items[i]);
        if (!placed || placed->in_tree)
            continue;
        proxy *p = placed->leaf;
        const trajectory *t = proxy_trajectory(&v->view.states, p);
        if (!reader_expect(&l->in,
                           lies_within_bounds(trajectory_position(t, at, scale->dt)) &&
                               lies_within_bounds(trajectory_position_by(t, until, scale->dt)),
                           "a trajectory has left all bounds"))
            return;
        tree_entry entry = {p, leaf_swept_bounds(scale, p, t, at, until), WEFT_FOREVER};
        reader_got(&l->in, list_push(l->heap, &v->entries[home_of(v, p) == &v->view.still], entry));
        put_leaf(v, (placed_leaf){placed->key, p, true, leaf_point(scale, p, t, at)});
    }
    v->entering.count = 0;
    tree *homes[] = {&v->view.moving, &v->view.still};
    for (int i = 0; i < 2; i++)
        if (!l->in.status && v->entries[i].count)
            reader_got(&l->in, tree_insert_many(l->heap, homes[i], v->entries[i].items, v->entries[i].count));
}

static void close_view_loader(view_loader *v) {
    heap *h = v->loader->heap;
    broadphase_release(h, &v->view);
    sorted_release(h, &v->leaves);
    for (size_t i = 0; i < v->made.count; i++)
        proxy_release(h, v->made.items[i]);
    list_free(h, &v->made);
    list_free(h, &v->entering);
    list_free(h, &v->entries[0]);
    list_free(h, &v->entries[1]);
}

void load_views(loader *l, layer *into) {
    weft_tick now = state_now(&l->state), history = l->world->def.history;
    weft_tick count = (weft_tick)get_between(&l->in, "the count of past ticks", 0,
                                             history ? (uint64_t)(history < now ? history : now) + 1 : 0);
    if (!count)
        return;
    view_loader v = {l};
    start_from_present(&v);
    for (v.view.tick = now + 1 - count; !l->in.status && v.view.tick <= now; v.view.tick++) {
        read_motions(&v);
        read_removals(&v);
        read_additions(&v);
        enter_leaves(&v);
        if (is_ready(&v))
            layer_keep_view(l->heap, into, v.view);
    }
    close_view_loader(&v);
}
