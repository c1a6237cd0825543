#include "mesh.h"

typedef struct triangle {
    SDL_Vertex corners[3];
} triangle;

/* The corner at which the longest edge starts, or -1 if that edge is short enough. */
static int edge_to_cut(const triangle *t) {
    int found = -1;
    float longest = MESH_LONGEST_EDGE;
    for (int i = 0; i < 3; i++) {
        SDL_FPoint from = t->corners[i].position;
        SDL_FPoint to = t->corners[(i + 1) % 3].position;
        float length = SDL_max(SDL_fabsf(to.x - from.x), SDL_fabsf(to.y - from.y));
        if (length > longest) {
            longest = length;
            found = i;
        }
    }
    return found;
}

static bool is_clipped(const mesh_target *target, const triangle *t) {
    SDL_Rect clip = target->clip;
    unsigned beyond = ~0U;
    for (int i = 0; i < 3; i++) {
        SDL_FPoint at = t->corners[i].position;
        beyond &= (at.x < (float)clip.x ? 1U : 0) | (at.x > (float)(clip.x + clip.w) ? 2U : 0) |
                  (at.y < (float)clip.y ? 4U : 0) | (at.y > (float)(clip.y + clip.h) ? 8U : 0);
    }
    return beyond != 0;
}

static SDL_FPoint halfway(SDL_FPoint one, SDL_FPoint other) {
    return (SDL_FPoint){(one.x + other.x) / 2, (one.y + other.y) / 2};
}

static Uint8 mean(Uint8 one, Uint8 other) {
    return (Uint8)((one + other) / 2);
}

/* Neighbours halve the edge that they share alike, so no crack opens between them. */
/* NOLINTNEXTLINE(misc-no-recursion): each call halves the longest edge. */
static void draw_in_pieces(const mesh_target *target, const triangle *t) {
    if (is_clipped(target, t))
        return;
    int edge = edge_to_cut(t);
    if (edge < 0) {
        SDL_RenderGeometry(target->renderer, target->texture, t->corners, 3, NULL, 0);
        return;
    }
    SDL_Vertex from = t->corners[edge];
    SDL_Vertex to = t->corners[(edge + 1) % 3];
    SDL_Vertex opposite = t->corners[(edge + 2) % 3];
    SDL_Vertex middle = {halfway(from.position, to.position),
                         {mean(from.color.r, to.color.r), mean(from.color.g, to.color.g),
                          mean(from.color.b, to.color.b), mean(from.color.a, to.color.a)},
                         halfway(from.tex_coord, to.tex_coord)};
    draw_in_pieces(target, &(triangle){{from, middle, opposite}});
    draw_in_pieces(target, &(triangle){{middle, to, opposite}});
}

void mesh_draw(const mesh_target *target, const SDL_Vertex *vertices, int vertex_count, const int *indices,
               int index_count) {
    int drawn = 0;
    for (int i = 0; target->software && i < index_count; i += 3) {
        triangle t = {{vertices[indices[i]], vertices[indices[i + 1]], vertices[indices[i + 2]]}};
        if (edge_to_cut(&t) < 0)
            continue;
        if (i > drawn)
            SDL_RenderGeometry(target->renderer, target->texture, vertices, vertex_count, indices + drawn,
                               i - drawn);
        draw_in_pieces(target, &t);
        drawn = i + 3;
    }
    if (index_count > drawn)
        SDL_RenderGeometry(target->renderer, target->texture, vertices, vertex_count, indices + drawn,
                           index_count - drawn);
}
