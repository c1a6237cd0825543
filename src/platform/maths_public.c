/* The public forms of maths.h. They have a file of their own so that the compiler cannot inline the
 * arithmetic, and then move it across the change of mode. */
#include "platform/float_mode.h"
#include "platform/maths.h"

cpFloat weft_sin(cpFloat angle) {
    DEFAULT_FLOAT_MODE;
    return maths_direction(angle).y;
}

cpFloat weft_cos(cpFloat angle) {
    DEFAULT_FLOAT_MODE;
    return maths_direction(angle).x;
}

cpVect weft_direction(cpFloat angle) {
    DEFAULT_FLOAT_MODE;
    return maths_direction(angle);
}

cpFloat weft_atan2(cpFloat y, cpFloat x) {
    DEFAULT_FLOAT_MODE;
    return maths_atan2(y, x);
}

cpFloat weft_exp(cpFloat x) {
    DEFAULT_FLOAT_MODE;
    return maths_exp(x);
}
