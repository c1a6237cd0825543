#include "scenes/map.h"
#include "suite.h"
#include "support/dice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEADER "type octile\nheight 2\nwidth 4\nmap\n"
#define PLAIN HEADER ".G@O\nTSW.\n"

static const bool plain_walls[] = {false, false, true, true, true, false, true, false};

static void assert_plain(const char *bytes, size_t size) {
    grid_map map;
    map_error error = {0};
    ck_assert_msg(map_parse(&map, bytes, size, &error), "line %d: %s", error.line, error.cause);
    ck_assert_int_eq(map.width, 4);
    ck_assert_int_eq(map.height, 2);
    ck_assert_mem_eq(map.walls, plain_walls, sizeof plain_walls);
    map_free(&map);
}

static const char *const spellings[] = {
    PLAIN,
    HEADER ".G@O\nTSW.",
    "type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.G@O\r\nTSW.\r\n",
    "type octile\rheight 2\rwidth 4\rmap\r.G@O\rTSW.\r",
    "\xEF\xBB\xBF" PLAIN,
    "type octile \nheight 2\t\nwidth 4  \nmap \n.G@O  \nTSW.\t\n\n \n",
    "TYPE Octile\nHeight 2\nWIDTH 4\nMap\n.G@O\nTSW.\n",
    "\ntype\toctile\n\nwidth   004\nheight 2\nmap\n\n  .G@O\n  TSW.\n",
};

START_TEST(a_map_reads_alike_however_it_was_saved) {
    assert_plain(spellings[_i], strlen(spellings[_i]));
}
END_TEST

START_TEST(utf16_reads_in_either_byte_order) {
    char wide[2 * sizeof PLAIN] = {0};
    size_t low = (size_t)_i;
    wide[low] = '\xFF';
    wide[1 - low] = '\xFE';
    for (size_t i = 0; i < strlen(PLAIN); i++)
        wide[2 + 2 * i + low] = PLAIN[i];
    assert_plain(wide, sizeof wide);
}
END_TEST

static const struct {
    const char *text;
    int line;
    const char *cause;
} faults[] = {
    {"", 1, "the file is empty"},
    {"\x89PNG\r\n", 1, "not \"?PNG\""},
    {"type hex\n", 1, "the type is \"hex\""},
    {"type octile\nheight 2\nwidth 4\n", 3, "ends before the line \"map\""},
    {"type octile\nheight 2\nmap\n", 3, "no width"},
    {"type octile\r\nwidth 2\r\nmap\r\n", 3, "no height"},
    {"type octile\nheight 2\nheight 2\n", 3, "the height is given twice"},
    {"type octile\nheight\n", 2, "the height is missing"},
    {"type octile\nheight 0\n", 2, "the height is 0; it must be from 1 to 4096"},
    {"type octile\nheight -3\n", 2, "the height is \"-3\""},
    {"type octile\nheight 2.5\n", 2, "the height is \"2.5\""},
    {"type octile\nheight 2\nwidth 4097\n", 3, "the width is 4097"},
    {"type octile\nheight 4294967298\n", 2, "the height is 4294967298"},
    {"type octile\nheight 999999999999999999999999999999\n", 2, "999...; it must be from 1 to 4096"},
    {"type octile\nheight 4096\nwidth 4096\nmap\n", 4, "ends after 0 of 4096 rows"},
    {HEADER "....\n", 5, "ends after 1 of 2 rows"},
    {HEADER "....\n...\n", 6, "has 3 tiles, but the width is 4"},
    {HEADER ".....\n....\n", 5, "has 5 tiles, but the width is 4"},
    {HEADER "....\n....\n\n....\n", 8, "more rows than the height, 2"},
    {HEADER "....\n..#.\n", 6, "column 3 holds '#'"},
    {HEADER ".\x1B..\n....\n", 5, "column 2 holds the byte 0x1B"},
    {"\xFF\xFEt", 0, "UTF-16"},
    {"\xFE\xFF\xD8\x3D", 0, "UTF-16"},
    {"\xFE\xFF\xD8\x3D\x20\xAC", 0, "UTF-16"},
    {"\xFF\xFE\x01\xDC", 0, "UTF-16"},
};

