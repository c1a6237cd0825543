/* UNROLL_WHEN_INLINED, before a loop of an inline function, unrolls it wherever its count turns out to be a
 * constant.
 *
 * Clang must not be given a number: version 14 then unrolls the loop before it is inlined, for an unknown
 * count. */
#ifndef WEFT_PLATFORM_UNROLL_H
#define WEFT_PLATFORM_UNROLL_H

#ifdef __clang__
/* A sanitizer may hide the count. The loop is then only slower, which deserves no warning. */
#pragma clang diagnostic ignored "-Wpass-failed"
#define UNROLL_WHEN_INLINED _Pragma("clang loop unroll(full)")
#else
#define UNROLL_WHEN_INLINED _Pragma("GCC unroll 64")
#endif

#endif
