/* A program built against one library must not load another whose structs differ. When a size here changes
 * after a release, raise WEFT_ABI in CMakeLists.txt, and with it PINNED_ABI. */
#include "suite.h"

#include <weft/weft.h>

enum { PINNED_ABI = 1 };

/* clang-format off */
#define PINNED(type, size) {#type, sizeof(type), size}
static const struct {
    const char *name;
    size_t size, pinned;
} structs[] = {
    PINNED(weft_allocator, 24),
    PINNED(weft_body_def, 296),
    PINNED(weft_effect, 64),
    PINNED(weft_change, 24),
    PINNED(weft_character_def, 64),
    PINNED(weft_character_state, 48),
    PINNED(weft_event, 152),
    PINNED(weft_executor, 16),
    PINNED(weft_filter, 16),
    PINNED(weft_hit, 80),
    PINNED(weft_joint_def, 48),
    PINNED(weft_joint_info, 216),
    PINNED(weft_member, 40),
    PINNED(weft_message, 40),
    PINNED(weft_pose, 24),
    PINNED(weft_profile, 64),
    PINNED(weft_ray, 80),
    PINNED(weft_scope, 40),
    PINNED(weft_shape, 160),
    PINNED(weft_stats, 96),
    PINNED(weft_type, 64),
    PINNED(weft_world_def, 152),
};
/* clang-format on */

START_TEST(no_public_struct_grows_under_one_soname) {
    ck_assert_int_eq(WEFT_ABI, PINNED_ABI);
    for (size_t i = 0; i < sizeof structs / sizeof structs[0]; i++)
        ck_assert_msg(structs[i].size == structs[i].pinned, "%s has %zu bytes, but %zu in libweft.so.%d",
                      structs[i].name, structs[i].size, structs[i].pinned, PINNED_ABI);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("abi");
    tcase_add_test(tests, no_public_struct_grows_under_one_soname);
    Suite *suite = suite_create("abi");
    suite_add_tcase(suite, tests);
    return suite;
}
