/* weft_decompose against the shoelace formula and a plain point-in-polygon test. */
#include "geometry/decompose.h"
#include "geometry/orientation.h"
#include "suite.h"
#include "support/actors.h"
#include "support/saves.h"

#include <string.h>

enum { MOST = 4000 };

static cpVect outline[MOST], storage[3 * MOST + 1];
static weft_shape shapes[MOST + 1];

static long double area_of(const cpVect *v, size_t count) {
    long double sum = 0;
    for (size_t i = 2; i < count; i++)
        sum += ((long double)v[i - 1].x - v[0].x) * ((long double)v[i].y - v[0].y) -
               ((long double)v[i - 1].y - v[0].y) * ((long double)v[i].x - v[0].x);
    return sum / 2;
}

static bool contains(const cpVect *v, size_t count, cpVect point) {
    bool inside = false;
    for (size_t i = 0; i < count; i++) {
        cpVect a = cpvsub(v[i], point), b = cpvsub(v[(i + 1) % count], point);
        inside ^= (a.y > 0) != (b.y > 0) && a.x + (b.x - a.x) * a.y / (a.y - b.y) > 0;
    }
    return inside;
}

static cpFloat distance_to(const cpVect *v, size_t count, cpVect point) {
    cpFloat least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        cpVect a = cpvsub(v[i], point), along = cpvsub(v[(i + 1) % count], v[i]);
        cpFloat share = cpfclamp01(-cpvdot(a, along) / (cpvlengthsq(along) + DBL_MIN));
        least = cpfmin(least, cpvlength(cpvadd(a, cpvmult(along, share))));
    }
    return least;
}

/* Returns how many pieces there are. */
static size_t assert_is_covered(weft_world *w, dice *d, size_t count) {
    storage[3 * count] = cpv(7, 7);
    shapes[count].material = 7;
    size_t pieces = weft_decompose(outline, count, (weft_shape){0}, shapes, storage);
    assert_ok(pieces ? WEFT_OK : weft_last_status());
    assert_that(pieces <= count - 2 && storage[3 * count].x == 7 && shapes[count].material == 7);
    weft_body_def def = {.kind = WEFT_STATIC, .shapes = shapes, .shape_count = (int)pieces};
    assert_ok(weft_destroy(w, fixture_body(w, def)));

    cpBB box = cpBBNewForCircle(outline[0], 0);
    cpFloat perimeter = 0;
    for (size_t i = 0; i < count; i++) {
        box = cpBBExpand(box, outline[i]);
        perimeter += cpvdist(outline[i], outline[(i + 1) % count]);
    }
    cpFloat rounding = 32 * DBL_EPSILON * cpfmax(cpfmax(-box.l, box.r), cpfmax(-box.b, box.t));
    long double area = 0;
    for (size_t i = 0; i < pieces; i++)
        area += area_of(shapes[i].vertices, (size_t)shapes[i].vertex_count);
    assert_near((cpFloat)area, fabs((cpFloat)area_of(outline, count)), rounding * perimeter);

    for (int tries = 0; tries < 40; tries++) {
        cpVect point = {dice_between(d, box.l, box.r), dice_between(d, box.b, box.t)};
        int holders = 0;
        bool on_a_seam = distance_to(outline, count, point) <= rounding;
        for (size_t i = 0; i < pieces; i++) {
            holders += contains(shapes[i].vertices, (size_t)shapes[i].vertex_count, point);
            on_a_seam |= distance_to(shapes[i].vertices, (size_t)shapes[i].vertex_count, point) <= rounding;
        }
        assert_that(on_a_seam || holders == contains(outline, count, point));
    }
    return pieces;
}

/* For whole numbers, where the products are exact. */
static int side(cpVect a, cpVect b, cpVect c) {
    cpFloat cross = cpvcross(cpvsub(b, a), cpvsub(c, a));
    return (cross > 0) - (cross < 0);
}

static bool is_on(cpVect point, cpVect a, cpVect b) {
    return !side(a, b, point) && cpvdot(cpvsub(a, point), cpvsub(b, point)) <= 0;
}

static bool edges_cross(size_t count, size_t i, size_t k) {
    cpVect a = outline[i], b = outline[(i + 1) % count], c = outline[k], d = outline[(k + 1) % count];
    return side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
}

