#include "sparks.h"

void sparks_add(sparks *all, const stage *s, spark one) {
    one.born = weft_now(s->world);
    all->ring[all->added++ % MAX_SPARKS] = one;
}

void sparks_add_effects(sparks *all, const stage *s, color light) {
    size_t count = 0;
    const weft_effect *effects = weft_effects(s->world, &count);
    for (size_t i = 0; i < count; i++)
        sparks_add(all, s, (spark){.at = effects[i].message.vector, .size = 44, .light = light, .life = 22});
}

void sparks_draw(sparks *all, const stage *s, canvas *c) {
    weft_tick now = weft_now(s->world);
    for (size_t i = 0; i < SDL_min(all->added, MAX_SPARKS); i++) {
        spark *one = &all->ring[i];
        if (one->born > now) /* A rewind or a load undid this spark. */
            *one = (spark){0};
        if (now - one->born >= one->life)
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
