/* Packed images give back every bit, alone and under the scripts of a large world. */
#include "scripts/packed_images.h"
#include "suite.h"
#include "support/fixture.h"
#include "world/world.h"

#include <string.h>

enum { SEEDS = 8, IMAGES = 1500, LOCALS = 24, SCRIPTS = CACHED_OBJECTS + 1000, NAPS = 6 };

/* Makes a copy of the pattern in which about one word in `rarity` has one bit changed. */
static void vary(dice *d, const image_buffer *pattern, int rarity, image_buffer *out) {
    for (size_t i = 0; i < COUNT_OF(out->words); i++)
        out->words[i] = pattern->words[i] ^ (uint64_t)dice_one_in(d, rarity) << dice_below(d, 64);
}

/* There are more kinds of image than there is room for patterns. */
START_TEST(an_unpacked_image_is_the_image_that_was_packed) {
    static const weft_type types[2];
    static image_buffer pattern, image, packed, unpacked;
    dice d = {(uint64_t)_i};
    heap h;
    heap_open(&h, (weft_allocator){0});
    image_patterns patterns = {0};
    for (size_t i = 0; i < COUNT_OF(pattern.words); i++)
        pattern.words[i] = dice_bits(&d);
    int packed_count = 0;
    for (int i = 0; i < IMAGES; i++) {
        size_t size = 16 * (size_t)(1 + dice_below(&d, MOST_PACKED_SIZE / 16 + 4));
        vary(&d, &pattern, 1 + dice_below(&d, 12), &image);
        size_t packed_size =
            image_pack(&h, &patterns, &types[i % 2], (const unsigned char *)image.words, size, &packed);
        if (!packed_size)
            continue;
        assert_that(packed_size < size && size <= MOST_PACKED_SIZE);
        blob *kept = blob_make(&h, packed_size);
        memcpy(kept->bytes, packed.words, packed_size);
        assert_that(image_unpack(&patterns, kept, &unpacked) == size);
        assert_that(memcmp(unpacked.words, image.words, size) == 0);
        blob_release(&h, &kept);
        packed_count++;
    }
    ck_assert_int_gt(packed_count, IMAGES / 4);
    ck_assert_uint_eq(patterns.all.count, MOST_PATTERNS);
    image_patterns_free(&h, &patterns);
    ck_assert_uint_eq(h.bytes, 0);
    heap_close(&h);
}
END_TEST

/* A few of its locals differ from those of other scripts, and more do after each nap. */
static void napper(weft_world *w, weft_object *self, void *data) {
    uint64_t id = weft_id(w, self), *sum = data;
    volatile uint64_t locals[LOCALS] = {0};
    for (uint64_t nap = 0; nap < NAPS; nap++) {
        locals[(id + 5 * nap) % LOCALS] += id * (nap + 1);
        weft_sleep(w, (weft_tick)(1 + (id + nap) % 3));
    }
    for (size_t i = 0; i < LOCALS; i++)
        *sum += locals[i];
    weft_sleep(w, WEFT_FOREVER);
}

static void assert_sums(weft_world *w) {
    fixture_step(w, 3 * NAPS);
    for (uint64_t id = 1; id <= SCRIPTS; id++)
        assert_that(*(const uint64_t *)weft_read(w, weft_find(w, id)) == id * NAPS * (NAPS + 1) / 2);
}

START_TEST(the_scripts_of_a_large_world_keep_their_locals_in_each_layer) {
    static const weft_type napper_type = {.name = "napper", .size = sizeof(uint64_t), .script = napper};
    weft_world *w = fixture_open((weft_world_def){0});
    for (int i = 0; i < SCRIPTS; i++)
        weft_spawn(w, &napper_type, NULL);
    fixture_step(w, 4);
    size_t packed = 0;
    for (uint64_t id = 1; id <= SCRIPTS; id++)
        packed += version_find(&world_state(w)->objects.versions, id)->packed;
    assert_that(w->scheduler.stack.direct ? packed > SCRIPTS / 2 : packed == 0);
    weft_layer *fork = weft_fork(w);
    assert_sums(w);
    weft_enter(w, fork);
    assert_sums(w);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("packed images");
    TCase *all = tcase_create("all");
    tcase_set_timeout(all, 60);
    tcase_add_loop_test(all, an_unpacked_image_is_the_image_that_was_packed, 0, SEEDS);
    tcase_add_test(all, the_scripts_of_a_large_world_keep_their_locals_in_each_layer);
    suite_add_tcase(suite, all);
    return suite;
}
