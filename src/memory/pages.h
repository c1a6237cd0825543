/* Plain records by id, in flat copy-on-write pages.
 *
 * A layer that has a page to itself edits a record in place. Otherwise the first edit copies the page, which
 * is one memcpy, since a record holds no count. A page is small, so that a scattered edit copies little and a
 * lone id wastes little.
 *
 * The calls that change a table are one unit of work for the heap: call heap_ready first. record_size is a
 * multiple of CACHE_LINE, and the same in every call on one table. */
#ifndef WEFT_MEMORY_PAGES_H
#define WEFT_MEMORY_PAGES_H

#include "memory/table.h"

enum { PAGE_RECORDS = 4 };

typedef struct page {
    counted count;
    uint32_t size;    /* In bytes. */
    uint32_t present; /* A bit for each record. An absent record is all zero. */
    _Alignas(CACHE_LINE) unsigned char records[];
} page;

/* The keys of such a table are ids divided by PAGE_RECORDS. */
extern const table_kind table_of_pages;

static inline const page *page_at(const table *pages, uint64_t number) {
    return (const page *)table_item(pages, number);
}

static inline const void *page_record(const page *p, uint64_t id, size_t record_size) {
    return p->records + id % PAGE_RECORDS * record_size;
}

/* Creates or unshares id's record. A new record is all zero. */
void *pages_edit(heap *h, table *pages, uint64_t id, size_t record_size);
/* A page is freed with its last record. */
void pages_remove(heap *h, table *pages, uint64_t id, size_t record_size);

#endif
