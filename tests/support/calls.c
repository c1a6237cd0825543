#include "calls.h"

enum { MOST_HITS = 4 };

void call_spawn(caller *c) {
    const weft_type *const *types = c->resumable ? resumable_gremlin_types : gremlin_types;
    const weft_type *type =
        one_in(c, 8) ? NULL : types[any_below(c, GREMLIN_TYPE_COUNT - !c->spawns_scripts)];
    weft_object *parent = any_object(c);
    const void *data = type && gremlin_type_of(c, parent) == type ? weft_read(c->world, parent) : NULL;
    if (weft_get_stats(c->world).objects < MOST_OBJECTS)
        absorb(c, weft_spawn(c->world, type, data) != NULL);
}

static void call_destroy(caller *c) {
    if (weft_get_stats(c->world).objects > MOST_OBJECTS / 3)
        absorb(c, weft_destroy(c->world, any_object(c)));
}

void call_set_body(caller *c) {
    static const weft_body_kind kinds[] = {WEFT_LAZY, WEFT_LAZY, WEFT_RIGID, WEFT_RIGID, WEFT_STATIC};
    cpVect corners[3][MOST_CORNERS];
    weft_shape shapes[3];
    weft_body_def def = {.kind = kinds[any_below(c, 5)]};
    def.position = any_vector(c, CALLS_REACH);
    def.velocity =
        def.kind == WEFT_STATIC || one_in(c, 3) ? cpvzero : any_vector(c, one_in(c, 10) ? 600 : 20);
    def.angle = any_angle(c);
    def.shape_count = one_in(c, 4) ? any_below(c, 4) : 1;
    def.shapes = def.shape_count ? shapes : NULL;
    for (int i = 0; i < def.shape_count; i++)
        shapes[i] = any_shape(c, corners[i]);
    def.on_bump = (weft_response)any_below(c, WEFT_PUSH + 1);
    def.mass = any_number(c, 0.2, 5);
    if (def.kind == WEFT_RIGID) {
        def.spin = any_angle(c);
        def.linear_damping = def.angular_damping = any_number(c, 0, 2);
        def.fixed_rotation = one_in(c, 8);
        def.weightless = one_in(c, 8);
    } else if (def.kind == WEFT_LAZY && one_in(c, 4)) {
        def.on_bump = one_in(c, 10) ? def.on_bump : WEFT_PUSH;
        def.spin = any_angle(c);
        def.spin *= one_in(c, 5) ? 15 : 1;
    }
    weft_object *object = any_object(c);
    absorb(c, weft_set_body(c->world, object, one_in(c, 12) ? NULL : &def));
}

static void call_move(caller *c) {
    weft_object *object = any_object(c);
    cpVect to = any_vector(c, CALLS_REACH);
    if (one_in(c, 3))
        absorb(c, weft_teleport(c->world, object, to, any_angle(c)));
    else if (one_in(c, 2))
        absorb(c, weft_set_velocity(c->world, object, to));
    else
        absorb(c, weft_move_to(c->world, object, to, any_number(c, 1, 100)));
}

static void call_getters(caller *c) {
    weft_world *w = c->world;
    weft_object *object = any_object(c);
    weft_body_def def;
    if (weft_get_body(w, object, &def) != WEFT_OK)
        return;
    absorb_vect(c, weft_position(w, object));
    absorb_vect(c, weft_velocity(w, object));
    absorb_number(c, weft_angle(w, object));
    absorb_vect(c, weft_blended_pose(w, object, 1).position);
    absorb(c, weft_find(w, weft_id(w, object)) == object);
    if (one_in(c, 4)) {
        absorb(c, weft_set_body(w, any_object(c), &def));
        return;
    }
    weft_event contacts[MOST_HITS];
    size_t count = weft_touching(w, object, contacts, MOST_HITS);
    for (size_t i = 0; i < count && i < MOST_HITS; i++)
        absorb_event(c, contacts[i]);
}

static void call_write(caller *c) {
    weft_world *w = c->world;
    weft_object *owner = any_object(c);
    weft_object *other = any_object(c);
    const weft_type *type = gremlin_type_of(c, owner);
    gremlin *data = type ? weft_write(w, owner) : NULL;
    if (!data)
        return;
    int what = any_below(c, 5);
    size_t size = (size_t)any_below(c, one_in(c, 10) ? 9000 : 40);
    if (what == 0) {
        data->link = other;
    } else if (what == 1) {
        absorb(c, weft_string_set(w, owner, &data->bytes, &"over and under"[size % 15]));
    } else if (what == 2) {
        unsigned char *bytes = weft_array_write(w, owner, &data->bytes, size);
        if (bytes)
            bytes[size / 2]++;
    } else if (what == 3) {
        weft_object **friends =
            (weft_object **)weft_array_write(w, owner, &data->friends, size % 5 * sizeof(weft_object *));
        if (friends)
            friends[0] = other;
    } else if (gremlin_type_of(c, other) == type) {
        absorb(c, weft_array_copy(w, owner, &data->bytes, ((const gremlin *)weft_read(w, other))->bytes));
    }
}

