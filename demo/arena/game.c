#include "game.h"

#define FIGHTER_SPEED 8.0
#define DRONE_SPEED 8.0
#define FLEEING_SPEED 11.0
#define RANGE 60.0
#define AIM_REACH 1.5 /* A miss this near a target was aimed at that target. */

enum { DRONES = 5, HIT = 1 };
/* A drone turns once round in LOOK_TICKS, and sees the fighters where they were REACTION_TICKS ago. */
enum { LOOK_TICKS = 24, REACTION_TICKS = 12, REST_TICKS = 20 };
/* Fighters stop at walls but not at each other, and drones fly over everything. */
enum { WALLS = 1, FIGHTERS = 2, FLIERS = 4 };

static cpVect random_spot(weft_world *w) {
    cpFloat x = weft_random_range(w, 1 - ARENA_HALF_WIDTH, ARENA_HALF_WIDTH - 1);
    return cpv(x, weft_random_range(w, 1 - ARENA_HALF_HEIGHT, ARENA_HALF_HEIGHT - 1));
}

static cpVect free_spot(weft_world *w) {
    for (;;) {
        cpVect at = random_spot(w);
        if (!weft_nearest(w, at, 2 * FIGHTER_RADIUS, (weft_scope){.filter.ignores = FLIERS}).hit)
            return at;
    }
}

static weft_tick fighter_think(weft_world *w, weft_object *self, void *data, weft_event why) {
    const fighter *f = data;
    if (why.kind == WEFT_STARTED)
        weft_teleport(w, self, free_spot(w), 0);
    weft_set_velocity(w, self, cpvmult(f->heading, FIGHTER_SPEED));
    return 1;
}

/* False if a shot cuts the flight short. */
static bool fly(weft_world *w, weft_object *self, cpVect to, cpFloat speed) {
    const unsigned ends = WEFT_EVENT_BIT(WEFT_ARRIVED) | WEFT_EVENT_BIT(WEFT_MESSAGE);
    weft_move_to(w, self, to, speed);
    return weft_wait_for(w, ends, WEFT_FOREVER).kind == WEFT_ARRIVED;
}

/* The hit is on a fighter, or a miss. */
static weft_hit look_round(weft_world *w, drone *d, cpVect eye) {
    const weft_scope fighters = {.filter.ignores = WALLS | FLIERS, .ticks_ago = REACTION_TICKS};
    weft_hit seen = {0};
    for (int i = 0; i < LOOK_TICKS && !seen.hit; i++) {
        d->heading = 2 * CP_PI * i / LOOK_TICKS;
        cpVect end = cpvadd(eye, cpvmult(weft_direction(d->heading), DRONE_SIGHT));
        seen = weft_raycast(w, (weft_ray){eye, end, DRONE_RADIUS, fighters});
        weft_yield(w);
    }
    return seen;
}

static void drone_script(weft_world *w, weft_object *self, void *data) {
    drone *d = data;
    d->mode = DRONE_PATROLLING;
    if (!fly(w, self, random_spot(w), DRONE_SPEED))
        weft_repeat(w);

    d->mode = DRONE_LOOKING;
    cpVect here = weft_position(w, self);
    if (look_round(w, d, here).hit) {
        d->mode = DRONE_FLEEING;
        cpVect away = cpvsub(here, cpvmult(weft_direction(d->heading), DRONE_SIGHT));
        cpBB sky = cpBBNewForExtents(cpvzero, ARENA_HALF_WIDTH - 1, ARENA_HALF_HEIGHT - 1);
        fly(w, self, cpBBClampVect(sky, away), FLEEING_SPEED);
    } else {
        d->mode = DRONE_WAITING;
        weft_wait_for(w, WEFT_EVENT_BIT(WEFT_MESSAGE), REST_TICKS);
    }
    weft_repeat(w);
}

static const weft_member fighter_members[] = {WEFT_MEMBER(fighter, seat, WEFT_MEMBER_INT),
                                              WEFT_MEMBER(fighter, heading, WEFT_MEMBER_VECT),
                                              WEFT_MEMBER(fighter, hits, WEFT_MEMBER_UINT)};
const weft_type fighter_type = {.name = "fighter",
                                .size = sizeof(fighter),
                                .think = fighter_think,
                                .members = fighter_members,
                                .member_count = sizeof fighter_members / sizeof fighter_members[0]};
static const weft_member drone_members[] = {WEFT_MEMBER(drone, mode, WEFT_MEMBER_UINT),
                                            WEFT_MEMBER(drone, heading, WEFT_MEMBER_FLOAT)};
const weft_type drone_type = {.name = "drone",
                              .size = sizeof(drone),
                              .script = drone_script,
                              .members = drone_members,
                              .member_count = sizeof drone_members / sizeof drone_members[0],
                              .resumable = true,
                              .revision = 1};

weft_world_def game_world_def(weft_world_def def) {
    def.history = ARENA_MAX_LAG;
    return def;
}

