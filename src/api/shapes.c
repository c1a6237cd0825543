/* The calls of weft/shapes.h. */
#include "base/error.h"
#include "geometry/decompose.h"
#include "geometry/hull.h"
#include "platform/float_mode.h"

#include <weft/shapes.h>

weft_filter weft_filter_from(cpShapeFilter filter) {
    /* Here a filter with no categories would get the default ones, so "meets nothing" becomes "ignores
     * all". */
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

static weft_status check_decomposition(const cpVect *outline, size_t count, weft_shape like,
                                       const weft_shape *shapes, const cpVect *storage) {
    if (count < 3 || count > WEFT_MAX_OUTLINE)
        return error_set(count < 3 ? WEFT_ERR_ARGUMENT : WEFT_ERR_LIMIT,
                         "count is %zu; it must be from 3 to %d", count, WEFT_MAX_OUTLINE);
    if (!outline || !shapes || !storage)
        return error_set(WEFT_ERR_ARGUMENT, "%s is NULL",
                         !outline  ? "outline"
                         : !shapes ? "shapes"
                                   : "storage");
    for (size_t i = 0; i < count; i++)
        if (check_vector("", outline[i]))
            return error_prefix("outline[%zu]", i);
    like.kind = WEFT_CIRCLE;
    return shape_check(&like) ? error_prefix("like.") : WEFT_OK;
}

size_t weft_decompose(const cpVect *outline, size_t count, weft_shape like, weft_shape *shapes,
                      cpVect *storage) {
    DEFAULT_FLOAT_MODE;
    like.kind = WEFT_POLYGON;
    like.a = like.b = cpvzero;
    piece_list out = {like, shapes, storage, 0};
    if (check_decomposition(outline, count, like, shapes, storage) ||
        decompose(outline, (uint32_t)count, (weft_allocator){0}, &out))
        error_prefix("%s: ", __func__);
    return out.count;
}
