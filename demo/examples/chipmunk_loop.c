/* Weft beside a Chipmunk game that keeps its own space and its own loop. The three additions are numbered.
 * A crate falls through a light beam, and a script that watches the beam tells the game.
 *
 *     cc chipmunk_loop.c $(pkg-config --cflags --libs weft) */
#include <stdio.h>
#include <weft/weft.h>

enum { BEAM_BROKEN = 1, BEAM_CLEAR };

static void watch_beam(weft_world *w, weft_object *self, void *data) {
    (void)self;
    (void)data;
    const weft_ray beam = {.from = {-5, 3}, .to = {5, 3}};
    for (;;) {
        while (!weft_raycast_any(w, beam))
            weft_yield(w);
        weft_emit(w, (weft_message){.code = BEAM_BROKEN});
        while (weft_raycast_any(w, beam))
            weft_yield(w);
        weft_emit(w, (weft_message){.code = BEAM_CLEAR});
    }
}

static const weft_type beam_type = {.name = "beam", .script = watch_beam};

int main(void) {
    cpSpace *space = cpSpaceNew();
    cpSpaceSetGravity(space, cpv(0, -10));
    cpBody *ground = cpSpaceGetStaticBody(space);
    cpShape *ground_shape = cpSpaceAddShape(space, cpSegmentShapeNew(ground, cpv(-10, 0), cpv(10, 0), 0));
    cpBody *crate = cpSpaceAddBody(space, cpBodyNew(1, cpMomentForBox(1, 1, 1)));
    cpBodySetPosition(crate, cpv(0, 8));
    cpShape *crate_shape = cpSpaceAddShape(space, cpBoxShapeNew(crate, 1, 1, 0));

    /* 1. Show Weft the space. Weft reads the space, and never changes it. */
    weft_world *w = weft_world_create(&(weft_world_def){.space = space});
    if (!w)
        return 1;
    weft_spawn(w, &beam_type, NULL);

    int changes = 0;
    for (int frame = 0; frame < 180; frame++) {
        cpSpaceStep(space, weft_dt(w));
        /* 2. Step the world after the space. Weft notices what was added, removed or moved. */
        weft_step(w);

        size_t count = 0;
        const weft_effect *effects = weft_effects(w, &count);
        for (size_t i = 0; i < count; i++, changes++)
            printf("frame %d: beam %s, crate at height %.2f\n", frame,
                   effects[i].message.code == BEAM_BROKEN ? "broken" : "clear", cpBodyGetPosition(crate).y);
    }

    /* The host's own rays are batched too, and a hit names the game's own cpShape. */
    const weft_ray rays[] = {{.from = {0, 5}, .to = {0, -1}}, {.from = {4, 5}, .to = {4, -1}}};
    weft_hit hits[2] = {{0}};
    weft_raycast_many(w, rays, hits, 2);
    bool as_expected = changes == 2 && hits[0].shape == crate_shape && hits[1].shape == ground_shape;

    /* 3. Destroy the world before the space. */
    weft_world_destroy(w);
    cpSpaceFree(space);
    cpShapeFree(crate_shape);
    cpShapeFree(ground_shape);
    cpBodyFree(crate);
    return as_expected ? 0 : 1;
}
