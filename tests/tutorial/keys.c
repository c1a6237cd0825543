/* Plays the tutorial's game. The build puts end_frame() in place of the game's one SDL_Delay(), so keys come
 * at exact frames, and no frame waits. KEYS lists them in order: "5+Up 9-Up" holds Up from frame 5 to
 * frame 9. */
#include <SDL.h>
#include <stdio.h>
#include <stdlib.h>

static _Noreturn void fail(const char *why, const char *detail) {
    fprintf(stderr, "%s: %s\n", why, detail);
    exit(1);
}

/* The bottom row of the window is floor, and the middle of the top row is sky. */
static void check_picture(void) {
    SDL_Window *window = SDL_GetWindowFromID(1);
    int width = 0, height = 0;
    SDL_GetWindowSize(window, &width, &height);
    Uint32 pixels[2] = {0};
    for (int i = 0; i < 2; i++) {
        SDL_Rect place = {width / 2, i * (height - 1), 1, 1};
        if (SDL_RenderReadPixels(SDL_GetRenderer(window), &place, SDL_PIXELFORMAT_RGBA8888, &pixels[i], 4))
            fail("cannot read the window", SDL_GetError());
    }
    if (pixels[0] == pixels[1])
        fail("the level is not drawn", "the floor has the sky's colour");
}

void end_frame(Uint32 milliseconds) {
    static const char *keys;
    static long frame;
    if (!keys && !(keys = getenv("KEYS")))
        fail("KEYS", "it is not set");
    for (char *rest = NULL; strtol(keys, &rest, 10) <= frame;) {
        char sign = 0, name[16];
        int length = 0;
        if (sscanf(rest, "%c%15s%n", &sign, name, &length) != 2)
            fail("KEYS must end with Escape", keys);
        SDL_Event event = {.key = {.type = sign == '+' ? SDL_KEYDOWN : SDL_KEYUP}};
        event.key.keysym.scancode = SDL_GetScancodeFromName(name);
        if (event.key.keysym.scancode == SDL_SCANCODE_UNKNOWN)
            fail("there is no such key", name);
        SDL_PushEvent(&event);
        keys = rest + length;
        if (event.key.keysym.scancode == SDL_SCANCODE_ESCAPE) {
            check_picture();
            break;
        }
    }
    frame++;
    (void)milliseconds;
}
