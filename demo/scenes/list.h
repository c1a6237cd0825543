/* The scenes. */
#ifndef DEMO_SCENES_LIST_H
#define DEMO_SCENES_LIST_H

#include "scene.h"

extern const scene patrol_scene;
extern const scene rewind_scene;
extern const scene crowd_scene;
extern const scene bullets_scene;
extern const scene platformer_scene;
extern const scene pyramid_scene;
extern const scene machines_scene;
extern const scene arena_scene;
extern const scene million_scene;
extern const scene horde_scene;

#endif
