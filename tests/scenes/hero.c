#include "hero.h"

#include "bench_level.h"

static void hero_script(weft_world *w, weft_object *self, void *data) {
    hero *h = data;
    if (cpveql(h->home, cpvzero))
        h->home = weft_position(w, self);

    bool jumps = h->grounded && h->jump > 0;
    cpFloat falling = weft_velocity(w, self).y - HERO_GRAVITY * weft_dt(w);
    weft_character_def wish = {
        .step_height = HERO_STEP_HEIGHT, .push_force = HERO_PUSH_FORCE, .drop = h->drop};
    wish.velocity = cpv(h->run * HERO_RUN_SPEED, jumps ? HERO_JUMP_SPEED : h->grounded ? 0 : falling);
    h->jump = jumps ? 0 : h->jump - (h->jump > 0);

    weft_character_state found = weft_move_character(w, self, wish);
    h->grounded = found.grounded && !jumps;
    h->at_wall = found.at_wall;
    h->ground = found.ground;
    if (found.crushed) {
        weft_emit(w, (weft_message){.vector = weft_position(w, self)});
        weft_teleport(w, self, h->home, 0);
        h->times_crushed++;
    }
    weft_yield(w);
    weft_repeat(w);
}

static const weft_member hero_members[] = {
    WEFT_MEMBER(hero, run, WEFT_MEMBER_FLOAT),    WEFT_MEMBER(hero, jump, WEFT_MEMBER_INT),
    WEFT_MEMBER(hero, drop, WEFT_MEMBER_UINT),    WEFT_MEMBER(hero, grounded, WEFT_MEMBER_UINT),
    WEFT_MEMBER(hero, at_wall, WEFT_MEMBER_UINT), WEFT_MEMBER(hero, ground, WEFT_MEMBER_REF),
    WEFT_MEMBER(hero, home, WEFT_MEMBER_VECT),    WEFT_MEMBER(hero, times_crushed, WEFT_MEMBER_INT)};

const weft_type hero_type = {.name = "hero",
                             .size = sizeof(hero),
                             .script = hero_script,
                             .members = hero_members,
                             .member_count = sizeof hero_members / sizeof hero_members[0],
                             .resumable = true};

weft_object *hero_spawn(weft_world *w, cpVect at) {
    weft_body_def body = {
        .position = at, .shape = weft_box(HERO_WIDTH, HERO_HEIGHT), .on_bump = WEFT_SLIDE, .mass = HERO_MASS};
    return bench_spawn(w, &hero_type, &body);
}
