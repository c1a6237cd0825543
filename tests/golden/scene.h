/* The scenes whose hashes are pinned, and what they share.
 *
 * They use only the public API, and keep the game's part of the promise in docs/platforms.md. So a call that
 * writes, waits or draws a random number shares its expression with no other call of Weft's. Chipmunk is
 * given only numbers on which its own arithmetic is exact. */
#ifndef WEFT_GOLDEN_SCENE_H
#define WEFT_GOLDEN_SCENE_H

#include <weft/weft.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* How far back a scene's queries may ask. */
enum { MOST_TICKS_AGO = 4 };

typedef struct scene {
    const char *name;
    int ticks;
    /* Fills the host's space, which has no gravity and is never stepped. It may be NULL. */
    void (*build_space)(cpSpace *space);
    void (*build)(weft_world *w);
    /* The host's calls before each step. It keeps no state, and mixes what it is told into `digest`. */
    void (*play)(weft_world *w, uint64_t *digest);
    const weft_type *const *types;
    size_t type_count;
} scene;

extern const scene lazy_scene, query_scene, pile_scene, joint_scene, character_scene, import_scene,
    script_scene;

void mix_word(uint64_t *digest, uint64_t word);
void mix_number(uint64_t *digest, cpFloat number);
void mix_vector(uint64_t *digest, cpVect vector);
void mix_hit(uint64_t *digest, weft_hit hit);
void mix_event(uint64_t *digest, weft_event event);

/* In a square round the origin. */
cpVect random_point(weft_world *w, cpFloat reach);
/* A circle, a box, a capsule or a rounded polygon, by turns, of about a metre across. */
weft_shape assorted_shape(int index);
weft_object *add_body(weft_world *w, weft_body_def def);
/* Four walls round the origin. */
void add_walls(weft_world *w, cpFloat reach);
/* Frees the space, with its bodies, shapes and constraints. */
void free_space(cpSpace *space);

#endif
