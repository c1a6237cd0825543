/* One scene at work, with or without a window: its ticks and their times, its saves and its summary. */
#ifndef DEMO_SESSION_H
#define DEMO_SESSION_H

#include "options.h"

#define TICKS_A_SECOND 60
#define GRAPH_TICKS 120
#define MAX_READOUT_ROWS 24

typedef struct readout_row {
    char label[40], value[48];
} readout_row;

struct readout {
    readout_row rows[MAX_READOUT_ROWS];
    int count;
};

typedef struct session {
    const scene *scene;
    settings *settings;
    stage stage;
    /* The ticks taken in this session, whatever a rewind or a load did to the world's clock. */
    int64_t ticks;
    double seconds;                   /* The time that those ticks took. */
    double tick_seconds[GRAPH_TICKS]; /* The latest, by `ticks` modulo the length. */
    uint64_t queries, batches, worker_batches;
    size_t restarted; /* Scripts that the last load could not continue. */
    bool loaded;
    char problem[512]; /* Why the last save or load failed. */
} session;

/* NULL when memory runs out. If the scene cannot open, its stage has failed, and holds the cause. */
session *session_open(const scene *chosen, settings *options);
void session_close(session *s);

void session_step(session *s);
void session_rewind(session *s, int ticks);
/* Gives the world the settings' workers and batch size. */
bool session_retune(session *s);
/* Marks the world as this scene's and level's, if the scene can be saved. */
bool session_label(session *s);
/* A world's `on_error`. The errors of a save or a load are left to the two calls below. */
void session_hear_error(void *user, weft_status status, const char *message);
/* These two give a notice, or fill `problem` and change nothing. */
bool session_save(session *s, const char *path);
bool session_load(session *s, const char *path);

/* Whether the session has finished, failed or taken the ticks that were asked for. */
bool session_over(const session *s);
void session_print_summary(session *s);

double seconds_now(void);

#endif
