/* In place of Microsoft's start-up code. */
#include <stdlib.h>

int main(int argc, char **argv);
void mainCRTStartup(void);

int _fltused;
/* A C++ exception's type points here, and nothing follows the pointer. */
const void *const type_info_methods;
#pragma comment(linker, "/alternatename:??_7type_info@@6B@=type_info_methods")

void mainCRTStartup(void) {
    char name[] = "game", *arguments[] = {name, NULL};
    exit(main(1, arguments));
}
