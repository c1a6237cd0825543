/* The shared stack, as fiber.h and the back ends see it. */
#ifndef WEFT_FIBER_STACK_H
#define WEFT_FIBER_STACK_H

#include "platform/stacks.h"
#include "platform/valgrind.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum fiber_backend { FIBER_ASSEMBLY, FIBER_PORTABLE } fiber_backend;

/* Defined by the caller. */
typedef struct fiber_task fiber_task;

/* Never moved while open: images hold its address. */
typedef struct fiber_stack {
    void *host_pc, *host_sp, *host_fp; /* The assembly knows the places of these, and of low. */
    unsigned char *low, *top;          /* The part in use. */
    void (*leave)(struct fiber_stack *s);
    bool direct; /* The assembly back end, and no debugging tool to keep informed. */
    bool ended;

    fiber_backend backend;
    void (*entry)(fiber_task *task);
    fiber_task *task;
    unsigned char *bottom; /* The bottom of the usable part. The guard region lies below. */
    size_t size;
    size_t tsan_calls; /* How many calls the fiber had open when it suspended. */
    bool on_valgrind;
    valgrind_stack_id valgrind_id;
    os_jump_target host, root;  /* For the portable back end. */
    os_signal_mask signal_mask; /* For the same: the thread's mask, kept here during a jump. */
} fiber_stack;

#endif
