/* The rigid solver beside Box2D's: its speed on large scenes, and its errors on hard ones. */
#include "contest.h"

/* Its times are the geometric means. An engine has run in it only if it ran in every scene. */
static contest mean_of(const contest held[SPEED_SCENE_COUNT]) {
    contest mean = {0};
    for (contender who = 0; who < CONTENDER_COUNT; who++) {
        outcome *result = &mean.outcomes[who];
        *result = (outcome){.ran = true, .seconds = 1};
        for (size_t i = 0; i < SPEED_SCENE_COUNT; i++) {
            result->ran = result->ran && held[i].outcomes[who].ran;
            result->seconds *= pow(held[i].outcomes[who].seconds, 1 / (double)SPEED_SCENE_COUNT);
        }
    }
    return mean;
}

static void report_rows(const contest *held, const char *title, double speed_goal) {
    const outcome *plain = &held->outcomes[BY_WEFT], *kept = &held->outcomes[BY_WEFT_WITH_HISTORY];
    contest_report(held, say("%s, one thread", title), BY_WEFT, BY_BOX2D, speed_goal);
    contest_report(held, say("%s, two threads", title), BY_WEFT_WITH_WORKER, BY_BOX2D_WITH_WORKER,
                   speed_goal);
    if (kept->ran && plain->ran)
        report_cost(say("%s, with history", title), SECONDS, kept->seconds, "no history", plain->seconds,
                    1.25);
    else if (kept->ran)
        report_amount(say("%s, with history", title), SECONDS, kept->seconds, NO_GOAL);
}

void measure_rigid(const settings *chosen) {
    contest held[SPEED_SCENE_COUNT];
    for (size_t i = 0; i < SPEED_SCENE_COUNT; i++) {
        held[i] = (contest){speed_scenes[i], .is_timed = true};
        for (contender who = 0; who < CONTENDER_COUNT; who++)
            held[i].entered[who] = true;
        contest_run(chosen, &held[i]);
        report_rows(&held[i], speed_scenes[i]->title, 0.75);
    }
    contest mean = mean_of(held);
    report_rows(&mean, "Mean of the five", 1);
}

/* The tests hold Weft to the record, so it must be what Box2D gives. Its build may move an error a little. */
static void check_record(const quality_scene *recorded, const outcome *box2d) {
    check(fabs(box2d->errors.values[0] / recorded->box2d_error - 1) < 0.1 &&
              box2d->is_asleep == recorded->box2d_sleeps,
          "%s: Box2D ends %s with an error of %g m, which is not what quality_scenes.c records",
          recorded->scene.title, box2d->is_asleep ? "asleep" : "awake", box2d->errors.values[0]);
}

typedef struct sleep_tally {
    size_t compared, left_awake;
} sleep_tally;

/* Prints a row for each gauge that is compared. Returns Box2D's outcome. */
static outcome compare_errors(const settings *chosen, const gauged_scene *scene, sleep_tally *tally) {
    contest held = {scene, {[BY_WEFT] = true, [BY_BOX2D] = true}};
    contest_run(chosen, &held);
    const outcome *weft = &held.outcomes[BY_WEFT], *box2d = &held.outcomes[BY_BOX2D];
    for (size_t i = 0; weft->ran && i < MAX_GAUGES && scene->gauges[i].name; i++)
        if (scene->gauges[i].limit == COMPARED)
            report_ending(say("%s, %s", scene->title, scene->gauges[i].name),
                          (ending){weft->errors.values[i], weft->is_asleep}, box2d->ran ? "Box2D" : NULL,
                          (ending){box2d->errors.values[i], box2d->is_asleep}, QUALITY_GOAL);
    if (weft->ran && box2d->ran) {
        tally->compared++;
        tally->left_awake += box2d->is_asleep && !weft->is_asleep;
    }
    return *box2d;
}

void measure_quality(const settings *chosen) {
    sleep_tally tally = {0};
    for (size_t i = 0; i < QUALITY_SCENE_COUNT; i++) {
        outcome box2d = compare_errors(chosen, &quality_scenes[i].scene, &tally);
        if (box2d.ran && !chosen->small)
            check_record(&quality_scenes[i], &box2d);
    }
    for (size_t i = 0; i < FURTHER_SCENE_COUNT; i++)
        compare_errors(chosen, further_scenes[i], &tally);
    if (tally.compared > 0)
        report_amount(say("Scenes that end awake where Box2D's sleep"), ITEMS, (double)tally.left_awake, 0);
}
