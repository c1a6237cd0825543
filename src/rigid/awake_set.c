/* Gathering the awake bodies into flat arrays, and predicting where each would go if nothing touched it. */
#include "rigid/work.h"

enum { BODY_GRAIN = 128 };

/* A fat box slows rays and searches, so a shape gets one only if it would stay inside for this many ticks. */
#define FAT_TICKS 3.0F
/* The largest inverse moment that the solver takes, with lengths in metres. */
#define MAX_INVERSE_MOMENT 1e36

static awake_body list_body(const body *b, range shapes) {
    const body_inertia *inertia = body_inertia_of(b);
    return (awake_body){.id = b->id,
                        .body = b,
                        .shapes = shapes,
                        .local_center = inertia->center,
                        .inverse_mass = 1 / b->mass,
                        .inverse_moment = inertia->inverse_moment,
                        .reach = inertia->reach,
                        .gravity_scale = b->settings.weightless ? 0 : b->settings.gravity_scale,
                        .damped = b->settings.linear_damping > 0 || b->settings.angular_damping > 0,
                        .sleepless = b->settings.sleepless};
}

static bool list_shape(rigid *r, const body *b, const proxy *p, uint32_t first_vertex) {
    cpFloat arm = 0;
    for (uint32_t i = 0; i < p->vertex_count; i++)
        arm = cpfmax(arm, cpvdistsq(p->vertices[i], body_inertia_of(b)->center));
    awake_shape shape = {.proxy = p,
                         .hull = {&cpvzero, .count = p->vertex_count, .radius = p->radius},
                         .arm = sqrt(arm),
                         .half_width = proxy_rigid_part(p)->half_width,
                         .filter = p->flags & PROXY_SENSOR ? (weft_filter){0} : p->filter,
                         .first_vertex = first_vertex};
    bool rich = p->elasticity > 0 || (p->flags & (PROXY_ONE_WAY | PROXY_RICH_SURFACE));
    shape_brief brief = {.id = b->id,
                         .body = (uint32_t)r->awake.bodies.count,
                         .shape_index = (uint16_t)p->shape_index,
                         .flags = rich                                                ? BRIEF_RICH
                                  : arm == 0 && p->radius >= r->rules.least_thickness ? BRIEF_DISC
                                                                                      : 0,
                         .friction = (float)p->friction};
    return list_push(r->heap, &r->awake.shapes, shape) && list_push(r->heap, &r->awake.briefs, brief);
}

static bool list_bodies(rigid *r) {
    awake_set *set = &r->awake;
    list_swap(&set->shapes, &set->old_shapes);
    set->ids.count = set->bodies.count = set->shapes.count = set->briefs.count =
        set->with_own_contacts.count = 0;
    if (!table_collect(r->heap, &r->state->awake, &set->ids) ||
        !list_reserve(r->heap, &set->bodies, set->ids.count))
        return false;
    size_t vertices = 0;
    set->least_reach = INFINITY;
    set->has_compounds = false;
    for (size_t place = 0; place < set->ids.count; place++) {
        const body *b = body_find(&r->store->current, set->ids.items[place]);
        uint32_t first = (uint32_t)set->shapes.count;
        EACH_PROXY (b, p) {
            if (vertices > INT32_MAX || !list_shape(r, b, p, (uint32_t)vertices))
                return false;
            vertices += p->vertex_count > 1 ? 2U * p->vertex_count : 1;
        }
        set->bodies.items[set->bodies.count++] =
            list_body(b, (range){first, (uint32_t)set->shapes.count - first});
        set->least_reach = cpfmin(set->least_reach, body_inertia_of(b)->reach);
        set->has_compounds |= set->shapes.count - first > 1;
    }
    return list_reserve(r->heap, &set->vertices, vertices) && renumber_pairs(r);
}

/* Both the bodies and the last step's owners are in id order. */
static bool find_old_contacts(rigid *r, bool same_bodies) {
    const contact_array *old = r->state->contacts;
    uint32_t owner = 0, owner_count = old ? old->owner_count : 0;
    for (size_t place = 0; place < r->awake.bodies.count; place++) {
        awake_body *b = &r->awake.bodies.items[place];
        while (owner < owner_count && old->owners[owner].id < b->id)
            owner++;
        b->old_contacts = (contact_span){0};
        if (owner < owner_count && old->owners[owner].id == b->id)
            b->old_contacts = (contact_span){old->items + old->owners[owner].contacts.first,
                                             old->owners[owner].contacts.count};
        blob *own = same_bodies ? NULL : (blob *)table_item(&r->state->contacts_by_owner, b->id);
        if (own) {
            b->old_contacts = (contact_span){blob_items(own, const contact), blob_count(own, contact)};
            if (!list_push(r->heap, &r->awake.with_own_contacts, b->id))
                return false;
        }
    }
    return true;
}

/* Neighbours in id order mostly share a page. */
static bool own_records(rigid *r) {
    awake_body *bodies = r->awake.bodies.items;
    const uint64_t *ids = r->awake.ids.items;
    body_state *record = NULL;
    for (size_t place = 0; place < r->awake.bodies.count; place++) {
        if (place && ids[place] / PAGE_RECORDS == ids[place - 1] / PAGE_RECORDS)
            record += ids[place] - ids[place - 1];
        else if (heap_ready(r->heap))
            record = state_edit(r->heap, &r->store->current.states, ids[place]);
        else
            return false;
        bodies[place].record = record;
        bodies[place].force = NULL;
    }
    TABLE_EACH (&r->state->forces, id) {
        uint32_t place = place_of(r, id);
        if (place != NOT_AWAKE)
            bodies[place].force = blob_items((blob *)table_item(&r->state->forces, id), const applied_force);
    }
    return true;
}

