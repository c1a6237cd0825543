#include "window.h"

#include <stdio.h>
#include <string.h>

#define NOTICE_SECONDS 3
/* A slow frame is made up with at most this many ticks; past that the world slows down. */
#define MAX_TICKS_A_FRAME 4
#define REWIND_SPEED 2
#define ZOOM_STEP 1.25
/* Without vsync, this keeps the loop from spinning. */
#define MIN_FRAME_SECONDS (1.0 / 150)

typedef struct window {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    canvas *canvas;
    cpFloat density;
    session *session;
    display *display;
    controls user;
    bool paused, quit;
    int single_steps;
    double ticks_due, notice_ends;
} window;

bool window_possible(void) {
    /* Where this is not set, Wayland's library prints an error of its own as SDL tries it. */
    SDL_setenv("XDG_RUNTIME_DIR", "/nonexistent", 0);
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0)
        return false;
    const char *driver = SDL_GetCurrentVideoDriver();
    return strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0;
}

static void name_window(window *w) {
    char title[64];
    (void)snprintf(title, sizeof title, "Weft: %s", w->session->scene->name);
    SDL_SetWindowTitle(w->handle, title);
}

static void show_notice(window *w, stage *from) {
    if (!from->notice[0])
        return;
    memcpy(w->display->notice, from->notice, sizeof from->notice);
    from->notice[0] = '\0';
    w->notice_ends = seconds_now() + NOTICE_SECONDS;
}

static void fit_view(display *d) {
    d->pan = cpvzero;
    d->zoom = 1;
}

/* The old scene closes first, since the new one may need its port. If the new scene cannot open, the old one
 * restarts. */
static void pick(window *w, const scene *next) {
    const scene *previous = w->session->scene;
    settings *options = w->session->settings;
    session_close(w->session);
    w->session = session_open(next, options);
    if (w->session && w->session->stage.failed && next != previous) {
        show_notice(w, &w->session->stage);
        session_close(w->session);
        w->session = session_open(previous, options);
    } else if (next != previous) {
        fit_view(w->display);
    }
    if (!w->session || w->session->stage.failed) {
        w->quit = true;
        return;
    }
    printf("opened %s\n", w->session->scene->name);
    name_window(w);
}

static int scene_count(void) {
    int count = 0;
    while (all_scenes[count])
        count++;
    return count;
}

static void pick_neighbor(window *w, int offset) {
    int count = scene_count();
    for (int i = 0; i < count; i++)
        if (all_scenes[i] == w->session->scene) {
            pick(w, all_scenes[(i + count + offset) % count]);
            return;
        }
}

static int next_batch_size(int size, bool larger) {
    static const int sizes[] = {1, 2, 5, 10, 20, 32, 64, 128, 256, 512, WEFT_MAX_BATCH_SIZE};
    int below = sizes[0];
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (larger && sizes[i] > size)
            return sizes[i];
        if (sizes[i] < size)
            below = sizes[i];
    }
    return larger ? size : below;
}

static void retune(session *s, int workers, int batch_size) {
    settings before = *s->settings;
    s->settings->workers = SDL_clamp(workers, 0, WEFT_MAX_WORKERS);
    s->settings->batch_size = batch_size;
    if (session_retune(s)) {
        stage_notice(&s->stage, "workers %d, batch size %d", s->settings->workers, batch_size);
    } else {
        *s->settings = before;
        stage_notice(&s->stage, "%s", weft_last_error());
    }
}

/* F5 and F9 share one file: that of --save, or else of --load, or else one named for the scene. */
static void use_file(window *w, SDL_Keycode key) {
    session *s = w->session;
    char own[64];
    (void)snprintf(own, sizeof own, "weft-%s.%s", s->scene->name, key == SDLK_F12 ? "png" : "weft");
    if (key == SDLK_F12) {
        if (!display_write_png(w->display, s, own))
            stage_notice(&s->stage, "cannot write %s", own);
        return;
    }
    const char *given = s->settings->save ? s->settings->save : s->settings->load;
    const char *path = given && s->scene == s->settings->scene ? given : own;
    if (!s->scene->types)
        stage_notice(&s->stage, "%s cannot be saved or loaded", s->scene->name);
    else if (!(key == SDLK_F5 ? session_save(s, path) : session_load(s, path)))
        stage_notice(&s->stage, "%s", s->problem);
}

