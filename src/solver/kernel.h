/* The solver's kernel, for the width LANE_COUNT, under the name KERNEL_NAME. A file defines both and includes
 * this. The code has only operations that IEEE 754 rounds exactly, and none is fused, so every width gives
 * the same bits. */
#ifndef WEFT_SOLVER_KERNEL_H
#define WEFT_SOLVER_KERNEL_H

#include "solver/contact_kernel.h"
#include "solver/joint_kernel.h"

#define CLASS_KERNEL(name, run, ...)                                                           \
    static void name(const solver_work *work, const constraint_group *group, solver_pass pass, \
                     uint32_t first, uint32_t end) {                                           \
        run(work, group, pass, first, end, __VA_ARGS__);                                       \
    }

CLASS_KERNEL(run_plain_hinges, run_joints, CLASS_PLAIN_HINGE)
CLASS_KERNEL(run_hinges, run_joints, CLASS_HINGE)
CLASS_KERNEL(run_lines, run_joints, CLASS_LINE)
CLASS_KERNEL(run_distances, run_joints, CLASS_DISTANCE)
CLASS_KERNEL(run_angles, run_joints, CLASS_ANGLE)
CLASS_KERNEL(run_fixed_contacts, run_contacts, (contact_form){0})
CLASS_KERNEL(run_point_contacts, run_contacts, (contact_form){.turns = true})
CLASS_KERNEL(run_edge_contacts, run_contacts, (contact_form){.turns = true, .two_points = true})
CLASS_KERNEL(run_rich_point_contacts, run_contacts, (contact_form){.turns = true, .rich = true})
CLASS_KERNEL(run_rich_edge_contacts, run_contacts,
             (contact_form){.turns = true, .two_points = true, .rich = true})

/* Works out `rotations` from the sine and cosine of half the turn, whose series are exact to a float's last
 * bit up to pi / 2. */
static void rotate_bodies(const solver_work *work, uint32_t first, uint32_t end) {
    const float pi = (float)CP_PI, rounder = 0x1.8p23F;
    size_t offsets[LANE_COUNT];
    EACH_LANE (lane)
        offsets[lane] = lane * sizeof(f32x4);
    for (uint32_t row = first; row < end; row += LANE_COUNT) {
        lane_rows travel = lanes_gather(&work->travels[row], offsets);
        lanes whole_turns = (travel.z * (0.5F / pi) + rounder) - rounder;
        lanes x = lanes_clamp(travel.z * 0.5F - whole_turns * pi, lanes_of(-pi / 2), lanes_of(pi / 2)),
              s = x * x;
        lanes sine =
            x * (1 + s * (-1.0F / 6 + s * (1.0F / 120 + s * (-1.0F / 5040 +
                                                             s * (1.0F / 362880 + s * (-1.0F / 39916800))))));
        lanes cosine =
            1 + s * (-1.0F / 2 +
                     s * (1.0F / 24 + s * (-1.0F / 720 + s * (1.0F / 40320 + s * (-1.0F / 3628800 +
                                                                                  s * (1.0F / 479001600))))));
        lanes_scatter(&work->rotations[row], offsets,
                      (lane_rows){travel.x, travel.y, -2 * sine * sine, 2 * sine * cosine});
    }
}

const solver_kernel KERNEL_NAME = {
    .width = LANE_COUNT,
    .rotate = rotate_bodies,
    .classes =
        {
            [CLASS_PLAIN_HINGE] = {run_plain_hinges, JOINT_SIZE(CLASS_PLAIN_HINGE)},
            [CLASS_HINGE] = {run_hinges, JOINT_SIZE(CLASS_HINGE)},
            [CLASS_LINE] = {run_lines, JOINT_SIZE(CLASS_LINE)},
            [CLASS_DISTANCE] = {run_distances, JOINT_SIZE(CLASS_DISTANCE)},
            [CLASS_ANGLE] = {run_angles, JOINT_SIZE(CLASS_ANGLE)},
            [CLASS_FIXED_CONTACT] = {run_fixed_contacts, CONTACT_SIZE(false, false, false)},
            [CLASS_POINT_CONTACT] = {run_point_contacts, CONTACT_SIZE(true, false, false)},
            [CLASS_EDGE_CONTACT] = {run_edge_contacts, CONTACT_SIZE(true, true, false)},
            [CLASS_RICH_POINT_CONTACT] = {run_rich_point_contacts, CONTACT_SIZE(true, false, true)},
            [CLASS_RICH_EDGE_CONTACT] = {run_rich_edge_contacts, CONTACT_SIZE(true, true, true)},
        },
};

#endif
