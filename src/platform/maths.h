/* Elementary functions that give the same bits everywhere. The C library's do not: they differ from system to
 * system, and glibc chooses among its own by processor.
 *
 * These use only integers and the operations that IEEE 754 rounds exactly, none of them fused. Each series is
 * Taylor's. They need the default floating-point mode; weft/base.h documents their public forms, which set
 * it. */
#ifndef WEFT_PLATFORM_MATHS_H
#define WEFT_PLATFORM_MATHS_H

#include <weft/base.h>

/* The cosine and the sine of the angle, as x and y. Both together cost as much as one. */
cpVect maths_direction(cpFloat angle);
cpFloat maths_atan2(cpFloat y, cpFloat x);
cpFloat maths_exp(cpFloat x);

#endif
