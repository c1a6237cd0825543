#include "broadphase/proxy.h"

void proxy_destroy(heap *h, proxy *p) {
    if (!(p->flags & PROXY_HOST) && p->source.geometry)
        geometry_release(h, p->source.geometry);
    heap_free(h, p, (proxy_is_rigid(p) ? rigid_proxy_size : proxy_size)(p->vertex_count));
}

static void destroy_item(heap *h, counted *item) {
    proxy_destroy(h, (proxy *)item);
}

const table_kind table_of_proxies = {.destroy = destroy_item};
