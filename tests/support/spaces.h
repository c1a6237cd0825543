/* Chipmunk spaces for tests, built and freed as a host would. */
#ifndef WEFT_TESTS_SPACES_H
#define WEFT_TESTS_SPACES_H

#include <weft/base.h>

/* A box on the space's static body. */
cpShape *space_add_wall(cpSpace *space, cpBB box);
/* A circle on `body`, which is added too. */
cpShape *space_add_ball(cpSpace *space, cpBody *body, cpVect position, cpFloat radius);
/* Frees the space with its shapes and bodies. */
void space_free_all(cpSpace *space);

#endif
