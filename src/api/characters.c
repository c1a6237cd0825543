/* The calls of weft/characters.h. */
#include "world/characters.h"
#include "journal/journaled.h"

#include "platform/float_mode.h"

weft_character_state weft_move_character(weft_world *w, weft_object *object, weft_character_def def) {
    JOURNAL(character_state, weft_move_character, w, object, def);
    DEFAULT_FLOAT_MODE;
    if (!world_usable(w, __func__))
        return (weft_character_state){0};
    return world_move_character(w, __func__, object, &def);
}
