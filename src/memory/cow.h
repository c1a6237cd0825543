/* Sharing between layers: the counts of a copy-on-write node, for tables and trees alike.
 *
 * Copying a node should add one to the count of each child, but those lie in cold memory and most copies
 * are dropped before they change a second child. So a copy borrows its children from the node it was
 * copied from, its older node, and a count is paid only for a child that one of the two goes on to change.
 * The versions of a node form a chain, and a dying node leaves its children to its newer node.
 *
 * To change a child, or what is below it: make the node exclusive (refs == 1, else copy it and call
 * cow_copied), then cow_claim the slot. The child's own count is true from then on. */
#ifndef WEFT_MEMORY_COW_H
#define WEFT_MEMORY_COW_H

#include <stddef.h>
#include <stdint.h>

/* A reference count: the first member of every struct that layers share. Logic thread only. */
typedef struct counted {
    uint32_t refs;
} counted;

typedef struct cow_node {
    counted count;
    uint16_t present;  /* A bit for each slot in use. */
    uint16_t borrowed; /* Slots whose child is the older node's too, and is not counted for this node. */
    struct cow_node *older, *newer;
} cow_node;

static inline unsigned lowest_bit(unsigned bits) {
    return (unsigned)__builtin_ctz(bits);
}

/* `copy` is a byte copy of `source`, and takes over one of source's holders. `children` has a bit for each
 * slot that holds a child. */
static inline void cow_copied(cow_node *copy, cow_node *source, unsigned children) {
    source->count.refs--;
    copy->count.refs = 1;
    copy->borrowed = (uint16_t)children;
    if (!children)
        return;
    copy->older = source;
    source->newer = copy;
    if (copy->newer)
        copy->newer->older = copy;
}

/* Call this on an exclusive node before writing below a slot, or replacing, moving or removing its child. */
static inline void cow_claim(cow_node *node, unsigned slot, counted *child) {
    unsigned bit = 1U << slot;
    if (node->borrowed & bit) {
        node->borrowed &= (uint16_t)~bit;
        child->refs++;
    }
    if (node->newer && (node->newer->borrowed & bit)) {
        node->newer->borrowed &= (uint16_t)~bit;
        child->refs++;
    }
}

/* For a node whose count has reached zero. Returns the slots whose children the caller must release. */
static inline unsigned cow_retire(cow_node *node) {
    unsigned owned = node->present & ~(unsigned)node->borrowed;
    if (node->older)
        node->older->newer = node->newer;
    if (node->newer) {
        unsigned left = owned & node->newer->borrowed;
        node->newer->borrowed &= (uint16_t)~left;
        node->newer->older = node->older;
        owned &= ~left;
    }
    return owned;
}

#endif
