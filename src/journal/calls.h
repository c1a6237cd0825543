/* The calls that a journal holds. Each other public call needs no world, gives a constant, or is refused in a
 * script; a test reads the headers to see that none is missed.
 *
 * Saves hold a call by its place in its list, so a new call goes at the end of a list. */
#ifndef WEFT_JOURNAL_CALLS_H
#define WEFT_JOURNAL_CALLS_H

#include "scripts/recording.h"

/* These change no answer of another call. Compilers order a call's arguments differently, so between two
 * calls of the other lists a replay takes these in any order. weft_read stands for weft_write too. */
/* clang-format off */
#define READING_CALLS(C)                                                                                     \
    C(weft_alive) C(weft_read) C(weft_type_of) C(weft_id) C(weft_find) C(weft_next) C(weft_field_get)        \
    C(weft_field_count) C(weft_now) C(weft_gravity) C(weft_get_stats) C(weft_get_profile) C(weft_effects)    \
    C(weft_contacts) C(weft_remember) C(weft_get_body) C(weft_has_body) C(weft_get_shape) C(weft_position)   \
    C(weft_velocity) C(weft_velocity_at) C(weft_angle) C(weft_spin) C(weft_center_of_mass) C(weft_mass)      \
    C(weft_moment) C(weft_bounds) C(weft_resting) C(weft_blended_pose) C(weft_get_poses) C(weft_touching)    \
    C(weft_get_joint) C(weft_next_joint) C(weft_joint_force)

#define WRITING_CALLS(C)                                                                                     \
    C(weft_spawn) C(weft_destroy) C(weft_array_write) C(weft_array_copy) C(weft_string_set)                  \
    C(weft_field_create) C(weft_field_destroy) C(weft_field_set) C(weft_field_set_bits) C(weft_field_clear)  \
    C(weft_send) C(weft_watch) C(weft_emit) C(weft_sync_shape) C(weft_set_gravity) C(weft_random)            \
    C(weft_random_range) C(weft_set_body) C(weft_edit_body) C(weft_add_shape) C(weft_remove_shape)           \
    C(weft_set_shape) C(weft_teleport) C(weft_set_velocity) C(weft_set_velocities) C(weft_move_to)           \
    C(weft_set_spin) C(weft_apply_impulse) C(weft_apply_force) C(weft_apply_torque) C(weft_pin_joint)        \
    C(weft_slide_joint) C(weft_pivot_joint) C(weft_groove_joint) C(weft_spring_joint)                        \
    C(weft_rotary_spring_joint) C(weft_rotary_limit_joint) C(weft_ratchet_joint) C(weft_gear_joint)          \
    C(weft_motor_joint) C(weft_weld_joint) C(weft_prismatic_joint) C(weft_wheel_joint)                       \
    C(weft_set_motor_rate) C(weft_set_joint_motor) C(weft_set_joint_limits) C(weft_set_joint_max_force)      \
    C(weft_set_joint_target)

/* Other objects may run during these. */
#define WAITING_CALLS(C)                                                                                     \
    C(weft_yield) C(weft_sleep) C(weft_wait) C(weft_wait_for) C(weft_go_to) C(weft_run_job) C(weft_raycast)  \
    C(weft_raycast_any) C(weft_raycast_many) C(weft_raycast_all) C(weft_shapecast) C(weft_nearest)           \
    C(weft_overlap) C(weft_move_character)

#define CALL_ENUMERATOR(name) CALL_##name,
typedef enum call_kind {
    BEFORE_READING_CALLS = FIRST_READING_CALL - 1,
    READING_CALLS(CALL_ENUMERATOR)
    BEFORE_WRITING_CALLS = FIRST_WRITING_CALL - 1,
    WRITING_CALLS(CALL_ENUMERATOR)
    BEFORE_WAITING_CALLS = CALL_DEFERRAL,
    WAITING_CALLS(CALL_ENUMERATOR)
} call_kind;
/* clang-format on */

static inline bool call_only_reads(unsigned kind) {
    return kind < FIRST_WRITING_CALL;
}

static inline bool call_waits(unsigned kind) {
    return kind >= FIRST_WAITING_CALL;
}

static inline bool call_never_fails(unsigned kind) {
    return kind == CALL_weft_find || kind == CALL_weft_now || kind == CALL_weft_gravity ||
           kind == CALL_weft_get_stats || kind == CALL_weft_get_profile || kind == CALL_weft_has_body ||
           kind == CALL_weft_random || kind == CALL_weft_yield;
}

/* Whether an object may die during the call. A joint dies with its body. */
static inline bool call_may_kill(unsigned kind) {
    return call_waits(kind) || kind == CALL_weft_destroy || kind == CALL_weft_set_body;
}

/* `kind` may be any number. NULL if no call has that number. */
const char *call_name(unsigned kind);

#endif
