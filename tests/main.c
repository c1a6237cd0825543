#include "suite.h"

#include <stdlib.h>

int main(void) {
    /* A time limit is there to end a hang. Check's four seconds would also end a sanitized or emulated test.
     */
#ifndef _WIN32 /* There Check has no time limits. */
    setenv("CK_DEFAULT_TIMEOUT", "120", 0);
#endif
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    int run = srunner_ntests_run(runner);
    srunner_free(runner);
    return run > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
