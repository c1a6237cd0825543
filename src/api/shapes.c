/* The calls of weft/shapes.h. */
#include "platform/float_mode.h"

#include <weft/shapes.h>

weft_filter weft_filter_from(cpShapeFilter filter) {
    /* No categories would mean the default here, so "meets nothing" is said the other way. */
    cpBitmask ignores = filter.categories ? ~filter.mask : CP_ALL_CATEGORIES;
    return (weft_filter){filter.group, filter.categories, ignores};
}

weft_shape weft_circle(cpFloat radius) {
    return (weft_shape){.kind = WEFT_CIRCLE, .radius = radius};
}

weft_shape weft_box(cpFloat width, cpFloat height) {
    DEFAULT_FLOAT_MODE;
    return (weft_shape){.kind = WEFT_BOX, .a = {-width / 2, -height / 2}, .b = {width / 2, height / 2}};
}

weft_shape weft_segment(cpVect a, cpVect b, cpFloat radius) {
    return (weft_shape){.kind = WEFT_SEGMENT, .a = a, .b = b, .radius = radius};
}

weft_shape weft_polygon(const cpVect *vertices, int count, cpFloat radius) {
    return (weft_shape){.kind = WEFT_POLYGON, .vertices = vertices, .vertex_count = count, .radius = radius};
}
