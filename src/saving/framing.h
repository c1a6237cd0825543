/* What surrounds a save's contents: its signature, version and size before, and its checksum after. */
#ifndef WEFT_SAVING_FRAMING_H
#define WEFT_SAVING_FRAMING_H

#include "saving/wire.h"

enum { FRAMING_HEAD = 20, FRAMING_TAIL = 8 };

/* Fills in both ends of size bytes whose middle is the contents, in that version of the format. */
void framing_seal(unsigned char *save, size_t size, unsigned format);

/* These two refuse through error_set. */

/* For a save of `size` bytes. Reads at most FRAMING_HEAD of them. */
weft_status framing_check_head(const unsigned char *head, size_t size);
weft_status framing_open(const unsigned char *save, size_t size, reader *contents);

#endif
