/* The stress program: its options, the supervision of each trial, and the closing table. */
#include "trial.h"

#include <errno.h>
#include <inttypes.h>
#include <popt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, MOST_SECONDS = 1000000, PATIENCE_SECONDS = 300, SECONDS_PER_LOG_LINE = 10 };

static const struct part {
    const char *name;
    void (*run)(trial *t);
    double share; /* Of the time, when all run. */
} parts[] = {
    {"scale", stress_scale, 0.25}, {"chaos", stress_chaos, 0.3},        {"memory", stress_memory, 0.25},
    {"soak", stress_soak, 0.15},   {"runaways", stress_runaways, 0.05},
};

enum { PART_COUNT = sizeof parts / sizeof *parts };

typedef struct options {
    double seconds;
    long long seed;
    const struct part *only;
} options;

static bool read_arguments(poptContext context, options *o) {
    int result = poptGetNextOpt(context);
    const char *name = poptGetArg(context);
    for (int i = 0; name && i < PART_COUNT; i++) {
        if (strcmp(name, parts[i].name) == 0)
            o->only = &parts[i];
    }
    if (result < -1)
        (void)fprintf(stderr, "stress: %s: %s\n", poptBadOption(context, 0), poptStrerror(result));
    else if (name && !o->only)
        (void)fprintf(stderr, "stress: there is no trial named \"%s\"; --help lists them\n", name);
    else if (poptPeekArg(context))
        (void)fprintf(stderr, "stress: name one trial, or none to run them all\n");
    else if (!(o->seconds > 0 && o->seconds <= (double)MOST_SECONDS))
        (void)fprintf(stderr, "stress: --seconds must be above 0 and at most %d\n", MOST_SECONDS);
    else if (o->seed < 0)
        (void)fprintf(stderr, "stress: --seed must be 0 or more\n");
    else
        return true;
    return false;
}

static bool parse_options(int argc, const char **argv, options *o) {
    const struct poptOption table[] = {
        {"seconds", 0, POPT_ARG_DOUBLE | POPT_ARGFLAG_SHOW_DEFAULT, &o->seconds, 0,
         "about how long to run in all", "N"},
        {"seed", 0, POPT_ARG_LONGLONG | POPT_ARGFLAG_SHOW_DEFAULT, &o->seed, 0,
         "the seed of each trial's first round", "N"},
        POPT_AUTOHELP POPT_TABLEEND,
    };
    poptContext context = poptGetContext("stress", argc, argv, table, 0);
    poptSetOtherOptionHelp(context, "[scale | chaos | memory | soak | runaways] [OPTION...]");
    bool valid = read_arguments(context, o);
    poptFreeContext(context);
    return valid;
}

/* Shows progress until the child ends, and returns how it ended. */
static int watch(const char *name, const trial *t, pid_t child, bool *hung) {
    bool terminal = isatty(STDOUT_FILENO);
    int status = 0;
    for (int shown = -1; waitpid(child, &status, WNOHANG) == 0;) {
        double elapsed = wall_seconds() - t->started;
        int due = (int)elapsed / (terminal ? 1 : SECONDS_PER_LOG_LINE);
        if (due > shown) {
            printf("%-9s %4.0f of about %.0f s%c", name, elapsed, t->seconds, terminal ? '\r' : '\n');
            (void)fflush(stdout);
            shown = due;
        }
        if (elapsed > 2 * t->seconds + (double)PATIENCE_SECONDS) {
            *hung = true;
            kill(child, SIGKILL);
        }
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    }
    return status;
}

static void supervise(const struct part *part, trial *t) {
    (void)fflush(stdout);
    t->started = wall_seconds();
    pid_t child = fork();
    if (child == 0) {
        /* A debug build of Chipmunk greets each process. */
        trial_check(t, freopen("/dev/null", "w", stdout) != NULL);
        part->run(t);
        exit(EXIT_SUCCESS); /* NOLINT(concurrency-mt-unsafe): the sanitizers report at exit. */
    }
    if (!trial_expect(t, child > 0, "cannot start a process: error %d", errno))
        return;
    bool hung = false;
    int status = watch(part->name, t, child, &hung);
    trial_expect(t, !hung, "it hung, and was stopped");
    trial_expect(t, !WIFSIGNALED(status), "it crashed with signal %d", WTERMSIG(status));
    trial_expect(t, status == 0, "it ended with status %d; see the messages above", WEXITSTATUS(status));
    printf("%-9s %-6s after %.1f s          \n", part->name, t->fault[0] ? "FAILED" : "held",
           wall_seconds() - t->started);
}

/* Returns whether every trial that ran held. */
static bool print_table(const trial *trials) {
    int ran = 0;
    int held = 0;
    printf("\n%-9s %-7s %s\n", "trial", "result", "what");
    for (int i = 0; i < PART_COUNT; i++) {
        const trial *t = &trials[i];
        for (int line = 0; line < t->finding_count; line++)
            printf("%-9s %-7s %s\n", parts[i].name, "held", t->findings[line]);
        if (t->fault[0]) {
            printf("%-9s %-7s %s\n", parts[i].name, "FAILED", t->fault);
            printf("%-17s repeat it: ./run stress %s --seconds %g --seed %" PRIu64 "\n", "", parts[i].name,
                   t->seconds, t->seed);
        }
        ran += t->seconds > 0;
        held += t->seconds > 0 && !t->fault[0];
    }
    printf("\n%d of %d held\n", held, ran);
    return held == ran;
}

int main(int argc, const char **argv) {
    options o = {.seconds = 60, .seed = 1};
    if (!parse_options(argc, argv, &o))
        return EXIT_USAGE;
    trial *trials =
        mmap(NULL, PART_COUNT * sizeof *trials, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (trials == MAP_FAILED) {
        perror("stress");
        return EXIT_FAILURE;
    }
    for (int i = 0; i < PART_COUNT; i++) {
        if (o.only && o.only != &parts[i])
            continue;
        trials[i] = (trial){.seed = (uint64_t)o.seed, .seconds = o.seconds * (o.only ? 1 : parts[i].share)};
        supervise(&parts[i], &trials[i]);
    }
    return print_table(trials) ? EXIT_SUCCESS : EXIT_FAILURE;
}
