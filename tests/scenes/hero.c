#include "hero.h"

#include "bench_level.h"

static void hero_script(weft_world *w, weft_object *self, void *data) {
    hero *h = data;
    for (;; weft_yield(w)) {
        cpVect at = weft_position(w, self);
        weft_ray down = {at, cpv(at.x, at.y - 0.2)};
        weft_hit ground = weft_shapecast(w, weft_box(HERO_WIDTH, HERO_HEIGHT), 0, down);
        cpVect velocity = cpv(h->run * HERO_RUN_SPEED, weft_velocity(w, self).y - HERO_GRAVITY * weft_dt(w));

        h->grounded = ground.hit && ground.normal.y > 0.6 && velocity.y < HERO_RUN_SPEED;
        if (h->grounded && h->jump > 0) {
            velocity.y = HERO_JUMP_SPEED;
            h->jump = 0;
        } else if (h->grounded) {
            /* Along the slope, with the lift, and down onto it. */
            velocity = cpvmult(cpvrperp(ground.normal), velocity.x);
            if (ground.object)
                velocity = cpvadd(velocity, weft_velocity(w, ground.object));
            velocity.y -= ground.distance / weft_dt(w);
        }
        h->jump -= h->jump > 0;
        weft_set_velocity(w, self, velocity);
    }
}

static const weft_member hero_members[] = {WEFT_MEMBER(hero, run, WEFT_MEMBER_FLOAT),
                                           WEFT_MEMBER(hero, jump, WEFT_MEMBER_INT),
                                           WEFT_MEMBER(hero, grounded, WEFT_MEMBER_UINT)};

const weft_type hero_type = {.name = "hero",
                             .size = sizeof(hero),
                             .script = hero_script,
                             .members = hero_members,
                             .member_count = sizeof hero_members / sizeof hero_members[0]};

weft_object *hero_spawn(weft_world *w, cpVect at) {
    weft_body_def body = {.position = at, .shape = weft_box(HERO_WIDTH, HERO_HEIGHT), .on_bump = WEFT_SLIDE};
    return bench_spawn(w, &hero_type, &body);
}