static bool is_simple(size_t count) {
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < count; k++)
            if (edges_cross(count, i, k) ||
                (i != k && i != (k + 1) % count && is_on(outline[i], outline[k], outline[(k + 1) % count])))
                return false;
    return true;
}

static void reverse(size_t from, size_t to) {
    for (; from < to; from++, to--) {
        cpVect held = outline[from];
        outline[from] = outline[to];
        outline[to] = held;
    }
}

/* Random points of a grid, untangled. It may still touch itself. */
static size_t random_tour(dice *d) {
    size_t count = 3 + (size_t)dice_below(d, 28);
    int grid = dice_one_in(d, 2) ? 4 + 2 * (int)count : 1000;
    for (size_t i = 0; i < count; i++) {
        do {
            outline[i].x = dice_below(d, grid);
            outline[i].y = dice_below(d, grid);
        } while (i && (cpveql(outline[i], outline[i - 1]) || cpveql(outline[i], outline[0])));
    }
    for (bool tangled = !dice_one_in(d, 10); tangled;) {
        tangled = false;
        for (size_t i = 0; i < count; i++)
            for (size_t k = i + 2; k < count; k++)
                if (edges_cross(count, i, k)) {
                    reverse(i + 1, k);
                    tangled = true;
                }
    }
    return count;
}

static size_t concave_corners(size_t count) {
    int winding = area_of(outline, count) > 0 ? 1 : -1;
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += side(outline[i], outline[(i + 1) % count], outline[(i + 2) % count]) == -winding;
    return found;
}

/* Gives each edge a repeated vertex and a collinear one, then squeezes, turns and moves the whole. */
static size_t disguise(dice *d, size_t count) {
    static const cpFloat scales[] = {1e-3, 1, 64}, distances[] = {0, 1e3, 1e7};
    for (size_t i = count; i-- > 0;) {
        cpVect at = outline[i], next = outline[i + 1 < count ? 3 * (i + 1) : 0];
        outline[3 * i] = outline[3 * i + 1] = at;
        outline[3 * i + 2] = cpvlerp(at, next, dice_between(d, 0, 1));
    }
    cpFloat scale = scales[dice_below(d, 3)], squeeze = scale >= 1 && dice_one_in(d, 3) ? 1e-3 : 1;
    cpVect turn = cpvforangle(dice_between(d, 0, 7)), move = dice_point(d, distances[dice_below(d, 3)]);
    for (size_t i = 0; i < 3 * count; i++)
        outline[i] = cpvadd(move, cpvrotate(cpv(outline[i].x * scale, outline[i].y * scale * squeeze), turn));
    return 3 * count;
}

START_TEST(simple_outlines_are_covered_once_and_others_are_refused) {
    weft_world *w = fixture_open((weft_world_def){0});
    dice d = {14};
    int covered = 0, refused = 0;
    for (int round = 0; round < 1500; round++) {
        size_t count = random_tour(&d);
        if (!is_simple(count)) {
            assert_that(!weft_decompose(outline, count, (weft_shape){0}, shapes, storage));
            refused++;
            continue;
        }
        size_t most = 2 * concave_corners(count) + 1;
        assert_that(assert_is_covered(w, &d, count) <= most);
        assert_is_covered(w, &d, disguise(&d, count));
        covered++;
    }
    assert_that(covered > 800 && refused > 100);
    fixture_close(w);
}
END_TEST

/* Their edges and widths span 17 orders of magnitude. Many have no area, or touch themselves within rounding.
 */
START_TEST(stars_with_parts_as_small_as_rounding_give_sound_pieces) {
    weft_world *w = fixture_open((weft_world_def){0});
    dice d = {2};
    int covered = 0;
    for (int round = 0; round < 6000; round++) {
        size_t count = 4 + (size_t)dice_below(&d, 8);
        cpFloat squeeze = pow(10, dice_between(&d, -17, 0));
        cpVect turn = cpvforangle(round % 2 * dice_between(&d, 0, 7)), move = {round % 3 ? 0 : 1e6, 0};
        for (size_t i = 0; i < count; i++) {
            cpVect ray = cpvforangle(2 * CP_PI * ((cpFloat)i + dice_between(&d, 0, 1)) / (cpFloat)count);
            ray = cpvmult(ray, pow(10, dice_between(&d, round % 5 ? -1 : -16, 0)));
            outline[i] = cpvadd(move, cpvrotate(cpv(ray.x, ray.y * squeeze), turn));
        }
        if (weft_decompose(outline, count, (weft_shape){0}, shapes, storage))
            covered += assert_is_covered(w, &d, count) > 0;
        else
            assert_that(squeeze < 1e-5 || round % 5 == 0);
    }
    assert_that(covered > 3000);
    fixture_close(w);
}
END_TEST

