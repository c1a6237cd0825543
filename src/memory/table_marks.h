/* Knowing what has changed in a table, without holding its old nodes or items.
 *
 * The low TABLE_WIDTH bits of a node's mark say which slots have been edited since the rest of the mark was
 * written. Setting them is all that an edit pays. The rest is a stamp or a sum, and a table uses only one of
 * the two. Either describes the node's contents and not a layer's, so it is written in shared nodes too.
 *
 * A stamp is a number that no other contents get. An *outline* is a table_of_words that has the stamp of each
 * node of some table, as that once was. */
#ifndef WEFT_MEMORY_TABLE_MARKS_H
#define WEFT_MEMORY_TABLE_MARKS_H

#include "memory/table.h"

/* A node that differs from the outline's. */
typedef struct outline_edit {
    uint64_t place;
    table_node *node; /* NULL if it has gone. */
} outline_edit;

/* Its lists are scratch, and zero is empty. */
typedef struct outline_search {
    LIST(outline_edit) edits;
    size_t budget; /* How many more nodes and keys a search may find. */
    uint64_t last_stamp;
} outline_search;

/* Appends in order the keys whose entries may differ from those that the outline was made of, and appends to
 * s->edits. It changes no table. False when memory or the budget runs out; in the second case that is 0. */
bool outline_find_changes(heap *h, outline_search *s, const table *outline, const table *t, key_list *out);
/* All of a search's edits make the outline that of the table. False when memory or the stamps run out. */
bool outline_apply(heap *h, outline_search *s, table *outline, outline_edit edit);
/* Makes a key that is present count as changed once more, since its item may yet change without an edit. */
void table_mark_changed(const table *t, uint64_t key);

/* Must depend on nothing else, and be the same function for every sum over one table. */
typedef uint64_t table_term(uint64_t key, const counted *item);

/* The sum of the terms of a table of items, modulo 2^48. */
uint64_t table_sum(const table *t, table_term *term);
/* The same, at the cost of the nodes that were edited since the last such call. */
uint64_t table_sum_cached(const table *t, table_term *term);

#endif
