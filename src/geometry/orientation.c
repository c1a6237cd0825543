#include "geometry/orientation.h"

/* A sum that is never rounded: terms whose bits do not overlap, from the least to the greatest. */
typedef struct expansion {
    cpFloat terms[12];
    int count;
} expansion;

static void add(expansion *e, cpFloat value) {
    for (int i = 0; i < e->count; i++) {
        cpFloat sum = value + e->terms[i], taken = sum - value;
        e->terms[i] = (value - (sum - taken)) + (e->terms[i] - taken);
        value = sum;
    }
    e->terms[e->count++] = value;
}

static cpFloat upper_half(cpFloat x) {
    cpFloat scaled = x * (0x1p27 + 1);
    return scaled - (scaled - x);
}

static void add_product(expansion *e, cpFloat x, cpFloat y) {
    cpFloat x_high = upper_half(x), x_low = x - x_high, y_high = upper_half(y), y_low = y - y_high;
    cpFloat rounded = x * y;
    add(e, rounded);
    add(e, x_high * y_high - rounded + x_high * y_low + x_low * y_high + x_low * y_low);
}

int exact_orientation(cpVect a, cpVect b, cpVect c) {
    const cpVect ring[] = {a, b, c, a};
    expansion area = {0};
    for (int i = 0; i < 3; i++) {
        add_product(&area, ring[i].x, ring[i + 1].y);
        add_product(&area, -ring[i].y, ring[i + 1].x);
    }
    for (int i = area.count; i-- > 0;)
        if (area.terms[i] != 0)
            return area.terms[i] > 0 ? 1 : -1;
    return 0;
}
