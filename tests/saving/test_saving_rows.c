/* Rows: any record, hashed, saved and loaded by its table. The bytes are spelt out from docs/saving.md. */
#include "suite.h"
#include "support/actors.h"

#include "saving/rows.h"
#include "saving/state_hasher.h"
#include "support/saves.h"

typedef struct gadget {
    double size;
    float charge;
    struct {
        float x, y;
    } aim;
    int16_t tilt;
    uint8_t gear;
    weft_tick made;
    uint64_t owner;
    uint64_t maker_id;
    weft_object *maker, *target;
} gadget;

#define GADGET_MEMBERS(M)                                 \
    M(NUMBER, size, 1, RANGE_SIZE, .initial = 1)          \
    M(NUMBER, charge, 2, RANGE_ANY, .initial = 0.5)       \
    M(VECTOR, aim, 1, RANGE_FINITE)                       \
    M(SIGNED, tilt, 1, RANGE_ANY)                         \
    M(UNSIGNED, gear, 2, RANGE_ANY, .initial_integer = 3) \
    M(TICK, made, 1)                                      \
    M(ID, owner, 1)                                       \
    M(IDENTITY, maker_id, maker, 1)                       \
    M(REFERENCE, target, 1)
SCHEMA(gadget, GADGET_MEMBERS)

/* More fields than a word has bits, and more bytes than a hasher's buffer. */
enum { WIDE = 72 };

typedef struct wide {
    cpVect points[WIDE];
} wide;

#define POINT(M, i) M(VECTOR, points[i], 2, RANGE_ANY)
#define THREE(M, i) POINT(M, i) POINT(M, (i) + 1) POINT(M, (i) + 2)
#define TWELVE(M, i) THREE(M, i) THREE(M, (i) + 3) THREE(M, (i) + 6) THREE(M, (i) + 9)
#define WIDE_MEMBERS(M) TWELVE(M, 0) TWELVE(M, 12) TWELVE(M, 24) TWELVE(M, 36) TWELVE(M, 48) TWELVE(M, 60)
SCHEMA(wide, WIDE_MEMBERS)

#define BYTES(...) (const unsigned char[]){__VA_ARGS__}, sizeof((const unsigned char[]){__VA_ARGS__})

static weft_world *w;

/* At tick 5, with the objects 1 and 2. */
static void open_world(void) {
    w = fixture_open((weft_world_def){0});
    weft_spawn(w, NULL, NULL);
    weft_spawn(w, NULL, NULL);
    fixture_step(w, 5);
}

static saver open_saver(void) {
    return (saver){.out.heap = &w->heap, .world = w, .state = world_state(w)};
}

static loader open_loader(unsigned format, const unsigned char *bytes, size_t size) {
    return (loader){
        .in = {bytes, bytes + size, format}, .world = w, .heap = &w->heap, .state = *world_state(w)};
}

static gadget default_gadget(void) {
    return (gadget){.size = 1, .charge = 0.5F, .gear = 3};
}

static gadget full_gadget(void) {
    return (gadget){2, 1, {-2, 0}, -2, 0, 4, WEFT_HOST_ID + 1, 1, weft_find(w, 1), weft_find(w, 2)};
}

/* The record starts as rubbish, so each field must be set. */
static weft_status load_gadget(gadget *out, unsigned format, const unsigned char *bytes, size_t size) {
    loader l = open_loader(format, bytes, size);
    memset(out, 0x55, sizeof *out);
    load_record(&l, gadget_schema(), out);
    assert_that(l.in.at == l.in.end);
    return l.in.status;
}

static void assert_same_gadget(const gadget *a, const gadget *b) {
    assert_that(a->size == b->size && a->charge == b->charge && a->aim.x == b->aim.x && a->aim.y == b->aim.y);
    assert_that(a->tilt == b->tilt && a->gear == b->gear && a->made == b->made && a->owner == b->owner);
    assert_that(a->maker_id == b->maker_id && a->maker == b->maker && a->target == b->target);
}