START_TEST(long_outlines_give_few_pieces) {
    weft_world *w = fixture_open((weft_world_def){0});
    dice d = {1};
    for (int i = 0; i < MOST; i++)
        outline[i] = cpvforangle(2 * CP_PI * i / (MOST - 1));
    ck_assert_uint_eq(assert_is_covered(w, &d, MOST), MOST / (WEFT_MAX_VERTICES - 2) + 1);
    /* Here each vertex is within rounding of the line through its neighbours. */
    for (int i = 0; i < MOST; i++)
        outline[i] = cpvadd(cpvmult(outline[i], 100), cpv(9e11, -9e11));
    assert_is_covered(w, &d, MOST);
    for (int i = 0; i < MOST / 2; i++) {
        cpFloat angle = i * 0.05;
        outline[i] = cpvmult(cpvforangle(angle), 2 + angle);
        outline[MOST - 1 - i] = cpvmult(cpvforangle(angle), 1 + angle);
    }
    ck_assert_uint_le(assert_is_covered(w, &d, MOST), MOST / 2 * 11 / 10);
    fixture_close(w);
}
END_TEST

START_TEST(orientation_is_exact_next_to_a_line) {
    for (int x = 0; x < 64; x++)
        for (int y = 0; y < 64; y++)
            assert_that(orientation(cpv(0.5 + x * 0x1p-53, 0.5 + y * 0x1p-53), cpv(12, 12), cpv(24, 24)) ==
                        (y > x) - (y < x));
}
END_TEST

static const cpVect letter_l[] = {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};

START_TEST(pieces_copy_all_but_the_outline) {
    weft_shape like = weft_box(3, 4);
    like.radius = 0.25;
    like.friction = 0.5;
    like.material = -9;
    like.filter.group = 3;
    ck_assert_uint_eq(weft_decompose(letter_l, 6, like, shapes, storage), 2);
    for (int i = 0; i < 2; i++)
        assert_that(shapes[i].kind == WEFT_POLYGON && shapes[i].vertex_count == 4 &&
                    shapes[i].radius == 0.25 && shapes[i].friction == 0.5 && shapes[i].material == -9 &&
                    shapes[i].filter.group == 3);
}
END_TEST

static void assert_says(size_t result, weft_status status, const char *text) {
    ck_assert_msg(!result && weft_last_status() == status && strstr(weft_last_error(), text) &&
                      strstr(weft_last_error(), "weft_decompose: "),
                  "expected \"%s\", and heard \"%s\"", text, weft_last_error());
    assert_that(!shapes[0].kind && storage[0].x == -1);
}

#define assert_outline_refused(text, ...)                                                                   \
    assert_says(weft_decompose((cpVect[]){__VA_ARGS__}, COUNT_OF(((cpVect[]){__VA_ARGS__})), plain, shapes, \
                               storage),                                                                    \
                WEFT_ERR_ARGUMENT, text)

START_TEST(errors_name_the_cause_and_the_place) {
    const weft_shape plain = shapes[0] = (weft_shape){0};
    storage[0].x = -1;
    assert_outline_refused("crosses itself at (1, 2): the edge from vertex 0 to 2 crosses that from 3 to 4",
                           {0, 0}, {0, 0}, {2, 4}, {2, 0}, {0, 4});
    assert_outline_refused("touches itself at (2, 0): vertex 3 is on the edge from vertex 0 to 1", {0, 0},
                           {4, 0}, {4, 4}, {2, 0}, {0, 4});
    assert_outline_refused("doubles back at vertex 1, (6, 0)", {0, 0}, {6, 0}, {4, 0}, {4, 4});
    assert_outline_refused("encloses no area", {0, 0}, {1, 1}, {3, 3}, {2, 2});
    assert_outline_refused("encloses no area", {1, 1}, {1, 1}, {1, 1});
    assert_outline_refused("outline[1] is (nan, 0)", {0, 0}, {NAN, 0}, {1, 1});
    assert_outline_refused("outline[2] is (1e+13, 1)", {0, 0}, {1, 0}, {1e13, 1});
    assert_outline_refused("count is 2", {0, 0}, {1, 0});
    assert_says(weft_decompose(letter_l, WEFT_MAX_OUTLINE + 1, plain, shapes, storage), WEFT_ERR_LIMIT,
                "32768");
    assert_says(weft_decompose(NULL, 6, plain, shapes, storage), WEFT_ERR_ARGUMENT, "outline is NULL");
    assert_says(weft_decompose(letter_l, 6, plain, NULL, storage), WEFT_ERR_ARGUMENT, "shapes is NULL");
    assert_says(weft_decompose(letter_l, 6, plain, shapes, NULL), WEFT_ERR_ARGUMENT, "storage is NULL");
    assert_says(weft_decompose(letter_l, 6, (weft_shape){.friction = -1}, shapes, storage), WEFT_ERR_ARGUMENT,
                "like.friction is -1");
}
END_TEST

