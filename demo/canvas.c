/* Edges are smoothed by a fringe, one pixel wide, that fades to nothing. That needs no multisampling, so
 * edges look the same on every renderer. Inside this file positions are pixels unless they say otherwise. */
#include "canvas.h"

#include "atlas.h"
#include "mesh.h"

#include <stdlib.h>

#define MAX_VERTICES 32768
#define MAX_INDICES (3 * MAX_VERTICES)
#define MAX_ARC_STEPS 96
#define MAX_OUTLINE (2 * CANVAS_MAX_CORNERS + MAX_ARC_STEPS)

struct canvas {
    mesh_target target;
    atlas atlas;
    cpFloat density;
    cpBB pane;
    cpVect origin, scale; /* From the units in use to pixels. */
    int vertex_count, index_count;
    SDL_Vertex vertices[MAX_VERTICES];
    int indices[MAX_INDICES];
};

/* A place on a convex edge, and the step that moves the edge outwards by a pixel there. */
typedef struct rim {
    cpVect at, out;
} rim;

canvas *canvas_create(SDL_Renderer *renderer, cpFloat density) {
    canvas *c = calloc(1, sizeof *c);
    if (!c) {
        SDL_OutOfMemory();
        return NULL;
    }
    c->density = density;
    SDL_RendererInfo info;
    if (SDL_GetRendererInfo(renderer, &info) == 0 && atlas_create(&c->atlas, renderer, density)) {
        c->target = (mesh_target){renderer, c->atlas.texture, .software = info.flags & SDL_RENDERER_SOFTWARE};
        SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
        return c;
    }
    free(c);
    return NULL;
}

void canvas_destroy(canvas *c) {
    if (c)
        atlas_destroy(&c->atlas);
    free(c);
}

void canvas_flush(canvas *c) {
    mesh_draw(&c->target, c->vertices, c->vertex_count, c->indices, c->index_count);
    c->vertex_count = c->index_count = 0;
}

void canvas_look(canvas *c, viewport view) {
    canvas_flush(c);
    SDL_Rect clip = {(int)(view.pane.x * c->density), (int)(view.pane.y * c->density),
                     (int)ceil(view.pane.w * c->density), (int)ceil(view.pane.h * c->density)};
    c->target.clip = clip;
    SDL_RenderSetClipRect(c->target.renderer, &clip);
    c->pane = cpBBNew(clip.x, clip.y, clip.x + clip.w, clip.y + clip.h);
    c->scale = cpvmult(cpv(1, -1), view.zoom * c->density);
    c->origin = cpvsub(cpBBCenter(c->pane), cpv(view.center.x * c->scale.x, view.center.y * c->scale.y));
}

void canvas_overlay(canvas *c) {
    c->origin = cpv(c->pane.l, c->pane.b);
    c->scale = cpv(c->density, c->density);
}

cpBB canvas_visible(const canvas *c) {
    cpFloat one = (c->pane.b - c->origin.y) / c->scale.y;
    cpFloat other = (c->pane.t - c->origin.y) / c->scale.y;
    return cpBBNew((c->pane.l - c->origin.x) / c->scale.x, cpfmin(one, other),
                   (c->pane.r - c->origin.x) / c->scale.x, cpfmax(one, other));
}

cpFloat canvas_point(const canvas *c) {
    return c->density / c->scale.x;
}

static cpVect to_pixels(const canvas *c, cpVect units) {
    return cpv(c->origin.x + units.x * c->scale.x, c->origin.y + units.y * c->scale.y);
}

static bool shows(const canvas *c, const cpVect *points, int count, cpFloat margin) {
    cpBB bounds = cpBBNewForCircle(points[0], 0);
    for (int i = 1; i < count; i++)
        bounds = cpBBExpand(bounds, points[i]);
    margin += 1;
    return cpBBIntersects(
        c->pane, cpBBNew(bounds.l - margin, bounds.b - margin, bounds.r + margin, bounds.t + margin));
}

/* Makes room for a shape, which has at most three triangles a vertex, and returns its first index. */
static int begin_shape(canvas *c, int vertices) {
    if (c->vertex_count + vertices > MAX_VERTICES || c->index_count + 9 * vertices > MAX_INDICES)
        canvas_flush(c);
    return c->vertex_count;
}

static void add_textured(canvas *c, cpVect at, color tint, SDL_FPoint texel) {
    c->vertices[c->vertex_count++] =
        (SDL_Vertex){{(float)at.x, (float)at.y},
                     {(Uint8)(tint >> 24), (Uint8)(tint >> 16), (Uint8)(tint >> 8), (Uint8)tint},
                     texel};
}

static void add_vertex(canvas *c, cpVect at, color tint) {
    add_textured(c, at, tint, c->atlas.white);
}

static void add_triangle(canvas *c, int first, int second, int third) {
    int *next = &c->indices[c->index_count];
    next[0] = first;
    next[1] = second;
    next[2] = third;
    c->index_count += 3;
}

