#include "plain_world.h"

#include <string.h>

enum { TIMER_MAIL = 0, CHILD_PERIOD = 3 };

/* What a script does about a message, by its code. */
static bool passes_on(int mail) {
    return mail > 1 && mail % 3 == 0;
}

static bool spawns(int mail) {
    return mail > 0 && mail % 7 == 0;
}

static bool ends(int mail) {
    return mail > 0 && mail % 11 == 0;
}

static uint64_t stamp(int mail, weft_tick now) {
    return ((uint64_t)mail * 1000003 + (uint64_t)now + 1) * ((uint64_t)now * 2 + 0x9E3779B97F4A7C15U);
}

static int mail_of(weft_event event) {
    return event.kind == WEFT_GONE ? -(int)event.other_id : event.message.code;
}

static void cell_script(weft_world *w, weft_object *self, void *data) {
    (void)self;
    cell *me = data;
    for (uint64_t local = 0;;) {
        int mail = mail_of(weft_wait(w, me->period));
        me->digest = local = local * 31 + stamp(mail, weft_now(w));
        if (passes_on(mail) && weft_alive(w, me->link))
            weft_send(w, me->link, (weft_message){.code = mail / 3});
        if (spawns(mail) && weft_get_stats(w).objects < PLAIN_OBJECTS)
            weft_spawn(w, &cell_types[ROLE_SCRIPT], &(cell){.period = CHILD_PERIOD});
        if (ends(mail))
            return;
    }
}

static weft_tick cell_think(weft_world *w, weft_object *self, void *data, weft_event why) {
    (void)self;
    cell *me = data;
    me->digest += stamp(mail_of(why), weft_now(w));
    return why.kind == WEFT_STARTED || why.kind == WEFT_TIMER ? me->period : 0;
}

static const weft_member cell_members[] = {
    WEFT_MEMBER(cell, digest, WEFT_MEMBER_UINT),
    WEFT_MEMBER(cell, period, WEFT_MEMBER_INT),
    WEFT_MEMBER(cell, link, WEFT_MEMBER_REF),
    WEFT_MEMBER(cell, text, WEFT_MEMBER_ARRAY),
};

const weft_type cell_types[ROLE_COUNT] = {
    [ROLE_INERT] = {"inert cell", sizeof(cell), NULL, NULL, cell_members, 4, NULL},
    [ROLE_THINKER] = {"thinking cell", sizeof(cell), NULL, cell_think, cell_members, 4, NULL},
    [ROLE_SCRIPT] = {"scripted cell", sizeof(cell), cell_script, NULL, cell_members, 4, NULL},
};

/* The FIFO of one tick. Each object is in it at most once, dead ones aside. */
typedef struct queue {
    uint64_t ids[4 * PLAIN_OBJECTS];
    size_t taken, added;
} queue;

static void enqueue(queue *q, plain_object *o) {
    if (!q || o->queued)
        return;
    o->queued = true;
    q->ids[q->added++ % (sizeof q->ids / sizeof *q->ids)] = o->id;
}

plain_object *plain_find(plain_world *p, uint64_t id) {
    for (int i = 0; i < p->count; i++) {
        if (p->objects[i].id == id)
            return &p->objects[i];
    }
    return NULL;
}

plain_object *plain_spawn(plain_world *p, role kind, weft_tick period) {
    plain_object *o = &p->objects[p->count++];
    *o = (plain_object){.id = ++p->last_id, .role = kind, .period = period};
    return o;
}

static void deliver(queue *q, plain_object *to, int mail) {
    if (!to || to->role == ROLE_INERT)
        return;
    to->mail[to->mail_count++] = mail;
    enqueue(q, to);
}

static void remove_object(plain_world *p, queue *q, uint64_t id) {
    plain_object *o = plain_find(p, id);
    p->count--;
    memmove(o, o + 1, (size_t)(p->objects + p->count - o) * sizeof *o);
    for (int i = 0; i < p->count; i++) {
        if (p->objects[i].watched_id == id)
            deliver(q, &p->objects[i], -(int)id);
    }
}

void plain_destroy(plain_world *p, uint64_t id) {
    remove_object(p, NULL, id);
}

void plain_send(plain_world *p, uint64_t id, int code) {
    deliver(NULL, plain_find(p, id), code);
}

static void run_script(plain_world *p, queue *q, plain_object *o) {
    if (o->started && o->mail_count == 0)
        o->mail[o->mail_count++] = TIMER_MAIL;
    for (int i = 0; i < o->mail_count; i++) {
        int mail = o->mail[i];
        o->digest = o->local = o->local * 31 + stamp(mail, p->now);
        if (passes_on(mail))
            deliver(q, plain_find(p, o->link_id), mail / 3);
        if (spawns(mail) && p->count < PLAIN_OBJECTS)
            enqueue(q, plain_spawn(p, ROLE_SCRIPT, CHILD_PERIOD));
        if (ends(mail)) {
            remove_object(p, q, o->id);
            return;
        }
    }
    o->due = p->now + o->period;
    o->mail_count = 0;
    o->started = true;
}

static void run_thinker(const plain_world *p, plain_object *o) {
    if (!o->started || o->due == p->now) {
        o->digest += stamp(TIMER_MAIL, p->now);
        o->due = p->now + o->period;
    }
    while (o->mail_count > 0)
        o->digest += stamp(o->mail[--o->mail_count], p->now);
    o->started = true;
}

void plain_step(plain_world *p, cpFloat dt) {
    queue q = {0};
    for (plain_object *o = p->objects; o < p->objects + p->count; o++) {
        if (o->role != ROLE_INERT && (!o->started || o->due == p->now || o->mail_count > 0))
            enqueue(&q, o);
    }
    while (q.taken < q.added) {
        plain_object *o = plain_find(p, q.ids[q.taken++ % (sizeof q.ids / sizeof *q.ids)]);
        if (!o)
            continue;
        o->queued = false;
        if (o->role == ROLE_SCRIPT)
            run_script(p, &q, o);
        else
            run_thinker(p, o);
    }
    for (int i = 0; i < p->count; i++) {
        p->objects[i].x += p->objects[i].speed * dt;
        p->objects[i].angle += p->objects[i].spin * dt;
    }
    p->now++;
}
