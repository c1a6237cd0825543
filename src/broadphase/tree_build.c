/* Building a tree from all its leaves at once.
 *
 * First a binary tree, top down, by the surface area heuristic over bins. Then the choice of which of its
 * nodes become wide nodes. Opening the largest child until a node is full leaves many nodes of two or three
 * leaves at the bottom, so the choice is made exactly instead, bottom up: for each binary node, the least
 * total half perimeter of the nodes below it if it may use up to 1, 2, ... 7 slots of the node above. */
#include "broadphase/tree_node.h"

enum {
    MOST_BINS = 16,
    MOST_SAMPLES = 128, /* Of a range, for choosing its cut. */
    MOST_TO_HALVE = 8,  /* Smaller ranges are halved: most items share a node anyway. */
    FEWEST_TO_BUILD = 16,
    FETCH_AHEAD = 16,
    DEEPEST_CHOSEN_CUT = 40, /* Deeper ranges are halved, so the depth stays below 40 + 32. */
};

/* The node of a range of items. Nodes are stored in preorder, and n items have n - 1 nodes, so no node needs
 * a pointer. */
typedef struct binary_node {
    float costs[TREE_WIDTH - 1];    /* [i]: with up to i + 1 slots. */
    uint32_t left_count;            /* The items on the left side. */
    uint8_t left_slots[TREE_WIDTH]; /* [i]: the left side's share of i + 1 slots; 0 to be one node instead. */
} binary_node;

typedef struct range {
    tree_item *items;
    binary_node *node; /* Unless count is 1. */
    uint32_t count;
} range;

typedef struct bin {
    f32x4 box;
    uint32_t count;
} bin;

typedef enum cut_kind { CUT_X, CUT_Y, CUT_SIZE, CUT_KINDS } cut_kind;

/* Sends left the items whose key of this kind is below edge. */
typedef struct cut {
    float cost;
    cut_kind kind;
    float edge;
} cut;

typedef struct bounds {
    f32x4 box, middles;
    float most_half_perimeter;
} bounds;

static range left_of(range r) {
    return (range){r.items, r.node + 1, r.node->left_count};
}

static range right_of(range r) {
    uint32_t skipped = r.node->left_count;
    return (range){r.items + skipped, r.node + skipped, r.count - skipped};
}

static bounds bounds_of(range r) {
    bounds b = {empty_box(), empty_box(), 0};
    f32x4 minus_half_perimeters = f32x4_of(0);
    for (uint32_t i = 0; i < r.count; i++) {
        f32x4 box = r.items[i].box;
        f32x4 extents = box + f32x4_swap_halves(box);
        b.box = f32x4_min(b.box, box);
        b.middles = f32x4_min(b.middles, box_middle(box));
        minus_half_perimeters =
            f32x4_min(minus_half_perimeters, extents + __builtin_shufflevector(extents, extents, 1, 0, 3, 2));
    }
    b.most_half_perimeter = -minus_half_perimeters[0];
    return b;
}

/* The cut between bins i - 1 and i has the edge first + i * width. */
static void try_bins(const bin *bins, int count, cut first, float width, cut *best) {
    float costs_from[MOST_BINS];
    bin side = {empty_box(), 0};
    for (int i = count - 1; i > 0; i--) {
        side = (bin){f32x4_min(side.box, bins[i].box), side.count + bins[i].count};
        costs_from[i] = side.count ? box_half_perimeter(side.box) * (float)side.count : INFINITY;
    }
    side = (bin){empty_box(), 0};
    float least = INFINITY;
    int at = 0;
    for (int i = 1; i < count; i++) {
        side = (bin){f32x4_min(side.box, bins[i - 1].box), side.count + bins[i - 1].count};
        float cost = side.count ? box_half_perimeter(side.box) * (float)side.count + costs_from[i] : INFINITY;
        at ^= (at ^ i) & -(cost < least);
        least = cost < least ? cost : least;
    }
    if (least < best->cost)
        *best = (cut){least, first.kind, first.edge + (float)at * width};
}

