/* Turns each kind of joint into the numbers of its class. This works in doubles, because positions and angles
 * may be huge; what it gives the kernels are differences, which floats hold well. */
#ifndef WEFT_SOLVER_JOINT_SETUP_H
#define WEFT_SOLVER_JOINT_SETUP_H

#include "solver/joint_members.h"
#include "solver/work.h"

typedef struct joint_numbers {
    JOINT_MEMBERS(float, solver_vector)
} joint_numbers;

constraint_class joint_class(const solver_joint *j);
unsigned joint_needs(const solver_joint *j);

/* These take a run of one class's joints, by their indices. Loading also moves a ratchet's click on. */
void joints_load(const solver_work *work, constraint_class class_, const uint32_t *joints, uint32_t count,
                 joint_numbers *out);
void joints_store(const solver_work *work, constraint_class class_, const uint32_t *joints, uint32_t count,
                  const joint_numbers *in);

#endif
