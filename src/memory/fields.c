#include "memory/fields.h"

static nested_table *values_of(const table *fields, uint64_t field) {
    return (nested_table *)table_item(fields, field);
}

static table *own_values(heap *h, table *fields, uint64_t field) {
    nested_table *values = values_of(fields, field) ? (nested_table *)*table_edit(h, fields, field) : NULL;
    if (!values || values->count.refs > 1) {
        values = nested_table_make(h, values ? table_retain(values->table) : table_empty(&table_of_words));
        table_put(h, fields, field, &values->count);
    }
    return &values->table;
}

uint64_t fields_get(const table *fields, uint64_t field, uint64_t id) {
    const nested_table *values = values_of(fields, field);
    return values ? table_word(&values->table, id) : 0;
}

bool fields_seek(const table *fields, uint64_t field, uint64_t *id) {
    const nested_table *values = values_of(fields, field);
    return values && table_seek(&values->table, id);
}

size_t fields_count(const table *fields, uint64_t field) {
    const nested_table *values = values_of(fields, field);
    return values ? (size_t)values->table.count : 0;
}

void fields_set(heap *h, table *fields, uint64_t field, uint64_t id, uint64_t value) {
    if (fields_get(fields, field, id) == value)
        return;
    table *values = own_values(h, fields, field);
    table_set(h, values, id, value);
    if (!values->count)
        fields_clear(h, fields, field);
}

void fields_clear_bits(heap *h, table *fields, uint64_t field, uint64_t id, uint64_t bits) {
    table *values = own_values(h, fields, field);
    table_clear_bits(h, values, id, bits);
    if (!values->count)
        fields_clear(h, fields, field);
}

void fields_clear(heap *h, table *fields, uint64_t field) {
    table_put(h, fields, field, NULL);
}

void fields_wipe(heap *h, const table *fields, uint64_t field) {
    nested_table *values = values_of(fields, field);
    if (values)
        table_release(h, &values->table);
}

bool fields_prepare_removal(heap *h, table *fields, uint64_t id) {
    TABLE_EACH (fields, field) {
        if (!fields_get(fields, field, id))
            continue;
        if (!heap_ready(h))
            return false;
        table_edit(h, own_values(h, fields, field), id);
    }
    return true;
}

void fields_remove_object(heap *h, table *fields, uint64_t id) {
    TABLE_EACH (fields, field) {
        fields_set(h, fields, field, id, 0);
    }
}
