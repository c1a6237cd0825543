/* Each fuzz_NAME.c is a libFuzzer target, which `./run fuzz NAME` runs. */
#ifndef WEFT_TESTS_FUZZER_H
#define WEFT_TESTS_FUZZER_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* fault is NULL, or what is wrong. */
static inline void stop_on(const char *fault) {
    if (fault) {
        (void)fprintf(stderr, "%s\n", fault);
        abort();
    }
}

#endif
