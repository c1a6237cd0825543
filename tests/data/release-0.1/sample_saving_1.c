#include <assert.h>
#include <stdlib.h>
#include <weft/weft.h>

typedef struct old_chest { int16_t coins; float wear; } old_chest;
typedef struct chest { bool locked; int64_t coins; } chest; /* A later version of the game. */

static const weft_member old_members[] = {WEFT_MEMBER(old_chest, coins, WEFT_MEMBER_INT),
                                          WEFT_MEMBER(old_chest, wear, WEFT_MEMBER_FLOAT)};
static const weft_member members[] = {WEFT_MEMBER(chest, locked, WEFT_MEMBER_UINT),
                                      WEFT_MEMBER(chest, coins, WEFT_MEMBER_INT)};
static const weft_type old_type = {"chest", sizeof(old_chest), .members = old_members, .member_count = 2};
static const weft_type type = {"chest", sizeof(chest), .members = members, .member_count = 2};

int main(void) {
    weft_world *w = weft_world_create(NULL);
    uint64_t id = weft_id(w, weft_spawn(w, &old_type, &(old_chest){.coins = 300}));

    size_t size = weft_save_bytes(w, NULL, 0);
    void *bytes = malloc(size);
    weft_save_bytes(w, bytes, size);

    const weft_type *types[] = {&type};
    weft_status status = weft_load_bytes(w, bytes, size, types, 1);
    assert(status == WEFT_OK);
    const chest *loaded = weft_read(w, weft_find(w, id));
    assert(loaded->coins == 300 && !loaded->locked);
    free(bytes);
    weft_world_destroy(w);
}
