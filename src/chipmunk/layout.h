/* Whether the Chipmunk that the program links has the structs that Weft was compiled for.
 *
 * Chipmunk's headers take their types from definitions such as CP_GROUP_TYPE, and nothing in its library says
 * which it was built with. So this check has Chipmunk fill some structs, and looks for the members where Weft
 * would. */
#ifndef WEFT_CHIPMUNK_LAYOUT_H
#define WEFT_CHIPMUNK_LAYOUT_H

#include <weft/base.h>

/* WEFT_ERR_STATE, through error_set, if the structs differ. `space` may be NULL. */
weft_status chipmunk_layout_check(const cpSpace *space);

#endif
