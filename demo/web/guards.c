/* Guards who patrol a hall, for index.html. Each is one plain loop, and rewinds with the rest of the world.
 */
#include <emscripten.h>
#include <weft/weft.h>

enum { GUARD_COUNT = 12, KEPT_TICKS = 600 };

typedef struct guard {
    cpVect gaze; /* From the guard to the end of what it can see. */
    bool sees_another;
} guard;

static const cpBB walls[] = {{0, 0, 32, 1},   {0, 17, 32, 18}, {0, 0, 1, 18},
                             {31, 0, 32, 18}, {6, 5, 13, 6},   {19, 12, 26, 13},
                             {9, 10, 10, 14}, {22, 4, 23, 8},  {15, 8, 17, 10}};
#define WALL_COUNT (sizeof walls / sizeof walls[0])

static weft_world *world;
static weft_object *guards[GUARD_COUNT];
/* A fork of each recent tick, by tick. A fork costs only what changed. */
static weft_layer *past[KEPT_TICKS];

static void patrol(weft_world *w, weft_object *self, void *data) {
    guard *g = data;
    for (;;) {
        cpFloat heading = (cpFloat)(weft_random(w) % 628) / 100;
        cpVect here = weft_position(w, self);
        for (int glance = 0; glance < 40; glance++) {
            cpVect reach = cpvmult(weft_direction(heading + glance * 0.03), 8);
            weft_hit hit = weft_raycast(w, (weft_ray){.from = here, .to = cpvadd(here, reach)});
            g->gaze = cpvmult(reach, hit.alpha);
            g->sees_another = hit.hit && weft_type_of(w, hit.object) == weft_type_of(w, self);
            weft_sleep(w, 1);
        }
        cpVect goal = cpvadd(here, cpvmult(g->gaze, 0.7));
        *g = (guard){.gaze = cpvclamp(g->gaze, 1)};
        weft_go_to(w, goal, 3);
    }
}

static const weft_type guard_type = {.name = "guard", .size = sizeof(guard), .script = patrol};

int main(void) {
    world = weft_world_create(NULL);
    for (size_t i = 0; i < WALL_COUNT; i++) {
        weft_shape box = weft_box(walls[i].r - walls[i].l, walls[i].t - walls[i].b);
        weft_set_body(world, weft_spawn(world, NULL, NULL),
                      &(weft_body_def){.kind = WEFT_STATIC, .position = cpBBCenter(walls[i]), .shape = box});
    }
    for (int i = 0; i < GUARD_COUNT; i++) {
        guards[i] = weft_spawn(world, &guard_type, NULL);
        cpVect post = cpv(3 + 2.3 * i, i % 2 ? 2.5 : 15.5);
        weft_set_body(world, guards[i], &(weft_body_def){.position = post, .shape = weft_circle(0.4)});
    }
}

EMSCRIPTEN_KEEPALIVE void step_forward(void);
EMSCRIPTEN_KEEPALIVE void step_back(void);
EMSCRIPTEN_KEEPALIVE void draw(void);

void step_forward(void) {
    weft_layer **kept = &past[weft_now(world) % KEPT_TICKS];
    if (*kept)
        weft_drop(world, *kept);
    *kept = weft_fork(world);
    weft_step(world);
}

void step_back(void) {
    weft_layer **kept = &past[(weft_now(world) + KEPT_TICKS - 1) % KEPT_TICKS];
    if (*kept)
        weft_promote(world, *kept);
    *kept = NULL;
}

/* clang-format off */
EM_JS(void, draw_wall, (double left, double bottom, double right, double top), { drawWall(left, bottom, right, top); })
EM_JS(void, draw_guard, (double x, double y, double dx, double dy, bool alert), { drawGuard(x, y, dx, dy, alert); })
EM_JS(void, show_status, (double tick, uint64_t hash), { showStatus(tick, BigInt.asUintN(64, hash)); })
/* clang-format on */

void draw(void) {
    for (size_t i = 0; i < WALL_COUNT; i++)
        draw_wall(walls[i].l, walls[i].b, walls[i].r, walls[i].t);
    for (int i = 0; i < GUARD_COUNT; i++) {
        const guard *g = weft_read(world, guards[i]);
        cpVect at = weft_position(world, guards[i]);
        draw_guard(at.x, at.y, g->gaze.x, g->gaze.y, g->sees_another);
    }
    show_status((double)weft_now(world), weft_hash(world));
}
