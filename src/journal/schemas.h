/* The public structs as arguments and answers. The ranges are what a replay accepts of an answer.
 *
 * A journal knows a field by its place in the list, so a new field goes at the end. That holds for the
 * schemas of weft_shape, weft_body_def and weft_effect too. */
#ifndef WEFT_JOURNAL_SCHEMAS_H
#define WEFT_JOURNAL_SCHEMAS_H

#include "bodies/body.h"
#include "objects/mail.h"

#include <weft/weft.h>

#define RANGE_NUMBER RANGE_WITHIN(INFINITY)
#define RANGE_NORMAL RANGE_WITHIN(1.001)

#define SCOPE_MEMBERS(M)                         \
    M(UNSIGNED, filter.group, 2, RANGE_ANY)      \
    M(UNSIGNED, filter.categories, 2, RANGE_ANY) \
    M(UNSIGNED, filter.ignores, 2, RANGE_ANY)    \
    M(REFERENCE, ignore, 2)                      \
    M(PART, ignore_body)                         \
    M(BOOL, sensors, 2)                          \
    M(SIGNED, ticks_ago, 2, RANGE_ANY)
SCHEMA(weft_scope, SCOPE_MEMBERS)

#define RAY_MEMBERS(M) \
    M(VECTOR, from, 2, RANGE_ANY) M(VECTOR, to, 2, RANGE_ANY) M(NUMBER, radius, 2, RANGE_ANY) M(PART, scope)
SCHEMA(weft_ray, RAY_MEMBERS)

typedef struct enclosed_message {
    weft_message message;
} enclosed_message;
SCHEMA(enclosed_message, MESSAGE_MEMBERS)

#define JOINT_DEF_MEMBERS(M)                       \
    M(REFERENCE, a, 2)                             \
    M(REFERENCE, b, 2)                             \
    M(NUMBER, max_force, 2, RANGE_OF(0, INFINITY)) \
    M(BOOL, collide, 2)                            \
    M(NUMBER, hertz, 2, RANGE_OF(0, DBL_MAX))      \
    M(NUMBER, damping_ratio, 2, RANGE_OF(0, DBL_MAX))
SCHEMA(weft_joint_def, JOINT_DEF_MEMBERS)

#define CHARACTER_DEF_MEMBERS(M)         \
    M(VECTOR, velocity, 2, RANGE_ANY)    \
    M(VECTOR, up, 2, RANGE_ANY)          \
    M(NUMBER, step_height, 2, RANGE_ANY) \
    M(NUMBER, max_slope, 2, RANGE_ANY)   \
    M(NUMBER, push_force, 2, RANGE_ANY)  \
    M(BOOL, drop, 2)
SCHEMA(weft_character_def, CHARACTER_DEF_MEMBERS)

#define HIT_MEMBERS(M)                                \
    M(BOOL, hit, 2)                                   \
    M(SIGNED, shape_index, 2, RANGE_INDEX)            \
    M(REFERENCE, object, 2)                           \
    M(PART, shape)                                    \
    M(VECTOR, point, 2, RANGE_FINITE)                 \
    M(VECTOR, normal, 2, RANGE_NORMAL)                \
    M(NUMBER, alpha, 2, RANGE_OF(0, 1), .initial = 1) \
    M(NUMBER, distance, 2, RANGE_NUMBER)              \
    M(ID, id, 2)
SCHEMA(weft_hit, HIT_MEMBERS)

#define EVENT_MEMBERS(M)                                                        \
    M(UNSIGNED, kind, 2, RANGE_ENUM(weft_event_kind, WEFT_NO_EVENT, WEFT_GONE)) \
    M(REFERENCE, object, 2)                                                     \
    M(REFERENCE, other, 2)                                                      \
    M(ID, other_id, 2)                                                          \
    M(PART, shape)                                                              \
    M(SIGNED, shape_index, 2, RANGE_INDEX)                                      \
    M(SIGNED, other_shape_index, 2, RANGE_INDEX)                                \
    M(VECTOR, point, 2, RANGE_FINITE)                                           \
    M(VECTOR, normal, 2, RANGE_NORMAL)                                          \
    M(NUMBER, speed, 2, RANGE_FINITE)                                           \
    M(NUMBER, time, 2, RANGE_FINITE)                                            \
    MESSAGE_MEMBERS(M)                                                          \
    M(NUMBER, impulse, 2, RANGE_NUMBER)                                         \
    M(BOOL, broke, 2)
