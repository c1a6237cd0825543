#include "bot.h"

/* The bot takes only shots that lag would spoil: at a target that crosses its line of sight this fast, */
#define LEAST_CROSSING_SPEED 6.0
/* with this much room on both sides of the line. */
#define CLEARANCE 0.4

static bool find_target(client *c, cpVect from, cpVect *aim) {
    weft_world *w = c->world;
    weft_object *own = game_fighter(w, c->seat);
    for (weft_object *o = NULL; own && (o = weft_next(w, NULL, o));) {
        if (o == own || !game_is_target(w, o))
            continue;
        *aim = weft_position(w, o);
        if (cpfabs(cpvcross(cpvnormalize(cpvsub(*aim, from)), weft_velocity(w, o))) >= LEAST_CROSSING_SPEED &&
            weft_raycast(w, (weft_ray){from, *aim, CLEARANCE, {.ignore = own}}).object == o)
            return true;
    }
    return false;
}

input bot_play(bot *b, client *c) {
    cpVect at, aim;
    if (!client_own_position(c, &at))
        return (input){.fire = false};
    if (--b->ticks_to_turn <= 0) {
        cpVect goal =
            bench_random_point(&b->random, cpBBNewForExtents(cpvzero, ARENA_HALF_WIDTH, ARENA_HALF_HEIGHT));
        cpVect way = cpvnormalize(cpvsub(goal, at));
        b->stick = (stick){(int8_t)lround(way.x), (int8_t)lround(way.y)};
        b->ticks_to_turn = 30 + (int)bench_random_below(&b->random, 60);
    }
    if (--b->ticks_to_reload > 0 || !find_target(c, at, &aim))
        return (input){.stick = b->stick};
    b->ticks_to_reload = RELOAD_TICKS + (int)bench_random_below(&b->random, RELOAD_TICKS);
    return (input){.stick = b->stick, .fire = true, .aim = spot_of(aim)};
}
