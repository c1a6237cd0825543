/* Small scenes that are hard for a solver: long chains, thin bodies and great ratios of mass. */
#include "gauged_scenes.h"

static size_t last_body(const simulation *run) {
    return run->body_count - 1;
}

/* The size is the count of links. A link's origin, and so its weld, is at the end that is nearer to the wall.
 */
static void draw_beam(blueprint *plan) {
    plan->ticks = 1800;
    size_t previous = BLUEPRINT_GROUND;
    for (size_t i = 0; i < plan->size; i++) {
        size_t link = blueprint_add_body(plan, (blueprint_body){.position = {(cpFloat)i, 0}},
                                         blueprint_capsule(cpvzero, cpv(1, 0), 0.125));
        blueprint_add_joint(plan, (blueprint_joint){BLUEPRINT_WELD, previous, link});
        previous = link;
    }
}

/* At the middle of the last link. */
static cpFloat sag_of_tip(const simulation *run) {
    weft_pose tip = run->poses[last_body(run)];
    return fabs(tip.position.y + weft_sin(tip.angle) / 2);
}

#define CHAIN_LINK 0.5

/* The size is the count of links. */
static void draw_chain(blueprint *plan) {
    const cpFloat thickness = 0.1, radius = 0.5;
    plan->ticks = 1200;
    size_t previous = BLUEPRINT_GROUND;
    for (size_t i = 0; i <= plan->size; i++) {
        cpVect pivot = cpv(CHAIN_LINK * (cpFloat)i, 0);
        blueprint_body link = {
            .position = {pivot.x + CHAIN_LINK / 2, 0}, .density = 1 / (CHAIN_LINK * thickness), .group = 1};
        blueprint_body weight = {.position = pivot, .density = 50 / (CP_PI * radius * radius), .group = 1};
        size_t own = i < plan->size
                         ? blueprint_add_body(plan, link, blueprint_box(cpvzero, CHAIN_LINK, thickness))
                         : blueprint_add_body(plan, weight, blueprint_circle(radius));
        blueprint_add_joint(plan, (blueprint_joint){BLUEPRINT_HINGE, previous, own, pivot});
        previous = own;
    }
}

static cpFloat stretch_of_chain(const simulation *run) {
    return cpvlength(run->poses[last_body(run)].position) - CHAIN_LINK * (cpFloat)run->plan->size;
}

/* The size is the count of planks. */
static void draw_bridge(blueprint *plan) {
    const cpFloat density = 20, middle = (cpFloat)plan->size / 2;
    plan->ticks = 1200;
    size_t previous = BLUEPRINT_GROUND;
    for (size_t i = 0; i <= plan->size; i++) {
        blueprint_body plank = {
            .position = {(cpFloat)i + 0.5 - middle, 0}, .density = density, .damping = 0.1};
        size_t own = i < plan->size ? blueprint_add_body(plan, plank, blueprint_box(cpvzero, 1, 0.25))
                                    : BLUEPRINT_GROUND;
        blueprint_add_joint(plan,
                            (blueprint_joint){BLUEPRINT_HINGE, previous, own, {(cpFloat)i - middle, 0}});
        previous = own;
    }
    for (int i = -1; i <= 1; i++) {
        blueprint_add_body(plan, (blueprint_body){.position = {6 * i, 5}, .density = density},
                           blueprint_circle(0.5));
        if (i < 1)
            blueprint_add_body(plan, (blueprint_body){.position = {8 * i, 2}, .density = density},
                               blueprint_box(cpvzero, 1, 1));
    }
}

static void add_card(blueprint *plan, cpVect place, cpFloat degrees) {
    blueprint_add_body(plan, (blueprint_body){.position = place, .angle = degrees * CP_PI / 180},
                       blueprint_box(cpvzero, 0.002, 0.4));
}

