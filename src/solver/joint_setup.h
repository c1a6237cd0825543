/* Turns each kind of joint into the numbers of its class. This works in doubles, because positions and angles
 * may be huge; the kernels get only differences, which floats hold well. */
#ifndef WEFT_SOLVER_JOINT_SETUP_H
#define WEFT_SOLVER_JOINT_SETUP_H

#include "solver/joint_members.h"
#include "solver/work.h"

/* The limit on mass * arm^2 / moment, which says how much more easily a joint's anchor swings its body than
 * pushes it. Beyond this, floats lose the push, so the body gets a greater moment. That adds at most 1 /
 * MOST_LEVERAGE to the body's moment about the anchor. */
#define MOST_LEVERAGE 1000.0

typedef struct joint_numbers {
    JOINT_MEMBERS(float, solver_vector)
} joint_numbers;

constraint_class joint_class(const solver_joint *j);
unsigned joint_needs(const solver_joint *j);

/* These take a run of one class's joints, by their indices. Loading also advances a ratchet's click. */
void joints_load(const solver_work *work, constraint_class class_, const uint32_t *joints, uint32_t count,
                 joint_numbers *out);
void joints_store(const solver_work *work, constraint_class class_, const uint32_t *joints, uint32_t count,
                  const joint_numbers *in);

#endif
