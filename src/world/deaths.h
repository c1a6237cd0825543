/* Ending objects. A body's joints, however many, end with the body, all or none. So the work that can fail is
 * done first, and changes nothing that a user can see. */
#ifndef WEFT_WORLD_DEATHS_H
#define WEFT_WORLD_DEATHS_H

#include "world/world.h"

typedef struct joint_removal {
    blob *joints;        /* The ids of the joints that are to end, or NULL. */
    rigid_state without; /* If there are joints: the layer's rigid state without them. */
} joint_removal;

/* For the joints of a body that is about to be removed. False when memory runs out. */
bool joint_removal_prepare(weft_world *w, uint64_t id, joint_removal *out);
/* Takes no memory. */
void joint_removal_commit(weft_world *w, joint_removal *p);
void joint_removal_abandon(weft_world *w, joint_removal *p);

#endif
