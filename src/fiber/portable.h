/* The back end for any processor, on setjmp and longjmp; on WebAssembly, on Asyncify. */
#ifndef WEFT_FIBER_PORTABLE_H
#define WEFT_FIBER_PORTABLE_H

#include "fiber/stack.h"

/* Prepares the stack by entering it once. A stack can be entered afresh in no other portable way. */
bool portable_open(fiber_stack *s);
/* Runs s->entry, or else the fiber that was copied in, until the fiber leaves. */
void portable_run(fiber_stack *s, bool starting);
void portable_leave(fiber_stack *s);

#endif
