#include "saving/wire.h"

#include "base/error.h"

#include <inttypes.h>

bool writer_got(writer *out, bool succeeded) {
    if (!succeeded && !out->status)
        out->status = error_no_memory();
    return succeeded;
}

bool writer_grow(writer *out, size_t size) {
    return !out->status && writer_got(out, list_reserve(out->heap, &out->bytes, out->bytes.count + size));
}

void put_bytes(writer *out, const void *bytes, size_t size) {
    if (!size || !writer_has_room(out, size))
        return;
    memcpy(out->bytes.items + out->bytes.count, bytes, size);
    out->bytes.count += size;
}

void put_name(writer *out, const char *name) {
    put_unsigned(out, strlen(name));
    put_bytes(out, name, strlen(name));
}

void reader_stop(reader *in, weft_status status) {
    in->status = status;
    in->at = in->end;
}

bool reader_refuse(reader *in, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!in->status)
        reader_stop(in, error_set_list(WEFT_ERR_FORMAT, format, arguments));
    va_end(arguments);
    return false;
}

void reader_adopt_error(reader *in) {
    char cause[ERROR_TEXT_SIZE];
    memcpy(cause, weft_last_error(), strlen(weft_last_error()) + 1);
    reader_expect(in, false, cause);
}

uint64_t get_long_unsigned(reader *in) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        const unsigned char *byte = get_bytes(in, 1);
        if (!byte || !reader_expect(in, shift < 63 || *byte <= 1, "an integer has more than 64 bits"))
            return 0;
        value |= (uint64_t)(*byte & 0x7f) << shift;
        if (*byte < 0x80)
            return value;
    }
}

uint64_t get_bits_slowly(reader *in) {
    uint64_t size = get_unsigned(in), kept = 0;
    if (!size || !reader_expect(in, size <= sizeof kept, "a number has more than 8 bytes"))
        return 0;
    const unsigned char *bytes = get_bytes(in, size);
    if (!bytes)
        return 0;
    memcpy(&kept, bytes, size);
    return little_endian(kept) << (64 - 8 * size);
}

void refuse_not_between(reader *in, const char *what, uint64_t value, uint64_t least, uint64_t most) {
    reader_refuse(in, "the save is damaged: %s is %" PRIu64 "; it must be from %" PRIu64 " to %" PRIu64, what,
                  value, least, most);
}

size_t get_count(reader *in, const char *what, size_t item_size) {
    uint64_t count = get_unsigned(in);
    if (count <= (size_t)(in->end - in->at) / item_size)
        return count;
    reader_refuse(in, "the save is damaged: it claims %" PRIu64 " %s, more than it has room for", count,
                  what);
    return 0;
}

cpFloat get_number(reader *in, const char *what, cpFloat most) {
    cpFloat number = get_any_number(in);
    if (fabs(number) <= most)
        return number;
    reader_refuse(in, "the save is damaged: %s is %g", what, number);
    return 0;
}

saved_name get_name(reader *in) {
    size_t length = get_count(in, "bytes of a name", 1);
    const char *text = (const char *)get_bytes(in, length);
    if (text && reader_expect(in, !memchr(text, 0, length), "a name holds a zero byte"))
        return (saved_name){text, length};
    return (saved_name){"", 0};
}

int name_compare(saved_name name, const char *other) {
    int order = strncmp(name.text, other, name.length);
    return order ? order : other[name.length] ? -1 : 0;
}

printable_name name_for_message(saved_name name) {
    printable_name printable = {""};
    for (size_t i = 0; i < name.length && i + 1 < sizeof printable.text; i++)
        printable.text[i] = (unsigned char)name.text[i] < ' ' || name.text[i] == 0x7f ? '?' : name.text[i];
    return printable;
}
