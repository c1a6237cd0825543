/* Uses a fiber's stack in the way that the argument names. An overflow ends the program, so each way is a
 * test of its own, which reads the output. */
#include "fiber/fiber.h"

#include <stdio.h>
#include <stdlib.h>

enum { STACK_SIZE = 64 * 1024, FRAME_SIZE = 1024, TOO_DEEP = STACK_SIZE / FRAME_SIZE + 4 };

struct fiber_task {
    fiber_stack stack;
    int depth;
    bool fills, waits;
    double result;
};

static int descend(fiber_task *t, int depth) {
    volatile char frame[FRAME_SIZE];
    for (int i = 0; i < (t->fills ? FRAME_SIZE : 1); i++)
        frame[i] = 1;
    if (depth == 0 && t->waits)
        fiber_suspend(&t->stack);
    return (depth ? descend(t, depth - 1) : 0) + frame[0];
}

static void with_large_frames(fiber_task *t) {
    t->result = descend(t, t->depth);
}

/* Its locals are the engine's until it waits. Only then do they need room on the fiber's stack. */
static double descend_in_registers(fiber_task *t, int depth, double a, double b, double c) {
    if (depth == 0) {
        fiber_suspend(&t->stack);
        return 0;
    }
    return ((descend_in_registers(t, depth - 1, b, c, a) + a) * b) / c;
}

static void with_no_frames(fiber_task *t) {
    t->result = descend_in_registers(t, t->depth, t->depth, 2, 3);
}

static void in_one_leap(fiber_task *t) {
    volatile char frame[4 * STACK_SIZE];
    frame[t->depth] = 1;
    t->result = frame[t->depth];
}

/* These fibers always wait at one depth, so an image that grows has leaked some of the stack. */
static void run(fiber_task *t, void (*entry)(fiber_task *t)) {
    if (!fiber_stack_open(&t->stack, STACK_SIZE, fiber_best_backend()))
        exit(EXIT_FAILURE);
    size_t first = fiber_start(&t->stack, entry, t);
    for (size_t size = first; size;) {
        unsigned char *image = malloc(size);
        if (!image || size != first)
            exit(EXIT_FAILURE);
        fiber_save(&t->stack, image);
        size = fiber_resume(&t->stack, image, size);
        free(image);
    }
    fiber_stack_close(&t->stack);
}

static void around_another_fiber(fiber_task *t) {
    for (int turn = 0; turn < 3; turn++) {
        static fiber_task inner = {.depth = TOO_DEEP - 16, .fills = true, .waits = true};
        run(&inner, with_large_frames);
        fiber_suspend(&t->stack);
        t->result += inner.result;
    }
}

int main(int argc, char **argv) {
    static const struct way {
        const char *name;
        void (*entry)(fiber_task *t);
        fiber_task task;
    } ways[] = {
        {"fits", around_another_fiber},
        {"returns", with_large_frames, {.depth = TOO_DEEP, .fills = true}},
        {"waits", with_large_frames, {.depth = TOO_DEEP, .waits = true}},
        {"unwinds", with_no_frames, {.depth = 2000}},
        {"leaps", in_one_leap},
    };
    for (size_t i = 0; argc == 2 && i < sizeof ways / sizeof ways[0]; i++) {
        if (strcmp(argv[1], ways[i].name) == 0) {
            fiber_task t = ways[i].task;
            run(&t, ways[i].entry);
            printf("The fiber ended with %g.\n", t.result);
            return EXIT_SUCCESS;
        }
    }
    return 2;
}
