/* weft_import_space. The import keeps the layer's old roots, and puts them back if memory runs out. So no
 * callback runs until all is copied. */
#ifndef WEFT_WORLD_IMPORT_H
#define WEFT_WORLD_IMPORT_H

#include "world/world.h"

typedef void import_listener(void *user, cpBody *body, cpConstraint *constraint, weft_object *object);

/* The arguments have been checked. Any result but WEFT_OK means that the call has been refused. */
weft_status world_import_space(weft_world *w, const char *call, cpSpace *space, import_listener *made,
                               void *user);

#endif
