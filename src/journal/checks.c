#include "journal/checks.h"

#include "journal/replay.h"

#include <inttypes.h>

/* Sleeping scripts are replayed too, since what a script has read from outside may change while it sleeps. A
 * script is not to blame for a shape that the host has removed. A replay that runs out of memory proves
 * nothing. */
static const version *first_stray(replay *r) {
    const table *versions = &r->state->objects.versions;
    TABLE_EACH (versions, id) {
        version *v = (version *)table_item(versions, id);
        if (version_has_journal(v) && !journal_removed_shape(version_journal(v), &r->world->host) &&
            replay_script(r, v, false) == WEFT_ERR_FORMAT)
            return v;
    }
    return NULL;
}

weft_status check_journals(weft_world *w, const char *call) {
    replay r = {w, world_state(w), true};
    saved_error before = error_save();
    const version *stray = first_stray(&r);
    replay_close(&r);
    if (!stray) {
        error_restore(&before);
        return WEFT_OK;
    }
    saved_error cause = error_save();
    return world_fail(w, call, WEFT_ERR_DESYNC,
                      "check_replay: the script of %s %" PRIu64 " would stray after a load: %s",
                      type_name(stray->type), stray->id, cause.text);
}
