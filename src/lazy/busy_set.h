/* The records of busy bodies. busy.h says what those are, and has the functions. */
#ifndef WEFT_LAZY_BUSY_SET_H
#define WEFT_LAZY_BUSY_SET_H

#include "base/key_map.h"
#include "bodies/store.h"
#include "lazy/persistent_pairs.h"

/* What a layer keeps of a busy body from one tick to the next. */
typedef struct busy_record {
    uint64_t id;
    uint32_t calm_ticks; /* Since its last bump. */
    float speed;
} busy_record;

/* A record, and where its body is. */
typedef struct placed_record {
    busy_record record;
    cpVect place;
} placed_record;

/* Another busy body on a list. */
typedef struct listed_circle {
    const trajectory *trajectory;
    cpFloat radius;
    uint32_t place;
} listed_circle;

typedef struct busy_body {
    /* The members that the body's neighbours read come first. */
    _Alignas(CACHE_LINE) body_state *state; /* The layer's own. NULL until busy_own_states. */
    proxy *circle;
    uint64_t id;
    weft_object *object;
    cpFloat radius, mass;
    uint32_t turn; /* A count of the body's new trajectories and predictions. */

    uint32_t first_circle, first_outsider;
    uint8_t circle_count, outsider_count;
    bool listed; /* The body's list holds every shape that may enter its range. */
    bool escaped;

    cpVect home;    /* The centre of its range: where the body was when the tick began. */
    cpFloat travel; /* The radius of its range. */
    cpFloat reach;  /* From its home to the farthest point that its circle can touch. */
    weft_filter filter;

    /* The bump that the body has predicted, if it is with a circle of its list. Otherwise partner is NULL. */
    uint64_t partners_stamp;
    struct busy_body *partner;
    contact_geometry where;
} busy_body;

/* The busy bodies of one tick. A body's *place* is its index here. */
typedef struct busy_set {
    LIST(busy_body) bodies;
    key_map places; /* By id, the place plus 1. */
    bool has_lists;
    LIST(listed_circle) circles;
    proxy_list outsiders; /* The shapes on the lists that are not busy. */

    key_list leavers; /* The ids of the bodies that were busy in the last tick, and are not in this one. */
    /* For the next tick: each busy body at its place, and then the recruits, some more than once. */
    LIST(placed_record) next;
    key_list order; /* Scratch. */
} busy_set;

#endif
