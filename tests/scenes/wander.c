#include "wander.h"

#define REACH 10.0
#define SPEED 2.0

static void wander(weft_world *w, weft_object *self, void *data) {
    (void)data;
    weft_sleep(w, (weft_tick)(weft_random(w) % WANDER_START_TICKS));
    for (;;) {
        cpVect from = weft_position(w, self), to = from;
        to.x += weft_random_range(w, -REACH, REACH);
        to.y += weft_random_range(w, -REACH, REACH);
        weft_hit hit = weft_raycast(w, (weft_ray){.from = from, .to = to});
        weft_go_to(w, hit.hit ? cpvlerp(from, to, 0.8 * hit.alpha) : to, SPEED);
        weft_sleep(w, 10 + (weft_tick)(weft_random(w) % 50));
    }
}

const weft_type wanderer_type = {.name = "wanderer", .script = wander};

bool wander_add_to_world(weft_world *w, size_t count) {
    size_t side = (size_t)ceil(sqrt((double)count));
    for (size_t i = 0; i < count; i++) {
        size_t column = i % side, row = i / side;
        cpVect at = cpvmult(cpv((cpFloat)column, (cpFloat)row), WANDER_SPACING);
        if (weft_set_body(w, weft_spawn(w, &wanderer_type, NULL),
                          &(weft_body_def){.position = at, .shape = weft_circle(WANDER_RADIUS)}))
            return false;
        if (i % 10)
            continue;
        weft_body_def box = {WEFT_STATIC, cpvadd(at, cpv(WANDER_SPACING / 2, WANDER_SPACING / 2)),
                             .angle = weft_random_range(w, 0, CP_PI), .shape = weft_box(3, 2)};
        if (weft_set_body(w, weft_spawn(w, NULL, NULL), &box))
            return false;
    }
    return true;
}
