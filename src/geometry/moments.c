#include "geometry/moments.h"

#include "platform/maths.h"

#include <math.h>

static moments triangle(cpVect a, cpVect b) {
    cpFloat area = cpvcross(a, b) / 2;
    return (moments){area, cpvmult(cpvadd(a, b), area / 3),
                     area * (cpvlengthsq(a) + cpvdot(a, b) + cpvlengthsq(b)) / 6};
}

static moments sector(cpFloat radius, cpFloat angle, cpVect normals_apart) {
    cpFloat area = angle * radius * radius / 2;
    return (moments){area, cpvmult(cpvrperp(normals_apart), radius * radius * radius / 3),
                     area * radius * radius / 2};
}

static cpVect normal_after(hull h, uint32_t i) {
    return cpvnormalize(cpvrperp(cpvsub(h.vertices[(i + 1) % h.count], h.vertices[i])));
}

/* A fan of triangles, a strip along each side and a sector at each corner. */
moments hull_moments(hull h, cpVect origin) {
    moments total = {0};
    cpFloat radius = h.radius;
    cpVect apex = h.vertices[0];
    if (h.count == 1) {
        moments_add(&total, sector(radius, 2 * CP_PI, cpvzero), cpvsub(apex, origin));
        return total;
    }
    for (uint32_t i = 0; i < h.count; i++) {
        uint32_t next = (i + 1) % h.count;
        cpVect from = h.vertices[i], to = h.vertices[next];
        moments_add(&total, triangle(cpvsub(from, apex), cpvsub(to, apex)), cpvsub(apex, origin));
        if (radius == 0)
            continue;
        cpVect normal = normal_after(h, i), following = normal_after(h, next);
        cpFloat length = cpvdist(from, to), strip = length * radius;
        cpFloat turn = maths_atan2(fabs(cpvcross(normal, following)), cpvdot(normal, following));
        moments_add(&total, (moments){strip, cpvzero, strip * (length * length + radius * radius) / 12},
                    cpvadd(cpvsub(cpvlerp(from, to, 0.5), origin), cpvmult(normal, radius / 2)));
        moments_add(&total, sector(radius, turn, cpvsub(following, normal)), cpvsub(to, origin));
    }
    return total;
}
