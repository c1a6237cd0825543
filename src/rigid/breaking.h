/* Shapes that have a strength.
 *
 * The solver caps the impulse of their contacts. A pair that reaches the cap becomes a persistent pair of
 * lazy motion, which ends the pair once the shapes have parted. Until then the pair gets no contact and no
 * sweep. */
#ifndef WEFT_RIGID_BREAKING_H
#define WEFT_RIGID_BREAKING_H

#include "rigid/obstacles.h"

/* These three are for any thread. */

static inline const persistent_pair *find_broken(const lazy_state *s, const proxy *x, const proxy *y) {
    if (!((x->flags | y->flags) & PROXY_RICH_SURFACE) || !(proxy_strength(x) > 0 || proxy_strength(y) > 0))
        return NULL;
    pair p = pair_of(x, y);
    const persistent_pair *found = persistent_pairs_find(&s->persistent_pairs, &p);
    return found && found->kind == PAIR_BROKEN ? found : NULL;
}

/* A pair that broke in an earlier tick is solid again if it begins this tick apart. */
static inline bool passes_freely(const rigid *r, const shape_pair *p) {
    const persistent_pair *broken = find_broken(r->lazy->state, p->own, p->other);
    const swept_pair *s = &p->swept;
    manifold near;
    return broken && (broken->since == r->now.tick ||
                      manifold_find(&s->a.hull, &s->b.hull, s->offset, r->rules.slop, s->bias, &near));
}

/* Gives a new contact its strength, if a shape has one. The rest of `m` must be filled in. */
void set_strength(rigid *r, const shape_pair *p, contact_note note, solver_contact *m);

/* After the solve: breaks the pairs that have taken an impulse equal to their strength. False when memory
 * runs out. */
bool break_contacts(rigid *r);
/* For an obstacle that a shape's solved path hits, though the free path gave the solver no contact. `m` is
 * their manifold at the obstacle's time. Breaks the pair if the two bodies' own momenta are enough. False
 * when memory runs out. */
bool break_in_path(rigid *r, const obstacle *o, const manifold *m, bool *broke);
/* After paths are cut short: a pair whose shapes no longer meet is whole again, and gets its impulse back. */
bool undo_unreached_breaks(rigid *r);

#endif
