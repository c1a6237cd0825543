#ifndef WEFT_PLATFORM_BYTE_ORDER_H
#define WEFT_PLATFORM_BYTE_ORDER_H

#include <stdint.h>

/* Converts from the processor's byte order to little-endian, or back. */
static inline uint64_t little_endian(uint64_t value) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return __builtin_bswap64(value);
#else
    return value;
#endif
}

#endif
