/* Lazy bodies of all shapes in a walled yard, which a test stirs between steps and checks by brute force. */
#ifndef WEFT_TESTS_CROWD_H
#define WEFT_TESTS_CROWD_H

#include "stage.h"

enum { CROWD_MOST = 256 };

/* In the scene's frame. Scenery has no motion, and its outline is where it stands. */
typedef struct crowd_member {
    uint64_t id;
    figure outline;
    cpFloat reach; /* The outline's reach from `position`. */
    bool scenery, sensor, one_way;
    weft_response response;
    cpFloat mass;
    cpVect position, velocity; /* As of the last crowd_read. */
} crowd_member;

typedef struct crowd_def {
    int count;
    cpFloat half_width; /* Of the yard. */
    cpFloat speed;
    unsigned responses; /* A bit for each weft_response that occurs. */
    bool sensors;
    bool on_grid; /* Round numbers only, so that corners and times coincide; and some shapes are one-way. */
} crowd_def;

/* Plain data, so a copy of it goes with a fork. */
typedef struct crowd {
    stage *s;
    crowd_def def;
    dice d;
    int count;
    crowd_member members[CROWD_MOST];
} crowd;

void crowd_fill(crowd *c, stage *s, crowd_def def, uint64_t seed);
void crowd_add_scenery(crowd *c, figure f, bool sensor);
void crowd_add_mover(crowd *c, figure f, cpVect position, cpVect velocity, weft_response response);
void crowd_read(crowd *c);
/* One change at random: a velocity, a move, a teleport to a free spot, or a removal and a spawn. */
void crowd_stir(crowd *c, bool with_moves);
/* The distance between two members, where crowd_read found them. A result above 0.1 may be too small. */
cpFloat crowd_distance(const crowd_member *a, const crowd_member *b);
bool crowd_is_solid(const crowd_member *m);
/* Fails the test if two solid members overlap, and neither is one-way or does WEFT_PUSH. */
void crowd_assert_apart(crowd *c);

#endif
