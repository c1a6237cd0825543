/* A world written the obvious way, as one struct that a fork copies whole, and the behaviours that make a
 * real world do the same. */
#ifndef WEFT_TESTS_PLAIN_WORLD_H
#define WEFT_TESTS_PLAIN_WORLD_H

#include <weft/weft.h>

enum { PLAIN_OBJECTS = 40, PLAIN_FIELDS = 2, PLAIN_MAIL = 64, PLAIN_TEXT = 16 };

typedef enum role { ROLE_INERT, ROLE_THINKER, ROLE_SCRIPT, ROLE_COUNT } role;

/* The struct of the real objects. */
typedef struct cell {
    uint64_t digest; /* The digest of all the events that the object has received, and their ticks. */
    weft_tick period;
    weft_object *link; /* Where a script passes messages on to. */
    weft_array *text;
} cell;

extern const weft_type cell_types[ROLE_COUNT];

typedef struct plain_object {
    uint64_t id, link_id, watched_id;
    weft_object *reference; /* NULL until the real object has been looked up. */
    role role;
    bool started, queued, has_body;
    uint64_t digest, local; /* `local` is on the real script's stack. */
    weft_tick period, due;
    char text[PLAIN_TEXT];
    uint64_t fields[PLAIN_FIELDS];
    cpFloat x, speed, angle, spin;
    int mail[PLAIN_MAIL]; /* A message's code, or minus the id of what is gone. */
    int mail_count;
} plain_object;

typedef struct plain_world {
    weft_tick now;
    uint64_t last_id;
    int count;
    plain_object objects[PLAIN_OBJECTS]; /* In id order. */
} plain_world;

plain_object *plain_find(plain_world *p, uint64_t id);
plain_object *plain_spawn(plain_world *p, role kind, weft_tick period);
void plain_destroy(plain_world *p, uint64_t id);
void plain_send(plain_world *p, uint64_t id, int code);
void plain_step(plain_world *p, cpFloat dt);

#endif