static inline void bin_add(bin *b, f32x4 box) {
    b->box = f32x4_min(b->box, box);
    b->count++;
}

/* Not inlined, to keep the bins off the recursion's stack. */
static __attribute__((noinline)) cut choose_cut(range r, const bounds *b) {
    f32x4 spread = f32x4_max(-(b->middles + f32x4_swap_halves(b->middles)), f32x4_of(1e-20F));
    cut_kind longer = spread[CUT_Y] > spread[CUT_X] ? CUT_Y : CUT_X;
    cut best = {INFINITY, longer, b->middles[longer] + spread[longer] / 2};
    if (r.count <= MOST_TO_HALVE)
        return best;
    int count = r.count < 2 * MOST_BINS ? (int)r.count / 2 : MOST_BINS;
    bin bins[CUT_KINDS][MOST_BINS];
    for (int i = 0; i < MOST_BINS; i++)
        bins[CUT_X][i] = bins[CUT_Y][i] = bins[CUT_SIZE][i] = (bin){empty_box(), 0};
    /* Cuts by centre alone would never set a huge box apart, and a sample could miss that box. */
    float large_half_perimeter = 0.4F * box_half_perimeter(b->box);
    bool has_large = b->most_half_perimeter >= large_half_perimeter;
    size_t stride = has_large ? 1 : (r.count / MOST_SAMPLES) | 1;
    f32x4 scale = ((float)count - 0.01F) / spread;
    for (size_t i = 0; i < r.count; i += stride) {
        f32x4 box = r.items[i].box;
        i32x4 places = __builtin_convertvector((box_middle(box) - b->middles) * scale, i32x4);
        bin_add(&bins[CUT_X][places[CUT_X]], box);
        bin_add(&bins[CUT_Y][places[CUT_Y]], box);
        if (has_large)
            bin_add(&bins[CUT_SIZE][box_half_perimeter(box) >= large_half_perimeter], box);
    }
    for (cut_kind kind = CUT_X; kind <= CUT_Y; kind++)
        try_bins(bins[kind], count, (cut){0, kind, b->middles[kind]}, 1 / scale[kind], &best);
    if (has_large)
        try_bins(bins[CUT_SIZE], 2, (cut){0, CUT_SIZE, 0}, large_half_perimeter, &best);
    return best;
}

/* Reorders the items and returns how many go left: neither none nor all. */
static uint32_t apply_cut(range r, cut c) {
    uint32_t left = 0;
    for (uint32_t i = 0; i < r.count; i++) {
        tree_item item = r.items[i];
        const f32x4 *box = &r.items[i].box;
        float key = c.kind == CUT_SIZE ? box_half_perimeter(*box) : (*box)[c.kind] - (*box)[c.kind + 2];
        r.items[i] = r.items[left];
        r.items[left] = item;
        left += key < c.edge;
    }
    return left == 0 || left == r.count ? r.count / 2 : left;
}

static const float *costs_of(range r) {
    static const float of_a_leaf[TREE_WIDTH - 1] = {0};
    return r.count == 1 ? of_a_leaf : r.node->costs;
}

static void share_slots(range r, float node_cost) {
    const float *left = costs_of(left_of(r));
    const float *right = costs_of(right_of(r));
    binary_node *node = r.node;
#pragma GCC unroll 7
    for (int slots = TREE_WIDTH; slots >= 2; slots--) {
        float least = INFINITY;
        int best = 1;
#pragma GCC unroll 7
        for (int share = 1; share < slots; share++) {
            float cost = left[share - 1] + right[slots - share - 1];
            best ^= (best ^ share) & -(cost < least);
            least = cost < least ? cost : least;
        }
        if (slots == TREE_WIDTH) {
            node->costs[0] = least + node_cost;
            node->left_slots[0] = 0;
        } else if (least <= node->costs[0]) {
            node->costs[slots - 1] = least;
        } else {
            node->costs[slots - 1] = node->costs[0];
            best = 0;
        }
        node->left_slots[slots - 1] = (uint8_t)best;
    }
}

