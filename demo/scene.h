/* A scene of the demo, and what the frame gives it.
 *
 * The frame owns the window, the clock, the camera, the panel and the command line. A scene is one constant
 * `scene` of callbacks, named in scenes/list.c. Each frame of a window calls `input`, then `step` for every
 * tick that is due, then `draw`. Without a window each tick calls `autoplay`, then `step`.
 * Only `name`, `summary`, `open` and `draw` are required. */
#ifndef DEMO_SCENE_H
#define DEMO_SCENE_H

#include "canvas.h"

#include <weft/weft.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MAX_PRESSES 16

/* Each scene defines this struct in its own file. */
typedef struct scene_state scene_state;
typedef struct readout readout;

/* What a scene and the frame share. The scene sets the first group, in `open` or at any time after. */
typedef struct stage {
    scene_state *state;
    /* The world that the frame steps, measures and hashes. The frame destroys it before `close`. */
    weft_world *world;
    cpBB view;      /* What the camera shows until the user pans or zooms. Move it to follow someone. */
    uint64_t level; /* A digest of the options that shaped the world. A save of another level is refused. */
    /* Other processes keep time with the scene: 60 ticks a second even headless, and no default end. */
    bool real_time;
    bool finished; /* Ends the program, with its summary. */

    weft_world_def def; /* Start from this: it holds the user's workers, batch size and seed. */
    bool headless;
    cpFloat blend; /* In `draw`: for weft_blended_pose(). */
    int pane;      /* In `draw`: which pane, from 0. */
    bool failed;
    char notice[512];
} stage;

/* The keyboard and the left button. The frame keeps for itself the keys that its panel lists. */
typedef struct controls {
    cpVect pointer; /* In the world. */
    bool clicked;   /* Since the last call. */
    bool dragging;
    int ticks; /* Real time since the last call, in ticks, even while paused. */
    SDL_Keycode presses[MAX_PRESSES];
    int press_count;
} controls;

/* An option of the command line. Set one of the four destinations; that keeps its value if the option is not
 * given. */
typedef struct option {
    const char *name;     /* Without the dashes. NULL ends a list. */
    const char *argument; /* For --help: "FILE". */
    const char *help;
    bool *flag;
    const char **text;
    uint64_t *bits;
    int *number;
    int least, most; /* The range of `number`. */
} option;

typedef struct key_help {
    const char *keys; /* NULL ends a list. */
    const char *action;
} key_help;

typedef struct scene {
    const char *name;
    const char *summary; /* A sentence or two, for the panel. */
    const key_help *keys;
    const option *options;
    size_t state_size; /* If set, the frame gives `open` a zeroed `state`, and frees it after `close`. */
    int panes;         /* Views side by side, under one camera. Default 1. */
    bool rewinds;      /* The frame's rewind key runs the world back through its `history`. */
    /* Every type that the scene spawns, ending in NULL. With these the frame can save and load the scene,
     * which must find again, in `loaded`, any reference that it keeps. */
    const weft_type *const *types;

    bool (*open)(stage *s);
    void (*close)(stage *s);                       /* Also after an `open` that failed. */
    void (*input)(stage *s, const controls *user); /* Also while paused. */
    void (*autoplay)(stage *s);
    void (*step)(stage *s);    /* In place of weft_step(). This is the time that the graph shows. */
    void (*observe)(stage *s); /* After each step, and not timed: for trails, sparks and counts. */
    void (*loaded)(stage *s);  /* After a load. */
    void (*draw)(stage *s, canvas *c);
    void (*report)(stage *s, readout *out); /* Rows for the panel and for the summary on stdout. */
} scene;

/* All the scenes, in the picker's order, ending in NULL. */
extern const scene *const all_scenes[];

/* Says something for a few seconds on the screen, and on stdout. */
PRINTF_LIKE(2) void stage_notice(stage *s, const char *format, ...);
/* Ends the scene with this cause; the program exits with 1 unless it has a scene to go back to.
 * Returns false, for `open` to return. */
PRINTF_LIKE(2) bool stage_fail(stage *s, const char *format, ...);
/* Makes `world` from `def`, or fails. */
bool stage_create_world(stage *s);

PRINTF_LIKE(3) void readout_add(readout *out, const char *label, const char *format, ...);
void readout_count(readout *out, const char *label, uint64_t count); /* With commas between the thousands. */

bool key_pressed(const controls *user, SDL_Keycode key); /* Since the last call of `input`. */
bool key_held(const controls *user, SDL_Keycode key);    /* Now, or for a moment since then. */
/* -1, 0 or 1, from the arrows or WASD: x to the right, y up. */
cpVect key_direction(const controls *user);

#endif
