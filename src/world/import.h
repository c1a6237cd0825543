/* weft_import_space. It keeps the layer's old roots, and puts them back if memory runs out. So the user hears
 * nothing until all is copied. */
#ifndef WEFT_WORLD_IMPORT_H
#define WEFT_WORLD_IMPORT_H

#include "world/world.h"

typedef void import_listener(void *user, cpBody *body, cpConstraint *constraint, weft_object *object);

/* For checked arguments. It has refused the call unless it returns WEFT_OK. */
weft_status world_import_space(weft_world *w, const char *call, cpSpace *space, import_listener *made,
                               void *user);

#endif
