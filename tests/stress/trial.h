/* One part of the stress program. A trial runs in a process of its own, so that a crash or a hang is a
 * failure like any other, and this struct lies in memory that the two processes share. */
#ifndef WEFT_STRESS_TRIAL_H
#define WEFT_STRESS_TRIAL_H

#include <weft/weft.h>

enum { TRIAL_MOST_FINDINGS = 8 };

typedef struct trial {
    uint64_t seed; /* The seed of the round under way: starting from this seed repeats that round first. */
    double seconds, started;
    char findings[TRIAL_MOST_FINDINGS][160]; /* What held. */
    int finding_count;
    char fault[768]; /* Empty while all holds. */
} trial;

double wall_seconds(void);
/* Whether nothing has failed, and less than this share of the time has gone. */
bool trial_goes_on(const trial *t, double share);
void trial_found(trial *t, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Records the first failure. Returns `holds`. */
bool trial_expect(trial *t, bool holds, const char *format, ...) __attribute__((format(printf, 3, 4)));
#define trial_check(t, condition) \
    trial_expect(t, condition, "%s:%d: %s is false", __func__, __LINE__, #condition)

/* What on_error has received. */
typedef struct complaints {
    size_t count;
    weft_status last;
} complaints;

/* Makes a world that fills in `heard`; if that is NULL, any error fails the trial. Exits if the world cannot
 * be made. */
weft_world *trial_world(trial *t, weft_world_def def, complaints *heard);

void stress_scale(trial *t);
void stress_chaos(trial *t);
void stress_memory(trial *t);
void stress_soak(trial *t);
void stress_runaways(trial *t);
/* A part of stress_memory. */
void stress_thread_creation(trial *t);

#endif
