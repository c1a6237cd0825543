/* Hashing and comparing journals. Which object a reference names does not count, since it may be dead and
 * have no id. So no death changes a journal's hash. An answer about a living object has its id beside the
 * reference. */
#ifndef WEFT_SAVING_JOURNAL_HASH_H
#define WEFT_SAVING_JOURNAL_HASH_H

#include "saving/differences.h"

/* 0 if the object has no journal. Visits only the records added since the last call. */
uint64_t hash_of_journal(const version *v);
/* Names the first call in which two journals differ, if their hashes do. */
void compare_journals(comparer *c, const version *a, const version *b);

#endif
