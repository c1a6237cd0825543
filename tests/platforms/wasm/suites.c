/* All the suites in one program, since a link with Asyncify is slow. suite.mjs drives it.
 *
 *   weft_suites SUITE      prints a line for each run: a test's name, and its index in its loop.
 *   weft_suites SUITE N    does the run of line N, counted from 0. */
#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SUITE(name) Suite *suite_##name(void);
#include "suites.inc"
#undef SUITE

static const struct {
    const char *name;
    Suite *(*make)(void);
} suites[] = {
#define SUITE(name) {#name, suite_##name},
#include "suites.inc"
};

enum { LIST_ALL = -1 };
static long chosen = LIST_ALL, count;

/* The linker sends every tcase_add_test here. */
void add_to_case(TCase *c, const TTest *test, int signal, int exit_value, int start,
                 int end) __asm__("__real__tcase_add_test");
void add_if_chosen(TCase *c, const TTest *test, int signal, int exit_value, int start,
                   int end) __asm__("__wrap__tcase_add_test");

void add_if_chosen(TCase *c, const TTest *test, int signal, int exit_value, int start, int end) {
    for (int i = start; i < end; i++) {
        if (chosen == LIST_ALL)
            printf("%s %d\n", test->name, i);
        else if (count++ == chosen)
            add_to_case(c, test, signal, exit_value, i, i + 1);
    }
}

static int run(Suite *suite) {
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    return srunner_ntests_run(runner) == 1 && !srunner_ntests_failed(runner) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
    if (argc == 3)
        chosen = strtol(argv[2], NULL, 10);
    for (size_t i = 0; argc > 1 && i < sizeof suites / sizeof suites[0]; i++) {
        if (strcmp(argv[1], suites[i].name) == 0) {
            Suite *suite = suites[i].make();
            return chosen == LIST_ALL ? EXIT_SUCCESS : run(suite);
        }
    }
    (void)fputs("Usage: weft_suites SUITE [N]\n", stderr);
    return 2;
}
