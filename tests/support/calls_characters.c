/* Random calls that make characters, and move them. */
#include "calls.h"

enum { BODIES_TRIED = 12 };

void call_make_character(caller *c) {
    weft_object *object = any_object(c);
    cpVect corners[MOST_CORNERS];
    weft_body_def def = {.shape = any_shape(c, corners), .on_bump = WEFT_SLIDE};
    def.position = any_vector(c, CALLS_REACH);
    def.mass = any_number(c, 0.2, 80);
    if (one_in(c, 2)) {
        def.kind = WEFT_RIGID;
        def.weightless = def.fixed_rotation = true;
    }
    absorb(c, weft_set_body(c->world, object, &def));
}

static bool looks_fit(caller *c, weft_object *object) {
    weft_body_def def;
    return weft_has_body(c->world, object) && weft_get_body(c->world, object, &def) == WEFT_OK &&
           (def.kind == WEFT_RIGID ? def.weightless && def.fixed_rotation : def.on_bump == WEFT_SLIDE);
}

void call_move_character(caller *c) {
    weft_object *object = any_object(c);
    for (int looks = 0; looks < BODIES_TRIED && !looks_fit(c, object); looks++)
        object = any_object(c);
    weft_character_def def = {.velocity = any_vector(c, 30)};
    def.up = one_in(c, 2) ? cpvzero : any_vector(c, 2);
    def.step_height = any_number(c, 0, 2);
    def.max_slope = any_number(c, 0, 1.6);
    def.push_force = any_number(c, 0, 500);
    def.drop = one_in(c, 4);
    weft_character_state state = weft_move_character(c->world, object, def);
    absorb(c, state.grounded + 2U * state.at_wall + 4U * state.at_ceiling + 8U * state.crushed);
    absorb(c, state.ground != NULL);
    absorb_vect(c, state.normal);
    absorb_vect(c, state.ground_velocity);
}
