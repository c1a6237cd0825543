/* The calls of weft/base.h. The last error is read in base/error.c, because every folder uses those two
 * calls. */
#include "platform/float_mode.h"
#include "platform/maths.h"

const char *weft_version(void) {
    return WEFT_VERSION;
}

/* The maths is in another file, so that the compiler cannot inline it, and then move it across the change of
 * mode. */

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
