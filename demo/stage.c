/* What scene.h offers a scene. */
#include "session.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void stage_notice(stage *s, const char *format, ...) {
    if (s->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(s->notice, sizeof s->notice, format, arguments);
    va_end(arguments);
    puts(s->notice);
}

bool stage_fail(stage *s, const char *format, ...) {
    if (s->failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(s->notice, sizeof s->notice, format, arguments);
    va_end(arguments);
    complain("%s", s->notice);
    s->failed = true;
    return false;
}

bool stage_create_world(stage *s) {
    s->world = weft_world_create(&s->def);
    return s->world || stage_fail(s, "%s", weft_last_error());
}

void readout_add(readout *out, const char *label, const char *format, ...) {
    if (out->count == MAX_READOUT_ROWS)
        return;
    readout_row *row = &out->rows[out->count++];
    (void)snprintf(row->label, sizeof row->label, "%s", label);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(row->value, sizeof row->value, format, arguments);
    va_end(arguments);
}

void readout_count(readout *out, const char *label, uint64_t count) {
    char digits[24];
    char grouped[32];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    int used = 0;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            grouped[used++] = ',';
        grouped[used++] = digits[i];
    }
    readout_add(out, label, "%.*s", used, grouped);
}

bool key_pressed(const controls *user, SDL_Keycode key) {
    for (int i = 0; i < user->press_count; i++)
        if (user->presses[i] == key)
            return true;
    return false;
}

bool key_held(const controls *user, SDL_Keycode key) {
    return key_pressed(user, key) || SDL_GetKeyboardState(NULL)[SDL_GetScancodeFromKey(key)];
}

static cpFloat either_held(const controls *user, SDL_Keycode arrow, SDL_Scancode letter) {
    return key_held(user, arrow) || key_held(user, SDL_GetKeyFromScancode(letter)) ? 1 : 0;
}

cpVect key_direction(const controls *user) {
    return cpv(either_held(user, SDLK_RIGHT, SDL_SCANCODE_D) - either_held(user, SDLK_LEFT, SDL_SCANCODE_A),
               either_held(user, SDLK_UP, SDL_SCANCODE_W) - either_held(user, SDLK_DOWN, SDL_SCANCODE_S));
}
