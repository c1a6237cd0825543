/* Running a script from its top against its journal. The script's calls take their answers from the journal,
 * and touch no layer. Where the journal ends the script suspends, and its image is that of the wait that it
 * was saved in.
 *
 * A journal may be forged. Its records are whole, but nothing else about them is trusted. */
#ifndef WEFT_JOURNAL_REPLAY_H
#define WEFT_JOURNAL_REPLAY_H

#include "journal/calls.h"
#include "world/world.h"

/* Memory that a replayed call gave the script. The memory lasts until the replay ends. */
typedef struct replay_piece {
    unsigned char *bytes;
    size_t size;
    const weft_type *type; /* Set if the piece is an object's struct, which holds a count on its arrays. */
    const weft_object *owner;
} replay_piece;

/* A job that the script has handed to the host, whose stack is as deep as a worker's. */
typedef struct replay_job {
    void (*run)(void *data);
    unsigned char *data; /* From system_alloc. */
    size_t capacity;
} replay_job;

enum { MOST_KEPT_POINTERS = 2 };

/* Start with only the first three members set. One replay struct serves any number of scripts in turn. */
typedef struct replay {
    weft_world *world;
    const layer_state *state; /* The state that the scripts belong to. */
    bool in_place; /* The scripts ran in this very state, so references that the host holds are valid. */

    LIST(journal_cell) cells; /* A copy of the journal, in which calls are marked as taken. */
    size_t first_open;        /* The first call that is not taken. */
    size_t call, next;        /* The call under way, and its next record. */
    weft_status failure;      /* The recorded status of that call. */
    const void *kept_pointers[MOST_KEPT_POINTERS];
    size_t kept_pointer_count;
    LIST(replay_piece) pieces;
    key_map touched; /* By reference, the copy that this turn has of that object's struct. */
    /* By reference, the address of the object's type plus 1, once an answer has shown the type. */
    key_map types;
    key_map living; /* The references that answers have shown alive, since the last call that may kill. */
    key_map given;  /* With in_place: the references that the script has been given. */
    replay_job job;
    weft_status status; /* The replay's result, once the fiber has ended. */
} replay;

/* resume.c */

/* Replays a script that has a journal, between steps. With keep, the version must not be shared, and gets the
 * script's image. Refuses through error_set: a stray is WEFT_ERR_FORMAT, and its text does not name the
 * script. */
weft_status replay_script(replay *r, version *v, bool keep);
void replay_close(replay *r);

/* The first shape that the journal names and the host has removed, or 0. */
uint64_t journal_removed_shape(const journal *j, const host_space *host);

/* replay.c. What follows is for the script's own stack. A call that finds a stray does not return. */

_Noreturn void replay_stray(scheduler *s, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));
_Noreturn void replay_out_of_memory(scheduler *s);
/* For an answer that breaks its call's contract. */
_Noreturn void replay_refuse_answer(scheduler *s, const char *cause);
/* The same, with a cause that a check has just set. */
_Noreturn void replay_refuse_with_error(scheduler *s);

static inline void replay_expect(scheduler *s, bool holds, const char *cause) {
    if (!holds)
        replay_refuse_answer(s, cause);
}

/* These two may suspend the script. When they return after that, the replay is over. */

/* Finds the call in the journal. False if the journal ends with this call, and the script has waited
 * there. */
bool replay_enter(scheduler *s, call_kind kind, uint32_t digest);
void replay_leave(scheduler *s);

void replay_start(scheduler *s);
/* For a call that the journal records as failed. With `sure`, only a dead object can make the call fail. Sets
 * the last error to the recorded one. */
void replay_judge_failure(scheduler *s, bool sure);

/* The call's next record if it is of this kind, or else NULL. */
const journal_cell *replay_take_if(replay *r, record_kind kind);
const journal_cell *replay_take(scheduler *s, record_kind kind);
/* Strays unless the journal has at least this many cells left. */
void replay_expect_cells(scheduler *s, size_t cells);

void replay_note_pointer(replay *r, const void *address);

/* replay_memory.c */

/* Zeroed, and aligned as an object's struct is. */
void *replay_allocate(scheduler *s, size_t count, size_t size);
/* Notes that the script now knows a reference. */
void replay_give(scheduler *s, const weft_object *reference);
/* Notes that an answer shows the object to be alive. */
void replay_note_living(scheduler *s, const weft_object *object);
/* Whether neither the state nor an earlier answer shows the object to be alive at this point. */
bool replay_may_be_dead(const replay *r, const weft_object *object);
/* Notes that the object is alive. Strays if the state, or an earlier answer, gives the object another
 * type. */
void replay_expect_type(scheduler *s, const weft_object *object, const weft_type *type);
/* Puts a record's struct in place of the script's own. */
void replay_set_data(scheduler *s, const journal_cell *record);
/* This turn's copy of another object's struct. record is NULL unless this is the first touch. */
void *replay_copy_of(scheduler *s, const weft_object *object, const journal_cell *record);
/* The declared array that member points to, in the owner's data or a copy of it; or NULL. */
const weft_member *replay_array_member(const scheduler *s, const weft_object *owner, weft_array **member);
bool replay_holds(const replay *r, const void *address);
void replay_free_pieces(replay *r);

#endif
