#include "platformer_level.h"

#include "props.h"
#include "scenes/hero.h"

#define FUSE_TICKS 40
#define BLAST_SPEED 15.0
#define PANE_STRENGTH 600.0

enum { MOST_CORNERS = 32, MOST_BLASTED_SHAPES = 64 };

static void coin_script(weft_world *w, weft_object *self, void *data) {
    (void)data;
    weft_object *visitor = weft_wait_for(w, WEFT_EVENT_BIT(WEFT_ENTER), WEFT_FOREVER).other;
    if (weft_type_of(w, visitor) != &hero_type)
        weft_repeat(w);
    weft_emit(w, (weft_message){.code = EFFECT_FLASH, .vector = weft_position(w, self)});
}

/* A crate of several shapes is thrown once, as one of a single shape is. */
static void blast(weft_world *w, cpVect at) {
    weft_hit hits[MOST_BLASTED_SHAPES];
    size_t count = weft_overlap(w, weft_circle(BLAST_RADIUS), at, 0, (weft_scope){.sensors = true}, hits,
                                COUNT_OF(hits));
    count = weft_one_hit_each(hits, SDL_min(count, COUNT_OF(hits)));
    for (size_t i = 0; i < count; i++) {
        weft_object *struck = hits[i].object;
        weft_body_def body;
        if (weft_get_body(w, struck, &body) != WEFT_OK)
            continue;
        if (weft_type_of(w, struck) == &bomb_type) {
            weft_send(w, struck, (weft_message){0});
        } else if (body.kind == WEFT_RIGID) {
            cpVect center = weft_center_of_mass(w, struck);
            cpFloat speed = BLAST_SPEED * (1 - cpfmax(hits[i].distance, 0) / BLAST_RADIUS);
            cpVect away = cpvnormalize(cpvsub(center, at));
            weft_apply_impulse(w, struck, cpvmult(away, speed * weft_mass(w, struck)), center);
        }
    }
    weft_emit(w, (weft_message){.code = EFFECT_BLAST, .vector = at});
}

/* A touch lights a bomb's fuse. Another bomb's blast sets the bomb off at once, lit or not. */
static void bomb_script(weft_world *w, weft_object *self, void *data) {
    bomb *b = data;
    const unsigned told = WEFT_EVENT_BIT(WEFT_MESSAGE);
    if (!b->lit)
        b->lit = weft_wait_for(w, told | WEFT_EVENT_BIT(WEFT_ENTER), WEFT_FOREVER).kind == WEFT_ENTER;
    if (b->lit)
        weft_wait_for(w, told, FUSE_TICKS);
    blast(w, weft_position(w, self));
}

static void pane_script(weft_world *w, weft_object *self, void *data) {
    (void)data;
    if (!weft_wait_for(w, WEFT_EVENT_BIT(WEFT_BUMP), WEFT_FOREVER).broke)
        weft_repeat(w);
    weft_emit(w, (weft_message){.code = EFFECT_SHATTER, .vector = weft_position(w, self)});
}

static const weft_member bomb_members[] = {WEFT_MEMBER(bomb, lit, WEFT_MEMBER_UINT)};

const weft_type coin_type = {.name = "coin", WITH_SCRIPT(coin_script)};
const weft_type bomb_type = {.name = "bomb", WITH_SCRIPT(bomb_script), WITH_MEMBERS(bomb, bomb_members)};
const weft_type pane_type = {.name = "pane", WITH_SCRIPT(pane_script)};

static weft_shape block(cpBB box, material made_of) {
    return (weft_shape){
        .kind = WEFT_BOX, .a = {box.l, box.b}, .b = {box.r, box.t}, .friction = 1, .material = (int)made_of};
}

static void add_terrain(stage *s, const cpVect *outline, size_t count, material made_of) {
    weft_shape pieces[MOST_CORNERS];
    cpVect storage[3 * MOST_CORNERS];
    size_t piece_count = weft_decompose(outline, count, (weft_shape){.friction = 1, .material = (int)made_of},
                                        pieces, storage);
    if (piece_count)
        spawn_prop(s, COLOR_WALL,
                   (weft_body_def){WEFT_STATIC, .shapes = pieces, .shape_count = (int)piece_count});
    else
        stage_fail(s, "%s", weft_last_error());
}

