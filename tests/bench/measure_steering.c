/* Crowds that are given new velocities in every tick. */
#include "contest.h"

static contest race_crowd(const settings *chosen, const gauged_scene *scene, bool with_box2d) {
    contest held = {scene, {[BY_WEFT] = true, [BY_BOX2D] = with_box2d}, .is_timed = true};
    contest_run(chosen, &held);
    return held;
}

/* The greatest of any tick. */
static void report_depth(const contest *held, phrase label, size_t gauge_index) {
    const outcome *weft = &held->outcomes[BY_WEFT], *box2d = &held->outcomes[BY_BOX2D];
    if (weft->ran && box2d->ran)
        report_cost(label, METRES, weft->errors.values[gauge_index], "Box2D",
                    box2d->errors.values[gauge_index], NO_GOAL);
    else if (weft->ran)
        report_amount(label, METRES, weft->errors.values[gauge_index], NO_GOAL);
}

void measure_horde(const settings *chosen) {
    phrase count = say_count(scene_size(chosen, &rigid_horde_scene));
    contest rigid = race_crowd(chosen, &rigid_horde_scene, true);
    contest_report(&rigid, say("HORDE(%s), rigid", count.text), BY_WEFT, BY_BOX2D, 2.5);
    report_depth(&rigid, say("HORDE(%s), rigid, depth in a wall", count.text), HORDE_DEPTH_IN_WALL);
    report_depth(&rigid, say("HORDE(%s), rigid, overlap", count.text), HORDE_OVERLAP);
    /* Box2D has no lazy bodies: its horde would be the rigid one again. */
    contest lazy = race_crowd(chosen, &lazy_horde_scene, false);
    if (lazy.outcomes[BY_WEFT].ran)
        lazy.outcomes[BY_BOX2D] = rigid.outcomes[BY_BOX2D];
    contest_report(&lazy, say("HORDE(%s), lazy", count.text), BY_WEFT, BY_BOX2D, NO_GOAL);
}

void measure_steer(const settings *chosen) {
    contest held = race_crowd(chosen, &steer_scene, true);
    contest_report(&held, say("STEER(%s)", say_count(scene_size(chosen, &steer_scene)).text), BY_WEFT,
                   BY_BOX2D, NO_GOAL);
}
