/* The command line: the frame's options, and those of the scene that it names. */
#ifndef DEMO_OPTIONS_H
#define DEMO_OPTIONS_H

#include "scene.h"

#define EXIT_USAGE 2
#define TICKS_NOT_GIVEN (-1)

typedef struct settings {
    const scene *scene;
    bool headless, paused, check, hashes;
    int ticks;
    int workers; /* 0 is no threads. */
    int batch_size;
    uint64_t seed;
    int width, height, zoom;
    const char *screenshot, *save, *load;
} settings;

/* False, after saying why, if the command line is wrong. --help prints and exits. */
bool options_parse(settings *chosen, int argc, const char **argv);
/* Frees the texts that the options point to. */
void options_free(void);

/* One line on stderr, under the program's name. Returns false. */
PRINTF_LIKE(1) bool complain(const char *format, ...);

#endif