static void pause_or_step(window *w, SDL_Keycode key) {
    stage *s = &w->session->stage;
    w->paused = key == SDLK_n || !w->paused;
    if (key == SDLK_n)
        w->single_steps++;
    else
        printf("%s at tick %lld\n", w->paused ? "paused" : "resumed", (long long)weft_now(s->world));
}

static void press(window *w, SDL_Keycode key) {
    session *s = w->session;
    const settings *options = s->settings;
    switch (key) {
    case SDLK_ESCAPE:
        w->quit = true;
        break;
    case SDLK_p:
    case SDLK_n:
        pause_or_step(w, key);
        break;
    case SDLK_r:
        pick(w, s->scene);
        break;
    case SDLK_TAB:
        pick_neighbor(w, SDL_GetModState() & KMOD_SHIFT ? -1 : 1);
        break;
    case SDLK_h:
        w->display->bare = !w->display->bare;
        break;
    case SDLK_0:
        fit_view(w->display);
        break;
    case SDLK_PAGEUP:
    case SDLK_PAGEDOWN:
        display_zoom(w->display, s, display_scene_center(w->display, s),
                     key == SDLK_PAGEUP ? ZOOM_STEP : 1 / ZOOM_STEP);
        break;
    case SDLK_LEFTBRACKET:
    case SDLK_RIGHTBRACKET:
        retune(s, options->workers + (key == SDLK_RIGHTBRACKET ? 1 : -1), options->batch_size);
        break;
    case SDLK_MINUS:
    case SDLK_EQUALS:
    case SDLK_PLUS:
        retune(s, options->workers, next_batch_size(options->batch_size, key != SDLK_MINUS));
        break;
    case SDLK_F5:
    case SDLK_F9:
    case SDLK_F12:
        use_file(w, key);
        break;
    default:
        if (key >= SDLK_1 && key < SDLK_1 + scene_count())
            pick(w, all_scenes[key - SDLK_1]);
        else if (w->user.press_count < MAX_PRESSES)
            w->user.presses[w->user.press_count++] = key;
    }
}

static void click(window *w, cpVect point) {
    if (display_shows_scene(w->display, point)) {
        w->user.clicked = w->user.dragging = true;
        return;
    }
    for (int i = 0; i < w->display->button_count; i++)
        if (cpBBContainsVect(w->display->buttons[i].area, point)) {
            press(w, w->display->buttons[i].key);
            return;
        }
}

static cpVect mouse_point(void) {
    SDL_Point mouse;
    SDL_GetMouseState(&mouse.x, &mouse.y);
    return cpv(mouse.x, mouse.y);
}

static bool repeats(SDL_Keycode key) {
    return key == SDLK_n || key == SDLK_PAGEUP || key == SDLK_PAGEDOWN;
}

static void handle(window *w, const SDL_Event *event) {
    if (event->type == SDL_QUIT)
        w->quit = true;
    else if (event->type == SDL_KEYDOWN && (!event->key.repeat || repeats(event->key.keysym.sym)))
        press(w, event->key.keysym.sym);
    else if (event->type == SDL_MOUSEBUTTONDOWN && event->button.button == SDL_BUTTON_LEFT)
        click(w, cpv(event->button.x, event->button.y));
    else if (event->type == SDL_MOUSEBUTTONUP && event->button.button == SDL_BUTTON_LEFT)
        w->user.dragging = false;
    else if (event->type == SDL_MOUSEMOTION && event->motion.state & (SDL_BUTTON_RMASK | SDL_BUTTON_MMASK))
        display_pan(w->display, w->session, cpv(event->motion.xrel, event->motion.yrel));
    else if (event->type == SDL_MOUSEWHEEL)
        display_zoom(w->display, w->session, mouse_point(), cpfpow(ZOOM_STEP, event->wheel.preciseY));
}

