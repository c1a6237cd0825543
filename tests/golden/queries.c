/* Every query, of now and of the past, from the host and from scripts, among all kinds of shape. */
#include "scene.h"

enum { REACH = 16, LOOKOUTS = 12, FAN = 8, BURST = 64 };

static weft_ray random_ray(weft_world *w) {
    weft_ray ray = {0};
    ray.from = random_point(w, REACH);
    ray.to = random_point(w, REACH);
    uint64_t choice = weft_random(w);
    ray.radius = choice % 3 ? 0 : 0.3;
    ray.scope.sensors = choice >> 8 & 1;
    ray.scope.filter.ignores = choice >> 8 & 2;
    ray.scope.ticks_ago = (int)((choice >> 16) % (MOST_TICKS_AGO + 1));
    return ray;
}

static void mix_hits(uint64_t *digest, const weft_hit *hits, size_t count, size_t capacity) {
    mix_word(digest, count);
    for (size_t i = 0; i < count && i < capacity; i++)
        mix_hit(digest, hits[i]);
}

/* One query, of a kind chosen at random. */
static void ask(weft_world *w, uint64_t *digest) {
    weft_ray ray = random_ray(w), fan[FAN];
    weft_hit hits[FAN];
    uint64_t choice = weft_random(w) % 28;
    weft_shape shape = assorted_shape((int)(choice / 7));
    switch (choice % 7) {
    case 0:
        mix_hit(digest, weft_raycast(w, ray));
        break;
    case 1:
        mix_word(digest, weft_raycast_any(w, ray));
        break;
    case 2:
        for (int i = 0; i < FAN; i++) {
            fan[i] = ray;
            fan[i].to = cpvadd(ray.from, cpvmult(weft_direction(ray.to.x + 0.7 * i), 20));
        }
        weft_raycast_many(w, fan, hits, FAN);
        mix_hits(digest, hits, FAN, FAN);
        break;
    case 3:
        mix_hits(digest, hits, weft_raycast_all(w, ray, hits, FAN), FAN);
        break;
    case 4:
        mix_hit(digest, weft_shapecast(w, shape, ray.to.y, ray));
        break;
    case 5:
        mix_hit(digest, weft_nearest(w, ray.from, INFINITY, ray.scope));
        break;
    default:
        shape.radius += 2;
        mix_hits(digest, hits, weft_overlap(w, shape, ray.from, ray.to.y, ray.scope, hits, FAN), FAN);
    }
}

typedef struct lookout {
    uint64_t digest;
} lookout;

static void look_out(weft_world *w, weft_object *self, void *data) {
    (void)self;
    lookout *me = data;
    for (int i = 0; i < 6; i++) {
        ask(w, &me->digest);
        weft_sleep(w, i % 2);
    }
    weft_repeat(w);
}

static const weft_member members[] = {WEFT_MEMBER(lookout, digest, WEFT_MEMBER_UINT)};
static const weft_type lookout_type = {"lookout",          sizeof(lookout),   look_out,
                                       .members = members, .member_count = 1, .resumable = true};
static const weft_type *const types[] = {&lookout_type};

static void build_space(cpSpace *space) {
    cpBody *ground = cpSpaceGetStaticBody(space);
    cpSpaceAddShape(space, cpBoxShapeNew2(ground, cpBBNew(-14, -15, -10, -13), 0));
    cpSpaceAddShape(space, cpCircleShapeNew(ground, 1.5, cpv(12, -14)));
    cpSpaceAddShape(space, cpSegmentShapeNew(ground, cpv(-4, -14), cpv(4, -14), 0.25));
}

static void build(weft_world *w) {
    add_walls(w, REACH);
    for (int i = 0; i < 100; i++) {
        int column = i % 10, row = i / 10;
        weft_body_def def = {WEFT_STATIC, cpv(3 * column - 13.5, 2.7 * row - 11), .angle = 0.37 * i};
        def.shape = assorted_shape(i);
        def.shape.sensor = i % 11 == 0;
        def.shape.filter.categories = i % 7 ? 1 : 2;
        if (i % 3 == 0) {
            def.kind = i % 9 ? WEFT_LAZY : WEFT_RIGID;
            def.on_bump = i % 9 ? WEFT_BOUNCE : WEFT_STOP;
            def.velocity = random_point(w, 8);
        }
        add_body(w, def);
    }
    for (int i = 0; i < LOOKOUTS; i++)
        weft_spawn(w, &lookout_type, NULL);
}

static void play(weft_world *w, uint64_t *digest) {
    for (int i = 0; i < 4; i++)
        ask(w, digest);
    if (weft_now(w) % 4)
        return;
    weft_ray rays[BURST];
    weft_hit hits[BURST];
    for (int i = 0; i < BURST; i++)
        rays[i] = random_ray(w);
    weft_finish(w, weft_submit(w, rays, hits, BURST));
    mix_hits(digest, hits, weft_one_hit_each(hits, BURST), BURST);
    weft_raycast_many(w, rays, hits, BURST);
    mix_hits(digest, hits, BURST, BURST);
}

const scene query_scene = {"queries", 60, build_space, build, play, types, COUNT_OF(types)};
