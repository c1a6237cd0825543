/* Windows has no fork(), so listeners are never called. */
#include "platform/forking.h"

bool forking_listen(fork_listener *listener) {
    (void)listener;
    return true;
}

void forking_forget(fork_listener *listener) {
    (void)listener;
}

bool forking_set_exempt(bool is_exempt) {
    (void)is_exempt;
    return true;
}
