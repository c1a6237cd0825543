#include <stdio.h>
#include <weft/weft.h>

int main(void) {
    weft_world *w = weft_world_create(NULL);
    if (!w || weft_step(w) != WEFT_OK)
        return 1;
    printf("Weft %s, headers %s\n", weft_version(), WEFT_VERSION);
    weft_world_destroy(w);
    return 0;
}
