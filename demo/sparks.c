#include "sparks.h"

void sparks_add(sparks *all, const stage *s, spark one) {
    one.born = weft_now(s->world);
    all->ring[all->added++ % MAX_SPARKS] = one;
}

void sparks_draw(const sparks *all, const stage *s, canvas *c) {
    weft_tick now = weft_now(s->world);
    for (size_t i = 0; i < SDL_min(all->added, MAX_SPARKS); i++) {
        const spark *one = &all->ring[i];
        if (one->born > now || now - one->born >= one->life)
            continue;
        cpFloat left = 1 - (cpFloat)(now - one->born) / one->life;
        cpFloat radius = one->size * canvas_point(c);
        if (one->size > 0) {
            canvas_glow(c, one->at, radius, color_fade(one->light, left));
            canvas_disc(c, one->at, radius * 0.14, color_fade(color_mix(one->light, COLOR_TEXT, 0.5), left));
        } else {
            canvas_streak(c, one->tail, one->at, 1.5,
                          color_fade(one->light, cpfpow(left - 1.0 / one->life, 2)),
                          color_fade(one->light, left * left));
        }
    }
}