/* Joins the neighbours `one`, `one` + 1 to the neighbours `other`, `other` + 1. */
static void add_band(canvas *c, int one, int other) {
    add_triangle(c, one, one + 1, other + 1);
    add_triangle(c, one, other + 1, other);
}

static void add_sprite(canvas *c, cpBB box, const sprite *image, color tint) {
    int first = begin_shape(c, 4);
    add_textured(c, cpv(box.l, box.b), tint, image->low);
    add_textured(c, cpv(box.r, box.b), tint, (SDL_FPoint){image->high.x, image->low.y});
    add_textured(c, cpv(box.l, box.t), tint, (SDL_FPoint){image->low.x, image->high.y});
    add_textured(c, cpv(box.r, box.t), tint, image->high);
    add_band(c, first, first + 2);
}

static void fill_outline(canvas *c, const rim *outline, int count, color fill) {
    int first = begin_shape(c, 2 * count);
    for (int i = 0; i < count; i++) {
        cpVect half = cpvmult(outline[i].out, 0.5);
        add_vertex(c, cpvsub(outline[i].at, half), fill);
        add_vertex(c, cpvadd(outline[i].at, half), color_fade(fill, 0));
        add_band(c, first + 2 * i, first + 2 * ((i + 1) % count));
        if (i >= 2)
            add_triangle(c, first, first + 2 * (i - 1), first + 2 * i);
    }
}

/* How many sides make a whole circle look round. */
static int circle_steps(cpFloat radius) {
    return (int)cpfclamp(6 * cpfsqrt(radius), 8, MAX_ARC_STEPS);
}

void canvas_disc(canvas *c, cpVect center, cpFloat radius, color fill) {
    center = to_pixels(c, center);
    radius *= c->scale.x;
    if (!shows(c, &center, 1, radius))
        return;
    if (radius <= ATLAS_DISCS) {
        int nearest = SDL_max((int)(radius + 0.5), 1);
        cpFloat half = radius * (nearest + ATLAS_DISC_MARGIN) / nearest;
        add_sprite(c, cpBBNewForCircle(center, half), &c->atlas.discs[nearest - 1], fill);
        return;
    }
    rim outline[MAX_ARC_STEPS];
    int steps = circle_steps(radius);
    for (int i = 0; i < steps; i++) {
        cpVect out = cpvforangle(2 * CP_PI * i / steps);
        outline[i] = (rim){cpvadd(center, cpvmult(out, radius)), out};
    }
    fill_outline(c, outline, steps, fill);
}

void canvas_glow(canvas *c, cpVect center, cpFloat radius, color light) {
    center = to_pixels(c, center);
    radius *= c->scale.x;
    if (shows(c, &center, 1, radius))
        add_sprite(c, cpBBNewForCircle(center, radius), &c->atlas.glow, light);
}

void canvas_box(canvas *c, cpBB box, color fill) {
    cpVect ends[] = {to_pixels(c, cpv(box.l, box.b)), to_pixels(c, cpv(box.r, box.t))};
    if (!shows(c, ends, 2, 0))
        return;
    cpVect one = cpBBClampVect(c->pane, cpv(round(ends[0].x), round(ends[0].y)));
    cpVect other = cpBBClampVect(c->pane, cpv(round(ends[1].x), round(ends[1].y)));
    cpBB pixels = cpBBExpand(cpBBNewForCircle(one, 0), other);
    pixels.r = cpfmax(pixels.r, pixels.l + c->density);
    pixels.t = cpfmax(pixels.t, pixels.b + c->density);
    SDL_FRect area = {(float)pixels.l, (float)pixels.b, (float)(pixels.r - pixels.l),
                      (float)(pixels.t - pixels.b)};
    if (c->target.software && SDL_max(area.w, area.h) > MESH_LONGEST_EDGE) {
        /* One rectangle is far quicker than the pieces that mesh.c would cut the box into. */
        canvas_flush(c);
        SDL_SetRenderDrawColor(c->target.renderer, (Uint8)(fill >> 24), (Uint8)(fill >> 16),
                               (Uint8)(fill >> 8), (Uint8)fill);
        SDL_RenderFillRectF(c->target.renderer, &area);
        return;
    }
    add_sprite(c, pixels, &(sprite){.low = c->atlas.white, .high = c->atlas.white}, fill);
}

/* The edge round one corner, from the side that faces `before` to the side that faces `after`. */
static int round_corner(rim *outline, cpVect corner, cpVect before, cpVect after, cpFloat radius,
                        cpFloat winding) {
    cpFloat cosine = cpfclamp(cpvdot(before, after), -1, 1);
    if (radius < 0.5 && cosine > -0.9) {
        cpVect mitre = cpvmult(cpvadd(before, after), 1 / (1 + cosine));
        outline[0] = (rim){cpvadd(corner, cpvmult(mitre, radius)), mitre};
        return 1;
    }
    cpFloat turn = cpfacos(cosine);
    int steps = SDL_max((int)(circle_steps(radius) * turn / (2 * CP_PI)), 1);
    for (int i = 0; i <= steps; i++) {
        cpVect out = cpvrotate(before, cpvforangle(winding * turn * i / steps));
        outline[i] = (rim){cpvadd(corner, cpvmult(out, radius)), out};
    }
    return steps + 1;
}