START_TEST(a_broken_map_is_refused_with_its_line_and_cause) {
    grid_map map;
    map_error error;
    ck_assert(!map_parse(&map, faults[_i].text, strlen(faults[_i].text), &error));
    ck_assert_msg(strstr(error.cause, faults[_i].cause), "the cause is: %s", error.cause);
    ck_assert_int_eq(error.line, faults[_i].line);
    ck_assert_ptr_null(map.walls);
}
END_TEST

START_TEST(a_zero_byte_is_no_tile) {
    static const char text[] = HEADER "..\0.\n....\n";
    grid_map map;
    map_error error;
    ck_assert(!map_parse(&map, text, sizeof text - 1, &error));
    ck_assert_str_eq(error.cause, "column 3 holds the byte 0x00, which is no tile");
}
END_TEST

START_TEST(everything_outside_a_map_is_wall) {
    grid_map map;
    ck_assert(map_create(&map, 3, 2));
    for (int row = -1; row <= 2; row++)
        for (int column = -1; column <= 3; column++)
            ck_assert(map_is_wall(&map, column, row) ==
                      (row == -1 || row == 2 || column == -1 || column == 3));
    map_free(&map);
}
END_TEST

static const char *const unreadable[][2] = {{WEFT_SOURCE_DIR "/no such.map", "No such file"},
#ifdef _WIN32 /* It opens no folder as a file, and has no endless one. */
                                            {WEFT_SOURCE_DIR, "Permission denied"}};
#else
                                            {WEFT_SOURCE_DIR, "Is a directory"},
                                            {"/dev/zero", "larger than 40 MiB"}};
#endif

START_TEST(an_unreadable_or_endless_file_is_refused) {
    grid_map map;
    map_error error;
    ck_assert(!map_read(&map, unreadable[_i][0], &error));
    ck_assert_msg(strstr(error.cause, unreadable[_i][1]), "the cause is: %s", error.cause);
    ck_assert_int_eq(error.line, 0);
}
END_TEST

START_TEST(a_damaged_map_is_read_whole_or_refused) {
    dice d = {1};
    int refusals = 0;
    for (int round = 0; round < 5000; round++) {
        /* On the heap and without an end mark, so that the sanitizer sees a read past the end. */
        size_t size = strlen(PLAIN) - (size_t)dice_below(&d, 3);
        char *bytes = malloc(size);
        memcpy(bytes, PLAIN, size); /* NOLINT(bugprone-not-null-terminated-result) */
        bytes[dice_below(&d, (int)size)] = (char)dice_bits(&d);
        grid_map map;
        map_error error = {0};
        bool parsed = map_parse(&map, bytes, size, &error);
        if (parsed ? map.width * map.height != 8 : error.line < 1 || !error.cause[0])
            ck_abort_msg("round %d: %dx%d, line %d: %s", round, map.width, map.height, error.line,
                         error.cause);
        refusals += !parsed;
        map_free(&map);
        free(bytes);
    }
    ck_assert_int_gt(refusals, 4000);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("map");
    TCase *reading = tcase_create("reading");
    tcase_add_loop_test(reading, a_map_reads_alike_however_it_was_saved, 0,
                        sizeof spellings / sizeof *spellings);
    tcase_add_loop_test(reading, utf16_reads_in_either_byte_order, 0, 2);
    tcase_add_loop_test(reading, a_broken_map_is_refused_with_its_line_and_cause, 0,
                        sizeof faults / sizeof *faults);
    tcase_add_test(reading, a_zero_byte_is_no_tile);
    tcase_add_test(reading, everything_outside_a_map_is_wall);
    tcase_add_loop_test(reading, an_unreadable_or_endless_file_is_refused, 0,
                        sizeof unreadable / sizeof *unreadable);
    tcase_add_test(reading, a_damaged_map_is_read_whole_or_refused);
    suite_add_tcase(suite, reading);
    return suite;
}
