/* Keeps AddressSanitizer, ThreadSanitizer and Valgrind in step with a stack that is switched and copied.
 * Each is detected at run time. Without one, an image here is just the stack's bytes. */
#ifndef WEFT_FIBER_TOOLS_H
#define WEFT_FIBER_TOOLS_H

#include "fiber/stack.h"

/* What the tools knew of the host, kept on the host's stack while a fiber runs. */
typedef struct tools_visit {
    void *fake_stack;
    const void *host_bottom;
    size_t host_size;
    size_t host_calls;
    bool nested;
} tools_visit;

/* Returns whether any tool is present. */
bool tools_open(fiber_stack *s);
void tools_close(fiber_stack *s);

/* Call these two from one function, on either side of the switch. */
void tools_depart(fiber_stack *s, tools_visit *visit);
void tools_return(fiber_stack *s, const tools_visit *visit);

/* Makes the top bytes of the stack writable. */
void tools_make_room(fiber_stack *s, size_t bytes);
size_t tools_image_size(const fiber_stack *s);
void tools_copy_in(fiber_stack *s, const unsigned char *image, size_t size);
/* Leaves the stack clean for the next fiber, even if image is NULL. */
void tools_copy_out(fiber_stack *s, unsigned char *image);

#endif
