/* The records that version 1 of the format lays out without a schema. Its other records are rows: see rows.h.
 *
 * These functions only read. A field that version 1 lacks gets its default, and the caller checks the values
 * as it does those of any version. */
#ifndef WEFT_SAVING_VERSION_1_H
#define WEFT_SAVING_VERSION_1_H

#include "saving/records.h"

/* Sets v's activity, and returns its object_parts. If the object has a timer, that follows the members. */
unsigned read_version_1_object(reader *in, version *v, bool *has_timer);
void read_version_1_timer(reader *in, version *v);
/* Reads all that comes before the body's shapes. A rigid body's other settings are in its rigid record. */
void read_version_1_body(loader *l, saved_body *out);

/* version_1_rigid.c */

/* Also sets the body's other settings, and converts its trajectory to the present form for a rigid body. */
void read_version_1_rigid_body(loader *l, uint64_t id, saved_body *out);
/* Call this once all bodies are loaded: a contact's key says whether the other body is rigid. */
void order_version_1_contacts(loader *l);
void read_version_1_joint(loader *l, joint_record *out);

#endif
