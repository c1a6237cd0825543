/* A small world that holds every kind of state, in parts that can be had alone. Nothing here needs Check.
 *
 * The saves in tests/data were made from this world. So its types may change only as a released game's could,
 * and its space not at all. */
#ifndef WEFT_TESTS_SHOWCASE_H
#define WEFT_TESTS_SHOWCASE_H

#include "saves.h"

typedef enum showcase_part {
    SHOWCASE_MEMBERS,
    SHOWCASE_MAIL,
    SHOWCASE_PLANS,
    SHOWCASE_LINKS,
    SHOWCASE_PILES,
    SHOWCASE_JOINTS,
    SHOWCASE_PARTS
} showcase_part;

enum { SHOWCASE_ALL = (1 << SHOWCASE_PARTS) - 1, SHOWCASE_TICKS = 40, SHOWCASE_TYPE_COUNT = 3 };

/* Has a member of every kind and width, and no behaviour. */
typedef struct sampler {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    bool flag;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64[3];
    cpVect vector;
    char tag[4];
    weft_object *friends[4];
    weft_array *texts[3];
    weft_array *groups[3];
} sampler;

/* The struct of the other two types: a think function and a script that record the events that they
 * receive. */
typedef struct witness {
    int32_t counts[WEFT_GONE + 1]; /* By kind. A script counts its restarts as WEFT_NO_EVENT. */
    int64_t timer_tick;
    uint64_t other_id; /* From the last event that named another object. */
    int32_t code;      /* This member and those below are from the last message. */
    double value;
    cpVect vector;
    weft_object *sender, *object;
} witness;

extern const weft_type *const showcase_types[SHOWCASE_TYPE_COUNT];

/* With a new space, for space_free_all. */
weft_world_def showcase_def(void);
/* Fills a new world with the parts whose bits are set, and takes it to tick SHOWCASE_TICKS. */
void showcase_build(weft_world *w, unsigned parts);
/* The result's bytes are NULL if the save fails. */
save showcase_save(unsigned parts);

#endif