static bool add_wall(weft_world *w, cpVect at, cpFloat angle, weft_shape shape) {
    weft_body_def body = {.kind = WEFT_STATIC, .position = at, .angle = angle, .shape = shape};
    return weft_set_body(w, weft_spawn(w, NULL, NULL), &body) == WEFT_OK;
}

bool game_build(weft_world *w) {
    bool built = true;
    for (int side = -1; side <= 1; side += 2)
        built =
            built &&
            add_wall(w, cpv(side * (ARENA_HALF_WIDTH + 0.25), 0), 0,
                     weft_box(0.5, 2 * ARENA_HALF_HEIGHT + 1)) &&
            add_wall(w, cpv(0, side * (ARENA_HALF_HEIGHT + 0.25)), 0, weft_box(2 * ARENA_HALF_WIDTH, 0.5)) &&
            add_wall(w, cpv(side * 12, side * 7), 0, weft_circle(1.4)) &&
            add_wall(w, cpv(side * 12, side * -7), side * 0.6, weft_box(4.5, 1)) &&
            add_wall(w, cpv(0, side * 5), CP_PI / 4, weft_box(1.8, 1.8));
    for (int i = 0; built && i < DRONES; i++) {
        weft_body_def body = {.position = random_spot(w), .shape = weft_circle(DRONE_RADIUS)};
        body.shape.filter = (weft_filter){.categories = FLIERS, .ignores = WALLS | FIGHTERS | FLIERS};
        built = weft_set_body(w, weft_spawn(w, &drone_type, NULL), &body) == WEFT_OK;
    }
    return built;
}

weft_status game_restore(weft_world *w, const unsigned char *bytes, size_t size) {
    static const weft_type *const types[] = {&fighter_type, &drone_type};
    return weft_restore(w, bytes, size, types, 2);
}

weft_object *game_fighter(weft_world *w, int seat) {
    weft_object *object = NULL;
    do
        object = weft_next(w, &fighter_type, object);
    while (object && ((const fighter *)weft_read(w, object))->seat != seat);
    return object;
}

bool game_is_target(weft_world *w, weft_object *object) {
    return weft_alive(w, object) && weft_type_of(w, object) != NULL;
}

verdict game_judge(weft_world *w, weft_object *shooter, const input *in, int ticks_late) {
    cpVect from = weft_position(w, shooter), aim = point_of(in->aim);
    weft_scope then = {.ignore = shooter, .ticks_ago = ticks_late};
    weft_ray shot = {from, cpvadd(from, cpvmult(cpvnormalize(cpvsub(aim, from)), RANGE)), 0, then};
    if (!in->compensate)
        shot.scope.ticks_ago = 0;
    weft_hit struck = weft_raycast(w, shot);
    verdict v = {.from = spot_of(from),
                 .to = spot_of(struck.point),
                 .compensated = in->compensate,
                 .ticks_late = (uint8_t)ticks_late,
                 .hit = game_is_target(w, struck.object)};

    /* Only for drawing and counting the shot: where the target stood in the world that the shooter saw. */
    then.filter.ignores = WALLS;
    uint64_t meant = weft_nearest(w, aim, AIM_REACH, then).id, target = v.hit ? struck.id : meant;
    v.stray = meant && target != meant;
    weft_layer *seen = weft_past(w, ticks_late), *present = seen ? weft_enter(w, seen) : NULL;
    if (weft_find(w, target)) {
        v.target = (uint32_t)target;
        v.seen_at = spot_of(weft_position(w, weft_find(w, target)));
    }
    if (seen) {
        weft_enter(w, present);
        weft_drop(w, seen);
    }
    return v;
}

static weft_object *seat_fighter(weft_world *w, int seat) {
    weft_object *object = weft_spawn(w, &fighter_type, &(fighter){.seat = seat});
    weft_body_def body = {.shape = weft_circle(FIGHTER_RADIUS), .on_bump = WEFT_SLIDE};
    body.shape.filter = (weft_filter){.categories = FIGHTERS, .ignores = FIGHTERS};
    return object && weft_set_body(w, object, &body) == WEFT_OK ? object : NULL;
}

static weft_status take_turn(weft_world *w, int seat, const seat_turn *turn) {
    weft_object *object = game_fighter(w, seat);
    if (!turn->taken)
        return object ? weft_destroy(w, object) : WEFT_OK;
    fighter *f = weft_write(w, object ? object : seat_fighter(w, seat));
    if (!f)
        return weft_last_status();
    f->heading = cpvnormalize(cpv(turn->stick.x, turn->stick.y));
    if (!turn->fired || !turn->shot.hit)
        return WEFT_OK;
    f->hits++;
    weft_object *victim = weft_find(w, turn->shot.target);
    return victim ? weft_send(w, victim, (weft_message){.code = HIT}) : WEFT_OK;
}

weft_status game_step(weft_world *w, const frame *f) {
    for (int seat = 0; seat < ARENA_SEATS; seat++) {
        weft_status status = take_turn(w, seat, &f->seats[seat]);
        if (status)
            return status;
    }
    return weft_step(w);
}
