/* Splitting a full node: the best of the cuts across x, across y, and between small and large. */
#include "broadphase/tree_node.h"

enum { ITEMS = TREE_WIDTH + 1, FEWEST = 3 };

typedef struct cut {
    cpFloat cost;
    unsigned first_side; /* A bit for each item. */
} cut;

/* Equal keys keep their order. */
static void order_by(const float *keys, uint8_t *order) {
    f32x4 halves[2] = {{keys[0], keys[1], keys[2], keys[3]}, {keys[4], keys[5], keys[6], keys[7]}};
    i32x4 ranks[2] = {{0}};
    const i32x4 places[2] = {{0, 1, 2, 3}, {4, 5, 6, 7}};
    for (int i = 0; i < ITEMS; i++) {
#pragma GCC unroll 2
        for (int half = 0; half < 2; half++)
            ranks[half] -= (keys[i] < halves[half]) | ((keys[i] == halves[half]) & (i < places[half]));
    }
    /* The last item has the one rank that is left. */
    for (int rank = 0; rank < ITEMS; rank++)
        order[rank] = TREE_WIDTH;
    for (int i = 0; i < TREE_WIDTH; i++)
        order[ranks[i / 4][i % 4]] = (uint8_t)i;
}

static cpFloat cost_of(f32x4 box, unsigned count) {
    cpFloat half_perimeter = (cpFloat)box_half_perimeter(box);
    return half_perimeter * half_perimeter * count;
}

static cut best_cut(const f32x4 *boxes, const float *keys, cut best) {
    uint8_t order[ITEMS];
    order_by(keys, order);
    f32x4 rests[ITEMS];
    f32x4 box = empty_box();
#pragma GCC unroll 9
    for (unsigned i = ITEMS; i-- > FEWEST;)
        rests[i] = box = f32x4_min(box, boxes[order[i]]);
    box = empty_box();
    unsigned side = 0;
#pragma GCC unroll 9
    for (unsigned size = 1; size <= ITEMS - FEWEST; size++) {
        box = f32x4_min(box, boxes[order[size - 1]]);
        side |= 1U << order[size - 1];
        if (size < FEWEST)
            continue;
        cpFloat cost = cost_of(box, size) + cost_of(rests[size], ITEMS - size);
        best.first_side ^= (best.first_side ^ side) & -(unsigned)(cost < best.cost);
        best.cost = cost < best.cost ? cost : best.cost;
    }
    return best;
}

tree_node *node_split(heap *h, tree_node *node, tree_item extra) {
    f32x4 boxes[ITEMS];
    float keys[3][ITEMS];
    for (unsigned i = 0; i < ITEMS; i++) {
        boxes[i] = i < TREE_WIDTH ? slot_box(node, i) : extra.box;
        f32x4 middle = box_middle(boxes[i]);
        keys[0][i] = middle[0];
        keys[1][i] = middle[1];
        keys[2][i] = box_half_perimeter(boxes[i]);
    }
    cut best = {INFINITY, 0};
    for (int key = 0; key < 3; key++)
        best = best_cut(boxes, keys[key], best);

    unsigned leaving = best.first_side >> TREE_WIDTH ? best.first_side : ~best.first_side;
    tree_node *sibling = node_new(h);
    node_add(sibling, extra);
    for (leaving &= TREE_ALL_SLOTS; leaving; leaving &= leaving - 1)
        node_add(sibling, slot_take(node, lowest_bit(leaving)));
    return sibling;
}
