/* Under mingw-w64, the build includes this before each of the project's C files. */
#ifndef WEFT_PLATFORM_MINGW_H
#define WEFT_PLATFORM_MINGW_H

/* mingw-w64's own printf has C99's formats, and prints numbers as other systems do. */
#define __USE_MINGW_ANSI_STDIO 1 /* NOLINT(bugprone-reserved-identifier) */

#include <math.h>

/* mingw-w64's sqrt uses the x87, and so rounds twice. An optimising compiler would not call it anyway. */
#define sqrt(x) __builtin_sqrt(x)
#define sqrtf(x) __builtin_sqrtf(x)

/* These use the x87 too, which is slow, and they warn of conversions that they never make. */
#undef isfinite
#undef isinf
#undef isnan
#undef signbit
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf(x)
#define isnan(x) __builtin_isnan(x)
#define signbit(x) __builtin_signbit(x)

/* To GCC here, the attribute format(printf, ...) means Microsoft's formats, which lack %zu. */
#ifndef __clang__
#define format(kind, text, first) format(gnu_printf, text, first)
#endif

#endif
