/* The rigid records of version 1, which Chipmunk's solver used. Each is a mask with a bit for each of its
 * words, and then the words that are not zero. */
#include "saving/version_1.h"

#include "schema/values.h"

enum { MOST_WORDS = 24 };

typedef struct old_row {
    uint64_t words[MOST_WORDS];
} old_row;

/* `layout` has a letter for each word: n for a number, u for an unsigned integer, and i for an id. */
static old_row read_row(loader *l, const char *layout) {
    old_row row = {0};
    unsigned present =
        (unsigned)get_between(&l->in, "the list of a record's fields", 0, (1U << strlen(layout)) - 1);
    for (; present; present &= present - 1) {
        unsigned at = lowest_bit(present);
        row.words[at] = layout[at] == 'n'   ? get_bits(&l->in)
                        : layout[at] == 'i' ? load_id(l)
                                            : get_unsigned(&l->in);
        reader_expect(&l->in, layout[at] != 'n' || !isnan(number_of(row.words[at])),
                      "a rigid record holds a number that is out of range");
    }
    return row;
}

static cpFloat number_at(const old_row *row, unsigned at) {
    return number_of(row->words[at]);
}

static cpVect vector_at(const old_row *row, unsigned at) {
    return cpv(number_at(row, at), number_at(row, at + 1));
}

static float impulse_from(const loader *l, cpFloat impulse) {
    impulse /= l->world->def.units_per_meter;
    return fabs(impulse) > 1e-27 && fabs(impulse) < SOLVER_MAX_IMPULSE ? (float)impulse : 0;
}

/* The contact keeps its impulses, but has no manifold until the next step finds one. */
static void read_contact(loader *l, contact *out) {
    enum { OTHER, SHAPE, OTHER_SHAPE, SOLID, NORMAL, TANGENT = NORMAL + 2, SUPPORT = TANGENT + 2 };
    old_row row = read_row(l, "iuuunnnnu");
    reader_expect(&l->in,
                  row.words[SOLID] <= 1 && row.words[SHAPE] < WEFT_MAX_MOVING_SHAPES &&
                      row.words[OTHER_SHAPE] <= INT32_MAX,
                  "a rigid contact holds a number that is out of range");
    *out = (contact){.other = row.words[OTHER],
                     .support = row.words[SUPPORT],
                     .other_shape_index = (int32_t)row.words[OTHER_SHAPE],
                     .shape_index = (uint16_t)row.words[SHAPE],
                     .touching = row.words[SOLID] != 0};
    if (!out->touching)
        return;
    solver_contact *m = &out->manifold;
    m->point_count = 2;
    m->normal_impulse[0] = impulse_from(l, cpfmax(number_at(&row, NORMAL), 0));
    m->normal_impulse[1] = impulse_from(l, cpfmax(number_at(&row, NORMAL + 1), 0));
    m->tangent_impulse = impulse_from(l, -number_at(&row, TANGENT) - number_at(&row, TANGENT + 1));
    m->total_impulse = impulse_from(l, (m->normal_impulse[0] + (cpFloat)m->normal_impulse[1]) *
                                           l->world->def.units_per_meter);
}

static void read_contacts(loader *l, uint64_t id) {
    size_t count = get_count(&l->in, "rigid contacts", 2);
    contact *contacts = load_contact_room(l, id, count);
    for (size_t i = 0; contacts && !l->in.status && i < count; i++)
        read_contact(l, &contacts[i]);
    if (contacts)
        sort_items(contacts, count, contact_before);
}

