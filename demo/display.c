#include "display.h"

#include "panel.h"

#include <SDL_image.h>

/* SDL's software renderer puts vertices on whole pixels. Halving a picture twice hides that. */
#define SUPERSAMPLING 4
#define MAX_SUPERSAMPLED_SIDE 8192
#define VIEW_MARGIN 12

static SDL_Rect scene_area(const display *d) {
    return d->bare ? (SDL_Rect){0, 0, d->width, d->height}
                   : (SDL_Rect){0, PICKER_HEIGHT, d->width - PANEL_WIDTH, d->height - PICKER_HEIGHT};
}

static int pane_count(const session *s) {
    return SDL_max(s->scene->panes, 1);
}

static viewport viewport_of(const display *d, const session *s, int pane) {
    SDL_Rect area = scene_area(d);
    area.w /= pane_count(s);
    area.x += pane * area.w;
    cpBB view = s->stage.view;
    cpFloat fit = cpfmin((area.w - 2 * VIEW_MARGIN) / (view.r - view.l),
                         (area.h - 2 * VIEW_MARGIN) / (view.t - view.b));
    return (viewport){area, cpvadd(cpBBCenter(view), d->pan), fit * d->zoom};
}

static cpVect center_of(SDL_Rect area) {
    return cpv(area.x + area.w / 2.0, area.y + area.h / 2.0);
}

cpVect display_scene_center(const display *d, const session *s) {
    return center_of(viewport_of(d, s, 0).pane);
}

bool display_shows_scene(const display *d, cpVect point) {
    SDL_Rect area = scene_area(d);
    return SDL_PointInRect(&(SDL_Point){(int)point.x, (int)point.y}, &area);
}

cpVect display_to_world(const display *d, const session *s, cpVect point) {
    int pane = (int)cpfclamp(point.x / viewport_of(d, s, 0).pane.w, 0, pane_count(s) - 1);
    viewport view = viewport_of(d, s, pane);
    cpVect offset = cpvmult(cpvsub(point, center_of(view.pane)), 1 / view.zoom);
    return cpv(view.center.x + offset.x, view.center.y - offset.y);
}

void display_zoom(display *d, const session *s, cpVect point, cpFloat factor) {
    cpVect before = display_to_world(d, s, point);
    d->zoom = cpfclamp(d->zoom * factor, MIN_ZOOM / 100.0, MAX_ZOOM / 100.0);
    d->pan = cpvadd(d->pan, cpvsub(before, display_to_world(d, s, point)));
}

void display_pan(display *d, const session *s, cpVect points) {
    d->pan = cpvadd(d->pan, cpvmult(cpv(-points.x, points.y), 1 / viewport_of(d, s, 0).zoom));
}

static void draw_pill(canvas *c, cpVect center, const char *text, text_style style, color fill) {
    cpVect half = cpv(canvas_text_width(c, style.font, text) / 2, 0);
    canvas_polygon(c, (cpVect[]){cpvsub(center, half), cpvadd(center, half)}, 2, 14, fill);
    canvas_text(c, center, style, text);
}

void display_draw(display *d, session *s, canvas *c) {
    viewport whole = {.pane = {0, 0, d->width, d->height}, .zoom = 1};
    canvas_look(c, whole);
    canvas_box(c, canvas_visible(c), COLOR_NIGHT);
    for (s->stage.pane = 0; s->stage.pane < pane_count(s); s->stage.pane++) {
        canvas_look(c, viewport_of(d, s, s->stage.pane));
        s->scene->draw(&s->stage, c);
    }
    canvas_look(c, whole);
    canvas_overlay(c);
    d->button_count = 0;
    if (!d->bare) {
        draw_panel(d, s, c);
        draw_picker(d, s, c);
    }
    SDL_Rect area = scene_area(d);
    cpFloat middle = center_of(area).x;
    if (d->banner)
        draw_pill(c, cpv(middle, area.y + 30), d->banner, (text_style){COLOR_NIGHT, FONT_BOLD, ALIGN_CENTER},
                  COLOR_AMBER);
    if (d->notice[0])
        draw_pill(c, cpv(middle, d->height - 34), d->notice,
                  (text_style){COLOR_TEXT, FONT_BODY, ALIGN_CENTER}, COLOR_WALL);
    canvas_flush(c);
}

static SDL_Surface *create_surface(int width, int height) {
    return SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGB888);
}

static SDL_Surface *render(display d, session *s, int density) {
    SDL_Surface *picture = create_surface(d.width * density, d.height * density);
    SDL_Renderer *renderer = picture ? SDL_CreateSoftwareRenderer(picture) : NULL;
    canvas *c = renderer ? canvas_create(renderer, density) : NULL;
    if (c) {
        display_draw(&d, s, c);
        SDL_RenderFlush(renderer);
        canvas_destroy(c);
    } else {
        SDL_FreeSurface(picture);
        picture = NULL;
    }
    if (renderer)
        SDL_DestroyRenderer(renderer);
    return picture;
}

static SDL_Surface *halve(SDL_Surface *large) {
    SDL_Surface *small = create_surface(large->w / 2, large->h / 2);
    if (small)
        SDL_SoftStretchLinear(large, NULL, small, NULL);
    SDL_FreeSurface(large);
    return small;
}

bool display_write_png(const display *d, session *s, const char *path) {
    int density = SUPERSAMPLING;
    while (density > 1 && density * SDL_max(d->width, d->height) > MAX_SUPERSAMPLED_SIDE)
        density /= 2;
    SDL_Surface *picture = render(*d, s, density);
    for (; picture && density > 1; density /= 2)
        picture = halve(picture);
    bool written = picture && IMG_SavePNG(picture, path) == 0;
    SDL_FreeSurface(picture);
    if (!written)
        return complain("cannot write %s: %s", path, SDL_GetError());
    stage_notice(&s->stage, "wrote %s", path);
    return true;
}
