#include <assert.h>
#include <weft/weft.h>

int main(void) {
    cpSpace *space = cpSpaceNew();
    cpShape *wall = cpSegmentShapeNew(cpSpaceGetStaticBody(space), cpv(5, -50), cpv(5, 50), 0);
    cpSpaceAddShape(space, wall);
    weft_world *w = weft_world_create(&(weft_world_def){.space = space});

    weft_ray rays[100];
    weft_hit hits[100];
    for (int i = 0; i < 100; i++)
        rays[i] = (weft_ray){.from = cpv(0, 0), .to = cpv(10, i - 50)};

    for (int frame = 0; frame < 3; frame++) {
        weft_request *sight = weft_submit(w, rays, hits, 100); /* The workers trace... */
        cpSpaceStep(space, 1.0 / 60);                          /* ...while you step. */
        weft_step(w);
        weft_finish(w, sight);
    }
    assert(hits[50].shape == wall && hits[50].alpha == 0.5);

    cpSpaceRemoveShape(space, wall);
    weft_sync_shape(w, wall);
    cpShapeFree(wall);
    assert(!weft_raycast_any(w, rays[50]));

    weft_world_destroy(w);
    cpSpaceFree(space);
}
