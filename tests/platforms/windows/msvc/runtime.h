/* In place of Microsoft's C headers, which are not free: the little that Chipmunk's headers and these tests
 * use. mingw-w64's would not do, since they define GNU's extensions away. */
#ifndef WEFT_TESTS_MSVC_RUNTIME_H
#define WEFT_TESTS_MSVC_RUNTIME_H

#include <float.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Clang has these whatever its target, and MSVC has none of them. */
#pragma clang poison __attribute__ __attribute __asm__ __extension__ __typeof__ __typeof __int128 __restrict__
#pragma clang poison __inline__ __builtin_expect __builtin_unreachable

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define INFINITY ((float)(1e300 * 1e300))
#define PRIx64 "I64x"
#define stderr (__acrt_iob_func(2))

#ifdef __cplusplus
extern "C" {
#endif
typedef struct FILE FILE;
FILE *__acrt_iob_func(unsigned index);
FILE *fopen(const char *path, const char *mode);
int fclose(FILE *file);
int fprintf(FILE *file, const char *format, ...);
int fputs(const char *text, FILE *file);
int printf(const char *format, ...);
int puts(const char *text);
void perror(const char *text);

__declspec(noreturn) void exit(int status);
void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void free(void *memory);

void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int strcmp(const char *a, const char *b);
size_t strlen(const char *text);

double acos(double x), atan2(double y, double x), cos(double x), sin(double x);
double fabs(double x), fmod(double x, double y), sqrt(double x);
#ifdef __cplusplus
}
#endif

#endif
