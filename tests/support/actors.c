#include "actors.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { TIMEOUT_SECONDS = 120 };

const weft_member actor_members[ACTOR_MEMBER_COUNT] = {
    WEFT_MEMBER(actor, number, WEFT_MEMBER_INT),
    WEFT_MEMBER(actor, other, WEFT_MEMBER_REF),
    WEFT_MEMBER(actor, place, WEFT_MEMBER_VECT),
    WEFT_MEMBER(actor, text, WEFT_MEMBER_ARRAY),
};

static void listen_for_ever(weft_world *w, SPARE weft_object *self, SPARE void *data) {
    for (;;)
        note_event(w, weft_wait(w, WEFT_FOREVER));
}

static weft_tick listen_once(weft_world *w, SPARE weft_object *self, SPARE void *data, weft_event why) {
    if (why.kind != WEFT_STARTED)
        note_event(w, why);
    return WEFT_FOREVER;
}

const weft_type inert = {ACTOR_TYPE(inert)};
const weft_type listening_script = {ACTOR_TYPE(listening_script), .script = listen_for_ever};
const weft_type listening_thinker = {ACTOR_TYPE(listening_thinker), .think = listen_once};

weft_object *spawn_actor(weft_world *w, const weft_type *type, actor data) {
    weft_object *object = weft_spawn(w, type, &data);
    assert_ok(object ? WEFT_OK : weft_last_status());
    return object;
}

const actor *read_actor(weft_world *w, weft_object *object) {
    const actor *data = weft_read(w, object);
    assert_that(data != NULL);
    return data;
}

actor *write_actor(weft_world *w, weft_object *object) {
    actor *data = weft_write(w, object);
    assert_that(data != NULL);
    return data;
}

void note(weft_world *w, const char *format, ...) {
    fixture *f = fixture_of(w);
    size_t used = strlen(f->notes);
    assert_that(used + 64 < sizeof f->notes);
    if (used > 0)
        f->notes[used++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(f->notes + used, sizeof f->notes - used, format, arguments);
    va_end(arguments);
}

void note_event(weft_world *w, weft_event event) {
    static const char *const names[] = {"NO_EVENT", "TIMER", "STARTED", "ARRIVED", "INTERRUPTED",
                                        "BUMP",     "ENTER", "LEAVE",   "MESSAGE", "GONE"};
    if (event.kind == WEFT_MESSAGE)
        note(w, "MESSAGE%d@%" PRId64, event.message.code, weft_now(w));
    else if (event.kind == WEFT_GONE)
        note(w, "GONE%" PRIu64 "@%" PRId64, event.other_id, weft_now(w));
    else
        note(w, "%s@%" PRId64, names[event.kind], weft_now(w));
}

void check_notes(source_line at, weft_world *w, const char *expected) {
    char *notes = fixture_of(w)->notes;
    ck_assert_msg(strcmp(notes, expected) == 0, "%s:%d: the notes are \"%s\", not \"%s\"", at.file, at.line,
                  notes, expected);
    notes[0] = '\0';
}

Suite *suite_of(const char *name, const TTest *const *tests, size_t count) {
    Suite *suite = suite_create(name);
    TCase *all = tcase_create(name);
    tcase_set_timeout(all, TIMEOUT_SECONDS);
    for (size_t i = 0; i < count; i++)
        tcase_add_test(all, tests[i]);
    suite_add_tcase(suite, all);
    return suite;
}
