/* What several scenes furnish their worlds with, and how bodies are drawn. */
#ifndef DEMO_PROPS_H
#define DEMO_PROPS_H

#include "scene.h"

/* Fills in a weft_type's size and members. */
#define WITH_MEMBERS(type, list) .size = sizeof(type), .members = (list), .member_count = COUNT_OF(list)
/* Fills in a weft_type's script, as one that continues after a load. */
#define WITH_SCRIPT(function) .script = (function), .resumable = true

/* An object that is only a body and a colour. */
extern const weft_type prop_type;
/* A lift or a door, which pushes its way to and fro, and rests at each end. */
extern const weft_type shuttle_type;

/* Each of these fails the stage, and returns NULL, if the world refuses. */
weft_object *spawn_body(stage *s, const weft_type *type, const void *data, weft_body_def body);
weft_object *spawn_prop(stage *s, color paint, weft_body_def body);
weft_object *spawn_fixed(stage *s, color paint, cpVect at, weft_shape shape);
weft_object *spawn_shuttle(stage *s, weft_shape shape, cpVect from, cpVect to, cpFloat speed);

size_t count_objects(weft_world *w, const weft_type *type);
/* Destroys the oldest object of a type if there are `most`, to make room for another. */
void make_room(weft_world *w, const weft_type *type, size_t most);

void draw_shape(canvas *c, const weft_shape *shape, weft_pose pose, color paint);
/* Draws a body at its blended pose. A sensor is faint; a rigid body has a rim, and a wheel a spoke. */
void draw_body(const stage *s, canvas *c, weft_object *object, color paint);
/* Every prop and shuttle. */
void draw_props(const stage *s, canvas *c);
/* The ground under a scene, with faint lines `spacing` apart. */
void draw_floor(canvas *c, cpBB area, cpFloat spacing);

#endif