/* clang-format off */
static const cpVect stairs[] = {
    {1, 0}, {10.5, 0}, {10.5, 4.5}, {9.5, 4.5}, {9.5, 4.2}, {9, 4.2}, {9, 3.9}, {8.5, 3.9}, {8.5, 3.6},
    {8, 3.6}, {8, 3.3}, {7.5, 3.3}, {7.5, 3}, {1, 3}};
static const cpVect meadow[] = {
    {10.5, 0}, {39, 0}, {39, 3}, {30, 3}, {30, 2.5}, {23.5, 2.5}, {23.5, 3}, {14.5, 3}, {12, 4.5}, {10.5, 4.5}};
/* The hill's left side is too steep to walk on. */
static const cpVect hill[] = {{22, 19.5}, {39, 19.5}, {39, 20.5}, {37, 20.5}, {33, 22.5}, {31.5, 22.5},
                              {30.5, 20.5}, {27, 20.5}, {22, 20.5}};
static const cpVect coins[LEVEL_COINS] = {
    {6, 3.6}, {11, 5.2}, {18.5, 4.6}, {27, 3.6}, {37, 7}, {33.5, 11.6}, {21.5, 11.6}, {16.5, 13}, {4.5, 14.2},
    {4.5, 19}, {11, 21.1}, {32.2, 23.2}, {38, 21.1}};
/* clang-format on */

/* The plank's centre of mass is off the pivot, so that its near end comes down again. */
static void add_see_saw(stage *s, cpVect pivot) {
    const cpVect stand[] = {{-0.4, -0.55}, {0.4, -0.55}, {0, -0.05}};
    weft_shape post = weft_polygon(stand, 3, 0);
    weft_object *base = spawn_fixed(s, COLOR_STEEL, pivot, post);
    weft_object *plank =
        spawn_prop(s, COLOR_AMBER,
                   (weft_body_def){WEFT_RIGID, pivot, .angle = 0.17, .mass = 40,
                                   .shape = block(cpBBNew(-2.7, -0.08, 2.7, 0.08), MATERIAL_WOOD),
                                   .center_of_mass = {-0.2, 0}});
    if (base && plank && !weft_pivot_joint(s->world, (weft_joint_def){base, plank}, pivot))
        stage_fail(s, "%s", weft_last_error());
}

static void add_ground_floor(stage *s) {
    add_terrain(s, stairs, COUNT_OF(stairs), MATERIAL_STONE);
    add_terrain(s, meadow, COUNT_OF(meadow), MATERIAL_GRASS);
    add_see_saw(s, cpv(18.5, 3.55));
    weft_shape belt = block(cpBBNew(23.5, 2.5, 30, 3), MATERIAL_METAL);
    belt.surface_speed = 3;
    spawn_fixed(s, COLOR_RULE, cpvzero, belt);
    spawn_shuttle(s, block(cpBBNew(-1, 0, 1, 2.5), MATERIAL_METAL), cpv(CRUSHER_X, 7.4), cpv(CRUSHER_X, 3),
                  8);

    /* The lift is solid only from above, so that it crushes nobody who waits in the shaft. */
    weft_shape lift = block(cpBBNew(-1.9, -0.4, 1.9, 0), MATERIAL_METAL);
    lift.one_way = cpv(0, 1);
    spawn_shuttle(s, lift, cpv(37, 3), cpv(37, 11), 8);
}

static void add_crates(stage *s) {
    weft_shape light = block(cpBBNew(-0.45, -0.45, 0.45, 0.45), MATERIAL_WOOD);
    weft_shape heavy[] = {block(cpBBNew(-1, -0.6, 1, 0.2), MATERIAL_METAL),
                          block(cpBBNew(-0.6, 0.2, 0.6, 0.8), MATERIAL_METAL)};
    light.friction = heavy[0].friction = heavy[1].friction = 0.4;
    spawn_prop(s, COLOR_AMBER, (weft_body_def){WEFT_RIGID, {32, 11.45}, .shape = light, .mass = 10});
    spawn_prop(s, COLOR_BLUE,
               (weft_body_def){WEFT_RIGID, {25.5, 11.6}, .shapes = heavy, .shape_count = 2, .mass = 400});
}