static void assert_row(gadget g, const unsigned char *bytes, size_t size) {
    saver s = open_saver();
    save_record(&s, gadget_schema(), &g);
    ck_assert_uint_eq(s.out.bytes.count, size);
    ck_assert_mem_eq(s.out.bytes.items, bytes, size);
    list_free(&w->heap, &s.out.bytes);
    gadget loaded;
    assert_ok(load_gadget(&loaded, 2, bytes, size));
    assert_same_gadget(&loaded, &g);
}

START_TEST(a_row_holds_the_fields_that_are_not_at_their_defaults) {
    open_world();
    gadget g = default_gadget();
    assert_row(g, BYTES(0, 0));
    g.charge = 0;
    assert_row(g, BYTES(2, 0, 0));
    assert_row(full_gadget(), BYTES(0xff, 1, 1, 0x40, 2, 0x80, 0x3f, 1, 0xc0, 0, 3, 0, 1, 3, 2, 4));
    fixture_close(w);
}
END_TEST

START_TEST(an_older_row_gives_the_newer_fields_their_defaults) {
    open_world();
    gadget loaded, expected = full_gadget();
    expected.charge = 0.5F;
    expected.gear = 3;
    assert_ok(load_gadget(&loaded, 1, BYTES(1, 0x40, 1, 0xc0, 0, 3, 1, 3, 2, 4)));
    assert_same_gadget(&loaded, &expected);
    fixture_close(w);
}
END_TEST

static void assert_row_refused(const char *cause, const unsigned char *bytes, size_t size) {
    gadget loaded, expected = default_gadget();
    ck_assert_int_eq(load_gadget(&loaded, 2, bytes, size), WEFT_ERR_FORMAT);
    ck_assert_msg(strstr(weft_last_error(), cause), "%s", weft_last_error());
    assert_same_gadget(&loaded, &expected);
}

START_TEST(a_value_that_its_field_cannot_hold_is_refused_by_name) {
    open_world();
    assert_row_refused("ends in the middle", BYTES(0));
    assert_row_refused("ends in the middle", BYTES(1, 0));
    assert_row_refused("a row of gadget has more than its 9 fields", BYTES(0, 2));
    assert_row_refused("gadget.size is -2; it must be 0 or more", BYTES(1, 0, 1, 0xc0));
    assert_row_refused("gadget.charge has more than 32 bits", BYTES(2, 0, 5, 1, 0, 0, 0, 0));
    assert_row_refused("gadget.aim is (0, inf)", BYTES(4, 0, 0, 2, 0x80, 0x7f));
    assert_row_refused("gadget.tilt has more than 16 bits", BYTES(8, 0, 0x80, 0x80, 4));
    assert_row_refused("gadget.gear has more than 8 bits", BYTES(16, 0, 0x80, 2));
    assert_row_refused("gadget.made is 6 ticks ago", BYTES(32, 0, 6));
    assert_row_refused("an id is yet to be given", BYTES(64, 0, 6));
    assert_row_refused("not there", BYTES(0, 1, 6));
    fixture_close(w);
}
END_TEST

static uint64_t hash_of_wide(const wide *record) {
    state_hasher h = {0};
    hash_record(&h, wide_schema(), record);
    return hasher_flush(&h.hasher);
}

START_TEST(the_hash_tells_which_field_has_its_default) {
    uint64_t hashes[WIDE + 1];
    for (size_t i = 0; i <= WIDE; i++) {
        wide record;
        for (size_t k = 0; k < WIDE; k++)
            record.points[k] = k == i ? cpvzero : cpv(1, 1);
        hashes[i] = hash_of_wide(&record);
        for (size_t k = 0; k < i; k++)
            assert_that(hashes[k] != hashes[i]);
    }
}
END_TEST

