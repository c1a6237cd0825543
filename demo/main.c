#include "window.h"

#include <stdio.h>
#include <stdlib.h>

#define HEADLESS_TICKS 600

static void run_headless(session *s) {
    if (s->settings->ticks == TICKS_NOT_GIVEN && !s->stage.real_time)
        s->settings->ticks = HEADLESS_TICKS;
    double start = seconds_now();
    /* SDL turns SIGINT and SIGTERM into a request to quit, so an interrupted run still has its summary. */
    while (!session_over(s) && !SDL_QuitRequested()) {
        if (s->scene->autoplay)
            s->scene->autoplay(&s->stage);
        session_step(s);
        double early = start + (double)s->ticks / TICKS_A_SECOND - seconds_now();
        if (s->stage.real_time && early > 0)
            SDL_Delay((Uint32)(1000 * early));
    }
}

static bool finish(session *s, display *d) {
    const settings *options = s->settings;
    bool saved = !options->save || s->scene != options->scene || session_save(s, options->save) ||
                 complain("%s", s->problem);
    d->notice[0] = '\0';
    bool drawn = !options->screenshot || display_write_png(d, s, options->screenshot);
    session_print_summary(s);
    return saved && drawn;
}

static bool run(settings options) {
    char picture[64];
    if (SDL_Init(SDL_INIT_EVENTS) != 0)
        return complain("%s", SDL_GetError());
    if (!options.headless && !window_possible()) {
        puts("There is no display, so the demo runs headless.");
        options.headless = true;
        (void)snprintf(picture, sizeof picture, "weft-%s.png", options.scene->name);
        options.screenshot = options.screenshot ? options.screenshot : picture;
    }
    display d = {.width = options.width, .height = options.height, .zoom = options.zoom / 100.0};
    session *s = session_open(options.scene, &options);
    bool well = s && !s->stage.failed;
    if (well && options.load)
        well = session_load(s, options.load) || complain("%s", s->problem);
    if (well && options.headless)
        run_headless(s);
    else if (well)
        well = window_run(&s, &d);
    well = well && !s->stage.failed && finish(s, &d);
    session_close(s);
    SDL_Quit();
    return well;
}

/* On Windows SDL renames main, and calls it with the arguments in UTF-8. */
int main(int argc, char **argv) {
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    settings options;
    int status = EXIT_USAGE;
    if (options_parse(&options, argc, (const char **)argv))
        status = run(options) ? EXIT_SUCCESS : EXIT_FAILURE;
    options_free();
    return status;
}