void read_version_1_rigid_body(loader *l, uint64_t id, saved_body *out) {
    enum {
        CENTER,
        VELOCITY = CENTER + 2,
        SPIN = VELOCITY + 2,
        BIAS_VELOCITY,
        BIAS_SPIN = BIAS_VELOCITY + 2,
        FORCE,
        TORQUE = FORCE + 2,
        LOCAL_CENTER,
        INVERSE_MOMENT = LOCAL_CENTER + 2,
        REACH,
        SKIN,
        LINEAR_DAMPING,
        ANGULAR_DAMPING,
        WEIGHTLESS,
        IDLE_TICKS,
        ISLAND
    };
    old_row row = read_row(l, "nnnnnnnnnnnnnnnnnnuui");
    reader_expect(&l->in, row.words[WEIGHTLESS] <= 1, "a rigid body holds a number that is out of range");
    body_settings *settings = &out->body.settings;
    settings->linear_damping = number_at(&row, LINEAR_DAMPING);
    settings->angular_damping = number_at(&row, ANGULAR_DAMPING);
    settings->fixed_rotation = number_at(&row, INVERSE_MOMENT) == 0;
    settings->weightless = row.words[WEIGHTLESS] != 0;
    out->state.rigid = (rigid_motion){
        .velocity = vector_at(&row, VELOCITY),
        .spin = number_at(&row, SPIN),
        .island = row.words[ISLAND],
        .swing = INFINITY,
        .idle_ticks = (uint16_t)(row.words[IDLE_TICKS] < UINT16_MAX ? row.words[IDLE_TICKS] : UINT16_MAX),
    };
    out->force = (applied_force){vector_at(&row, FORCE), number_at(&row, TORQUE)};
    out->pushed = !cpveql(out->force.force, cpvzero) || out->force.torque != 0;

    /* In version 1 a rigid body's trajectory is the line of its next tick. */
    trajectory *t = &out->state.trajectory;
    *t = trajectory_redirected(t, cpvzero, (instant){state_now(&l->state), 0}, l->world->def.dt);
    if (!out->state.rigid.island)
        trajectory_end_with_tick(t, l->world->def.dt);
    read_contacts(l, id);
}

void order_version_1_contacts(loader *l) {
    TABLE_EACH (&l->state.rigid.contacts_by_owner, id) {
        blob *all = (blob *)table_item(&l->state.rigid.contacts_by_owner, id);
        contact *items = blob_items(all, contact);
        for (size_t i = 0; i < blob_count(all, contact); i++)
            items[i].with_rigid = rigid_motion_of(store_state(&l->state.bodies, items[i].other)) != NULL;
        sort_items(items, blob_count(all, contact), contact_before);
    }
}

void read_version_1_joint(loader *l, joint_record *out) {
    enum {
        KIND,
        A,
        B,
        COLLIDE,
        MAX_FORCE_AT,
        ANCHOR_A,
        ANCHOR_B = ANCHOR_A + 2,
        GROOVE_END = ANCHOR_B + 2,
        MIN = GROOVE_END + 2,
        MAX,
        REST,
        STIFFNESS,
        DAMPING,
        PHASE,
        STEP,
        RATIO,
        RATE,
        CLICK,
        IMPULSE,
        SUPPORT = IMPULSE + 2
    };
    old_row row = read_row(l, "uiiunnnnnnnnnnnnnnnnnnnu");
    reader_expect(&l->in, row.words[KIND] <= WEFT_MOTOR_JOINT && row.words[COLLIDE] <= 1,
                  "a joint holds a number that is out of range");
    out->joint = (rigid_joint){
        .kind = row.words[KIND],
        .a = row.words[A],
        .b = row.words[B],
        .collide = row.words[COLLIDE],
        .max_force = number_at(&row, MAX_FORCE_AT),
        .anchor_a = vector_at(&row, ANCHOR_A),
        .anchor_b = vector_at(&row, ANCHOR_B),
        .groove_end = vector_at(&row, GROOVE_END),
        .min = number_at(&row, MIN),
        .max = number_at(&row, MAX),
        .rest = number_at(&row, REST),
        .stiffness = number_at(&row, STIFFNESS),
        .damping = number_at(&row, DAMPING),
        .phase = number_at(&row, PHASE),
        .step = number_at(&row, STEP),
        .ratio = number_at(&row, RATIO),
        .rate = number_at(&row, RATE),
    };
    out->support = row.words[SUPPORT];
    if (!l->in.status)
        out->carried =
            joint_state_from_version_1(&out->joint, vector_at(&row, IMPULSE), number_at(&row, CLICK),
                                       l->world->def.dt, l->world->def.units_per_meter);
}
