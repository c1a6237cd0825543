/* Saving and loading a session. A save holds no walls of the host's and none of the options, so an object
 * in the world records which scene and level it belongs to. */
#include "props.h"
#include "session.h"

#include <stdio.h>
#include <string.h>

#define MAX_TYPES 64

typedef struct label {
    char scene[16];
    uint64_t level;
} label;

static const weft_member label_members[] = {WEFT_MEMBER(label, scene, WEFT_MEMBER_BYTES),
                                            WEFT_MEMBER(label, level, WEFT_MEMBER_UINT)};
static const weft_type label_type = {.name = "demo label", WITH_MEMBERS(label, label_members)};

static bool expecting_errors;
/* The error of the first script that strayed in a load. It is shown only if the save proves to be of this
 * scene and level. */
static char first_stray[512];

static label label_of(const session *s) {
    label own = {.level = s->stage.level};
    SDL_strlcpy(own.scene, s->scene->name, sizeof own.scene);
    return own;
}

bool session_label(session *s) {
    label own = label_of(s);
    return !s->scene->types || weft_spawn(s->stage.world, &label_type, &own);
}

void session_hear_error(void *user, weft_status status, const char *message) {
    (void)user;
    if (!expecting_errors)
        complain("%s", message);
    else if (status == WEFT_ERR_DESYNC && !first_stray[0])
        SDL_strlcpy(first_stray, message, sizeof first_stray);
}

static bool attempt(session *s, weft_status status) {
    expecting_errors = false;
    if (status != WEFT_OK)
        SDL_strlcpy(s->problem, weft_last_error(), sizeof s->problem);
    return status == WEFT_OK;
}

bool session_save(session *s, const char *path) {
    expecting_errors = true;
    if (!attempt(s, weft_save(s->stage.world, path)))
        return false;
    stage_notice(&s->stage, "saved %s", path);
    return true;
}

/* Lists the types of every scene, so that another scene's save loads far enough for its label to be
 * checked. */
static size_t list_types(const weft_type **types) {
    size_t count = 0;
    types[count++] = &label_type;
    for (const scene *const *each = all_scenes; *each; each++)
        for (const weft_type *const *type = (*each)->types; type && *type && count < MAX_TYPES; type++) {
            size_t place = 0;
            while (place < count && types[place] != *type)
                place++;
            types[place] = *type;
            count += place == count;
        }
    return count;
}

static bool label_fits(session *s, const char *path) {
    weft_object *object = weft_next(s->stage.world, &label_type, NULL);
    const label *found = object ? weft_read(s->stage.world, object) : NULL;
    label own = label_of(s);
    if (!found || memcmp(found->scene, own.scene, sizeof own.scene) != 0)
        (void)snprintf(s->problem, sizeof s->problem, "%s is not a save of %s", path, own.scene);
    else if (found->level != own.level)
        (void)snprintf(s->problem, sizeof s->problem,
                       "%s is of another level; give the options that it was saved with", path);
    else
        return true;
    return false;
}

bool session_load(session *s, const char *path) {
    weft_world *w = s->stage.world;
    const weft_type *types[MAX_TYPES];
    size_t count = list_types(types);
    expecting_errors = true;
    first_stray[0] = '\0';
    weft_layer *before = weft_fork(w);
    if (!attempt(s, before ? weft_load(w, path, types, count) : weft_last_status()) || !label_fits(s, path)) {
        if (before)
            weft_promote(w, before);
        return false;
    }
    weft_drop(w, before);
    s->loaded = true;
    s->restarted = weft_get_stats(w).restarted;
    if (first_stray[0])
        complain("%s", first_stray);
    if (s->scene->loaded)
        s->scene->loaded(&s->stage);
    if (s->restarted)
        stage_notice(&s->stage, "loaded %s; scripts that start again: %zu", path, s->restarted);
    else
        stage_notice(&s->stage, "loaded %s", path);
    return true;
}
