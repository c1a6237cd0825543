/* One scene, set up in many frames: turned, far from the origin, in pixels, and with its scenery made of
 * objects or of the host's shapes. A test speaks in the scene's own metres, and loops over STAGE_COUNT. */
#ifndef WEFT_TESTS_STAGE_H
#define WEFT_TESTS_STAGE_H

#include "figure.h"
#include "fixture.h"

enum { STAGE_COUNT = 24, STAGE_MAX_EVENTS = 256 };

#define BALL figure_circle(cpvzero, 0.5)
#define CRATE figure_box(cpv(-0.5, -0.5), cpv(0.5, 0.5))

typedef struct stage {
    weft_world *w;
    cpSpace *space;
    bool hosted;  /* Scenery goes into the space. */
    bool upright; /* Turned by right angles only, so that what is level stays exactly so. */
    cpVect origin, turn;
    cpFloat scale;
    cpFloat slack; /* Metres that rounding may account for. */
    /* What weft_contacts() gave since the last stage_forget, in the scene's frame. Later ones are only
     * counted. */
    int event_count;
    weft_event events[STAGE_MAX_EVENTS];
} stage;

/* A piece of scenery: one of the two is set. */
typedef struct prop {
    weft_object *object;
    cpShape *shape;
} prop;

/* A suite that runs each test in every frame. */
Suite *stage_suite(const char *name, const TTest *const *tests, size_t count);

stage *stage_open(int index, weft_world_def def);
void stage_close(stage *s);

cpVect stage_point(const stage *s, cpVect point);
cpVect stage_vector(const stage *s, cpVect vector);
cpVect stage_point_back(const stage *s, cpVect point);
cpVect stage_vector_back(const stage *s, cpVect vector);
/* Turned and scaled, but not moved: a body's own shape. */
figure stage_figure(const stage *s, figure f);
weft_ray stage_ray(const stage *s, cpVect from, cpVect to, cpFloat radius);
weft_hit stage_hit_back(const stage *s, weft_hit hit);

/* Takes `filter` and `sensor` from traits. */
prop stage_prop_with(stage *s, figure f, weft_shape traits);
prop stage_prop(stage *s, figure f);
void stage_remove(stage *s, prop p);
bool prop_is(prop p, weft_hit hit);

/* Gives an object the figure as its shape. `def`, and the traits in `def.shape`, are in the scene's frame. */
weft_object *stage_body_for(stage *s, weft_object *object, figure f, weft_body_def def);
weft_object *stage_body(stage *s, figure f, weft_body_def def);
weft_object *stage_mover(stage *s, figure f, cpVect position, cpVect velocity, weft_response response);
cpVect stage_position(const stage *s, weft_object *object);
cpVect stage_velocity(const stage *s, weft_object *object);
void stage_set_velocity(const stage *s, weft_object *object, cpVect velocity);

/* Steps, and gathers the contacts. */
void stage_step(stage *s, int ticks);
void stage_forget(stage *s);
int stage_count(const stage *s, weft_event_kind kind);
/* The nth gathered event of a kind, from 0; fails the test if there is none. */
weft_event stage_event(const stage *s, weft_event_kind kind, int nth);

void check_motion(source_line at, const stage *s, weft_object *object, cpVect position, cpVect velocity);
#define assert_motion(s, object, position, velocity) check_motion(HERE, s, object, position, velocity)

#endif
