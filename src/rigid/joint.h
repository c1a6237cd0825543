/* A joint's record, and the Chipmunk constraint that stands for it during one solve. */
#ifndef WEFT_RIGID_JOINT_H
#define WEFT_RIGID_JOINT_H

#include "rigid/state.h"

#include <chipmunk/chipmunk_structs.h>

typedef union constraint {
    cpConstraint any;
    cpPinJoint pin;
    cpSlideJoint slide;
    cpPivotJoint pivot;
    cpGrooveJoint groove;
    cpDampedSpring spring;
    cpDampedRotarySpring rotary_spring;
    cpRotaryLimitJoint rotary_limit;
    cpRatchetJoint ratchet;
    cpGearJoint gear;
    cpSimpleMotor motor;
} constraint;

static inline bool joint_is_angular(const rigid_joint *j) {
    return j->kind >= WEFT_ROTARY_SPRING_JOINT;
}

/* Refuses its numbers through error_set, by the names that the public calls give them. */
weft_status joint_check(const rigid_joint *j);
/* False for what Chipmunk would abort on: it has nothing that it can move, or an arm too long to solve. */
bool joint_is_solvable(const rigid_joint *j, const cpBody *a, const cpBody *b);
void joint_load(constraint *c, const rigid_joint *j, cpBody *a, cpBody *b);
/* Keeps what the next tick needs. */
void joint_store(rigid_joint *j, const constraint *c);

#endif
