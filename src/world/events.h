/* Messages, effects and contact events. Each function returns false, with nothing changed, when memory runs
 * out. */
#ifndef WEFT_WORLD_EVENTS_H
#define WEFT_WORLD_EVENTS_H

#include "world/world.h"

/* `to` is the id of an object that has a script or a think function, and room in its mailbox. */
bool world_send(weft_world *w, uint64_t to, const weft_message *message);
bool world_emit(weft_world *w, const weft_message *effect);
/* Turns the emitted effects into the last step's effects, and gives each its sequence number. A failure
 * breaks the layer. */
bool world_publish_effects(weft_world *w);
/* Fills w->contact_events with the contacts of the last step. */
bool world_list_contacts(weft_world *w);

#endif
