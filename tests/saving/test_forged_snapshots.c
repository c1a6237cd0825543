/* A snapshot whose checksum is right, and whose contents are not, is refused cleanly or does no harm. */
#include "saving/framing.h"
#include "schema/schema.h"
#include "suite.h"
#include "support/actors.h"
#include "support/dice.h"
#include "support/forgery.h"

#include <stdlib.h>

enum { SNAPSHOTS = 24, FORGERIES = 100 };

static void damage(dice *d, unsigned char *bytes, size_t *size) {
    static const unsigned char telling[] = {0, 1, 2, 0x7f, 0x80, 0xf0, 0xff};
    size_t at = (size_t)dice_below(d, (int)*size), from = (size_t)dice_below(d, (int)*size);
    size_t length = (size_t)dice_below(d, 24), room = *size - (at > from ? at : from);
    length = length < room ? length : room - 1;
    switch (dice_below(d, 8)) {
    case 0:
        memmove(bytes + at, bytes + from, length);
        break;
    case 1:
        *size -= length;
        memmove(bytes + at, bytes + at + length, *size - at);
        break;
    case 2:
    case 3:
        bytes[at] = telling[dice_below(d, COUNT_OF(telling))];
        break;
    default:
        bytes[at] ^= (unsigned char)(1 << dice_below(d, 8));
    }
}

START_TEST(a_forged_snapshot_is_refused_or_harmless) {
    int restored = 0, refused = 0;
    for (uint64_t seed = 0; seed < SNAPSHOTS; seed++) {
        save whole = small_snapshot(seed);
        assert_that(whole.bytes && try_snapshot(whole).loaded);
        unsigned char *contents = malloc(whole.size);
        dice d = {seed};
        for (int i = 0; i < FORGERIES; i++) {
            size_t size = whole.size - FRAMING_HEAD - FRAMING_TAIL;
            memcpy(contents, whole.bytes + FRAMING_HEAD, size);
            damage(&d, contents, &size);
            save forged = forge_save(SAVE_VERSION, contents, size);
            trial result = try_snapshot(forged);
            if (result.fault)
                ck_abort_msg("seed %d, forgery %d: %s", (int)seed, i, result.fault);
            ++*(result.loaded ? &restored : &refused);
            free(forged.bytes);
        }
        free(contents);
        free(whole.bytes);
    }
    assert_that(restored > SNAPSHOTS * FORGERIES / 20 && refused > SNAPSHOTS * FORGERIES / 2);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("forged snapshots", a_forged_snapshot_is_refused_or_harmless);
}
