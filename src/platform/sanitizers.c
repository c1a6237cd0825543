/* On macOS each of the sanitizers' calls is a pointer, which is looked up as the library loads. */
#ifdef __APPLE__
#include <dlfcn.h>

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SANITIZER_CALL(result, name, parameters, symbol)                        \
    result(*name) parameters;                                                   \
    __attribute__((constructor)) static void look_up_##name(void) {             \
        name = __extension__(result(*) parameters) dlsym(RTLD_DEFAULT, symbol); \
    }                                                                           \
    extern result(*name) parameters
/* NOLINTEND(bugprone-macro-parentheses) */
#endif

#include "platform/sanitizers.h"
