#include <assert.h>
#include <math.h>
#include <weft/weft.h>

#define HERO_WIDTH 0.75
#define HERO_HEIGHT 0.95
#define HERO_RUN_SPEED 7.0
#define HERO_JUMP_SPEED 15.0
#define HERO_GRAVITY 40.0

typedef struct hero {
    cpFloat run; /* The player's wish: -1, 0 or 1. */
    int jump;    /* The player's wish, as the ticks for which it is remembered. */
    bool grounded;
} hero;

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

static const weft_type hero_type = {.name = "hero", .size = sizeof(hero), .script = hero_script};

int main(void) {
    weft_world *w = weft_world_create(NULL);
    for (int x = 0; x < 10; x++) {
        weft_body_def tile = {.kind = WEFT_STATIC, .position = {x, -0.5}, .shape = weft_box(1, 1)};
        weft_set_body(w, weft_spawn(w, NULL, NULL), &tile);
    }
    weft_object *player = weft_spawn(w, &hero_type, &(hero){.run = 1});
    weft_body_def body = {.position = {0, 2}, .shape = weft_box(HERO_WIDTH, HERO_HEIGHT), .on_bump = WEFT_SLIDE};
    weft_set_body(w, player, &body);

    for (int tick = 0; tick < 60; tick++)
        weft_step(w);

    /* It has landed, and no seam has slowed it. */
    cpVect at = weft_position(w, player);
    assert(fabs(at.x - HERO_RUN_SPEED) < 1e-9 && fabs(at.y - HERO_HEIGHT / 2) < 1e-9);
    weft_world_destroy(w);
    return 0;
}
