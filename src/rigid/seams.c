/* Seams. A body lies a little deep in a floor of tiles, so it meets the side of the next tile, or the end of
 * the next segment. That must not stop the body.
 *
 * Such a manifold is at a vertex of the outsider, and another shape lies against that vertex and reaches
 * farther along the normal. The same holds in a hollow corner, but there the body is in front of the face.
 *
 * A free path also goes on through the floor that will stop it, and meets the sides of the tiles beyond.
 * Those lie wholly behind the plane of an earlier contact. */
#include "broadphase/tree_walk.h"
#include "geometry/impact.h"
#include "rigid/breaking.h"
#include "rigid/forecast.h"

/* A point of the outsider's surface, in its own frame, and the outward normal there. */
typedef struct surface_point {
    cpVect point, outward;
} surface_point;

static bool is_at_vertex(const faced_hull *h, surface_point at, cpFloat within) {
    cpVect core = cpvsub(at.point, cpvmult(at.outward, h->radius));
    bool near = false;
    for (uint32_t i = 0; i < h->count; i++)
        near |= cpvdistsq(core, h->vertices[i]) <= within * within;
    return near;
}

/* The cover's hull, with the rotation that it has at the tick's start. */
static hull hull_of(const rigid *r, const proxy *cover, hull_room *room) {
    return moving_shape_in(current_states(r), cover, room).hull;
}

/* `at` is in the world. */
static bool covers(const rigid *r, const proxy *cover, surface_point at) {
    cpFloat weld = r->rules.graze;
    cpVect point = cpvsub(at.point, proxy_path_of(r, cover).start);
    hull_room room;
    hull placed = hull_of(r, cover, &room);
    faced_hull outline = {placed.vertices, NULL, placed.count, placed.radius};
    if (faced_hull_extent(&outline, at.outward) + cover->radius - cpvdot(point, at.outward) <= weld)
        return false;
    for (uint32_t i = 0; i < placed.count; i++)
        if (cpvdistsq(placed.vertices[i], point) <= weld * weld)
            return true;
    return hull_distance((hull){&point, 1, 0}, cpvzero, placed).distance <= weld;
}

/* A manifold, in the world. */
typedef struct seam {
    const shape_pair *pair;
    cpVect center; /* The centre of the awake shape's body, when the shapes meet. */
    surface_point at;
    cpVect stretch; /* From `at` to the manifold's other point, if that point is about as near. Else zero. */
} seam;

/* The foot of a ramp lies on a floor too, but its face rises from there. So does the curve of a round shape
 * that is partly buried. */
static bool rises_from(const rigid *r, const seam *s, const proxy *cover) {
    cpFloat graze = r->rules.graze, radius = s->pair->swept.b.hull.radius;
    if (radius <= graze && cpvlengthsq(s->stretch) <= graze * graze)
        return false;
    const faced_hull *own = &s->pair->swept.a.hull;
    hull_room room;
    hull placed = hull_of(r, cover, &room);
    cpVect origin = proxy_path_of(r, cover).start;
    cpVect up =
        hull_distance((hull){own->vertices, own->count, own->radius}, cpvsub(s->center, origin), placed)
            .normal;
    cpVect vertex = cpvsub(cpvsub(s->at.point, origin), cpvmult(s->at.outward, radius));
    faced_hull outline = {placed.vertices, NULL, placed.count, placed.radius};
    return cpvdot(s->stretch, up) > graze ||
           (radius > graze &&
            cpvdot(vertex, up) + radius > faced_hull_extent(&outline, up) + placed.radius + graze);
}

static bool is_covered(const rigid *r, const seam *s) {
    const tree *trees[] = {&r->store->broadphase.still, &r->store->broadphase.moving};
    cpFloat reach = 2 * r->rules.graze;
    cpVect point = s->at.point;
    f32x4 box = box_padded((f32x4){(float)(point.x - reach), (float)(point.y - reach),
                                   (float)(-point.x - reach), (float)(-point.y - reach)});
    /* A body that is passing through a one-way shape must still meet what lies against that. */
    bool shallow = cpvlength(s->stretch) <= 2 * r->rules.slop;
    tree_walk walk;
    for (size_t i = 0; i < 2; i++) {
        tree_walk_start(&walk, trees[i], box);
        for (const proxy *cover; (cover = tree_walk_next(&walk));)
            if (cover != s->pair->other && !proxy_is_rigid(cover) &&
                (shallow || !(cover->flags & PROXY_ONE_WAY)) && covers(r, cover, s->at) &&
                proxies_collide(r->state, s->pair->own, cover) &&
                !find_broken(r->lazy->state, s->pair->own, cover) && !rises_from(r, s, cover))
                return true;
    }
    return false;
}

