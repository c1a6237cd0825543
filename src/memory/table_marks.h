/* Knowing what has changed in a table, without holding its old nodes or items.
 *
 * The low TABLE_WIDTH bits of a node's mark say which slots have been edited since the rest of the mark was
 * written. An edit costs only the setting of those bits. The rest is a stamp or a sum, and a table uses only
 * one of the two. Both describe the node's contents and not a layer's, so they are written in shared nodes
 * too.
 *
 * A stamp is a number that no other contents get. An *outline* is a table_of_words that has the stamp of each
 * node of some table, as that once was. */
#ifndef WEFT_MEMORY_TABLE_MARKS_H
#define WEFT_MEMORY_TABLE_MARKS_H

#include "memory/table.h"

/* A node that differs from the outline's. */
typedef struct outline_edit {
    uint64_t place;
    table_node *node; /* NULL if the node no longer exists. */
} outline_edit;

/* The state of a search. `edits` is scratch, and zero is empty. */
typedef struct outline_search {
    LIST(outline_edit) edits;
    size_t budget; /* How many more nodes and keys a search may find. */
    uint64_t last_stamp;
} outline_search;

/* Appends in order the keys whose entries may differ from those that the outline was made of, and appends to
 * s->edits. No table changes. False when memory or the budget runs out; in the second case s->budget is 0. */
bool outline_find_changes(heap *h, outline_search *s, const table *outline, const table *t, key_list *out);
/* Applying all of a search's edits brings the outline up to date with the table. False when memory or the
 * stamps run out. */
bool outline_apply(heap *h, outline_search *s, table *outline, outline_edit edit);
/* Makes a key that is present count as changed once more, since its item may yet change without an edit. */
void table_mark_changed(const table *t, uint64_t key);

/* A term must depend only on its arguments, and every sum over one table must use the same function. */
typedef uint64_t table_term(uint64_t key, const counted *item);

/* The sum of the terms of a table of items, modulo 2^48. */
uint64_t table_sum(const table *t, table_term *term);
/* The same sum, visiting only the nodes that were edited since the last such call. */
uint64_t table_sum_cached(const table *t, table_term *term);

#endif