static solver_vector in_meters(const rigid_rules *rules, cpVect v) {
    return (solver_vector){(float)(v.x * rules->meter), (float)(v.y * rules->meter)};
}

static void load_body(const rigid *r, uint32_t place) {
    const rigid_rules *rules = &r->rules;
    awake_body *b = &r->awake.bodies.items[place];
    const trajectory *t = &b->record->trajectory;
    b->start = trajectory_pose(t, r->now, rules->dt);
    b->center = cpvadd(b->start.position, cpvrotate(b->local_center, t->rotation));
    b->velocity = b->record->rigid.velocity;
    b->spin = b->record->rigid.spin;
    b->restless = b->force || b->sleepless;
    acceleration a = acceleration_of(r, b);
    b->diverged = is_too_fast(rules, cpvadd(b->velocity, cpvmult(a.linear, rules->dt)),
                              b->spin + a.angular * rules->dt);
    if (b->diverged) {
        b->velocity = cpvzero;
        b->spin = 0;
        a = (acceleration){0};
    }
    b->travel = cpvadd(cpvmult(b->velocity, rules->dt), cpvmult(a.linear, rules->fall));
    b->turn = b->spin * rules->dt + a.angular * rules->fall;
    r->rows.items[place] = (solver_body){
        .velocity = in_meters(rules, b->velocity),
        .spin = (float)b->spin,
        .inverse_mass = (float)b->inverse_mass,
        .acceleration = in_meters(rules, a.linear),
        .angular_acceleration = (float)a.angular,
        .inverse_moment = (float)cpfmin(b->inverse_moment * rules->units_per_meter * rules->units_per_meter,
                                        MAX_INVERSE_MOMENT),
        .linear_damping = b->damped ? (float)b->body->settings.linear_damping : 0,
        .angular_damping = b->damped ? (float)b->body->settings.angular_damping : 0,
    };
    if (r->state->joints.count)
        r->poses.items[place] = (solver_pose){cpvmult(b->center, rules->meter), t->rotation, t->angle};
    if (b->record->rigid.is_new)
        b->old_contacts.count = 0;
}

/* A slow shape gets room to move, so that its pairs last. */
static f32x4 fattened(const rigid *r, f32x4 path, f32x4 travels) {
    float margin = (float)cpfmin(r->rules.fat_margin, box_half_perimeter(path) / 16);
    return FAT_TICKS * (fabsf(travels[0]) + fabsf(travels[1])) < margin ? path - margin : path;
}

static void load_shape(const rigid *r, const awake_body *b, uint32_t place) {
    awake_shape *s = &r->awake.shapes.items[place];
    shape_brief *brief = &r->awake.briefs.items[place];
    const body_state *record = b->record;
    cpVect *vertices = r->awake.vertices.items + s->first_vertex;
    if (s->arm > 0) {
        faced_hull local = proxy_faced_hull(s->proxy);
        s->hull = faced_hull_turned(&local, b->local_center, record->trajectory.rotation, vertices,
                                    vertices + local.count);
    }

    cpVect last = cpvmult(record->trajectory.velocity, r->rules.dt);
    brief->box = shape_box(r, b, s);
    brief->travels = (f32x4){(float)b->travel.x, (float)b->travel.y, (float)last.x, (float)last.y};
    brief->flags = (brief->flags & (BRIEF_RICH | BRIEF_DISC)) | (record->rigid.is_new ? BRIEF_NEW : 0);
    brief->last_swing = record->rigid.swing;
    brief->swing = (float)(fabs(b->turn) * b->reach);

    s->path = box_swept(brief->box, brief->travels);
    s->near_lazy = !s->filter.categories;
    s->strayed = s->suspect = false;
    s->pusher = NOT_AWAKE;
    if (r->pairs.moved.items[place] || !box_holds(r->pairs.fat.items[place], s->path)) {
        r->pairs.fat.items[place] = fattened(r, s->path, brief->travels);
        r->pairs.moved.items[place] = true;
    }
}

static void fetch_body(const rigid *r, const awake_body *b) {
    prefetch_lines(b->record, sizeof(body_state) / CACHE_LINE);
    const awake_shape *first = b->shapes.count ? &r->awake.shapes.items[b->shapes.first] : NULL;
    if (first && first->arm > 0)
        prefetch_lines(first->proxy->vertices, 3);
}

static void load_bodies(void *context, uint32_t first, uint32_t end) {
    enum { AHEAD = 6 };
    const rigid *r = context;
    for (uint32_t place = first; place < end; place++) {
        if (place + AHEAD < end)
            fetch_body(r, &r->awake.bodies.items[place + AHEAD]);
        load_body(r, place);
        const awake_body *b = &r->awake.bodies.items[place];
        EACH_IN (b->shapes, shape)
            load_shape(r, b, shape);
    }
}

bool gather_bodies(rigid *r) {
    rigid_stamps *layer = &r->state->stamps;
    bool same_bodies = layer->bodies && layer->bodies == r->stamps.bodies;
    if (!same_bodies) {
        r->stamps = (rigid_stamps){0};
        if (!list_bodies(r))
            return false;
        layer->bodies = r->stamps.bodies = ++r->next_stamp;
    }
    size_t count = r->awake.bodies.count;
    if (!find_old_contacts(r, same_bodies) || !own_records(r) || !list_reserve(r->heap, &r->rows, count) ||
        !list_reserve(r->heap, &r->poses, count))
        return false;
    r->rows.count = count;
    run_stage(r, load_bodies, r, count, BODY_GRAIN);
    return true;
}