static void build_binary(range r, unsigned depth) {
    if (r.count == 1)
        return;
    bounds b = bounds_of(r);
    r.node->left_count =
        r.count > 2 && depth < DEEPEST_CHOSEN_CUT ? apply_cut(r, choose_cut(r, &b)) : r.count / 2;
    build_binary(left_of(r), depth + 1);
    build_binary(right_of(r), depth + 1);
    /* Long rays meet a node in proportion to its half perimeter, and short ones to its area, which is about
     * the half perimeter times the root of the count, in units of the leaves' spacing. Even a node of points
     * has a cost. */
    share_slots(r, box_half_perimeter(b.box) * (2 + sqrtf((float)r.count)) + 1e-20F);
}

/* Puts a range in up to that many slots of into's root. On failure, into holds what was made so far. */
static bool emit(heap *h, range r, unsigned slots, tree *into) {
    unsigned left_slots = r.count == 1 ? 0 : r.node->left_slots[slots - 1];
    if (left_slots)
        return emit(h, left_of(r), left_slots, into) && emit(h, right_of(r), slots - left_slots, into);
    tree_item item = r.items[0];
    if (r.count == 1) {
        count_of(item.child)->refs++;
    } else {
        if (!heap_ready(h))
            return false;
        for (uint32_t i = 0; i < r.count && r.count <= TREE_WIDTH * TREE_WIDTH; i++)
            __builtin_prefetch(count_of(r.items[i].child));
        tree below = {.root = node_new(h)};
        if (!emit(h, r, TREE_WIDTH, &below)) {
            tree_release(h, &below);
            return false;
        }
        item = node_item(below.root, below.level);
    }
    node_add(into->root, item);
    if (into->level <= item.level)
        into->level = item.level + 1U;
    return true;
}

static tree_item *gather(const tree_node *node, tree_item *out) {
    for (unsigned slots = node->cow.present; slots; slots &= slots - 1) {
        tree_item item = slot_item(node, lowest_bit(slots));
        if (item.level)
            out = gather(as_node(item.child), out);
        else
            *out++ = item;
    }
    return out;
}

static bool build(heap *h, const tree *old, const tree_entry *entries, size_t count, tree *built) {
    size_t total = old->count + count;
    size_t size = total * (sizeof(tree_item) + sizeof(binary_node));
    tree_item *items = total <= UINT32_MAX ? system_alloc(h, size, CACHE_LINE) : NULL;
    if (!items)
        return false;
    tree_item *next = old->root ? gather(old->root, items) : items;
    for (size_t i = 0; i < count; i++) {
        if (i + FETCH_AHEAD < count)
            __builtin_prefetch(&entries[i + FETCH_AHEAD].leaf->shape_index);
        next[i] = entry_item(entries[i]);
    }
    range all = {items, (binary_node *)(items + total), (uint32_t)total};
    build_binary(all, 0);
    bool done = heap_ready(h);
    if (done) {
        *built = (tree){.root = node_new(h), .count = total};
        done = emit(h, all, TREE_WIDTH, built);
    }
    system_free(h, items, size);
    return done;
}

static bool insert_each(heap *h, tree *t, const tree_entry *entries, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!heap_ready(h))
            return false;
        tree_insert(h, t, entries[i]);
    }
    return true;
}

bool tree_insert_many(heap *h, tree *t, const tree_entry *entries, size_t count) {
    if (count <= 1)
        return insert_each(h, t, entries, count);
    tree next = {0};
    bool done = false;
    if (count >= FEWEST_TO_BUILD && count >= t->count / 2) {
        done = build(h, t, entries, count, &next);
    } else {
        next = tree_retain(*t);
        done = insert_each(h, &next, entries, count);
    }
    tree_release(h, done ? t : &next);
    if (done)
        *t = next;
    return done;
}

bool tree_rebuild(heap *h, tree *t) {
    tree next = {0};
    bool done = build(h, t, NULL, 0, &next);
    tree_release(h, done ? t : &next);
    if (done)
        *t = next;
    return done;
}