static void add_wheel(stage *s, cpVect at, cpFloat radius) {
    cpVect corners[6];
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        corners[i] = cpvmult(weft_direction(2 * CP_PI * (cpFloat)i / 6), radius);
    weft_shape wheel = weft_polygon(corners, 6, 0);
    wheel.friction = 1;
    wheel.material = MATERIAL_METAL;
    spawn_prop(s, COLOR_VIOLET,
               (weft_body_def){.position = at, .shape = wheel, .on_bump = WEFT_PUSH, .spin = 0.5});
}

/* A blast throws the heavy crate, which nobody can push, through the pane, which nothing else can break. */
static void add_middle_floor(stage *s) {
    spawn_fixed(s, COLOR_WALL, cpvzero, block(cpBBNew(20, 10, 35, 11), MATERIAL_STONE));
    spawn_fixed(s, COLOR_WALL, cpvzero, block(cpBBNew(22, 14.5, 24, 19.5), MATERIAL_STONE));
    spawn_fixed(s, COLOR_WALL, cpvzero, block(cpBBNew(1, 10, 13, 11), MATERIAL_STONE));
    add_crates(s);
    weft_shape pane = block(cpBBNew(-0.08, -1.75, 0.08, 1.75), MATERIAL_GLASS);
    pane.strength = PANE_STRENGTH;
    spawn_body(s, &pane_type, NULL, (weft_body_def){WEFT_STATIC, {23, 12.75}, .shape = pane});
    weft_shape trigger = {.kind = WEFT_CIRCLE, .radius = BOMB_RADIUS, .sensor = true};
    for (int i = 0; i < 2; i++)
        spawn_body(s, &bomb_type, NULL,
                   (weft_body_def){WEFT_STATIC, {27.6 + i * 0.7, 11.3}, .shape = trigger});
    add_wheel(s, cpv(16.5, 8.9), 2.2);
}

static void add_top_floor(stage *s) {
    for (int i = 1; i <= 4; i++) {
        weft_shape ledge = block(cpBBNew(2.5, -0.2, i < 4 ? 6.5 : 8, 0), MATERIAL_WOOD);
        ledge.one_way = cpv(0, 1);
        spawn_fixed(s, COLOR_TEAL, cpv(0, 11 + 2.375 * i), ledge);
    }
    spawn_fixed(s, COLOR_WALL, cpvzero, block(cpBBNew(8, 19.5, 12, 20.5), MATERIAL_STONE));
    spawn_shuttle(s, block(cpBBNew(-1.5, -0.4, 1.5, 0), MATERIAL_METAL), cpv(13.6, 20.5), cpv(20.4, 20.5), 3);
    add_terrain(s, hill, COUNT_OF(hill), MATERIAL_GRASS);
}

bool build_level(stage *s) {
    spawn_fixed(s, COLOR_WALL, cpvzero, block(cpBBNew(0, 0, 1, LEVEL_HEIGHT), MATERIAL_STONE));
    spawn_fixed(s, COLOR_WALL, cpvzero, block(cpBBNew(39, 0, LEVEL_WIDTH, LEVEL_HEIGHT), MATERIAL_STONE));
    spawn_fixed(s, COLOR_WALL, cpvzero, block(cpBBNew(1, 25.5, 39, LEVEL_HEIGHT), MATERIAL_STONE));
    add_ground_floor(s);
    add_middle_floor(s);
    add_top_floor(s);
    weft_shape coin = {.kind = WEFT_CIRCLE, .radius = COIN_RADIUS, .sensor = true};
    for (size_t i = 0; i < COUNT_OF(coins); i++)
        spawn_body(s, &coin_type, NULL, (weft_body_def){WEFT_STATIC, coins[i], .shape = coin});
    if (!hero_spawn(s->world, cpv(3.5, 3 + HERO_HEIGHT / 2)))
        stage_fail(s, "%s", weft_last_error());
    return !s->failed;
}
