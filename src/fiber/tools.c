#include "fiber/tools.h"

#include "fiber/fiber.h"
#include "platform/sanitizers.h"

#define UNCHECKED __attribute__((no_sanitize_address, noinline))

enum { LARGEST_RED_ZONE = 288 }; /* What an ABI lets a function use below the stack pointer. */

/* Under a sanitizer an image is this, the stack's bytes, and then AddressSanitizer's shadow of them. */
typedef struct image_header {
    _Alignas(FIBER_IMAGE_ALIGNMENT) size_t stack_bytes;
    size_t tsan_calls;
} image_header;

/* Whether this thread is in a fiber. Used only under AddressSanitizer, whose own state is per thread. */
static _Thread_local bool in_fiber;

static size_t header_size(void) {
    return asan_shadow_mapping || tsan_call_depth ? sizeof(image_header) : 0;
}

static size_t bytes_in_use(const fiber_stack *s) {
    return (size_t)(s->top - s->low);
}

typedef struct shadow {
    volatile unsigned char *bytes; /* Volatile, or a loop over it becomes a memcpy, which is checked. */
    size_t size;
} shadow;

static shadow shadow_in_use(const fiber_stack *s) {
    if (!asan_shadow_mapping)
        return (shadow){0};
    size_t scale = 0;
    size_t offset = 0;
    asan_shadow_mapping(&scale, &offset);
    return (shadow){(unsigned char *)(((uintptr_t)s->low >> scale) + offset), bytes_in_use(s) >> scale};
}

UNCHECKED static void restore_shadow(shadow to, const unsigned char *from) {
    for (size_t i = 0; i < to.size; i++)
        to.bytes[i] = from[i];
}

UNCHECKED static void take_shadow(shadow from, unsigned char *to) {
    for (size_t i = 0; i < from.size; i++) {
        if (to)
            to[i] = from.bytes[i];
        from.bytes[i] = 0;
    }
}

bool tools_open(fiber_stack *s) {
    s->on_valgrind = valgrind_is_running();
    if (s->on_valgrind)
        s->valgrind_id = valgrind_register_stack(s->bottom, s->top);
    return s->on_valgrind || header_size() > 0;
}

void tools_close(fiber_stack *s) {
    if (s->on_valgrind)
        valgrind_forget_stack(s->valgrind_id);
}

/* AddressSanitizer may move locals to a "fake stack" on the heap, where a clone would share them. It does not
 * do so while a switch is under way, so a fiber runs inside a switch that is started and not finished. The
 * round trip before that switch only learns the bounds of the host's stack.
 *
 * ThreadSanitizer keeps a list of open calls for each thread. A fiber's calls are taken off that list when
 * the fiber leaves, and as many are put back before the fiber returns through them. ThreadSanitizer's own
 * fibers would cost 830 KB each. */
UNCHECKED void tools_depart(fiber_stack *s, tools_visit *visit) {
    if (asan_shadow_mapping) {
        void *none = NULL;
        visit->nested = in_fiber;
        in_fiber = true;
        if (visit->nested)
            asan_finish_switch(NULL, NULL, NULL);
        asan_start_switch(&visit->fake_stack, s->bottom, s->size);
        asan_finish_switch(NULL, &visit->host_bottom, &visit->host_size);
        asan_start_switch(&none, visit->host_bottom, visit->host_size);
        asan_finish_switch(NULL, NULL, NULL);
        asan_start_switch(&none, s->bottom, s->size);
    }
    if (tsan_call_depth) {
        visit->host_calls = tsan_call_depth();
        for (size_t i = 0; i < s->tsan_calls; i++)
            tsan_enter_call(__builtin_return_address(0));
    }
}

UNCHECKED void tools_return(fiber_stack *s, const tools_visit *visit) {
    if (asan_shadow_mapping) {
        void *none = NULL;
        asan_finish_switch(NULL, NULL, NULL);
        asan_start_switch(&none, visit->host_bottom, visit->host_size);
        asan_finish_switch(visit->fake_stack, NULL, NULL);
        if (visit->nested)
            asan_start_switch(&none, visit->host_bottom, visit->host_size);
        in_fiber = visit->nested;
    }
    if (tsan_call_depth) {
        s->tsan_calls = tsan_call_depth() - visit->host_calls;
        for (size_t i = 0; i < s->tsan_calls; i++)
            tsan_leave_call();
    }
}

void tools_make_room(fiber_stack *s, size_t bytes) {
    if (s->on_valgrind)
        valgrind_mark_undefined(s->top - bytes - LARGEST_RED_ZONE, bytes + LARGEST_RED_ZONE);
}

size_t tools_image_size(const fiber_stack *s) {
    size_t size = header_size() + bytes_in_use(s) + shadow_in_use(s).size;
    return (size + FIBER_IMAGE_ALIGNMENT - 1) / FIBER_IMAGE_ALIGNMENT * FIBER_IMAGE_ALIGNMENT;
}

void tools_copy_in(fiber_stack *s, const unsigned char *image, size_t size) {
    image_header header = {.stack_bytes = size};
    memcpy(&header, image, header_size());
    const unsigned char *bytes = image + header_size();
    tools_make_room(s, header.stack_bytes);
    s->tsan_calls = header.tsan_calls;
    s->low = s->top - header.stack_bytes;
    memcpy(s->low, bytes, header.stack_bytes);
    restore_shadow(shadow_in_use(s), bytes + header.stack_bytes);
}

void tools_copy_out(fiber_stack *s, unsigned char *image) {
    image_header header = {.stack_bytes = bytes_in_use(s), .tsan_calls = s->tsan_calls};
    take_shadow(shadow_in_use(s), image ? image + header_size() + header.stack_bytes : NULL);
    if (!image)
        return;
    memcpy(image, &header, header_size());
    memcpy(image + header_size(), s->low, header.stack_bytes);
}
