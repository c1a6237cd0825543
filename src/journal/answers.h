/* The answers of calls. Each journal_ function here works in both directions. In a live call it records the
 * values that its pointers hold. In a replay it fills those values in and checks them against the call's
 * contract. */
#ifndef WEFT_JOURNAL_ANSWERS_H
#define WEFT_JOURNAL_ANSWERS_H

#include "world/world.h"

/* A kind of result, for JOURNAL: its type, what a call that fails returns, and its journal_ function. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type. */
#define ANSWER(kind, type, ...)                                      \
    typedef type kind##_answer;                                      \
    static inline kind##_answer kind##_failure(weft_status status) { \
        (void)status;                                                \
        return __VA_ARGS__;                                          \
    }                                                                \
    void journal_##kind(weft_world *w, kind##_answer *answer);
/* NOLINTEND(bugprone-macro-parentheses) */

ANSWER(status, weft_status, status)
ANSWER(flag, bool, false)
ANSWER(word, uint64_t, 0)
ANSWER(count, size_t, 0)
ANSWER(shape_index, int, -1)
ANSWER(tick, weft_tick, 0)
ANSWER(number, cpFloat, 0)
ANSWER(size, cpFloat, 0) /* A number that is not negative. */
ANSWER(vector, cpVect, cpvzero)
ANSWER(pose, weft_pose, (weft_pose){cpvzero, 0})
ANSWER(bounds, cpBB, (cpBB){0})
ANSWER(object, weft_object *, NULL) /* A living object, or NULL. */
ANSWER(joint, weft_object *, NULL)  /* A new joint. */
ANSWER(type, const weft_type *, NULL)
ANSWER(field, weft_field *, NULL)
ANSWER(hit, weft_hit, (weft_hit){.alpha = 1})
ANSWER(event, weft_event, (weft_event){.kind = WEFT_NO_EVENT})
ANSWER(character_state, weft_character_state, (weft_character_state){0})
ANSWER(stats, weft_stats, (weft_stats){0})
ANSWER(profile, weft_profile, (weft_profile){0})
ANSWER(pointer, const void *, NULL) /* The call's `more` journals the data pointed to. */

/* In a replay these check what they name, and otherwise do nothing. */
void expect_answer(weft_world *w, bool holds, const char *cause);
void expect_type(weft_world *w, const weft_object *object, const weft_type *type);
void expect_life(weft_world *w, const weft_object *object, bool alive);
void expect_id(weft_world *w, const weft_object *object, uint64_t id);

/* What calls store through pointers. */
void journal_hits(weft_world *w, weft_hit *hits, size_t count);
void journal_found(weft_world *w, weft_hit *hits, size_t count, size_t capacity);
void journal_touches(weft_world *w, weft_event *touches, size_t count, size_t capacity);
void journal_poses(weft_world *w, weft_pose *poses, size_t count);
void journal_shape(weft_world *w, weft_shape *shape);
void journal_body_def(weft_world *w, weft_body_def *def);
void journal_joint_info(weft_world *w, weft_joint_info *info);
void journal_bytes(weft_world *w, void *bytes, size_t size);

/* These return the list, which a replay allocates. */
const weft_effect *journal_effects(weft_world *w, const weft_effect *effects, size_t *count);
const weft_event *journal_contacts(weft_world *w, const weft_event *contacts, size_t *count);

/* redone.c: the calls that a replay makes again, on its own copies. Those that return a pointer give their
 * last argument in a live call, and the redone call's result in a replay. */

void *journal_struct(weft_world *w, weft_object *object, const void *data);
void *journal_array_write(weft_world *w, const weft_object *owner, weft_array **member, size_t size,
                          const void *bytes);
void journal_array_copy(weft_world *w, const weft_object *owner, weft_array **member, const weft_array *from);
void journal_string_set(weft_world *w, const weft_object *owner, weft_array **member, const char *text);
/* In a replay only. */
bool array_change_is_sound(const weft_world *w, const weft_object *owner, weft_array **member, size_t size);
/* A job's result may hold pointers and padding, so it is not recorded. */
void journal_job(weft_world *w, void (*job)(void *data), void *data, size_t size);

#endif
