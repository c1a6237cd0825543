#include "forgery.h"

#include "saving/framing.h"
#include "showcase.h"
#include "support/validate.h"

#include <stdlib.h>

enum { OBJECTS_VISITED = 12, TICKS = 3 };

save forge_save(unsigned format, const unsigned char *contents, size_t size) {
    save s = {malloc(FRAMING_HEAD + size + FRAMING_TAIL), FRAMING_HEAD + size + FRAMING_TAIL};
    if (size)
        memcpy(s.bytes + FRAMING_HEAD, contents, size);
    framing_seal(s.bytes, s.size, format);
    return s;
}

static void ignore(void *user, weft_status status, const char *message) {
    (void)user;
    (void)status;
    (void)message;
}

static weft_status load(weft_world *w, save s) {
    return weft_load_bytes(w, s.bytes, s.size, showcase_types, SHOWCASE_TYPE_COUNT);
}

static const char *second_save_fault(weft_world *w) {
    uint64_t hash = weft_hash(w);
    size_t size = weft_save_bytes(w, NULL, 0);
    if (!size)
        return "what was loaded cannot be saved";
    unsigned char *bytes = malloc(2 * size);
    weft_save_bytes(w, bytes, size);
    bool same = !load(w, (save){bytes, size}) && weft_hash(w) == hash &&
                weft_save_bytes(w, bytes + size, size) == size && memcmp(bytes, bytes + size, size) == 0;
    free(bytes);
    return same ? NULL : "what was loaded changes when it is saved and loaded again";
}

static void look_around(weft_world *w, weft_object *object) {
    weft_body_def def;
    weft_get_joint(w, object, &(weft_joint_info){0});
    if (weft_get_body(w, object, &def))
        return;
    weft_event touched[2];
    weft_hit hits[2];
    weft_scope scope = {.sensors = true};
    weft_ray ray = {cpvadd(def.position, cpv(-3, 1)), cpvadd(def.position, cpv(3, -1)), .scope = scope};
    weft_touching(w, object, touched, COUNT_OF(touched));
    weft_blended_pose(w, object, 0.5);
    weft_raycast(w, ray);
    weft_shapecast(w, weft_box(1, 1), 0, ray);
    weft_nearest(w, ray.from, 10, scope);
    weft_overlap(w, weft_circle(2), def.position, 0, scope, hits, COUNT_OF(hits));
}

static void disturb(weft_world *w, weft_object *object) {
    weft_send(w, object, (weft_message){0});
    switch (weft_id(w, object) % 4) {
    case 0:
        weft_destroy(w, object);
        break;
    case 1:
        weft_set_velocity(w, object, cpv(-3, 1));
        break;
    case 2:
        weft_teleport(w, object, cpv(0, 30), 1);
        break;
    default:
        weft_apply_impulse(w, object, cpv(1, 2), weft_position(w, object));
        break;
    }
}

static const char *play_fault(weft_world *w, void (*visit)(weft_world *, weft_object *)) {
    weft_object *object = NULL;
    for (int i = 0; i < OBJECTS_VISITED && (object = weft_next(w, NULL, object)); i++)
        visit(w, object);
    const char *fault = world_validate(w);
    for (int i = 0; !fault && i < TICKS; i++) {
        size_t count;
        weft_contacts(w, &count);
        fault = weft_step(w) ? "a step failed" : world_validate(w);
    }
    return fault;
}

const char *played_fault(weft_world *w) {
    const char *fault = play_fault(w, look_around);
    return fault ? fault : play_fault(w, disturb);
}

static const char *loaded_fault(weft_world *w) {
    const char *fault = world_validate(w);
    if (!fault)
        fault = second_save_fault(w);
    if (!fault)
        fault = played_fault(w);
    return fault ? fault : second_save_fault(w);
}

trial try_save(save s) {
    static weft_world_def def; /* Chipmunk prints a line for each space that it makes. */
    if (!def.space)
        def = showcase_def();
    ledger book = {0};
    def.allocator = ledger_allocator(&book);
    def.on_error = ignore;
    def.history = 1;
    def.stack_size = (size_t)128 * 1024;
    weft_world *w = weft_world_create(&def);
    uint64_t hash = weft_hash(w);
    weft_status status = load(w, s);
    trial result = {.loaded = !status};
    if (result.loaded)
        result.fault = loaded_fault(w);
    else if (status != WEFT_ERR_FORMAT || weft_hash(w) != hash || weft_get_stats(w).graveyard)
        result.fault = "a refusal is not WEFT_ERR_FORMAT, or has changed the world";
    weft_world_destroy(w);
    if (!result.fault && !ledger_is_settled(&book))
        result.fault = "memory has leaked";
    return result;
}
