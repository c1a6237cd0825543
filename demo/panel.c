#include "panel.h"

#include <stdio.h>
#include <string.h>

#define PADDING 16
#define ROW 17
#define KEY_ROW 16
#define GRAPH_HEIGHT 56
#define KEY_COLUMN 94

static const key_help frame_keys[] = {{"P, N", "pause, step one tick"},
                                      {"Tab, R", "next scene, restart"},
                                      {"wheel", "zoom (or PgUp, PgDn)"},
                                      {"right drag", "pan"},
                                      {"0", "fit the view"},
                                      {"[  ]", "workers"},
                                      {"-  =", "batch size"},
                                      {"H, F12", "hide this, write a PNG"},
                                      {"Esc", "quit"},
                                      {0}};
static const key_help rewind_keys[] = {{"hold Z", "rewind"}, {0}};
static const key_help saving_keys[] = {{"F5, F9", "save, load"}, {0}};

/* Lays the panel out from the top down. */
typedef struct column {
    canvas *canvas;
    cpFloat left, right, y;
} column;

static void add_button(display *d, cpBB area, SDL_Keycode key) {
    if (d->button_count < MAX_BUTTONS)
        d->buttons[d->button_count++] = (button){area, key};
}

/* Three threads of warp, and the weft that runs over and under them. */
static void draw_mark(canvas *c, cpVect center) {
    for (int row = -1; row <= 1; row++) {
        cpVect at = cpv(center.x, center.y + 6 * row);
        canvas_line(c, cpv(at.x - 10, at.y), cpv(at.x + 10, at.y), 3, COLOR_AMBER);
        for (int warp = -1; warp <= 1; warp++) {
            cpFloat x = at.x + 6 * warp;
            bool over = (row + warp) % 2 == 0;
            canvas_line(c, cpv(x, at.y - 4), cpv(x, at.y - (over ? 0 : 2)), 3, COLOR_TEAL);
            canvas_line(c, cpv(x, at.y + 4), cpv(x, at.y + (over ? 0 : 2)), 3, COLOR_TEAL);
        }
    }
}

void draw_picker(display *d, const session *s, canvas *c) {
    cpFloat middle = PICKER_HEIGHT / 2.0;
    canvas_box(c, cpBBNew(0, 0, d->width, PICKER_HEIGHT), COLOR_PANEL);
    canvas_box(c, cpBBNew(0, PICKER_HEIGHT - 1, d->width, PICKER_HEIGHT), COLOR_RULE);
    draw_mark(c, cpv(PADDING + 10, middle));
    canvas_text(c, cpv(PADDING + 28, middle), (text_style){.ink = COLOR_TEXT, .font = FONT_TITLE}, "Weft");
    cpFloat gap = d->width < 1040 ? 5 : 14;
    cpFloat x = 96 + gap;
    for (int i = 0; all_scenes[i]; i++) {
        bool current = all_scenes[i] == s->scene;
        const char *name = all_scenes[i]->name;
        /* 0 fits the view, so only nine scenes have keys. A narrow window has no room to show them. */
        cpFloat key_width = i < 9 && d->width >= 860 ? 12 : 0;
        cpFloat end = x + key_width + canvas_text_width(c, FONT_BODY, name) + 2 * gap;
        if (current)
            canvas_box(c, cpBBNew(x, PICKER_HEIGHT - 3, end, PICKER_HEIGHT), COLOR_AMBER);
        if (key_width > 0)
            canvas_text(c, cpv(x + gap, middle), (text_style){.ink = current ? COLOR_AMBER : COLOR_STEEL},
                        (char[]){(char)('1' + i), '\0'});
        canvas_text(c, cpv(x + gap + key_width, middle),
                    (text_style){.ink = current ? COLOR_TEXT : COLOR_MUTED}, name);
        add_button(d, cpBBNew(x, 0, end, PICKER_HEIGHT), SDLK_1 + i);
        x = end;
    }
}

static void add_rule(column *at) {
    canvas_box(at->canvas, cpBBNew(at->left, at->y - 1, at->right, at->y), COLOR_RULE);
    at->y += ROW - 1;
}

static void add_paragraph(column *at, const char *text) {
    char line[128];
    while (*text) {
        size_t length = strcspn(text, " ");
        for (size_t longer = length; text[longer]; length = longer) {
            longer += 1 + strcspn(text + longer + 1, " ");
            (void)snprintf(line, sizeof line, "%.*s", (int)longer, text);
            if (canvas_text_width(at->canvas, FONT_BODY, line) > at->right - at->left)
                break;
        }
        (void)snprintf(line, sizeof line, "%.*s", (int)length, text);
        canvas_text(at->canvas, cpv(at->left, at->y), (text_style){.ink = COLOR_TEXT}, line);
        at->y += ROW;
        text += length + (text[length] == ' ');
    }
}

static void add_row(column *at, const char *label, const char *value) {
    canvas_text(at->canvas, cpv(at->left, at->y), (text_style){.ink = COLOR_MUTED}, label);
    canvas_text(at->canvas, cpv(at->right, at->y), (text_style){COLOR_TEXT, FONT_BODY, ALIGN_RIGHT}, value);
    at->y += ROW;
}

static void add_readout(column *at, const readout *out) {
    for (int i = 0; i < out->count; i++)
        add_row(at, out->rows[i].label, out->rows[i].value);
}

