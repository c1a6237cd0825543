#include "saving/differences.h"

#include <inttypes.h>
#include <stdio.h>

static void tell(comparer *c, const char *what, const char *a, const char *b) {
    c->count++;
    if (!c->report)
        return;
    const layer_state *home = version_find(&c->a.state->objects.versions, c->id) ? c->a.state : c->b.state;
    phrase subject = c->id ? phrase_of_id(home, c->id) : phrase_of("world");
    char text[5 * sizeof(phrase)];
    (void)snprintf(text, sizeof text, "%s: %s is %s, and %s", subject.text, what, a, b);
    c->report(c->user, c->id, text);
}

void report_difference(comparer *c, const char *a, const char *b, const char *what, ...) {
    va_list arguments;
    va_start(arguments, what);
    tell(c, phrase_of_list(what, arguments).text, a, b);
    va_end(arguments);
}

void compare_counts(comparer *c, uint64_t a, uint64_t b, const char *what, ...) {
    if (a == b)
        return;
    va_list arguments;
    va_start(arguments, what);
    tell(c, phrase_of_list(what, arguments).text, phrase_of("%" PRIu64, a).text,
         phrase_of("%" PRIu64, b).text);
    va_end(arguments);
}

static bool fields_differ(const comparer *c, const schema_field *f, const void *a, const void *b) {
    if (f->type == SCHEMA_REFERENCE)
        return reference_word(&c->a, schema_get_reference(f, a)) !=
               reference_word(&c->b, schema_get_reference(f, b));
    return !schema_values_equal(schema_get(f, a), schema_get(f, b));
}

static phrase record_or_absent(const state_hasher *side, const schema *of, const void *record) {
    return record ? phrase_of_record(side, of, record) : phrase_of("absent");
}

bool compare_records(comparer *c, const schema *of, const void *a, const void *b, const char *what, ...) {
    const schema_field *f = of->fields, *end = f + of->count;
    while (a && b && f < end && !fields_differ(c, f, a, b))
        f++;
    if (f == end || (!a && !b))
        return a && b;
    va_list arguments;
    va_start(arguments, what);
    phrase name = what ? phrase_of_list(what, arguments) : (phrase){""};
    va_end(arguments);
    if (!a || !b) {
        tell(c, name.text, record_or_absent(&c->a, of, a).text, record_or_absent(&c->b, of, b).text);
        return false;
    }
    for (; f < end; f++)
        if (fields_differ(c, f, a, b))
            report_difference(c, phrase_of_field(&c->a, f, a).text, phrase_of_field(&c->b, f, b).text,
                              "%s%s%s", name.text, what ? "." : "", f->name);
    return true;
}
