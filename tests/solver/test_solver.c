/* The solver on its own, against arithmetic. */
#include "solver/solver.h"
#include "suite.h"
#include "support/actors.h"

enum { STACK = 5 };

START_TEST(each_contact_of_a_stack_bears_the_weight_above_it) {
    heap h;
    heap_open(&h, (weft_allocator){0});
    solver scratch = {0};
    parallel_team team;
    parallel_open(&team, NULL);
    solver_body bodies[STACK];
    solver_contact contacts[STACK];
    solver_motion motions[STACK];
    for (uint32_t i = 0; i < STACK; i++) {
        bodies[i] = (solver_body){.inverse_mass = 0.5F, .acceleration = {0, -10}};
        contacts[i] =
            (solver_contact){.a = i ? i - 1 : SOLVER_GROUND, .b = i, .point_count = 1, .normal = {0, 1}};
    }
    const solver_tick tick = {.dt = 1.0 / 60,
                              .iterations = 10,
                              .simd = SIMD_SCALAR,
                              .body_count = STACK,
                              .bodies = bodies,
                              .motions = motions,
                              .contact_count = STACK,
                              .contacts = contacts,
                              .contact_stride = sizeof contacts[0]};
    for (int round = 0; round < 120; round++) {
        assert_that(solver_solve(&scratch, &h, &team, &tick));
        for (int i = 0; i < STACK; i++)
            bodies[i].velocity = motions[i].velocity;
    }
    for (int i = 0; i < STACK; i++) {
        assert_near(contacts[i].total_impulse, 2 * 10 * (STACK - i) * tick.dt, 1e-4);
        assert_near(motions[i].velocity.y, 0, 1e-4);
    }
    parallel_close(&team);
    solver_free(&scratch, &h);
    heap_close(&h);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("solver", each_contact_of_a_stack_bears_the_weight_above_it);
}