static void call_talk(caller *c) {
    weft_object *object = any_object(c);
    if (one_in(c, 4))
        absorb(c, weft_emit(c->world, any_message(c)));
    else if (one_in(c, 3))
        absorb(c, weft_watch(c->world, object, any_object(c)));
    else
        absorb(c, weft_send(c->world, object, any_message(c)));
}

static void call_query(caller *c) {
    weft_world *w = c->world;
    cpVect corners[MOST_CORNERS];
    weft_hit hits[MOST_HITS] = {0};
    weft_ray rays[MOST_HITS] = {any_ray(c)};
    weft_shape outline = any_shape(c, corners);
    size_t capacity = (size_t)any_below(c, MOST_HITS + 1);
    switch (any_below(c, 7)) {
    case 0:
        hits[0] = weft_raycast(w, rays[0]);
        break;
    case 1:
        absorb(c, weft_raycast_any(w, rays[0]));
        break;
    case 2:
        for (size_t i = 1; i < capacity; i++)
            rays[i] = any_ray(c);
        absorb(c, weft_raycast_many(w, rays, hits, capacity));
        break;
    case 3:
        absorb(c, weft_raycast_all(w, rays[0], hits, capacity));
        break;
    case 4:
        hits[0] = weft_shapecast(w, outline, any_angle(c), rays[0]);
        break;
    case 5:
        hits[0] = weft_nearest(w, rays[0].from, any_number(c, 0, 9), rays[0].scope);
        break;
    default:
        absorb(c, weft_overlap(w, outline, rays[0].from, any_angle(c), rays[0].scope, hits, capacity));
    }
    if (one_in(c, 4))
        absorb(c, weft_one_hit_each(hits, MOST_HITS));
    for (size_t i = 0; i < MOST_HITS; i++)
        absorb_hit(c, hits[i]);
}

static void stir(void *data) {
    dice_bits(data);
}

static void call_job_or_random(caller *c) {
    if (one_in(c, 2))
        absorb(c, weft_run_job(c->world, stir, &c->dice, sizeof c->dice));
    else
        absorb_number(c, weft_random_range(c->world, -1, any_number(c, 0, 9)));
}

void call_anything(caller *c) {
    static void (*const calls[])(caller *) = {
        call_spawn,     call_spawn,      call_destroy,        call_set_body,       call_set_body,
        call_move,      call_move,       call_getters,        call_write,          call_talk,
        call_talk,      call_query,      call_query,          call_query,          call_job_or_random,
        call_push,      call_make_joint, call_change_joint,   call_edit_shape,     call_edit_shape,
        call_edit_body, call_steer_many, call_make_character, call_move_character, call_move_character,
        call_decompose, call_import};
    calls[any_below(c, sizeof calls / sizeof *calls)](c);
}

static void gremlin_script(weft_world *w, weft_object *self, void *data) {
    (void)self;
    caller c = {w, {weft_random(w)}, weft_restarted(w), .spawns_scripts = true};
    while (!one_in(&c, 60)) {
        call_anything(&c);
        ((gremlin *)data)->digest ^= c.digest;
        int ticks = any_below(&c, 12);
        cpVect target = any_vector(&c, CALLS_REACH);
        if (ticks < 2)
            weft_yield(w);
        else if (ticks < 4)
            absorb_event(&c, weft_go_to(w, target, any_number(&c, 20, 200)));
        else if (one_in(&c, 2))
            weft_sleep(w, ticks - 4);
        else if (one_in(&c, 2))
            absorb_event(&c, weft_wait_for(w, (unsigned)any_below(&c, 2 << WEFT_GONE), ticks));
        else
            absorb_event(&c, weft_wait(w, ticks));
    }
}

static weft_tick gremlin_think(weft_world *w, weft_object *self, void *data, weft_event why) {
    caller c = {w, {weft_random(w)}, ((gremlin *)data)->digest};
    absorb_event(&c, why);
    if (why.kind == WEFT_TIMER || one_in(&c, 4))
        call_anything(&c);
    if (weft_alive(w, self))
        ((gremlin *)data)->digest = c.digest;
    return any_below(&c, 9) + (why.kind == WEFT_TIMER);
}

/* The sizes differ so that several size classes are in use. */
const weft_type *const gremlin_types[GREMLIN_TYPE_COUNT] = {
    &(const weft_type){"idle gremlin", 3000, NULL, NULL, gremlin_members, GREMLIN_MEMBER_COUNT},
    &(const weft_type){"thinking gremlin", 200, NULL, gremlin_think, gremlin_members, GREMLIN_MEMBER_COUNT},
    &(const weft_type){"scripted gremlin", sizeof(gremlin), gremlin_script, NULL, gremlin_members,
                       GREMLIN_MEMBER_COUNT},
};