/* The size is the count of storeys. Pairs of cards lean on each other, and a flat card joins two pairs. */
static void draw_cards(blueprint *plan) {
    const cpFloat pair_pitch = 0.35, storey_height = 0.37;
    plan->ticks = 600;
    plan->friction = 0.7;
    blueprint_add_floor(plan, 80);
    for (size_t storey = 0; storey < plan->size; storey++) {
        for (size_t pair = 0; pair + storey < plan->size; pair++) {
            cpVect left = cpv(pair_pitch * ((cpFloat)pair + (cpFloat)storey / 2),
                              0.18 + storey_height * (cpFloat)storey);
            if (pair + storey + 1 < plan->size)
                add_card(plan, cpvadd(left, cpv(0.25, storey_height / 2)), 90);
            add_card(plan, left, -25);
            add_card(plan, cpvadd(left, cpv(pair_pitch / 2, 0)), 25);
        }
    }
}

/* The size is the upper box's mass. */
static void draw_heavy_on_light(blueprint *plan) {
    plan->ticks = 1200;
    plan->friction = 0.49;
    blueprint_add_floor(plan, 40);
    blueprint_add_body(plan, (blueprint_body){.position = {0, 0.5}}, blueprint_box(cpvzero, 1, 1));
    blueprint_add_body(plan, (blueprint_body){.position = {0.05, 2.5}, .density = (cpFloat)plan->size},
                       blueprint_box(cpvzero, 1, 1));
}

static cpFloat sag_on_light(const simulation *run) {
    return fabs(1.5 - run->poses[last_body(run)].position.y);
}

/* The size is the count of boxes in the base. They are 2 wide, and the top one is dropped from 2 above its
 * place. */
static void draw_heavy_top(blueprint *plan) {
    plan->ticks = 1800;
    blueprint_add_floor(plan, 20 * (cpFloat)plan->size);
    for (size_t row = 0; row < plan->size; row++) {
        size_t length = plan->size - row;
        for (size_t i = 0; i < length; i++) {
            blueprint_body box = {.position = {2 * (cpFloat)i - (cpFloat)(length - 1), 2 * (cpFloat)row + 1}};
            if (length == 1) {
                box.position.y += 2;
                box.density = 300;
            }
            blueprint_add_body(plan, box, blueprint_box(cpvzero, 2, 2));
        }
    }
}

static cpFloat sag_of_top(const simulation *run) {
    return fabs(2 * (cpFloat)run->plan->size - 1 - run->poses[last_body(run)].position.y);
}

const quality_scene quality_scenes[QUALITY_SCENE_COUNT] = {
    {{"beam", "Welded beam", draw_beam, 8, 4, {{"sag", sag_of_tip, GAUGE_AT_WORST, COMPARED}}}, 1.04, true},
    {{"chain", "Chain", draw_chain, 20, 8, {{"stretch", stretch_of_chain, GAUGE_AT_WORST, COMPARED}}}, 0.70},
    {{"bridge", "Bridge", draw_bridge, 160, 30, {{"gap", gauge_joint_gap, GAUGE_AT_WORST, COMPARED}}}, 0.075},
    {{"cards", "House of cards", draw_cards, 5, 3, {{"drift", gauge_drift, GAUGE_AT_END, COMPARED}}},
     0.034,
     true},
    {{"heavy",
      "Heavy on light",
      draw_heavy_on_light,
      100,
      10,
      {{"sag", sag_on_light, GAUGE_AT_END, COMPARED}}},
     0.047,
     true},
    {{"top", "Heavy top", draw_heavy_top, 10, 4, {{"sag", sag_of_top, GAUGE_AT_END, COMPARED}}}, 0.21, true},
};

const gauged_scene *const further_scenes[FURTHER_SCENE_COUNT] = {
    &tower_scene,    &storeys_scene,         &arch_scene, &dominoes_scene, &churn_scene, &heap_scene,
    &pendulum_scene, &double_pendulum_scene, &rope_scene, &cradle_scene,   &car_scene};
