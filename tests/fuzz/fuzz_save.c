/* The input is a save's contents. It is given a sound envelope, so that the loader sees all of it. */
#include "fuzzer.h"
#include "support/forgery.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    save forged = forge_save(bytes, size);
    stop_on(try_save(forged).fault);
    free(forged.bytes);
    return 0;
}