START_TEST(a_record_may_have_any_number_of_fields) {
    open_world();
    const wide blank = {0};
    for (size_t i = 0; i < WIDE; i++) {
        wide record = blank, loaded;
        record.points[i].y = 2;
        assert_that(hash_of_wide(&record) != hash_of_wide(&blank));
        unsigned char expected[WIDE / 8 + 3] = {[WIDE / 8] = 0, 1, 0x40};
        expected[i / 8] = (unsigned char)(1U << i % 8);
        saver s = open_saver();
        save_record(&s, wide_schema(), &record);
        assert_that(s.out.bytes.count == sizeof expected &&
                    !memcmp(s.out.bytes.items, expected, sizeof expected));
        list_free(&w->heap, &s.out.bytes);
        loader l = open_loader(2, expected, sizeof expected);
        assert_that(load_record(&l, wide_schema(), &loaded));
        for (size_t k = 0; k < WIDE; k++)
            assert_that(cpveql(loaded.points[k], record.points[k]));
    }
    fixture_close(w);
}
END_TEST

/* The next two tests follow the library's own tables, so they cover a new member without an edit. */

static void change_field(const schema_field *f, void *record) {
    schema_value value = schema_get(f, record);
    if (schema_is_number(f))
        value.x = f->size == sizeof(float) ? (schema_scalar){.f32 = 0.375F}.u32 : bits_of(0.375);
    else
        value.x++;
    schema_set(f, record, value);
}

/* Gives the def to the object 1 of a new world. Returns the hash, and the def as it is after a save and a
 * load. */
static uint64_t save_and_load(weft_body_def *def) {
    weft_world *from = fixture_open((weft_world_def){0}), *to = fixture_open((weft_world_def){0});
    fixture_body(from, *def);
    uint64_t hash = weft_hash(from);
    copy_by_saving(from, to, NULL, 0);
    ck_assert_uint_eq(weft_hash(to), hash);
    assert_ok(weft_get_body(to, weft_find(to, 1), def));
    fixture_close(from);
    fixture_close(to);
    return hash;
}

START_TEST(every_setting_of_a_body_is_hashed_and_saved) {
    const schema *s = body_settings_schema();
    for (size_t i = 0; i < 2 * s->count; i++) {
        const schema_field *f = &s->fields[i / 2];
        weft_body_def plain = {.kind = i % 2 ? WEFT_RIGID : WEFT_LAZY, .shape = weft_circle(1), .mass = 2},
                      def = plain;
        body_settings given = body_settings_from(&def, def.kind), defaults = given, loaded;
        change_field(f, &given);
        body_settings_describe(&given, &def);
        bool kept = def.kind == WEFT_RIGID || !(f->tags & RIGID_ONLY);
        ck_assert_msg((save_and_load(&def) != save_and_load(&plain)) == kept, "the hash of %s", f->name);
        SCHEMA_COPY(BODY_SETTINGS_MEMBERS, &loaded, &def);
        ck_assert_msg(body_settings_equal(&loaded, kept ? &given : &defaults), "the value of %s", f->name);
    }
}
END_TEST

START_TEST(every_member_of_a_shape_is_hashed_and_saved) {
    const schema *s = weft_shape_schema();
    for (size_t i = 0; i < s->count; i++) {
        weft_body_def plain = {.shape = weft_circle(1)}, def = plain;
        change_field(&s->fields[i], &def.shape);
        weft_shape given = def.shape;
        ck_assert_msg(save_and_load(&def) != save_and_load(&plain), "the hash of %s", s->fields[i].name);
        ck_assert_msg(!schema_difference(s, &def.shape, &given), "the value of %s", s->fields[i].name);
    }
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("saving rows", a_row_holds_the_fields_that_are_not_at_their_defaults,
                    an_older_row_gives_the_newer_fields_their_defaults,
                    a_value_that_its_field_cannot_hold_is_refused_by_name,
                    the_hash_tells_which_field_has_its_default, a_record_may_have_any_number_of_fields,
                    every_setting_of_a_body_is_hashed_and_saved, every_member_of_a_shape_is_hashed_and_saved);
}
