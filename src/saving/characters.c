/* Characters' records. A record may outlive its body until the next step, so they are saved apart from
 * bodies. */
#include "characters/character.h"
#include "saving/rows.h"

void save_characters(saver *s) {
    const table *characters = &s->state->characters;
    uint64_t previous = 0;
    put_unsigned(&s->out, characters->count);
    TABLE_EACH (characters, id) {
        put_unsigned(&s->out, id - previous);
        save_record(s, character_schema(), character_find(characters, id));
        previous = id;
    }
}

void load_characters(loader *l) {
    if (l->in.format == 1)
        return;
    uint64_t id = 0;
    for (size_t left = get_count(&l->in, "characters", 1); left && !l->in.status; left--) {
        id = load_next_id(l, id);
        character saved = {0};
        if (load_record(l, character_schema(), &saved))
            reader_expect(&l->in, fabs(cpvlengthsq(saved.wish.up) - 1) < 1e-9, "a character has no way up");
        character *record = l->in.status ? NULL : character_edit(l->heap, &l->state.characters, id);
        if (reader_got(&l->in, record != NULL))
            *record = saved;
    }
}