bool is_hidden_by_seam(const rigid *r, const shape_pair *p, const sweep_hit *meeting, cpVect center) {
    const manifold *m = &meeting->manifold;
    const faced_hull *other = &p->swept.b.hull;
    cpVect ends[2] = {0};
    for (uint32_t i = 0; i < m->count; i++)
        ends[i] = cpvadd(m->points[i], cpvmult(m->normal, m->separations[i]));
    uint32_t first = m->count == 2 && m->separations[1] < m->separations[0];
    cpVect stretch = m->count == 2 ? cpvsub(ends[!first], ends[first]) : cpvzero;
    if (m->count == 2 && m->separations[!first] > cpfmax(m->separations[first], 0) + r->rules.speculative)
        stretch = cpvzero;
    if (cpvlengthsq(stretch) > p->allowance * p->allowance || proxy_is_rigid(p->other))
        return false;

    /* Of two points, the one nearer to the shape's middle decides. The foot of a real step lies on a floor
     * too. */
    cpVect middle = faced_hull_middle(&p->swept.a.hull);
    if (cpvdot(cpvsub(middle, ends[first]), stretch) > cpvlengthsq(stretch) / 2) {
        first = !first;
        stretch = cpvneg(stretch);
    }
    cpVect travelled = cpvmult(swept_pair_travel(&p->swept), meeting->time),
           offset = cpvadd(p->swept.offset, travelled);
    surface_point at = {cpvsub(ends[first], offset), cpvneg(m->normal)};
    cpVect to_middle = cpvsub(middle, offset);
    if (p->swept.b.turn != 0) {
        /* Back to where the outsider is at the tick's start. */
        cpVect back = trajectory_rotation(-p->swept.b.turn * meeting->time);
        at = (surface_point){cpvrotate(at.point, back), cpvrotate(at.outward, back)};
        to_middle = cpvrotate(to_middle, back);
        stretch = cpvrotate(stretch, back);
        travelled = cpvsub(cpvrotate(offset, back), p->swept.offset);
    }
    if (!is_at_vertex(other, at, r->rules.graze) ||
        (m->feature == FEATURE_FACE_OF_B && !faced_hull_is_beside(other, to_middle, cpvneg(at.outward))))
        return false;
    at.point = cpvadd(at.point, cpvadd(p->swept.offset, center));
    return is_covered(r, &(seam){p, cpvsub(center, travelled), at, stretch});
}

/* The plane of a contact with an outsider. The solver keeps the awake shape in front of the plane all
 * tick. */
typedef struct shield {
    const proxy *proxy;
    cpVect outward, travel;
    cpFloat level, turn;
    float time;
} shield;

static cpVect outward_of(const contact *c) {
    return cpv(-c->manifold.normal.x, -c->manifold.normal.y);
}

/* The plane that faces `outward` and touches a contact's outsider. */
static shield shield_of(const rigid *r, const contact_note *note, cpVect outward) {
    faced_hull_room room;
    shape_pair p;
    pair_with_outsider(r, note->shape, note->other, &room, &p);
    const swept_hull *b = &p.swept.b;
    cpFloat level = cpvdot(p.swept.offset, outward) + faced_hull_extent(&b->hull, outward) + b->hull.radius;
    return (shield){note->other, outward, b->travel, level, b->turn, note->meeting_time};
}

static bool is_flush(cpVect x, cpVect y) {
    return cpvdot(x, y) > FLUSH_COSINE;
}

static void hide_behind(rigid *r, contact *contacts, range made, uint32_t front) {
    shield s = {.outward = outward_of(&contacts[front]), .time = r->notes.items[front].meeting_time};
    EACH_IN (made, at) {
        contact *c = &contacts[at];
        const contact_note *note = &r->notes.items[at];
        if (!c->manifold.point_count || note->meeting_time <= s.time || is_flush(outward_of(c), s.outward))
            continue;
        if (!s.proxy)
            s = shield_of(r, &r->notes.items[front], s.outward);
        shield own = shield_of(r, note, s.outward);
        bool as_one =
            own.proxy->id == s.proxy->id || (cpveql(own.travel, s.travel) && own.turn == 0 && s.turn == 0);
        if (!as_one || own.level > s.level + r->rules.graze)
            continue;
        r->awake.shapes.items[note->shape].suspect |= r->marks.items[at] & MARK_WATCHED;
        r->marks.items[at] = 0;
        c->manifold = (solver_contact){.a = c->manifold.a, .b = c->manifold.b};
        c->touching = false;
    }
}

/* The shields are the contacts that the shape starts against, and then the first contact that the shape
 * meets. */
void hide_shielded_contacts(rigid *r, contact *contacts, range made) {
    enum { MOST_SHIELDS = 4 };
    cpVect used[MOST_SHIELDS];
    uint32_t count = 0, first = UINT32_MAX;
    EACH_IN (made, at) {
        bool wanted =
            count < MOST_SHIELDS && contacts[at].manifold.point_count && r->notes.items[at].meeting_time == 0;
        for (uint32_t i = 0; wanted && i < count; i++)
            wanted = !is_flush(used[i], outward_of(&contacts[at]));
        if (wanted) {
            used[count++] = outward_of(&contacts[at]);
            hide_behind(r, contacts, made, at);
        }
    }
    EACH_IN (made, at) {
        float time = contacts[at].manifold.point_count ? r->notes.items[at].meeting_time : 0;
        if (time > 0 && (first == UINT32_MAX || time < r->notes.items[first].meeting_time))
            first = at;
    }
    if (first != UINT32_MAX)
        hide_behind(r, contacts, made, first);
}
