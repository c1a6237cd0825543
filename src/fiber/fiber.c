#include "fiber/fiber.h"

#include "fiber/portable.h"
#include "fiber/tools.h"

fiber_backend fiber_best_backend(void) {
    return FIBER_HAS_ASSEMBLY ? FIBER_ASSEMBLY : FIBER_PORTABLE;
}

static bool map_stack(fiber_stack *s, size_t size) {
    if (size > SIZE_MAX / 2)
        return false;
    size_t page = os_page_size();
    size = ((size < FIBER_MIN_STACK_SIZE ? FIBER_MIN_STACK_SIZE : size) + page - 1) / page * page;
    s->bottom = os_stack_map(size, FIBER_GUARD_SIZE);
    if (!s->bottom)
        return false;
    s->top = s->bottom + size;
    s->size = size;
    return true;
}

static bool open_backend(fiber_stack *s, fiber_backend backend) {
    bool watched = tools_open(s);
#if FIBER_HAS_ASSEMBLY
    if (backend == FIBER_ASSEMBLY) {
        s->backend = FIBER_ASSEMBLY;
        s->leave = assembly_leave;
        s->direct = !watched;
        return true;
    }
#else
    (void)backend;
    (void)watched;
#endif
    s->backend = FIBER_PORTABLE;
    s->leave = portable_leave;
    tools_visit visit;
    tools_depart(s, &visit);
    bool opened = portable_open(s);
    tools_return(s, &visit);
    return opened;
}

bool fiber_stack_open(fiber_stack *s, size_t size, fiber_backend backend) {
    *s = (fiber_stack){0};
    if (map_stack(s, size) && open_backend(s, backend))
        return true;
    fiber_stack_close(s);
    return false;
}

void fiber_stack_close(fiber_stack *s) {
    if (!s->bottom)
        return;
    tools_close(s);
    os_stack_unmap(s->bottom, s->size, FIBER_GUARD_SIZE);
    *s = (fiber_stack){0};
}

static size_t run_indirectly(fiber_stack *s, bool starting) {
    tools_visit visit;
    tools_depart(s, &visit);
    if (s->backend == FIBER_PORTABLE)
        portable_run(s, starting);
#if FIBER_HAS_ASSEMBLY
    else
        assembly_run(s);
#endif
    tools_return(s, &visit);
    if (!s->ended)
        return tools_image_size(s);
    s->ended = false;
    tools_copy_out(s, NULL);
    return 0;
}

size_t fiber_start(fiber_stack *s, void (*entry)(fiber_task *task), fiber_task *task) {
    s->entry = entry;
    s->task = task;
    s->tsan_calls = 0;
#if FIBER_HAS_ASSEMBLY
    if (s->direct) {
        assembly_prepare(s);
        return fiber_run_directly(s);
    }
    if (s->backend == FIBER_ASSEMBLY) {
        tools_make_room(s, sizeof(assembly_frame));
        assembly_prepare(s);
    }
#endif
    return run_indirectly(s, true);
}

size_t fiber_resume_indirectly(fiber_stack *s, const unsigned char *image, size_t size) {
    tools_copy_in(s, image, size);
    return run_indirectly(s, false);
}

void fiber_save_indirectly(fiber_stack *s, unsigned char *image) {
    tools_copy_out(s, image);
}

/* The assembly calls this function by name. */
__attribute__((used)) _Noreturn void fiber_exit(fiber_stack *s) {
    s->ended = true;
    s->leave(s);
    __builtin_unreachable();
}
