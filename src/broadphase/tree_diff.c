/* The two sides go down level by level, and drop what they have in common at each. A shared node that lies at
 * two depths is opened on both sides, and its leaves cancel at the end. */
#include "broadphase/tree_diff.h"

#include "broadphase/tree_node.h"

static bool child_before(const void *a, const void *b) {
    return (uintptr_t)((const tree_child *)a)->tagged < (uintptr_t)((const tree_child *)b)->tagged;
}

static void drop_common(child_list *a, child_list *b) {
    list_sort(a, child_before);
    list_sort(b, child_before);
    size_t kept_a = 0, kept_b = 0;
    for (size_t i = 0, k = 0; i < a->count || k < b->count;) {
        if (k == b->count || (i < a->count && child_before(&a->items[i], &b->items[k])))
            a->items[kept_a++] = a->items[i++];
        else if (i == a->count || child_before(&b->items[k], &a->items[i]))
            b->items[kept_b++] = b->items[k++];
        else
            i++, k++;
    }
    a->count = kept_a;
    b->count = kept_b;
}

static bool go_down(heap *h, tree_diff *d, int side) {
    d->below.count = 0;
    for (size_t i = 0; i < d->nodes[side].count; i++) {
        const tree_node *node = as_node(d->nodes[side].items[i]);
        for (unsigned slots = node->cow.present; slots; slots &= slots - 1) {
            tree_child child = node->children[lowest_bit(slots)];
            if (!list_push(h, kind_of(child) == CHILD_NODE ? &d->below : &d->leaves[side], child))
                return false;
        }
    }
    list_swap(&d->nodes[side], &d->below);
    return true;
}

bool tree_diff_find(heap *h, tree_diff *d, const tree *first, const tree *second, size_t count) {
    const tree *sides[] = {first, second};
    for (int side = 0; side < 2; side++) {
        d->nodes[side].count = d->leaves[side].count = d->only_in[side].count = 0;
        for (size_t i = 0; i < count; i++)
            if (sides[side][i].root && !list_push(h, &d->nodes[side], sides[side][i].top))
                return false;
    }
    while (d->nodes[0].count || d->nodes[1].count) {
        drop_common(&d->nodes[0], &d->nodes[1]);
        if (!go_down(h, d, 0) || !go_down(h, d, 1))
            return false;
    }
    drop_common(&d->leaves[0], &d->leaves[1]);
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < d->leaves[side].count; i++)
            if (!list_push(h, &d->only_in[side], as_leaf(d->leaves[side].items[i])))
                return false;
    return true;
}

void tree_diff_free(heap *h, tree_diff *d) {
    for (int side = 0; side < 2; side++) {
        list_free(h, &d->only_in[side]);
        list_free(h, &d->nodes[side]);
        list_free(h, &d->leaves[side]);
    }
    list_free(h, &d->below);
}
