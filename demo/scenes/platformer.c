/* All that is drawn is read from the world, so a save of another level looks right too. */
#include "list.h"
#include "platformer_level.h"
#include "props.h"
#include "scenes/hero.h"
#include "sparks.h"

#define JUMP_MEMORY 6 /* A jump pressed this many ticks before landing still counts. */
#define STRIDE_TICKS 7

static const struct {
    const char *name;
    color paint;
} materials[] = {[MATERIAL_STONE] = {"stone", COLOR_STEEL},
                 [MATERIAL_GRASS] = {"grass", COLOR_GREEN},
                 [MATERIAL_WOOD] = {"wood", COLOR_AMBER},
                 [MATERIAL_METAL] = {"metal", COLOR_MUTED},
                 [MATERIAL_GLASS] = {"glass", COLOR_BLUE}};

struct scene_state {
    sparks sparks;
    cpFloat facing;
};

static bool open_platformer(stage *s) {
    s->view = cpBBNew(0, 0, LEVEL_WIDTH, LEVEL_HEIGHT);
    s->def.history = 600;
    s->def.gravity = cpv(0, -HERO_GRAVITY);
    s->state->facing = 1;
    return stage_create_world(s) && build_level(s);
}

static weft_object *the_hero(const stage *s) {
    return weft_next(s->world, &hero_type, NULL);
}

static void steer(stage *s, cpFloat run, bool jump, bool drop) {
    hero *h = weft_write(s->world, the_hero(s));
    h->run = run;
    h->drop = drop;
    if (jump)
        h->jump = JUMP_MEMORY;
    if (run != 0)
        s->state->facing = run;
}

static void platformer_input(stage *s, const controls *user) {
    steer(s, key_direction(user).x,
          key_pressed(user, SDLK_SPACE) || key_pressed(user, SDLK_UP) ||
              key_pressed(user, SDL_GetKeyFromScancode(SDL_SCANCODE_W)),
          key_direction(user).y < 0);
}

static bool crusher_threatens(const stage *s) {
    weft_hit hits[4];
    size_t count =
        weft_raycast_all(s->world, (weft_ray){{CRUSHER_X, 3.1}, {CRUSHER_X, 9}}, hits, COUNT_OF(hits));
    for (size_t i = 0; i < SDL_min(count, COUNT_OF(hits)); i++)
        if (weft_type_of(s->world, hits[i].object) == &shuttle_type)
            return weft_velocity(s->world, hits[i].object).y <= 0;
    return false;
}

/* Right along the ground, up with the lift, left through the pane and over the wheel, and up the ledges. */
static void platformer_autoplay(stage *s) {
    cpVect at = weft_position(s->world, the_hero(s));
    const hero *h = weft_read(s->world, the_hero(s));
    bool rises = weft_velocity(s->world, the_hero(s)).y > 0 && at.x > 35;
    bool is_stuck = h->at_wall && h->grounded && fabs(weft_velocity(s->world, the_hero(s)).x) < 0.1;
    if (at.y < 10.5 || (rises && at.y < 11.47))
        steer(s, at.x < 37 && !(at.x > 22.5 && at.x < 23 && crusher_threatens(s)), is_stuck, false);
    else if (at.y > 20.9 && h->grounded)
        steer(s, at.x < 11, false, false);
    else if (at.x > 4.6 && at.y < 20.9)
        steer(s, -1, h->grounded && ((at.x > 13.5 && at.x < 21) || (is_stuck && at.x < 23)), false);
    else
        steer(s, 0, h->grounded, false);
}

static material material_of(const weft_shape *shape) {
    return (size_t)shape->material < COUNT_OF(materials) ? (material)shape->material : MATERIAL_STONE;
}

/* False in the air. Each body of the level is of one material. */
static bool find_ground_material(const stage *s, material *out) {
    const hero *h = weft_read(s->world, the_hero(s));
    weft_shape shape;
    if (!h->grounded || !weft_has_body(s->world, h->ground) ||
        weft_get_shape(s->world, h->ground, 0, &shape) != WEFT_OK)
        return false;
    *out = material_of(&shape);
    return true;
}

