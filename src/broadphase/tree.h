/* A wide tree of boxes over proxies, copy-on-write: a copy is one tree_retain, and workers may read one copy
 * while the logic thread changes another. No result depends on the tree's shape.
 *
 * Calls that return nothing are one unit of work for the heap: call heap_ready first. The others return false
 * when memory runs out, and leave the tree with the leaves that it had. */
#ifndef WEFT_BROADPHASE_TREE_H
#define WEFT_BROADPHASE_TREE_H

#include "base/list.h"
#include "broadphase/proxy.h"

typedef struct tree_node tree_node;

/* A node or a leaf. The low bits of the address tell which, and are 0 for a node. */
typedef struct tree_child {
    unsigned char *tagged;
} tree_child;

/* Zero is the empty tree. */
typedef struct tree {
    union {
        tree_node *root;
        tree_child top; /* The same. */
    };
    size_t count;
    unsigned level; /* No path from the root has more nodes than this. */
} tree;

typedef struct tree_entry {
    proxy *leaf;
    cpBB box;         /* Holds the leaf until the tick expiry begins. Stored as floats, rounded outward. */
    weft_tick expiry; /* WEFT_FOREVER, or less than 2^20 ticks from now. */
} tree_entry;

typedef LIST(tree_entry) tree_entry_list;
typedef LIST(proxy *) proxy_list;

tree tree_retain(tree t);
void tree_release(heap *h, tree *t);

/* The tree holds a count on each leaf. The tree has no map from leaves to nodes, so `within` is any point of
 * the box that the leaf was entered with. */
void tree_insert(heap *h, tree *t, tree_entry entry);
void tree_remove(heap *h, tree *t, const proxy *leaf, cpVect within);
/* Removes old and inserts entry, whose leaf may be old itself; quicker if the leaf has not gone far. */
void tree_replace(heap *h, tree *t, const proxy *old, cpVect within, tree_entry entry);
/* Inserts all the entries. When they are many, builds the whole tree anew, which gives a better tree. */
bool tree_insert_many(heap *h, tree *t, const tree_entry *entries, size_t count);
/* Builds the tree anew from its leaves, of which there must be two or more. */
bool tree_rebuild(heap *h, tree *t);

/* The entry of a leaf that is in the tree; its box is the rounded one. Zero if the leaf is not there. */
tree_entry tree_find(const tree *t, const proxy *leaf, cpVect within, weft_tick now);
/* Appends the leaves whose boxes meet box. */
bool tree_collect(heap *h, const tree *t, cpBB box, proxy_list *out);
typedef struct found_leaf {
    proxy *leaf;
    uint32_t asker; /* The index of the search that found the leaf. */
} found_leaf;

enum { TREE_SEARCH_SLACK = 8 };

/* Up to PREFETCH_BATCH searches, each for the leaves that meet an entry's box. The sets have a bit for each
 * search. */
typedef struct tree_searches {
    tree_entry entries[PREFETCH_BATCH];
    /* The searches to make. A search that runs out of room leaves this set, with only some of its leaves
     * found. */
    uint32_t open;
    uint32_t confirmed; /* The searches that found their own leaf, with just that box and expiry. */
    found_leaf *found;  /* With room for TREE_SEARCH_SLACK more than the capacity. */
    size_t count, capacity;
} tree_searches;

/* Appends what the searches find. They go down the tree a level at a time, so their cache misses overlap. For
 * any thread. */
void tree_search_many(const tree *t, tree_searches *searches);
/* Starts to fetch the nodes and the leaves that meet up to PREFETCH_BATCH boxes, a level at a time for them
 * all. Gives up on a batch that meets very many. Returns how many leaves were stored, which is at most
 * capacity. */
size_t tree_prefetch(const tree *t, const cpBB *boxes, size_t count, const proxy **leaves, size_t capacity);
/* Appends the leaves whose expiry is now or earlier, neighbours together, and visits no others. They keep
 * their expiry until the caller replaces them, which it must do within 2^20 ticks. */
bool tree_collect_expired(heap *h, const tree *t, weft_tick now, proxy_list *out);

#endif
