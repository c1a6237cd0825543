#include "saving/framing.h"

#include "base/error.h"
#include "base/hash.h"
#include "platform/byte_order.h"

#include <inttypes.h>

/* A transfer that takes the save for text changes the high bit or the line end. */
static const unsigned char signature[] = {0x89, 'W', 'E', 'F', 'T', '\r', '\n', 0x1a};

enum {
    VERSION_AT = sizeof signature,
    VERSION_BYTES = 4,
    SIZE_AT = VERSION_AT + VERSION_BYTES,
    SIZE_BYTES = 8
};

static void store(unsigned char *at, uint64_t value, size_t size) {
    value = little_endian(value);
    memcpy(at, &value, size);
}

static uint64_t fetch(const unsigned char *at, size_t size) {
    uint64_t value = 0;
    memcpy(&value, at, size);
    return little_endian(value);
}

static uint64_t checksum_of(const unsigned char *save, size_t size) {
    return hash_bytes(save, size - FRAMING_TAIL, 0);
}

void framing_seal(unsigned char *save, size_t size, unsigned format) {
    memcpy(save, signature, sizeof signature);
    store(save + VERSION_AT, format, VERSION_BYTES);
    store(save + SIZE_AT, size, SIZE_BYTES);
    store(save + size - FRAMING_TAIL, checksum_of(save, size), FRAMING_TAIL);
}

weft_status framing_check_head(const unsigned char *head, size_t size) {
    if (size == 0)
        return error_set(WEFT_ERR_FORMAT, "the save is empty");
    if (memcmp(head, signature, size < sizeof signature ? size : sizeof signature) != 0)
        return error_set(WEFT_ERR_FORMAT, "this is not a Weft save");
    if (size < FRAMING_HEAD + FRAMING_TAIL)
        return error_set(WEFT_ERR_FORMAT, "the save is cut short: it has only %zu bytes", size);
    uint64_t format = fetch(head + VERSION_AT, VERSION_BYTES), whole = fetch(head + SIZE_AT, SIZE_BYTES);
    if (format == 0)
        return error_set(WEFT_ERR_FORMAT, "the save is damaged: its format version is 0");
    if (format > SAVE_VERSION)
        return error_set(WEFT_ERR_FORMAT,
                         "the save has the newer format version %" PRIu64 "; Weft %s reads up to version %d",
                         format, WEFT_VERSION, SAVE_VERSION);
    if (whole != size)
        return error_set(WEFT_ERR_FORMAT, "the save is %s: it has %zu bytes, and should have %" PRIu64,
                         size < whole ? "cut short" : "too long", size, whole);
    return WEFT_OK;
}

weft_status framing_open(const unsigned char *save, size_t size, reader *contents) {
    weft_status status = framing_check_head(save, size);
    if (status)
        return status;
    if (fetch(save + size - FRAMING_TAIL, FRAMING_TAIL) != checksum_of(save, size))
        return error_set(WEFT_ERR_FORMAT, "the save is damaged: its checksum is wrong");
    *contents = (reader){.at = save + FRAMING_HEAD,
                         .end = save + size - FRAMING_TAIL,
                         .format = (unsigned)fetch(save + VERSION_AT, VERSION_BYTES)};
    return WEFT_OK;
}
