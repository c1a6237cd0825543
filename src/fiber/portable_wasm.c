/* The portable back end on WebAssembly, where no program can read or switch the stack of calls.
 *
 * Binaryen's Asyncify rewrites the program at the link, so that a chain of calls can unwind into a buffer,
 * and later rewind from it. Only locals whose address is taken lie on the stack in memory. A fiber that
 * leaves unwinds into the free part of that stack, and the result is then pushed onto the stack. So an image
 * is the used part of the stack, as on every other processor. The host's own calls never unwind.
 *
 * Asyncify leaves a function as it is if that function calls one of the four imports below. Two functions
 * here do. If one of them were inlined, its caller could not unwind. Binaryen ignores `noinline`, so both are
 * called through volatile pointers. */
#include "fiber/portable.h"

#include "fiber/fiber.h"
#include "platform/stacks_wasm.h"

/* Lies at the bottom of the stack during a switch. Unwinding raises `position`, and rewinding lowers it. */
typedef struct unwind_buffer {
    unsigned char *position, *end;
    _Alignas(FIBER_IMAGE_ALIGNMENT) unsigned char bytes[];
} unwind_buffer;

#define ASYNCIFY(name) __attribute__((import_module("asyncify"), import_name(name)))
ASYNCIFY("start_unwind") void start_unwind(unwind_buffer *buffer);
ASYNCIFY("stop_unwind") void stop_unwind(void);
ASYNCIFY("start_rewind") void start_rewind(unwind_buffer *buffer);
ASYNCIFY("stop_rewind") void stop_rewind(void);

/* Lies at the top of the stack, and so in every image. */
typedef struct portable_context {
    /* A rewind must begin with the call that the fiber began with. */
    _Alignas(FIBER_IMAGE_ALIGNMENT) void (*entry)(fiber_task *task);
    size_t unwound; /* How many bytes were pushed, or 0 while the fiber runs. */
} portable_context;

static portable_context *context_of(const fiber_stack *s) {
    return (portable_context *)s->top - 1;
}

static unwind_buffer *buffer_of(const fiber_stack *s) {
    return (unwind_buffer *)s->bottom;
}

static size_t padded(size_t size) {
    return (size + FIBER_IMAGE_ALIGNMENT - 1) / FIBER_IMAGE_ALIGNMENT * FIBER_IMAGE_ALIGNMENT;
}

/* Each wait calls this twice: to leave, and as the last call of the rewind. */
static void unwind_or_arrive(fiber_stack *s) {
    portable_context *context = context_of(s);
    if (context->unwound) {
        context->unwound = 0;
        stop_rewind();
    } else {
        *buffer_of(s) = (unwind_buffer){buffer_of(s)->bytes, s->low};
        start_unwind(buffer_of(s));
    }
}

void portable_leave(fiber_stack *s) {
    static void (*const volatile call)(fiber_stack * s) = unwind_or_arrive;
    s->low = os_stack_pointer();
    if (s->low < s->bottom)
        os_stack_overflow();
    call(s);
}

/* The fiber's next frame goes below s->low. Returns whether the fiber left, in which case the fiber has set
 * s->low again. */
static bool call_entry(fiber_stack *s) {
    os_stack_place host = os_stack_switch((os_stack_place){s->bottom, s->low, s->top});
    s->low = NULL;
    if (context_of(s)->unwound)
        start_rewind(buffer_of(s));
    context_of(s)->entry(s->task);
    os_stack_switch(host);
    if (!os_stack_is_intact(s->bottom) || (s->low && buffer_of(s)->position > s->low))
        os_stack_overflow();
    if (!s->low)
        return false;
    stop_unwind();
    return true;
}

bool portable_open(fiber_stack *s) {
    (void)s;
    return true;
}

void portable_run(fiber_stack *s, bool starting) {
    static bool (*const volatile call)(fiber_stack * s) = call_entry;
    portable_context *context = context_of(s);
    if (starting) {
        *context = (portable_context){.entry = s->entry};
        s->low = (unsigned char *)context;
    } else {
        *buffer_of(s) = (unwind_buffer){s->low + context->unwound, s->top};
        s->low += padded(context->unwound);
    }
    if (!call(s)) {
        s->ended = true;
        s->low = (unsigned char *)context;
        return;
    }
    context->unwound = (size_t)(buffer_of(s)->position - buffer_of(s)->bytes);
    s->low -= padded(context->unwound);
    memmove(s->low, buffer_of(s)->bytes, context->unwound);
}
