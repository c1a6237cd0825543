/* Saves whose rigid records hold values that are in range, but that no step would have left. Flipping bits
 * seldom finds these, so each field is set to each end of its range. */
#include "suite.h"
#include "support/actors.h"

#include "rigid/edits.h"
#include "saving/records.h"
#include "support/forgery.h"
#include "support/showcase.h"
#include "support/spaces.h"

#include <stdlib.h>

/* A record of this id that may be written to, or NULL. A load leaves each in a block of its own. */
typedef void *record_finder(weft_world *w, uint64_t id);

static void *find_motion(weft_world *w, uint64_t id) {
    bool is_rigid = rigid_motion_of(store_state(world_bodies(w), id)) != NULL;
    return is_rigid ? &state_edit(&w->heap, &world_bodies(w)->current.states, id)->rigid : NULL;
}

static void *find_trajectory(weft_world *w, uint64_t id) {
    return find_motion(w, id) ? &state_edit(&w->heap, &world_bodies(w)->current.states, id)->trajectory
                              : NULL;
}

static void *find_force(weft_world *w, uint64_t id) {
    return find_motion(w, id) ? applied_force_edit(&w->heap, &world_state(w)->rigid, id) : NULL;
}

static void *find_contact(weft_world *w, uint64_t id) {
    return blob_items((blob *)table_item(&world_state(w)->rigid.contacts_by_owner, id), contact);
}

static void *find_joint(weft_world *w, uint64_t id) {
    rigid_state *s = &world_state(w)->rigid;
    return joint_record_find(s, id) ? &joint_record_edit(&w->heap, s, id)->joint : NULL;
}

static void *find_joint_state(weft_world *w, uint64_t id) {
    rigid_state *s = &world_state(w)->rigid;
    return joint_record_find(s, id) ? &joint_record_edit(&w->heap, s, id)->carried : NULL;
}

enum { EXTREMES = 4 };

/* A number without a range of its own gets that of a coordinate. */
static uint64_t extreme_of(const schema_field *f, int which) {
    if (f->type == SCHEMA_ID)
        return (const uint64_t[]){0, 1, 2, WEFT_HOST_ID}[which];
    uint64_t most = f->any ? UINT64_MAX : (uint64_t)f->most_integer;
    if (!schema_is_number(f))
        return (const uint64_t[]){(uint64_t)f->least_integer, 1, most < 2 ? most : 2, most}[which];
    cpFloat number = (const cpFloat[]){f->any ? -WEFT_MAX_COORDINATE : f->least, 0, 1e-30,
                                       f->any ? WEFT_MAX_COORDINATE : f->most}[which];
    if (f->size == sizeof number)
        return bits_of(number);
    float rounded = (float)number;
    return (schema_scalar){.f32 = fabs((cpFloat)rounded) > fabs(number) ? nextafterf(rounded, 0) : rounded}
        .u32;
}

/* Each forgery changes one field in every record of the kind. */
static void try_extremes(showcase_part part, const schema *of, record_finder *find) {
    weft_world_def def = showcase_def();
    weft_world *w = weft_world_create(&def);
    save sound = showcase_save(1U << part);
    size_t loaded = 0;
    for (size_t i = 0; i < of->count * EXTREMES; i++) {
        const schema_field *f = &of->fields[i / EXTREMES];
        uint64_t bits = extreme_of(f, (int)(i % EXTREMES));
        size_t changed = 0;
        assert_that(!weft_load_bytes(w, sound.bytes, sound.size, showcase_types, SHOWCASE_TYPE_COUNT));
        for (uint64_t id = 1; id < world_state(w)->next_id && heap_ready(&w->heap); id++) {
            void *record = find(w, id);
            if (record)
                schema_set(f, record, (schema_value){bits, bits});
            changed += record != NULL;
        }
        assert_that(changed > 0);
        save forged = save_of(w);
        trial result = try_save(forged);
        if (result.fault)
            ck_abort_msg("with %s.%s at extreme %zu: %s", of->name, f->name, i % EXTREMES, result.fault);
        loaded += result.loaded;
        free(forged.bytes);
    }
    assert_that(loaded >= of->count);
    free(sound.bytes);
    weft_world_destroy(w);
    space_free_all(def.space);
}

START_TEST(extremes_in_a_pile_are_refused_or_harmless) {
    try_extremes(SHOWCASE_PILES, rigid_motion_schema(), find_motion);
    try_extremes(SHOWCASE_PILES, trajectory_schema(), find_trajectory);
    try_extremes(SHOWCASE_PILES, applied_force_schema(), find_force);
    try_extremes(SHOWCASE_PILES, contact_schema(), find_contact);
}
END_TEST

START_TEST(extremes_among_joints_are_refused_or_harmless) {
    try_extremes(SHOWCASE_JOINTS, rigid_motion_schema(), find_motion);
    try_extremes(SHOWCASE_JOINTS, trajectory_schema(), find_trajectory);
    try_extremes(SHOWCASE_JOINTS, applied_force_schema(), find_force);
    try_extremes(SHOWCASE_JOINTS, rigid_joint_schema(), find_joint);
    try_extremes(SHOWCASE_JOINTS, solver_joint_state_schema(), find_joint_state);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("saving extremes", extremes_in_a_pile_are_refused_or_harmless,
                    extremes_among_joints_are_refused_or_harmless);
}
