#include <assert.h>
#include <string.h>
#include <weft/weft.h>

struct knight {
    int health;
    weft_object *rival;
    weft_array *name;
};

static const weft_member knight_members[] = {
    WEFT_MEMBER(struct knight, health, WEFT_MEMBER_INT),
    WEFT_MEMBER(struct knight, rival, WEFT_MEMBER_REF),
    WEFT_MEMBER(struct knight, name, WEFT_MEMBER_ARRAY),
};
static const weft_type knight_type = {
    .name = "knight", .size = sizeof(struct knight), .members = knight_members, .member_count = 3};

int main(void) {
    weft_world *w = weft_world_create(NULL);
    weft_object *black = weft_spawn(w, &knight_type, &(struct knight){.health = 4});
    weft_object *king = weft_spawn(w, &knight_type, &(struct knight){.health = 9, .rival = black});

    struct knight *k = weft_write(w, king);
    weft_string_set(w, king, &k->name, "Arthur");

    weft_field *visited = weft_field_create(w);
    weft_field_set(w, visited, black, 1);
    weft_destroy(w, black);

    const struct knight *seen = weft_read(w, king);
    assert(strcmp(weft_string(seen->name), "Arthur") == 0);
    assert(!weft_alive(w, seen->rival) && weft_field_count(w, visited) == 0);
    weft_world_destroy(w);
}
