/* The records that version 1 of the format lays out by hand. Its other records are rows: see rows.h.
 *
 * These functions only read. A field that version 1 lacks gets its default, and the caller checks the values
 * as it does those of any version. */
#ifndef WEFT_SAVING_VERSION_1_H
#define WEFT_SAVING_VERSION_1_H

#include "saving/records.h"

/* Sets v's activity, and returns its object_parts. Its timer follows its members, if it has one. */
unsigned read_version_1_object(reader *in, version *v, bool *has_timer);
void read_version_1_timer(reader *in, version *v);
/* All that comes before its shapes. A rigid body's other settings are in its rigid record. */
void read_version_1_body(loader *l, saved_body *out);

/* version_1_rigid.c */

/* Also sets its other settings, and gives it the trajectory that a rigid body has now. */
void read_version_1_rigid_body(loader *l, uint64_t id, saved_body *out);
/* Once all bodies are there: a contact's key tells whether the other is rigid. */
void order_version_1_contacts(loader *l);
void read_version_1_joint(loader *l, joint_record *out);

#endif
