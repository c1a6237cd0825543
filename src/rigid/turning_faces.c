/* Keeps awake bodies out of a lazy body that turns fast.
 *
 * The solver holds a contact's normal and arms for the whole tick. A blade swings both, and sets what it hits
 * tumbling. So the shapes may end deep in each other, where the solver has them just touching. That error,
 * and no more, is added to the body's path here. The body's velocity stays, and continuous.c checks the new
 * path. */
#include "rigid/breaking.h"

/* The cosine beyond which the way out at the tick's end is on another side than the contact was. */
#define SAME_SIDE 0.5

/* What the body's travel lacks, to end at the depth that the solver computed. Zero if the difference is
 * within the slop. */
static cpVect lack_of_travel(const rigid *r, const contact_note *note, const solver_contact *solved) {
    faced_hull_room room;
    shape_pair p;
    pair_with_outsider(r, note->shape, note->other, &room, &p);
    cpFloat reckoned = cpfmin(solved->separation[0], solved->separation[solved->point_count - 1]);
    cpFloat wanted = cpfmin(reckoned, 0) * r->rules.units_per_meter;
    manifold end;
    if (!sweep_manifold_at(&p.swept, 1, wanted - r->rules.slop, &end))
        return cpvzero;
    cpVect normal = cpvrotate(cpv(solved->normal.x, solved->normal.y),
                              trajectory_rotation(p.swept.b.turn * (1 - note->meeting_time)));
    return cpvdot(normal, end.normal) > SAME_SIDE ? cpvmult(end.normal, end.separation - wanted) : cpvzero;
}

bool clear_turning_faces(rigid *r) {
    for (uint32_t at = 0; r->store->lazy_or_sensor_leaves && at < r->contact_count; at++) {
        const contact_note *note = &r->notes.items[at];
        if ((r->marks.items[at] & (MARK_WATCHED | MARK_BROKE)) != MARK_WATCHED || !proxy_spins(note->other))
            continue;
        const solver_contact *solved = &r->state->contacts->items[at].manifold;
        awake_body *b = body_of_shape(r, note->shape);
        /* Moved alone, a body would come off its joints. */
        if (!solved->point_count || b->diverged || table_item(&r->state->joined, b->id))
            continue;
        cpVect old_travel = b->travel, lack = lack_of_travel(r, note, solved);
        if (cpveql(lack, cpvzero))
            continue;
        b->travel = cpvadd(old_travel, lack);
        if (!note_cut_path(r, b, old_travel))
            return false;
        EACH_IN (b->shapes, shape) {
            follow_path(r, shape);
            r->awake.shapes.items[shape].suspect = true;
        }
    }
    return true;
}
