#include "list.h"
#include "props.h"
#include "scenes/hero.h"
#include "sparks.h"

#define COLUMNS 40
#define ROWS 26
#define JUMP_MEMORY 6 /* A jump pressed this many ticks before landing still counts. */
#define COIN_RADIUS 0.28

/* '#' is a tile, '<' and '>' are slopes, '=' is a one-way platform, 'o' a coin and 'H' the hero. */
/* clang-format off */
static const char tiles[ROWS][COLUMNS + 1] = {
    "########################################",
    "#                                      #",
    "#                                      #",
    "#  o o                                 #",
    "#                                      #",
    "######>            o   o               #",
    "#######>                       o       #",
    "########>                              #",
    "############                #######    #",
    "#                             #####    #",
    "#                                ##    #",
    "#            ===                 ##    #",
    "#                      o         ##    #",
    "#  o     ===                     ##    #",
    "#                     ====       ##  o #",
    "#####  ===                       ##    #",
    "#####             ====           ##    #",
    "###                                    #",
    "#             o       ====             #",
    "#                                      #",
    "#           <###>        ====          #",
    "#          <#####>            ===      #",
    "#  H   o  <#######>   o     o  o       #",
    "########################################",
    "########################################",
    "########################################",
};
/* clang-format on */

struct scene_state {
    sparks sparks;
    cpFloat facing;
    int coins; /* At the start. */
};

static void coin_script(weft_world *w, weft_object *self, void *data) {
    (void)data;
    weft_event e;
    do
        e = weft_wait(w, WEFT_FOREVER);
    while (e.kind != WEFT_ENTER || weft_type_of(w, e.other) != &hero_type);
    weft_emit(w, (weft_message){.vector = weft_position(w, self)});
}

static const weft_type coin_type = {.name = "coin", .script = coin_script};

static cpVect tile_center(int column, int row) {
    return cpv(column + 0.5, ROWS - row - 0.5);
}

static void add_tile(stage *s, char tile, cpVect at) {
    const cpVect slope[] = {{-0.5, -0.5}, {0.5, -0.5}, {tile == '<' ? 0.5 : -0.5, 0.5}};
    weft_shape plank = {.kind = WEFT_BOX, .a = {-0.5, 0.3}, .b = {0.5, 0.5}, .one_way = {0, 1}};
    weft_shape coin = {.kind = WEFT_CIRCLE, .radius = COIN_RADIUS, .sensor = true};
    if (tile == '#')
        spawn_fixed(s, COLOR_WALL, at, weft_box(1, 1));
    else if (tile == '<' || tile == '>')
        spawn_fixed(s, COLOR_WALL, at, weft_polygon(slope, 3, 0));
    else if (tile == '=')
        spawn_fixed(s, COLOR_TEAL, at, plank);
    else if (tile == 'o')
        spawn_body(s, &coin_type, NULL, (weft_body_def){.kind = WEFT_STATIC, .position = at, .shape = coin});
    else if (tile == 'H' && !hero_spawn(s->world, at))
        stage_fail(s, "%s", weft_last_error());
    s->state->coins += tile == 'o';
}

static bool open_platformer(stage *s) {
    s->view = cpBBNew(0, 0, COLUMNS, ROWS);
    s->def.history = 600;
    s->state->facing = 1;
    if (!stage_create_world(s))
        return false;
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            add_tile(s, tiles[row][column], tile_center(column, row));
    /* Solid only from above, so that it crushes nobody who waits in the shaft. */
    weft_shape lift = weft_box(3.8, 0.4);
    lift.one_way = cpv(0, 1);
    spawn_shuttle(s, lift, cpv(37, 2.8), cpv(37, 17.8), 4);
    spawn_shuttle(s, weft_box(3, 0.4), cpv(26.4, 17.8), cpv(13.6, 17.8), 3);
    return !s->failed;
}

static weft_object *the_hero(const stage *s) {
    return weft_next(s->world, &hero_type, NULL);
}

static void steer(stage *s, cpFloat run, bool jump) {
    hero *h = weft_write(s->world, the_hero(s));
    h->run = run;
    if (jump)
        h->jump = JUMP_MEMORY;
    if (run != 0)
        s->state->facing = run;
}

static void platformer_input(stage *s, const controls *user) {
    steer(s, key_direction(user).x,
          key_pressed(user, SDLK_SPACE) || key_pressed(user, SDLK_UP) ||
              key_pressed(user, SDL_GetKeyFromScancode(SDL_SCANCODE_W)));
}

/* Over the hill, into the shaft, up with the lift, and off it at the top. */
static void platformer_autoplay(stage *s) {
    cpVect at = weft_position(s->world, the_hero(s));
    if (at.y < 18)
        steer(s, at.x < 37, false);
    else
        steer(s, at.x > 30 ? -1 : 0, at.x > 32 && at.x < 32.5);
}

static void light_coins(stage *s) {
    sparks_add_effects(&s->state->sparks, s, COLOR_AMBER);
}

/* A bright edge on whatever can be stood on. */
static void draw_ledges(canvas *c) {
    for (int row = 1; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            char tile = tiles[row][column];
            bool slope = tile == '<' || tile == '>';
            if (!slope && (tile != '#' || SDL_strchr("#<>", tiles[row - 1][column])))
                continue;
            cpVect at = tile_center(column, row);
            canvas_line(c, cpvadd(at, cpv(-0.5, tile == '<' ? -0.5 : 0.5)),
                        cpvadd(at, cpv(0.5, tile == '>' ? -0.5 : 0.5)), 2, COLOR_STEEL);
        }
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
    draw_floor(c, s->view, 1);
    draw_props(s, c);
    draw_ledges(c);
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
    int taken = s->state->coins - (int)count_objects(s->world, &coin_type);
    cpVect at = weft_position(s->world, the_hero(s));
    const hero *h = weft_read(s->world, the_hero(s));
    readout_add(out, "coins", "%d of %d", taken, s->state->coins);
    readout_add(out, "position", "%.2f, %.2f", at.x, at.y);
    readout_add(out, "on the ground", "%s", h->grounded ? "yes" : "no");
}

const scene platformer_scene = {
    .name = "platformer",
    .summary = "The character is a script of twenty lines, on tiles, slopes, one-way platforms and lifts. "
               "Each coin is a script asleep on a sensor.",
    .keys = (const key_help[]){{"← →", "run (or A, D)"}, {"Space", "jump (or ↑, W)"}, {0}},
    .state_size = sizeof(scene_state),
    .rewinds = true,
    .types = (const weft_type *const[]){&prop_type, &shuttle_type, &coin_type, &hero_type, NULL},
    .open = open_platformer,
    .input = platformer_input,
    .autoplay = platformer_autoplay,
    .observe = light_coins,
    .draw = draw_platformer,
    .report = report_platformer,
};
