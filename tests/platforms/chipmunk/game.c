/* Exits with 3 if its world is refused for the state of the program. Otherwise it imports a pendulum, which
 * works only if Weft and the game share one copy of Chipmunk. */
#include <weft/weft.h>

int main(void) {
    weft_world *w = weft_world_create(NULL);
    if (!w)
        return weft_last_status() == WEFT_ERR_STATE ? 3 : 1;
    cpSpace *space = cpSpaceNew();
    cpBody *bob = cpSpaceAddBody(space, cpBodyNew(1, 1));
    cpBodySetPosition(bob, cpv(2, 0));
    cpConstraint *rod = cpPinJointNew(cpSpaceGetStaticBody(space), bob, cpvzero, cpvzero);
    cpSpaceAddConstraint(space, rod);
    weft_joint_info joint = {0};
    weft_import_space(w, space, NULL, NULL);
    weft_get_joint(w, weft_next_joint(w, NULL), &joint);
    weft_world_destroy(w);
    cpSpaceRemoveConstraint(space, rod);
    cpSpaceRemoveBody(space, bob);
    cpSpaceFree(space);
    cpConstraintFree(rod);
    cpBodyFree(bob);
    return joint.kind == WEFT_PIN_JOINT && fabs(joint.rest - 2) < 1e-9 ? 0 : 1;
}
