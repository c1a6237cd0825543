/* The input is a snapshot's contents. It is given a sound envelope, so that a restore sees all of it. */
#include "fuzzer.h"
#include "schema/schema.h"
#include "support/forgery.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    save forged = forge_save(SAVE_VERSION, bytes, size);
    stop_on(try_snapshot(forged).fault);
    free(forged.bytes);
    return 0;
}
