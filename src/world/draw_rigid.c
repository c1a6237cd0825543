#include "world/draw_rigid.h"

#include "world/rigid_bodies.h"

/* In pixels, as Chipmunk's dots are. */
#define DOT_SIZE 5.0
/* In metres. */
#define NORMAL_LENGTH 0.1

typedef struct pen {
    const cpSpaceDebugDrawOptions *options;
    cpBB view;
    cpSpaceDebugColor color;
} pen;

static void dot(const pen *p, cpVect at) {
    if (p->options->drawDot && cpBBContainsVect(p->view, at))
        p->options->drawDot(DOT_SIZE, at, p->color, p->options->data);
}

static void line(const pen *p, cpVect from, cpVect to) {
    if (p->options->drawSegment && !cpveql(from, to) &&
        cpBBIntersects(p->view, cpBBExpand(cpBBNewForCircle(from, 0), to)))
        p->options->drawSegment(from, to, p->color, p->options->data);
}

/* The ground has id 0. */
static cpVect point_of(const weft_world *w, uint64_t id, cpVect local) {
    const body_state *b = store_state(world_bodies(w), id);
    if (!b)
        return local;
    return cpvadd(trajectory_position(&b->trajectory, store_now(world_bodies(w)), w->def.dt),
                  cpvrotate(local, b->trajectory.rotation));
}

/* A joint that acts on angles has no anchors, so it is shown at the origins of its bodies. */
static void draw_joint(const weft_world *w, const pen *p, const rigid_joint *j) {
    cpVect a = point_of(w, j->a, j->anchor_a), b = point_of(w, j->b, j->anchor_b);
    if (joint_is_angular(j) && !(j->a && j->b))
        a = b = j->a ? a : b;
    if (j->kind == WEFT_GROOVE_JOINT) {
        line(p, a, point_of(w, j->a, j->groove_end));
    } else if (joint_is_among(j, JOINTS_WITH_AXES) && isfinite(j->max - j->min)) {
        line(p, point_of(w, j->a, cpvadd(j->anchor_a, cpvmult(j->axis, j->min))),
             point_of(w, j->a, cpvadd(j->anchor_a, cpvmult(j->axis, j->max))));
    } else {
        line(p, a, b);
        if (!cpveql(a, b))
            dot(p, a);
    }
    dot(p, b);
}

void draw_joints(const weft_world *w, const cpSpaceDebugDrawOptions *options, cpBB view) {
    const rigid_state *s = &world_state(w)->rigid;
    const pen p = {options, view, options->constraintColor};
    TABLE_EACH (&s->joints, id) {
        draw_joint(w, &p, rigid_joint_find(s, id));
    }
}

/* Each point is a dot, and a short line along the normal. */
void draw_contacts(const weft_world *w, const cpSpaceDebugDrawOptions *options, const proxy *shape,
                   cpBB view) {
    if (!proxy_is_rigid(shape))
        return;
    const body_state *owner = store_state(world_bodies(w), shape->id);
    const pen p = {options, view, options->collisionPointColor};
    cpFloat units = w->def.units_per_meter;
    cpVect center = world_rigid_center(w, owner);
    contact_span all = contacts_of(&world_state(w)->rigid, owner);
    for (size_t i = 0; i < all.count; i++) {
        const contact *c = &all.items[i];
        const solver_contact *m = &c->manifold;
        bool shown =
            c->touching && c->shape_index == shape->shape_index && (m->normal.x != 0 || m->normal.y != 0);
        for (uint32_t k = 0; shown && k < m->point_count; k++) {
            if (m->separation[k] * units > w->rigid.rules.slop)
                continue;
            cpVect at = cpvadd(center, cpv(m->arms[k].a.x * units, m->arms[k].a.y * units));
            dot(&p, at);
            line(&p, at, cpvsub(at, cpvmult(cpv(m->normal.x, m->normal.y), NORMAL_LENGTH * units)));
        }
    }
}
