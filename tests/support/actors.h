/* Short scripts for tests, and a notebook in which they record what happened, in order. */
#ifndef WEFT_TESTS_ACTORS_H
#define WEFT_TESTS_ACTORS_H

#include "fixture.h"

/* The struct of every type that SCRIPT and THINK define. */
typedef struct actor {
    int64_t number;
    weft_object *other;
    cpVect place;
    weft_array *text;
} actor;

enum { ACTOR_MEMBER_COUNT = 4 };
extern const weft_member actor_members[ACTOR_MEMBER_COUNT];

#define SPARE __attribute__((unused))
#define ACTOR_TYPE(title) \
    .name = #title, .size = sizeof(actor), .members = actor_members, .member_count = ACTOR_MEMBER_COUNT

/* Each defines the type `title`. The body that follows sees `w`, `self`, `me` and, in THINK, `why`. */
#define SCRIPT(title)                                                             \
    static void title##_body(weft_world *w, weft_object *self, actor *me);        \
    static void title##_script(weft_world *w, weft_object *self, void *data) {    \
        title##_body(w, self, data);                                              \
    }                                                                             \
    static const weft_type title = {ACTOR_TYPE(title), .script = title##_script}; \
    static void title##_body(SPARE weft_world *w, SPARE weft_object *self, SPARE actor *me)
#define THINK(title)                                                                               \
    static weft_tick title##_body(weft_world *w, weft_object *self, actor *me, weft_event why);    \
    static weft_tick title##_think(weft_world *w, weft_object *self, void *data, weft_event why) { \
        return title##_body(w, self, data, why);                                                   \
    }                                                                                              \
    static const weft_type title = {ACTOR_TYPE(title), .think = title##_think};                    \
    static weft_tick title##_body(SPARE weft_world *w, SPARE weft_object *self, SPARE actor *me,   \
                                  SPARE weft_event why)

/* Has no behaviour. */
extern const weft_type inert;
/* Each notes every event that it receives, STARTED aside, with note_event. */
extern const weft_type listening_script, listening_thinker;

weft_object *spawn_actor(weft_world *w, const weft_type *type, actor data);
/* These two fail the test if the object is dead. */
const actor *read_actor(weft_world *w, weft_object *object);
actor *write_actor(weft_world *w, weft_object *object);

/* Adds a word to the fixture's notes. */
void note(weft_world *w, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Notes "KIND@tick". A message's code follows its kind, as does the id of what is gone. */
void note_event(weft_world *w, weft_event event);

void check_notes(source_line at, weft_world *w, const char *expected);
/* The notes so far are these, with a space between each two. Clears them. */
#define assert_notes(w, expected) check_notes(HERE, w, expected)

/* A suite of one case. */
Suite *suite_of(const char *name, const TTest *const *tests, size_t count);
#define SUITE_OF(name, ...)                             \
    suite_of(name, (const TTest *const[]){__VA_ARGS__}, \
             sizeof((const TTest *const[]){__VA_ARGS__}) / sizeof(TTest *))

#endif
