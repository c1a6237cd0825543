/* Hands triangles to SDL. SDL's software renderer interpolates in 32 bits, and reads outside the texture when
 * a large triangle overflows them, so for that renderer large triangles are cut up first. */
#ifndef DEMO_MESH_H
#define DEMO_MESH_H

#include <SDL.h>
#include <stdbool.h>

/* In pixels. The software renderer gets no edge that is longer. */
#define MESH_LONGEST_EDGE 256

typedef struct mesh_target {
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    SDL_Rect clip;
    bool software;
} mesh_target;

void mesh_draw(const mesh_target *target, const SDL_Vertex *vertices, int vertex_count, const int *indices,
               int index_count);

#endif
