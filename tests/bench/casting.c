#include "casting.h"

#include "setup.h"

#include <stdlib.h>

typedef struct ray_feed {
    scene *target;
    const weft_ray *rays;
    weft_hit *hits;
    size_t next;
} ray_feed;

static void cast_slice(void *state) {
    ray_feed *feed = state;
    feed->target->engine->cast(feed->target, feed->rays + feed->next, feed->hits, RAY_SLICE);
    feed->next = (feed->next + RAY_SLICE) % RAY_POOL;
}

/* An engine in doubles must agree on every ray. One in floats may decide a graze the other way. */
static void compare(const engine *peer, const weft_ray *rays, const weft_hit *ours, const weft_hit *theirs) {
    const cpFloat tolerance = peer->uses_floats ? 0.02 : 1e-6;
    size_t differences = 0;
    size_t example = 0;
    for (size_t i = 0; i < RAY_SLICE; i++) {
        cpFloat apart = fabs(ours[i].alpha - theirs[i].alpha) * cpvdist(rays[i].from, rays[i].to);
        bool same_side = peer->uses_floats || !ours[i].hit || cpvnear(ours[i].normal, theirs[i].normal, 1e-4);
        if (!(apart <= tolerance && same_side && ours[i].hit == theirs[i].hit)) {
            differences++;
            example = i;
        }
    }
    check(differences <= (peer->uses_floats ? RAY_SLICE / 200 : 0),
          "%zu of %d rays differ from %s's; (%.17g, %.17g) to (%.17g, %.17g) ends at alpha %.9g, not %.9g",
          differences, RAY_SLICE, peer->name, rays[example].from.x, rays[example].from.y, rays[example].to.x,
          rays[example].to.y, ours[example].alpha, theirs[example].alpha);
}

void check_hits(const lineup *all, const weft_ray *rays) {
    weft_hit *ours = allocate((size_t)2 * RAY_SLICE, sizeof *ours);
    weft_hit *theirs = ours + RAY_SLICE;
    cast_slice(&(ray_feed){all->scenes[0], rays, ours});
    for (size_t i = 1; i < all->count; i++) {
        cast_slice(&(ray_feed){all->scenes[i], rays, theirs});
        compare(all->scenes[i]->engine, rays, ours, theirs);
    }
    free(ours);
}

void race_rays(const settings *chosen, stopwatch watch, lineup *all, const weft_ray *rays) {
    check_hits(all, rays);
    weft_hit *hits = allocate(RAY_SLICE, sizeof *hits);
    ray_feed feeds[MAX_ENGINES];
    runner runners[MAX_ENGINES];
    for (size_t i = 0; i < all->count; i++) {
        feeds[i] = (ray_feed){all->scenes[i], rays, hits};
        runners[i] = (runner){cast_slice, &feeds[i]};
    }
    race(chosen, watch, runners, all->count);
    for (size_t i = 0; i < all->count; i++)
        all->seconds[i] = runners[i].seconds / (double)RAY_SLICE;
    free(hits);
}
