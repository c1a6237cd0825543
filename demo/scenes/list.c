#include "list.h"

const scene *const all_scenes[] = {
    &patrol_scene,  &rewind_scene,   &crowd_scene, &bullets_scene, &platformer_scene,
    &pyramid_scene, &machines_scene, &arena_scene, &million_scene, &horde_scene,
    NULL,
};
