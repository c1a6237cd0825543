/* The input is a byte that chooses the format's version, then a save's contents. It is given a sound
 * envelope, so that the loader sees all of it. */
#include "fuzzer.h"
#include "schema/schema.h"
#include "support/forgery.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!size)
        return 0;
    save forged = forge_save(1 + (unsigned)bytes[0] % SAVE_VERSION, bytes + 1, size - 1);
    stop_on(try_save(forged).fault);
    free(forged.bytes);
    return 0;
}