static void advance(window *w, double elapsed) {
    session *s = w->session;
    w->ticks_due = cpfmin(w->ticks_due + elapsed * TICKS_A_SECOND, MAX_TICKS_A_FRAME);
    int due = (int)w->ticks_due;
    w->ticks_due -= due;
    w->user.ticks = due;
    bool rewinding = s->scene->rewinds && key_held(&w->user, SDLK_z);
    w->user.pointer = display_to_world(w->display, s, mouse_point());
    if (s->scene->input && !rewinding)
        s->scene->input(&s->stage, &w->user);
    w->user = (controls){.dragging = w->user.dragging};

    if (rewinding && due > 0)
        session_rewind(s, due * REWIND_SPEED);
    for (int left = w->paused ? w->single_steps : due; left > 0 && !rewinding && !session_over(s); left--)
        session_step(s);
    if (w->single_steps > 0)
        printf("stepped to tick %lld\n", (long long)weft_now(s->stage.world));
    w->single_steps = 0;
    s->stage.blend = w->paused || rewinding ? 1 : w->ticks_due;
    w->display->banner = w->paused ? "paused" : NULL;
    if (rewinding)
        w->display->banner = "rewinding";
}

static bool present(window *w) {
    int pixels = 0;
    SDL_GetWindowSize(w->handle, &w->display->width, &w->display->height);
    SDL_GetRendererOutputSize(w->renderer, &pixels, NULL);
    cpFloat density = cpfmax((cpFloat)pixels / w->display->width, 1);
    if (cpfabs(density - w->density) > 0.01) {
        canvas_destroy(w->canvas);
        w->canvas = canvas_create(w->renderer, density);
        w->density = density;
    }
    if (!w->canvas)
        return false;
    /* A window manager may ignore the least size. */
    w->display->width = SDL_max(w->display->width, MIN_WIDTH);
    w->display->height = SDL_max(w->display->height, MIN_HEIGHT);
    show_notice(w, &w->session->stage);
    if (seconds_now() > w->notice_ends)
        w->display->notice[0] = '\0';
    display_draw(w->display, w->session, w->canvas);
    SDL_RenderPresent(w->renderer);
    return true;
}

static bool run_frames(window *w) {
    SDL_SetWindowMinimumSize(w->handle, MIN_WIDTH, MIN_HEIGHT);
    name_window(w);
    printf("opened %s\n", w->session->scene->name);
    double last = seconds_now();
    while (!w->quit && !session_over(w->session)) {
        if (!present(w))
            return false;
        double spare = last + MIN_FRAME_SECONDS - seconds_now();
        if (spare > 0)
            SDL_Delay((Uint32)ceil(1000 * spare));
        for (SDL_Event event; !w->quit && SDL_PollEvent(&event);)
            handle(w, &event);
        double now = seconds_now();
        if (w->session && !w->session->stage.failed)
            advance(w, now - last);
        last = now;
    }
    return true;
}

bool window_run(session **current, display *d) {
    window w = {.session = *current, .display = d, .paused = (*current)->settings->paused};
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    w.handle = SDL_CreateWindow("Weft", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, d->width, d->height,
                                SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    w.renderer = w.handle ? SDL_CreateRenderer(w.handle, -1, SDL_RENDERER_PRESENTVSYNC) : NULL;
    bool ran = w.renderer && run_frames(&w);
    if (!ran)
        complain("cannot show a window: %s; --headless needs none", SDL_GetError());
    canvas_destroy(w.canvas);
    if (w.renderer)
        SDL_DestroyRenderer(w.renderer);
    if (w.handle)
        SDL_DestroyWindow(w.handle);
    *current = w.session;
    return ran && w.session;
}