START_TEST(running_out_of_memory_writes_nothing) {
    for (size_t nth = 1;; nth++) {
        ledger book = {.fail_at = nth};
        piece_list out = {.shapes = shapes, .storage = storage};
        weft_status status = decompose(letter_l, 6, ledger_allocator(&book), &out);
        assert_that(ledger_is_settled(&book) && status == (book.failures ? WEFT_ERR_MEMORY : WEFT_OK));
        assert_that(status ? !out.count && out.storage == storage : out.count == 2 && nth > 1);
        if (!status)
            break;
    }
}
END_TEST

/* The floor's underside is a saw, and its teeth reach up so far that seams must end on its level top, between
 * vertices that are a nanometre out of line. */
static void slide_over_seams(cpFloat meter, weft_body_kind kind, weft_shape shape) {
    enum { TEETH = 20 };
    for (int i = 0; i <= TEETH; i++) {
        outline[i] = cpvmult(cpv(i, i % 2 ? -0.3 : -2), meter);
        outline[2 * TEETH + 1 - i] = cpvmult(cpv(i, i % 2 * -1e-9), meter);
    }
    size_t count = weft_decompose(outline, 2 * TEETH + 2, (weft_shape){0}, shapes, storage);
    ck_assert_uint_ge(count, TEETH / 2);
    weft_world_def def = {.units_per_meter = meter, .gravity = {0, -10 * meter}, .history = 40};
    weft_world *w = fixture_open(def), *loaded = fixture_open(def);
    fixture_body(w, (weft_body_def){.kind = WEFT_STATIC, .shapes = shapes, .shape_count = (int)count});
    weft_object *slider = fixture_body(w, (weft_body_def){.kind = kind,
                                                          .shape = shape,
                                                          .on_bump = WEFT_SLIDE,
                                                          .position = {meter, meter / 2},
                                                          .velocity = {6 * meter, -meter}});
    fixture_step(w, 90);
    copy_by_saving(w, loaded, NULL, 0);
    fixture_step(w, 30);
    assert_ok(weft_promote(w, weft_past(w, 30)));
    fixture_step(w, 90);
    fixture_step(loaded, 90);
    assert_that(weft_hash(w) == weft_hash(loaded));
    assert_vect_near(weft_position(w, slider), cpv(19 * meter, meter / 2), 0.01 * meter);
    assert_vect_near(weft_velocity(w, slider), cpv(6 * meter, 0), 0.01 * meter);
    fixture_close(w);
    fixture_close(loaded);
}

START_TEST(bodies_slide_over_the_seams) {
    for (int meter = 1; meter <= 64; meter *= 64) {
        slide_over_seams(meter, WEFT_RIGID, weft_box(meter, meter));
        slide_over_seams(meter, WEFT_RIGID, weft_circle(meter / 2.0));
        slide_over_seams(meter, WEFT_LAZY, weft_box(meter, meter));
        slide_over_seams(meter, WEFT_LAZY, weft_circle(meter / 2.0));
    }
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("decompose", simple_outlines_are_covered_once_and_others_are_refused,
                    stars_with_parts_as_small_as_rounding_give_sound_pieces, long_outlines_give_few_pieces,
                    orientation_is_exact_next_to_a_line, pieces_copy_all_but_the_outline,
                    errors_name_the_cause_and_the_place, running_out_of_memory_writes_nothing,
                    bodies_slide_over_the_seams);
}
