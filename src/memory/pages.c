#include "memory/pages.h"

#include <string.h>

static void destroy_page(heap *h, counted *item) {
    heap_free(h, item, ((page *)item)->size);
}

const table_kind table_of_pages = {.destroy = destroy_page};

static page *own_page(heap *h, table *pages, uint64_t number, size_t record_size) {
    size_t size = sizeof(page) + PAGE_RECORDS * record_size;
    if (!page_at(pages, number)) {
        page *fresh = memset(alloc_reserved(h, size), 0, size);
        fresh->count.refs = 1;
        fresh->size = (uint32_t)size;
        table_put(h, pages, number, &fresh->count);
        return fresh;
    }
    counted **slot = table_edit(h, pages, number);
    if ((*slot)->refs > 1) {
        page *copy = memcpy(alloc_reserved(h, size), *slot, size);
        copy->count.refs = 1;
        (*slot)->refs--;
        *slot = &copy->count;
    }
    return (page *)*slot;
}

void *pages_edit(heap *h, table *pages, uint64_t id, size_t record_size) {
    page *p = own_page(h, pages, id / PAGE_RECORDS, record_size);
    p->present |= 1U << id % PAGE_RECORDS;
    return (void *)page_record(p, id, record_size);
}

void pages_remove(heap *h, table *pages, uint64_t id, size_t record_size) {
    const page *shared = page_at(pages, id / PAGE_RECORDS);
    uint32_t bit = 1U << id % PAGE_RECORDS;
    if (!shared || !(shared->present & bit))
        return;
    if (shared->present == bit) {
        table_put(h, pages, id / PAGE_RECORDS, NULL);
        return;
    }
    page *p = own_page(h, pages, id / PAGE_RECORDS, record_size);
    p->present &= ~bit;
    memset((void *)page_record(p, id, record_size), 0, record_size);
}