void canvas_polygon(canvas *c, const cpVect *corners, int count, cpFloat radius, color fill) {
    if (count < 2 || count > CANVAS_MAX_CORNERS)
        return;
    cpVect points[CANVAS_MAX_CORNERS];
    for (int i = 0; i < count; i++)
        points[i] = to_pixels(c, corners[i]);
    radius *= c->scale.x;
    if (!shows(c, points, count, radius))
        return;
    cpFloat winding = cpAreaForPoly(count, points, 0) < 0 && count > 2 ? -1 : 1;
    rim outline[MAX_OUTLINE + MAX_ARC_STEPS];
    int length = 0;
    for (int i = 0; i < count && length < MAX_OUTLINE; i++) {
        cpVect before = cpvnormalize(cpvsub(points[i], points[(i + count - 1) % count]));
        cpVect after = cpvnormalize(cpvsub(points[(i + 1) % count], points[i]));
        length += round_corner(outline + length, points[i], cpvmult(cpvrperp(before), winding),
                               cpvmult(cpvrperp(after), winding), radius, winding);
    }
    fill_outline(c, outline, length, fill);
}

void canvas_triangle(canvas *c, const cpVect corners[3], const color colors[3]) {
    cpVect points[] = {to_pixels(c, corners[0]), to_pixels(c, corners[1]), to_pixels(c, corners[2])};
    if (!shows(c, points, 3, 0))
        return;
    int first = begin_shape(c, 3);
    for (int i = 0; i < 3; i++)
        add_vertex(c, points[i], colors[i]);
    add_triangle(c, first, first + 1, first + 2);
}

/* Four vertices across a stroke. A stroke thinner than a pixel is drawn a pixel wide, and fainter. */
static void add_crossing(canvas *c, cpVect at, cpVect across, cpFloat width, color ink) {
    cpFloat core = cpfmax(width - 1, 0) / 2;
    add_vertex(c, cpvsub(at, cpvmult(across, core + 1)), color_fade(ink, 0));
    add_vertex(c, cpvsub(at, cpvmult(across, core)), color_fade(ink, width));
    add_vertex(c, cpvadd(at, cpvmult(across, core)), color_fade(ink, width));
    add_vertex(c, cpvadd(at, cpvmult(across, core + 1)), color_fade(ink, 0));
}

static void join_crossings(canvas *c, int one, int other) {
    for (int i = 0; i < 3; i++)
        add_band(c, one + i, other + i);
}

void canvas_streak(canvas *c, cpVect from, cpVect to, cpFloat width, color from_ink, color to_ink) {
    cpVect ends[] = {to_pixels(c, from), to_pixels(c, to)};
    width *= c->density;
    if (!shows(c, ends, 2, width))
        return;
    cpVect across = cpvperp(cpvnormalize(cpvsub(ends[1], ends[0])));
    int first = begin_shape(c, 8);
    add_crossing(c, ends[0], across, width, from_ink);
    add_crossing(c, ends[1], across, width, to_ink);
    join_crossings(c, first, first + 4);
}

void canvas_line(canvas *c, cpVect from, cpVect to, cpFloat width, color ink) {
    canvas_streak(c, from, to, width, ink, ink);
}

void canvas_ring(canvas *c, cpVect center, cpFloat radius, cpFloat width, color ink) {
    center = to_pixels(c, center);
    radius *= c->scale.x;
    width *= c->density;
    if (!shows(c, &center, 1, radius + width))
        return;
    int steps = circle_steps(radius);
    int first = begin_shape(c, 4 * steps);
    for (int i = 0; i < steps; i++) {
        cpVect out = cpvforangle(2 * CP_PI * i / steps);
        add_crossing(c, cpvadd(center, cpvmult(out, radius)), out, width, ink);
        join_crossings(c, first + 4 * i, first + 4 * ((i + 1) % steps));
    }
}

cpFloat canvas_text_width(const canvas *c, font face, const char *text) {
    int width = 0;
    while (*text)
        width += atlas_next_glyph(&c->atlas, face, &text)->advance;
    return width / c->density;
}

void canvas_text(canvas *c, cpVect at, text_style style, const char *text) {
    static const cpFloat share_before[] = {[ALIGN_LEFT] = 0, [ALIGN_CENTER] = 0.5, [ALIGN_RIGHT] = 1};
    cpVect pen = to_pixels(c, at);
    pen.x = round(pen.x - share_before[style.align] * canvas_text_width(c, style.font, text) * c->density);
    while (*text) {
        const glyph *g = atlas_next_glyph(&c->atlas, style.font, &text);
        cpVect corner = cpv(pen.x + g->left, round(pen.y - g->sprite.height / 2.0));
        cpBB box = cpBBNew(corner.x, corner.y, corner.x + g->sprite.width, corner.y + g->sprite.height);
        if (cpBBIntersects(box, c->pane))
            add_sprite(c, box, &g->sprite, style.ink);
        pen.x += g->advance;
    }
}