static void add_stepper(column *at, display *d, const char *label, int value, SDL_Keycode less,
                        SDL_Keycode more) {
    char text[16];
    (void)snprintf(text, sizeof text, "%d", value);
    text_style style = {COLOR_TEXT, FONT_BODY, ALIGN_CENTER};
    canvas_text(at->canvas, cpv(at->right - 36, at->y), style, text);
    for (int side = 0; side < 2; side++) {
        cpVect center = cpv(at->right - (side ? 8 : 64), at->y);
        canvas_disc(at->canvas, center, 8, COLOR_WALL);
        canvas_text(at->canvas, center, style, side ? "+" : "−");
        add_button(d, cpBBNewForCircle(center, 9), side ? more : less);
    }
    add_row(at, label, "");
    at->y += 2;
}

static void format_time(char *text, size_t size, double seconds) {
    if (seconds < 1e-3)
        (void)snprintf(text, size, "%.0f µs", seconds * 1e6);
    else
        (void)snprintf(text, size, "%.2f ms", seconds * 1e3);
}

static void add_graph(column *at, const session *s) {
    int count = (int)SDL_min(s->ticks, GRAPH_TICKS);
    double slowest = 1e-6;
    double mean = 0;
    for (int i = 0; i < count; i++) {
        slowest = cpfmax(slowest, s->tick_seconds[i]);
        mean += s->tick_seconds[i] / count;
    }
    char text[32];
    format_time(text, sizeof text, mean);
    canvas_text(at->canvas, cpv(at->right, at->y), (text_style){COLOR_TEAL, FONT_BOLD, ALIGN_RIGHT}, text);
    add_row(at, "tick time", "");
    cpBB plot = cpBBNew(at->left, at->y - 5, at->right, at->y - 5 + GRAPH_HEIGHT);
    canvas_box(at->canvas, plot, COLOR_NIGHT);
    cpFloat bar = (plot.r - plot.l) / GRAPH_TICKS;
    for (int age = 0; age < count; age++) {
        double taken = s->tick_seconds[(s->ticks - 1 - age) % GRAPH_TICKS];
        cpFloat top = plot.t - (GRAPH_HEIGHT - ROW) * taken / slowest;
        cpFloat right = plot.r - age * bar;
        color ink = taken > 1.0 / TICKS_A_SECOND ? COLOR_CORAL : COLOR_TEAL;
        canvas_box(at->canvas, cpBBNew(right - bar, top, right, plot.t), color_fade(ink, 0.3));
        canvas_box(at->canvas, cpBBNew(right - bar, top - 1, right, top), ink);
    }
    size_t used = SDL_strlcpy(text, "slowest ", sizeof text);
    format_time(text + used, sizeof text - used, slowest);
    canvas_text(at->canvas, cpv(plot.l + 4, plot.b + 8), (text_style){.ink = COLOR_MUTED, .font = FONT_SMALL},
                text);
    at->y += GRAPH_HEIGHT + 10;
}

static void add_keys(column *at, const key_help *keys, color ink) {
    for (const key_help *key = keys; key && key->keys; key++) {
        canvas_text(at->canvas, cpv(at->left, at->y), (text_style){.ink = ink, .font = FONT_SMALL},
                    key->keys);
        canvas_text(at->canvas, cpv(at->left + KEY_COLUMN, at->y),
                    (text_style){.ink = COLOR_MUTED, .font = FONT_SMALL}, key->action);
        at->y += KEY_ROW;
    }
}

static void add_figures(column *at, session *s) {
    readout out = {0};
    weft_stats stats = weft_get_stats(s->stage.world);
    readout_count(&out, "tick", (uint64_t)weft_now(s->stage.world));
    readout_count(&out, "objects", stats.objects);
    if (s->scene->report)
        s->scene->report(&s->stage, &out);
    if (s->queries > 0) {
        readout_count(&out, "rays this tick", stats.queries);
        readout_add(&out, "batches, on workers", "%zu, %zu", stats.batches, stats.worker_batches);
    }
    bool large = stats.bytes >= 1 << 20;
    readout_add(&out, "memory", "%.1f %s", (double)stats.bytes / (large ? 1 << 20 : 1 << 10),
                large ? "MiB" : "KiB");
    add_readout(at, &out);
}

void draw_panel(display *d, session *s, canvas *c) {
    cpFloat left = d->width - PANEL_WIDTH;
    canvas_box(c, cpBBNew(left, 0, d->width, d->height), COLOR_PANEL);
    canvas_box(c, cpBBNew(left, 0, left + 1, d->height), COLOR_RULE);
    column at = {c, left + PADDING, d->width - PADDING, PICKER_HEIGHT + 22};
    /* A low window keeps the keys, and gives up the prose. */
    if (d->height >= 720) {
        add_paragraph(&at, s->scene->summary);
        add_rule(&at);
    }
    add_graph(&at, s);
    add_stepper(&at, d, "workers", s->settings->workers, SDLK_LEFTBRACKET, SDLK_RIGHTBRACKET);
    add_stepper(&at, d, "batch size", s->settings->batch_size, SDLK_MINUS, SDLK_EQUALS);
    add_rule(&at);
    if (d->height >= 620) {
        add_figures(&at, s);
        add_rule(&at);
    }
    add_keys(&at, s->scene->keys, COLOR_AMBER);
    add_keys(&at, s->scene->rewinds ? rewind_keys : NULL, COLOR_AMBER);
    at.y += KEY_ROW / 2.0;
    add_keys(&at, s->scene->types ? saving_keys : NULL, COLOR_TEXT);
    add_keys(&at, frame_keys, COLOR_TEXT);
}
