/* One layer's accelerated fields: for each field's number, a table from object ids to words. */
#ifndef WEFT_MEMORY_FIELDS_H
#define WEFT_MEMORY_FIELDS_H

#include "memory/table.h"

/* fields is a table_of_tables. */
uint64_t fields_get(const table *fields, uint64_t field, uint64_t id);
/* Moves *id to the first id at or after it that has a value. False if there is none. */
bool fields_seek(const table *fields, uint64_t field, uint64_t *id);
size_t fields_count(const table *fields, uint64_t field);

/* Each of these three is one unit of work for the heap. */
void fields_set(heap *h, table *fields, uint64_t field, uint64_t id, uint64_t value);
/* The id must have a value. */
void fields_clear_bits(heap *h, table *fields, uint64_t field, uint64_t id, uint64_t bits);
void fields_clear(heap *h, table *fields, uint64_t field);

/* Empties a field in place, for every layer that shares the field's table. Allocates nothing. */
void fields_wipe(heap *h, const table *fields, uint64_t field);

/* Once fields_prepare_removal has succeeded, fields_remove_object takes no memory. */
bool fields_prepare_removal(heap *h, table *fields, uint64_t id);
void fields_remove_object(heap *h, table *fields, uint64_t id);

#endif