static void add_burst(stage *s, cpVect at, cpFloat radius, color light) {
    enum { RAYS = 18 };
    sparks_add(&s->state->sparks, s, (spark){at, .size = 22 * radius, .light = light, .life = 30});
    for (int i = 0; i < RAYS; i++) {
        cpVect way = cpvmult(cpvforangle(2 * CP_PI * i / RAYS), radius * (i % 2 ? 1 : 0.7));
        sparks_add(&s->state->sparks, s,
                   (spark){cpvadd(at, way), cpvadd(at, cpvmult(way, 0.3)), .light = light, .life = 24});
    }
}

/* Flashes for the effects, and dust of the ground's colour. */
static void light_sparks(stage *s) {
    size_t count;
    const weft_effect *effects = weft_effects(s->world, &count);
    for (size_t i = 0; i < count; i++) {
        weft_message effect = effects[i].message;
        if (effect.code == EFFECT_BLAST)
            add_burst(s, effect.vector, BLAST_RADIUS, COLOR_CORAL);
        else if (effect.code == EFFECT_SHATTER)
            add_burst(s, effect.vector, 2, COLOR_BLUE);
        else
            add_burst(s, effect.vector, 0.8, COLOR_AMBER);
    }
    material underfoot;
    const hero *h = weft_read(s->world, the_hero(s));
    if (h->run != 0 && weft_now(s->world) % STRIDE_TICKS == 0 && find_ground_material(s, &underfoot)) {
        cpVect feet = cpvsub(weft_position(s->world, the_hero(s)), cpv(0, HERO_HEIGHT / 2));
        sparks_add(&s->state->sparks, s,
                   (spark){feet, .size = 9, .light = materials[underfoot].paint, .life = 25});
    }
}

static void draw_belt(const stage *s, canvas *c, cpVect from, cpVect to, cpFloat speed) {
    cpFloat shift = fmod(((cpFloat)weft_now(s->world) + s->blend) * weft_dt(s->world) * speed, 0.5);
    for (int i = 0; from.x + 0.5 * (i + 1) <= to.x; i++) {
        cpVect tip = {from.x + 0.5 * i + shift, from.y - 0.25};
        for (int side = -1; side <= 1; side += 2)
            canvas_line(c, tip, cpvadd(tip, cpv(-0.12, 0.12 * side)), 1.5, COLOR_MUTED);
    }
}

/* A bright edge, in its material's colour, on each upper face that nothing covers. */
static void draw_upper_faces(const stage *s, canvas *c, const weft_shape *shape, cpVect at) {
    const cpVect top[] = {{shape->a.x, shape->b.y}, shape->b};
    const cpVect *corners = shape->kind == WEFT_POLYGON ? shape->vertices : top;
    int count = shape->kind == WEFT_POLYGON ? shape->vertex_count : 2;
    for (int i = 0; i < (count == 2 ? 1 : count); i++) {
        cpVect from = cpvadd(at, corners[i]), to = cpvadd(at, corners[(i + 1) % count]);
        cpVect above = cpvadd(cpvlerp(from, to, 0.5), cpv(0, 0.01));
        weft_hit cover = weft_nearest(s->world, above, 0, (weft_scope){0});
        weft_body_def body;
        if (from.x == to.x || above.y > LEVEL_HEIGHT ||
            (cover.hit && weft_get_body(s->world, cover.object, &body) == WEFT_OK &&
             body.kind == WEFT_STATIC))
            continue;
        canvas_line(c, from, to, 2, materials[material_of(shape)].paint);
        if (shape->surface_speed != 0)
            draw_belt(s, c, from, to, shape->surface_speed);
    }
}

static void draw_ledges(const stage *s, canvas *c) {
    for (weft_object *o = NULL; (o = weft_next(s->world, &prop_type, o));) {
        weft_body_def body;
        if (weft_get_body(s->world, o, &body) != WEFT_OK || body.kind != WEFT_STATIC)
            continue;
        const weft_shape *shapes = body.shape.kind ? &body.shape : body.shapes;
        for (int i = 0; i < (body.shape.kind ? 1 : body.shape_count); i++)
            if (cpveql(shapes[i].one_way, cpvzero))
                draw_upper_faces(s, c, &shapes[i], body.position);
    }
}

