/* Each tests/FOLDER/test_NAME.c is a program of its own: it defines test_suite, and tests/main.c runs that.
 */
#ifndef WEFT_TESTS_SUITE_H
#define WEFT_TESTS_SUITE_H

#include <check.h>

Suite *test_suite(void);

#endif
