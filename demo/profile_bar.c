#include "profile_bar.h"

#include <stdio.h>

enum { SMOOTHED_TICKS = 30, HEIGHT = 44, MARGIN = 12, BAR_HEIGHT = 8 };

static const struct {
    const char *name;
    color ink;
} looks[PROFILE_STAGES] = {{"scripts", COLOR_AMBER},
                           {"broad phase", COLOR_TEAL},
                           {"lazy motion", COLOR_BLUE},
                           {"narrow phase", COLOR_VIOLET},
                           {"solver", COLOR_CORAL}};

void profile_bar_add(profile_bar *bar, const stage *s) {
    weft_profile p = weft_get_profile(s->world);
    const cpFloat taken[PROFILE_STAGES] = {p.scripts, p.broad_phase, p.lazy, p.narrow_phase, p.solver};
    bar->ticks += bar->ticks < SMOOTHED_TICKS;
    for (int i = 0; i < PROFILE_STAGES; i++)
        bar->seconds[i] += (taken[i] - bar->seconds[i]) / bar->ticks;
}

void profile_bar_draw(const profile_bar *bar, canvas *c) {
    canvas_overlay(c);
    cpFloat total = 0;
    for (int i = 0; i < PROFILE_STAGES; i++)
        total += bar->seconds[i];
    if (!(total > 0))
        return;
    cpBB pane = canvas_visible(c);
    cpFloat top = pane.t - HEIGHT, left = MARGIN, text_left = MARGIN;
    canvas_box(c, cpBBNew(pane.l, top, pane.r, pane.t), color_fade(COLOR_PANEL, 0.92));
    for (int i = 0; i < PROFILE_STAGES; i++) {
        cpFloat share = bar->seconds[i] / total, right = left + share * (pane.r - 2 * MARGIN);
        if (share < 0.005)
            continue;
        canvas_box(c, cpBBNew(left, top + BAR_HEIGHT, right, top + 2 * BAR_HEIGHT), looks[i].ink);
        left = right;
        char text[48];
        (void)snprintf(text, sizeof text, "%s %.2f ms", looks[i].name, 1000 * bar->seconds[i]);
        canvas_text(c, cpv(text_left, pane.t - MARGIN - 2),
                    (text_style){looks[i].ink, FONT_SMALL, ALIGN_LEFT}, text);
        text_left += canvas_text_width(c, FONT_SMALL, text) + MARGIN;
    }
}
