/* Naming a desync: how a client's world differs from the server's of the same tick. */
#ifndef ARENA_DESYNC_H
#define ARENA_DESYNC_H

#include <stdio.h>
#include <weft/weft.h>

/* Prints weft_compare()'s report on `ours` and a snapshot, a difference to a line. False, with the cause in
 * weft_last_error(), if the snapshot is refused. */
bool desync_report(weft_world *ours, const unsigned char *snapshot, size_t size, FILE *out);

#endif
