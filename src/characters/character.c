#include "characters/character.h"

#include "base/error.h"

#define DEFAULT_MAX_SLOPE (50 * CP_PI / 180)
/* In metres a second squared. */
#define DEFAULT_PUSH_ACCELERATION 10.0

character *character_edit(heap *h, table *characters, uint64_t id) {
    if (table_item(characters, id))
        return blob_items(blob_reserve_at(h, characters, id, 0), character);
    blob *fresh = blob_make(h, sizeof(character));
    if (!fresh)
        return NULL;
    *blob_items(fresh, character) = (character){0};
    table_put(h, characters, id, &fresh->count);
    return blob_items(fresh, character);
}

static character_flaw flaw_of_settings(const body *b) {
    if (b->kind == WEFT_STATIC)
        return FLAW_STATIC;
    if (b->kind == WEFT_LAZY)
        return b->settings.on_bump == WEFT_SLIDE ? FLAW_NONE : FLAW_RESPONSE;
    return !b->settings.weightless ? FLAW_WEIGHT : !b->settings.fixed_rotation ? FLAW_ROTATION : FLAW_NONE;
}

character_flaw character_body_flaw(const body *b, const proxy **solid) {
    character_flaw flaw = flaw_of_settings(b);
    if (flaw)
        return flaw;
    const proxy *found = NULL;
    EACH_PROXY (b, p) {
        if (p->flags & PROXY_SENSOR)
            continue;
        if (found)
            return FLAW_MANY_SOLIDS;
        found = p;
    }
    if (!found)
        return FLAW_NO_SOLID;
    *solid = found;
    return found->flags & PROXY_ONE_WAY                    ? FLAW_ONE_WAY
           : found->vertex_count < 3 && found->radius == 0 ? FLAW_THIN
                                                           : FLAW_NONE;
}

weft_status character_body_check(const body *b, const proxy **solid) {
    static const char *const causes[] = {
        [FLAW_STATIC] = "the body is static; a character must be WEFT_LAZY or WEFT_RIGID",
        [FLAW_RESPONSE] = "the body's on_bump is not WEFT_SLIDE, which a lazy character needs",
        [FLAW_WEIGHT] = "the body is not weightless, which a rigid character needs: gravity is the caller's",
        [FLAW_ROTATION] = "the body lacks fixed_rotation, which a rigid character needs",
        [FLAW_NO_SOLID] = "the body has no solid shape; a character needs one",
        [FLAW_MANY_SOLIDS] = "the body has more than one solid shape; a character's others must be sensors",
        [FLAW_ONE_WAY] = "the body's shape is one_way; a character must be solid from every side",
        [FLAW_THIN] = "the body's shape has no thickness; give it a radius",
    };
    character_flaw flaw = character_body_flaw(b, solid);
    return flaw ? error_set(WEFT_ERR_STATE, "%s", causes[flaw]) : WEFT_OK;
}

weft_status character_def_check(const weft_character_def *def) {
    if (check_vector("def.velocity", def->velocity) || check_vector("def.up", def->up) ||
        check_size("def.step_height", def->step_height) || check_size("def.push_force", def->push_force))
        return WEFT_ERR_ARGUMENT;
    if (!(def->max_slope >= 0 && def->max_slope <= STEEPEST_SLOPE))
        return error_set(WEFT_ERR_ARGUMENT,
                         "def.max_slope is %g; it must be in radians, from 0 to below pi / 2",
                         def->max_slope);
    return WEFT_OK;
}

weft_character_def character_def_resolved(weft_character_def def, cpFloat mass, cpFloat units_per_meter) {
    cpFloat longest = cpfmax(fabs(def.up.x), fabs(def.up.y));
    def.up = longest > 0 ? cpvnormalize(cpv(def.up.x / longest, def.up.y / longest)) : cpv(0, 1);
    if (def.max_slope == 0)
        def.max_slope = DEFAULT_MAX_SLOPE;
    if (def.push_force == 0)
        def.push_force = cpfmin(DEFAULT_PUSH_ACCELERATION * units_per_meter * mass, MAX_LOAD);
    return def;
}