SCHEMA(weft_event, EVENT_MEMBERS)

#define POSE_MEMBERS(M) M(VECTOR, position, 2, RANGE_FINITE) M(NUMBER, angle, 2, RANGE_FINITE)
SCHEMA(weft_pose, POSE_MEMBERS)

#define BOUNDS_MEMBERS(M)         \
    M(NUMBER, l, 2, RANGE_FINITE) \
    M(NUMBER, b, 2, RANGE_FINITE) M(NUMBER, r, 2, RANGE_FINITE) M(NUMBER, t, 2, RANGE_FINITE)
SCHEMA(cpBB, BOUNDS_MEMBERS)

#define CHARACTER_STATE_MEMBERS(M)     \
    M(BOOL, grounded, 2)               \
    M(BOOL, at_wall, 2)                \
    M(BOOL, at_ceiling, 2)             \
    M(BOOL, crushed, 2)                \
    M(REFERENCE, ground, 2)            \
    M(VECTOR, normal, 2, RANGE_NORMAL) \
    M(VECTOR, ground_velocity, 2, RANGE_FINITE)
SCHEMA(weft_character_state, CHARACTER_STATE_MEMBERS)

#define JOINT_INFO_MEMBERS(M)                                                           \
    M(UNSIGNED, kind, 2, RANGE_ENUM(weft_joint_kind, WEFT_PIN_JOINT, WEFT_WHEEL_JOINT)) \
    M(PART, def)                                                                        \
    M(VECTOR, point_a, 2, RANGE_FINITE)                                                 \
    M(VECTOR, point_b, 2, RANGE_FINITE)                                                 \
    M(VECTOR, groove_end, 2, RANGE_FINITE)                                              \
    M(NUMBER, min, 2, RANGE_NUMBER)                                                     \
    M(NUMBER, max, 2, RANGE_NUMBER)                                                     \
    M(NUMBER, rest, 2, RANGE_FINITE)                                                    \
    M(NUMBER, stiffness, 2, RANGE_NUMBER)                                               \
    M(NUMBER, damping, 2, RANGE_NUMBER)                                                 \
    M(NUMBER, phase, 2, RANGE_FINITE)                                                   \
    M(NUMBER, step, 2, RANGE_FINITE)                                                    \
    M(NUMBER, ratio, 2, RANGE_FINITE)                                                   \
    M(NUMBER, rate, 2, RANGE_FINITE)                                                    \
    M(VECTOR, axis, 2, RANGE_NORMAL)                                                    \
    M(NUMBER, motor_rate, 2, RANGE_FINITE)                                              \
    M(NUMBER, motor_force, 2, RANGE_NUMBER)                                             \
    M(BOOL, limited, 2)
SCHEMA(weft_joint_info, JOINT_INFO_MEMBERS)

/* Holds any answer that is not one of the API's structs. */
typedef struct plain_answer {
    bool flag;
    uint64_t word;
    cpFloat number;
    cpVect vector;
    weft_object *object;
} plain_answer;

#define PLAIN_ANSWER_MEMBERS(M)        \
    M(BOOL, flag, 2)                   \
    M(UNSIGNED, word, 2, RANGE_ANY)    \
    M(NUMBER, number, 2, RANGE_NUMBER) \
    M(VECTOR, vector, 2, RANGE_FINITE) \
    M(REFERENCE, object, 2)
SCHEMA(plain_answer, PLAIN_ANSWER_MEMBERS)

#endif
