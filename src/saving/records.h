/* The records of a save. Each file of this folder both writes and reads its own records.
 *
 * A loader trusts nothing: anyone can make a checksum right. The loader refuses every value that a running
 * world could not have reached and that could make a step go wrong. A record's schema gives the range of each
 * field; the rules between fields are here. */
#ifndef WEFT_SAVING_RECORDS_H
#define WEFT_SAVING_RECORDS_H

#include "saving/repeats.h"
#include "world/world.h"

typedef LIST(const weft_type *) type_list;

typedef struct saver {
    writer out;
    const weft_world *world;
    const layer_state *state;
    bool is_snapshot;
    type_list types;
    key_map type_numbers, dead_numbers; /* By address; from 1, in order of first use. */
    written_pieces shapes, arrays, reference_arrays;
} saver;

typedef enum behaviour { BEHAVIOUR_NONE, BEHAVIOUR_SCRIPT, BEHAVIOUR_THINK } behaviour;

typedef struct saved_member {
    weft_member_kind kind;
    size_t size, count;
    const weft_member *now; /* NULL if the program's type no longer has this member. */
} saved_member;

typedef struct saved_type {
    const weft_type *now; /* NULL for no type, and for an optional one that the program lacks. */
    behaviour behaviour;
    bool resumable;
    int revision;
    size_t first_member, member_count; /* A range of the loader's `members`. */
} saved_type;

typedef struct loaded_object {
    version *version;
    size_t type; /* An index into the loader's `types`. */
} loaded_object;

/* Each holds a count, or is NULL for a gap. */
typedef LIST(shape_geometry *) shape_list;

/* Texts, each with its terminating zero. */
typedef LIST(char) text_list;

/* What a load makes. The layer has neither the host's shapes nor trees, unless it is restored from a
 * snapshot. */
typedef struct loaded_layer {
    layer layer;
    size_t restarted; /* How many scripts start again. */
    text_list strays; /* The errors of the scripts that strayed, for on_error. */
} loaded_layer;

typedef struct load_request {
    const weft_type *const *types;
    size_t type_count;
    bool restores; /* The world must continue bit for bit. */
} load_request;

typedef struct loader {
    reader in;
    weft_world *world;
    heap *heap;
    layer_state state;
    loaded_layer *made;
    bool is_snapshot, restores;
    type_list offered;      /* In order of name. */
    key_map taken;          /* The addresses of the types and members that the save has named. */
    LIST(saved_type) types; /* The first entry stands for objects without a type. */
    LIST(saved_member) members;
    LIST(loaded_object) objects;
    LIST(weft_object *) dead; /* Each has a hold. */
    read_pieces arrays, reference_arrays;
    shape_list shape_pieces;
    shape_list body_shapes; /* The shapes of the body that is being read. */
    bool has_rigid_bodies;
} loader;

/* contents.c. These two refuse through error_set. */

/* A snapshot's layer has its trees up to date. */
weft_status save_contents(const weft_world *w, const layer *l, bool is_snapshot, writer *out);
/* Changes nothing that a user can see, though scripts are replayed. On failure there is nothing to free. */
weft_status load_contents(weft_world *w, reader in, load_request request, loaded_layer *out);

/* snapshots.c */

void save_settings(saver *s);
void load_settings(loader *l);
void save_snapshot_parts(saver *s, const layer *l);
/* Loads all but the views, and builds the state's trees. */
void load_snapshot_parts(loader *l);

/* scripts.c */

/* Refuses through error_set, naming the first script that a snapshot would not let continue. */
weft_status check_scripts_continue(const weft_world *w, const layer_state *s);
/* Replays the journals, and counts the scripts that start again. */
void resume_scripts(loader *l);

/* journals.c */

/* Refuses through error_set if the journal names a type that cannot be saved. */
weft_status journal_check_types(const journal *j);
void save_journal(saver *s, const journal *j);
/* The version gets no journal if its type has changed so that the saved journal is of no use. */
void load_journal(loader *l, version *v, const saved_type *type);

/* references.c */

/* An object by its id and its reference, as mail, persistent pairs and contacts keep it. */
typedef struct identity {
    uint64_t id;
    weft_object *reference;
} identity;

void save_reference(saver *s, const weft_object *reference);
weft_object *load_reference(loader *l);
/* The id of an object, living or not, or of a shape of the host's, or 0. */
void save_id(saver *s, uint64_t id);
uint64_t load_id(loader *l);
void save_identity(saver *s, identity who);
identity load_identity(loader *l);
/* One id of a rising series, as its distance from the one before. */
uint64_t load_next_id(loader *l, uint64_t previous);

/* types.c */

behaviour behaviour_of(const weft_type *type);
/* Refuses through error_set. */
weft_status type_check_savable(const weft_type *type);
/* Writes the type's number, and on its first use its description. */
void save_type(saver *s, const weft_type *type);
/* Refuses two types of one name. Call this after the last save_type. */
void save_check_types(saver *s);
weft_status load_offer_types(loader *l, const weft_type *const *types, size_t count);
/* A type that only journals name may be missing from the program. */
typedef enum type_need { TYPE_REQUIRED, TYPE_OPTIONAL } type_need;
/* Returns the type's index in the loader's `types`. */
size_t load_type(loader *l, type_need need);

/* members.c */

/* type may be NULL. */
void save_members(saver *s, const weft_type *type, const unsigned char *data);
/* data is all zero. */
void load_members(loader *l, unsigned char *data, const saved_type *type);

/* objects.c */

/* What follows an object's members. */
enum object_parts {
    HAS_MAIL = 1,
    HAS_WATCHERS = 2,
    HAS_BODY = 4,
    HAS_JOINT = 8,
    HAS_JOURNAL = 16,
    ALL_OBJECT_PARTS = 31
};

void save_objects(saver *s);
void load_objects(loader *l);

/* bodies.c */

/* A body's records as they were read. Only their fields, and the body's id and object, are set. */
typedef struct saved_body {
    body body;
    body_state state;
    carry carry;
    bool pushed; /* The body has an applied force. */
    applied_force force;
} saved_body;

void save_body(saver *s, const body_state *state);
void load_body(loader *l, const version *v);

/* shapes.c */

void save_shapes(saver *s, const body *b);
/* Fills the loader's body_shapes, which must be empty. */
void load_shapes(loader *l, weft_body_kind kind);
/* Leaves the list empty. */
void release_shapes(heap *h, shape_list *shapes);

/* rigid.c */

void save_rigid_body(saver *s, const body_state *b);
/* Puts the body's contacts and force in the state, and its motion in `saved`. */
void load_rigid_body(loader *l, uint64_t id, saved_body *saved);
/* Room for `count` contacts, all zero, for a body to own. NULL if count is 0, and after a refusal. */
contact *load_contact_room(loader *l, uint64_t id, size_t count);
void save_joint(saver *s, uint64_t id);
void load_joint(loader *l, const version *v);
/* The roused islands and the gravity. The load also indexes all the rigid state that has been read. */
void save_rigid_world(saver *s);
void load_rigid_world(loader *l);

/* characters.c */

void save_characters(saver *s);
void load_characters(loader *l);

/* pairs.c */

void save_persistent_pairs(saver *s);
void load_persistent_pairs(loader *l);
void save_contacts(saver *s);
void load_contacts(loader *l);

#endif
