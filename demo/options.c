#include "options.h"

#include "display.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <popt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_OPTIONS 96
#define MAX_GROUPS 16
#define DEFAULT_BATCH_SIZE 20

typedef struct known_option {
    const option *option;
    const scene *owner; /* NULL for an option of the frame. */
    bool given;
} known_option;

/* The options as popt wants them: a table of groups, one for the frame and one for each scene. */
typedef struct catalogue {
    known_option known[MAX_OPTIONS];
    struct poptOption rows[MAX_OPTIONS + MAX_GROUPS];
    struct poptOption groups[MAX_GROUPS + 2];
    char titles[MAX_GROUPS][48];
    int known_count, row_count, group_count;
} catalogue;

static char *texts[MAX_OPTIONS];

bool complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("weft_demo: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    return false;
}

static void add_group(catalogue *all, const option *options, const scene *owner) {
    char *title = all->titles[all->group_count];
    (void)snprintf(title, sizeof all->titles[0], "Options of %s:", owner ? owner->name : "every scene");
    all->groups[all->group_count++] = (struct poptOption){
        .argInfo = POPT_ARG_INCLUDE_TABLE, .arg = &all->rows[all->row_count], .descrip = title};
    for (const option *o = options; o->name; o++) {
        all->known[all->known_count++] = (known_option){.option = o, .owner = owner};
        all->rows[all->row_count++] =
            (struct poptOption){.longName = o->name,
                                .argInfo = o->flag ? POPT_ARG_NONE : POPT_ARG_STRING,
                                .val = all->known_count,
                                .descrip = o->help,
                                .argDescrip = o->argument};
    }
    all->row_count++; /* A zero row ends the group. */
}

static bool store_number(const option *o, const char *text) {
    uint64_t least = o->bits ? 0 : (uint64_t)o->least;
    uint64_t most = o->bits ? UINT64_MAX : (uint64_t)o->most;
    char *end = NULL;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (end == text || *end || errno || strchr(text, '-') || value < least || value > most)
        return complain("--%s is \"%s\"; it must be a whole number from %" PRIu64 " to %" PRIu64, o->name,
                        text, least, most);
    if (o->bits)
        *o->bits = value;
    else
        *o->number = (int)value;
    return true;
}

static bool store(const option *o, const char *text) {
    if (o->flag)
        *o->flag = true;
    else if (!o->text)
        return store_number(o, text);
    else if (*text)
        *o->text = text;
    else
        return complain("--%s is empty; it needs a %s", o->name, o->argument);
    return true;
}

static const char *scene_names(void) {
    static char names[256];
    names[0] = '\0';
    for (const scene *const *s = all_scenes; *s; s++) {
        SDL_strlcat(names, s == all_scenes ? "" : ", ", sizeof names);
        SDL_strlcat(names, (*s)->name, sizeof names);
    }
    return names;
}

static bool choose_scene(settings *chosen, poptContext context) {
    const char *name = poptGetArg(context);
    if (poptPeekArg(context))
        return complain("\"%s\" is one word too many: name one scene", poptPeekArg(context));
    for (const scene *const *s = all_scenes; *s; s++)
        if (!name || SDL_strcasecmp(name, (*s)->name) == 0) {
            chosen->scene = *s;
            return true;
        }
    return complain("there is no scene \"%s\"; the scenes are %s", name, scene_names());
}

static bool read_arguments(settings *chosen, catalogue *all, poptContext context) {
    int found = 0;
    while ((found = poptGetNextOpt(context)) > 0) {
        int index = found - 1;
        free(texts[index]);
        texts[index] = poptGetOptArg(context);
        all->known[index].given = true;
        if (!store(all->known[index].option, texts[index]))
            return false;
    }
    if (found < -1)
        return complain("%s: %s; --help lists the options", poptBadOption(context, 0), poptStrerror(found));
    return choose_scene(chosen, context);
}

static bool fit_the_scene(const settings *chosen, const catalogue *all) {
    for (int i = 0; i < all->known_count; i++) {
        const known_option *k = &all->known[i];
        if (k->given && k->owner && k->owner != chosen->scene)
            return complain("--%s is an option of %s, not of %s", k->option->name, k->owner->name,
                            chosen->scene->name);
    }
    if ((chosen->save || chosen->load) && !chosen->scene->types)
        return complain("%s cannot be saved or loaded", chosen->scene->name);
    return true;
}

static void print_help(poptContext context) {
    poptSetOtherOptionHelp(context, "[SCENE] [OPTION...]");
    poptPrintHelp(context, stdout, 0);
    printf("\nScenes: %s.\nThe default is %s. The window lists its keys.\n", scene_names(),
           all_scenes[0]->name);
}

bool options_parse(settings *chosen, int argc, const char **argv) {
    *chosen = (settings){.ticks = TICKS_NOT_GIVEN,
                         .workers = SDL_min(SDL_GetCPUCount() - 1, WEFT_MAX_WORKERS),
                         .batch_size = DEFAULT_BATCH_SIZE,
                         .seed = 1,
                         .width = 1360,
                         .height = 800,
                         .zoom = 100};
    bool help = false;
    const option common[] = {
        {"headless", NULL, "Open no window: run, then print a summary", .flag = &chosen->headless},
        {"ticks", "N", "Stop after N ticks (headless: 600)", .number = &chosen->ticks, 0, INT_MAX},
        {"workers", "N", "Worker threads; 0 for none (one per spare core)", .number = &chosen->workers, 0,
         WEFT_MAX_WORKERS},
        {"batch-size", "N", "Queries in a batch (20)", .number = &chosen->batch_size, 1, WEFT_MAX_BATCH_SIZE},
        {"seed", "N", "Seed of the random generator (1)", .bits = &chosen->seed},
        {"screenshot", "FILE", "Write a PNG at the end", .text = &chosen->screenshot},
        {"save", "FILE", "Save the world at the end", .text = &chosen->save},
        {"load", "FILE", "Start from a save of the same scene", .text = &chosen->load},
        {"hashes", NULL, "Print the hash of every tick", .flag = &chosen->hashes},
        {"check", NULL, "Turn on check_replay and check_writes; slow", .flag = &chosen->check},
        {"paused", NULL, "Open the window paused", .flag = &chosen->paused},
        {"width", "N", "Of the window or the PNG (1360)", .number = &chosen->width, MIN_WIDTH, MAX_SIDE},
        {"height", "N", "Of the window or the PNG (800)", .number = &chosen->height, MIN_HEIGHT, MAX_SIDE},
        {"zoom", "PERCENT", "Of the first view (100)", .number = &chosen->zoom, MIN_ZOOM, MAX_ZOOM},
        {"help", NULL, "Show this", .flag = &help},
        {0}};
    catalogue all = {0};
    add_group(&all, common, NULL);
    for (const scene *const *s = all_scenes; *s; s++)
        if ((*s)->options)
            add_group(&all, (*s)->options, *s);
    poptContext context = poptGetContext("weft_demo", argc, argv, all.groups, POPT_CONTEXT_NO_EXEC);
    bool parsed = read_arguments(chosen, &all, context) && fit_the_scene(chosen, &all);
    if (parsed && help)
        print_help(context);
    poptFreeContext(context);
    if (parsed && help)
        exit(EXIT_SUCCESS);
    return parsed;
}

void options_free(void) {
    for (int i = 0; i < MAX_OPTIONS; i++) {
        free(texts[i]);
        texts[i] = NULL;
    }
}