static void draw_bomb(const stage *s, canvas *c, weft_object *object) {
    cpVect at = weft_position(s->world, object), fuse = cpvadd(at, cpv(0.15, BOMB_RADIUS + 0.15));
    bool glows = ((const bomb *)weft_read(s->world, object))->lit && weft_now(s->world) / 4 % 2;
    canvas_line(c, at, fuse, 1.5, COLOR_MUTED);
    canvas_disc(c, at, BOMB_RADIUS, glows ? COLOR_TEXT : COLOR_NIGHT);
    canvas_ring(c, at, BOMB_RADIUS, 1.5, COLOR_CORAL);
    if (glows)
        canvas_glow(c, fuse, 0.8, COLOR_AMBER);
}

static void draw_hero(stage *s, canvas *c) {
    weft_pose pose = weft_blended_pose(s->world, the_hero(s), s->blend);
    weft_shape figure = weft_box(HERO_WIDTH - 0.3, HERO_HEIGHT - 0.3);
    figure.radius = 0.15;
    canvas_glow(c, pose.position, 3, color_fade(COLOR_CORAL, 0.25));
    draw_shape(c, &figure, pose, COLOR_CORAL);
    for (int side = -1; side <= 1; side += 2) {
        cpVect eye = cpvadd(pose.position, cpv(0.1 * s->state->facing + 0.13 * side, 0.18));
        canvas_polygon(c, (cpVect[]){eye, cpv(eye.x, eye.y - 0.1)}, 2, 0.06, COLOR_NIGHT);
    }
}

static void draw_platformer(stage *s, canvas *c) {
    weft_world *w = s->world;
    draw_floor(c, s->view, 1);
    draw_props(s, c);
    draw_ledges(s, c);
    for (weft_object *o = NULL; (o = weft_next(w, &pane_type, o));)
        draw_body(s, c, o, color_mix(COLOR_BLUE, COLOR_TEXT, 0.5));
    for (weft_object *o = NULL; (o = weft_next(w, &bomb_type, o));)
        draw_bomb(s, c, o);
    for (weft_object *o = NULL; (o = weft_next(s->world, &coin_type, o));) {
        cpVect at = weft_position(s->world, o);
        at.y += 0.08 * sin((cpFloat)weft_now(s->world) / 15 + at.x);
        canvas_glow(c, at, 1.1, color_fade(COLOR_AMBER, 0.4));
        canvas_disc(c, at, COIN_RADIUS, COLOR_AMBER);
        canvas_ring(c, at, 0.6 * COIN_RADIUS, 1.2, color_mix(COLOR_AMBER, COLOR_NIGHT, 0.35));
    }
    sparks_draw(&s->state->sparks, s, c);
    draw_hero(s, c);
}

static void report_platformer(stage *s, readout *out) {
    cpVect at = weft_position(s->world, the_hero(s));
    const hero *h = weft_read(s->world, the_hero(s));
    material underfoot;
    readout_add(out, "coins", "%d of %d", LEVEL_COINS - (int)count_objects(s->world, &coin_type),
                LEVEL_COINS);
    readout_add(out, "position", "%.2f, %.2f", at.x, at.y);
    readout_add(out, "on the ground", "%s", h->grounded ? "yes" : "no");
    readout_add(out, "underfoot", "%s",
                find_ground_material(s, &underfoot) ? materials[underfoot].name : "air");
    readout_add(out, "times crushed", "%d", h->times_crushed);
    readout_add(out, "whole panes", "%zu", count_objects(s->world, &pane_type));
}

const scene platformer_scene = {
    .name = "platformer",
    .summary = "One call moves the character over stairs, a see-saw, a conveyor, lifts and a wheel. Push the "
               "light crate onto the bombs: only the heavy one breaks the pane.",
    .keys =
        (const key_help[]){{"← →", "run (or A, D)"}, {"Space", "jump (or ↑, W)"}, {"↓", "drop (or S)"}, {0}},
    .state_size = sizeof(scene_state),
    .rewinds = true,
    .types = (const weft_type *const[]){&prop_type, &shuttle_type, &coin_type, &bomb_type, &pane_type,
                                        &hero_type, NULL},
    .open = open_platformer,
    .input = platformer_input,
    .autoplay = platformer_autoplay,
    .observe = light_sparks,
    .draw = draw_platformer,
    .report = report_platformer,
};
