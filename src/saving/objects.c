/* Objects: first a directory, so that a reference may point forwards, then the record of each. */
#include "saving/rows.h"
#include "saving/version_1.h"

#include <inttypes.h>

enum { SHORTEST_OBJECT = 3 };

_Static_assert(ACTIVITY_NEW == 1 && ACTIVITY_SLEEPING == 2 && ACTIVITY_WAITING == 3 &&
                   ACTIVITY_WALKING == 4 && ACTIVITY_PUSHING == 5,
               "saves hold activities by these numbers");

static void name_object(const version *v) {
    error_prefix("%s %" PRIu64 ": ", type_name(v->type), v->id);
}

static void save_mailbox(saver *s, const version *v) {
    put_unsigned(&s->out, mailbox_count(v));
    mailbox_walk unread = mailbox_walk_of(v);
    for (const mail *item; (item = mailbox_next(&unread));)
        save_record(s, mail_schema(), item);
}

static mail load_mail(loader *l) {
    mail read = {0};
    load_record(l, mail_schema(), &read);
    reader_expect(&l->in, read.kind < WEFT_BUMP || read.kind > WEFT_LEAVE, "a contact is in a mailbox");
    reader_expect(&l->in, read.other_id < WEFT_HOST_ID, "mail is from a shape");
    return read;
}

static void load_mailbox(loader *l, version *v) {
    size_t count = get_count(&l->in, "items of mail", shortest_record(&l->in, mail_schema()));
    if (!reader_expect(&l->in, count > 0, "a mailbox is listed, but empty"))
        return;
    for (size_t i = 0; !l->in.status && i < count; i++) {
        mail item = load_mail(l);
        if (!l->in.status && reader_got(&l->in, mailbox_prepare(l->heap, v, 1)))
            mailbox_add(v, &item);
    }
}

static void save_watchers(saver *s, const version *v, size_t living) {
    put_unsigned(&s->out, living);
    uint64_t previous = 0;
    sorted_walk walk = {.set = object_table_watchers(&s->state->objects, v->id)};
    for (const version *watcher; (watcher = object_table_next_watcher(&s->state->objects, &walk));) {
        put_unsigned(&s->out, watcher->id - previous);
        previous = watcher->id;
    }
}

static void load_watchers(loader *l, const version *v) {
    object_table *r = &l->state.objects;
    uint64_t id = 0;
    for (size_t left = get_count(&l->in, "watchers", 1); left && !l->in.status; left--) {
        id = load_next_id(l, id);
        const version *watcher = version_find(&r->versions, id);
        if (!watcher || watcher == v)
            reader_expect(&l->in, false, "a watcher is no other living object");
        else if (!l->in.status && behaviour_of(watcher->type) != BEHAVIOUR_NONE)
            reader_got(&l->in, object_table_watch(l->heap, r, id, v->id));
    }
}

static void save_object(saver *s, const version *v) {
    size_t living = object_table_count_watchers(&s->state->objects, v->id);
    const body_state *b = store_state(&s->state->bodies, v->id);
    unsigned parts = (mailbox_count(v) ? HAS_MAIL : 0U) | (living ? HAS_WATCHERS : 0U) | (b ? HAS_BODY : 0U) |
                     (rigid_joint_find(&s->state->rigid, v->id) ? HAS_JOINT : 0U) |
                     (version_has_journal(v) && !journal_check_types(version_journal(v)) ? HAS_JOURNAL : 0U);
    put_unsigned(&s->out, parts);
    save_record(s, version_schema(), v);
    save_members(s, v->type, v->data);
    if (parts & HAS_MAIL)
        save_mailbox(s, v);
    if (parts & HAS_WATCHERS)
        save_watchers(s, v, living);
    if (b)
        save_body(s, b);
    if (parts & HAS_JOINT)
        save_joint(s, v->id);
    if (parts & HAS_JOURNAL)
        save_journal(s, version_journal(v));
}

static bool suits(behaviour saved, const version *v, unsigned parts) {
    if (v->ignored &&
        (saved != BEHAVIOUR_SCRIPT || v->activity != ACTIVITY_WAITING || v->ignored & ~(unsigned)ANY_EVENT))
        return false;
    if (saved == BEHAVIOUR_NONE)
        return v->activity == ACTIVITY_NONE && v->timer == WEFT_FOREVER && !(parts & HAS_MAIL);
    if (saved == BEHAVIOUR_THINK)
        return v->activity == ACTIVITY_NEW || v->activity == ACTIVITY_WAITING;
    return v->activity != ACTIVITY_NONE;
}

/* A think function cannot tell what a script was waiting for, so it gets its STARTED. A script that was a
 * think function is restarted like any other. */
static void follow_change_of_behaviour(heap *h, version *v, behaviour saved) {
    behaviour now = behaviour_of(v->type);
    if (now == saved || (now == BEHAVIOUR_SCRIPT && saved == BEHAVIOUR_THINK))
        return;
    v->activity = now == BEHAVIOUR_NONE ? ACTIVITY_NONE : ACTIVITY_NEW;
    v->timer = WEFT_FOREVER;
    v->ignored = 0;
    if (now == BEHAVIOUR_NONE)
        mailbox_release(h, &v->mailbox);
}

/* Reads an object's fields and members, and returns its object_parts. */
static unsigned read_object(loader *l, version *v, const saved_type *type) {
    bool timer_follows = false;
    unsigned parts;
    if (l->in.format == 1) {
        parts = read_version_1_object(&l->in, v, &timer_follows);
    } else {
        parts = (unsigned)get_between(&l->in, "the list of an object's parts", 0, ALL_OBJECT_PARTS);
        read_record(l, version_schema(), v);
    }
    load_members(l, v->data, type);
    if (timer_follows)
        read_version_1_timer(&l->in, v);
    return parts;
}

static void load_object(loader *l, version *v, const saved_type *type) {
    unsigned parts = read_object(l, v, type);
    check_record(&l->in, version_schema(), v);
    reader_expect(&l->in, suits(type->behaviour, v, parts), "an activity does not suit its type");
    if (parts & HAS_MAIL)
        load_mailbox(l, v);
    if (parts & HAS_WATCHERS)
        load_watchers(l, v);
    if (parts & HAS_BODY)
        load_body(l, v);
    if (parts & HAS_JOINT)
        load_joint(l, v);
    if (parts & HAS_JOURNAL)
        load_journal(l, v, type);
    if (!reader_got(&l->in, heap_ready(l->heap)))
        return;
    follow_change_of_behaviour(l->heap, v, type->behaviour);
    object_table_schedule(l->heap, &l->state.objects, v, state_now(&l->state));
    if (v->checked)
        version_audit(v);
}

void save_objects(saver *s) {
    const table *versions = &s->state->objects.versions;
    uint64_t previous = 0;
    put_unsigned(&s->out, versions->count);
    for (uint64_t id = 0; !s->out.status && table_seek(versions, &id); previous = id++) {
        put_unsigned(&s->out, id - previous);
        save_type(s, version_find(versions, id)->type);
        if (s->out.status == WEFT_ERR_ARGUMENT)
            error_prefix("object %" PRIu64 ": ", id);
    }
    for (uint64_t id = 0; !s->out.status && table_seek(versions, &id); id++)
        save_object(s, version_find(versions, id));
    save_check_types(s);
}

static void load_directory(loader *l) {
    size_t count = get_count(&l->in, "objects", SHORTEST_OBJECT);
    if (!reader_got(&l->in, list_reserve(l->heap, &l->objects, count)))
        return;
    for (uint64_t id = 0; l->objects.count < count;) {
        id = load_next_id(l, id);
        size_t type = load_type(l, TYPE_REQUIRED);
        if (l->in.status || !reader_got(&l->in, object_table_prepare_add(l->heap, &l->state.objects, id)))
            return;
        version *v = version_make(l->heap, &l->world->chunks, id, l->types.items[type].now,
                                  l->world->def.check_writes);
        if (!reader_got(&l->in, v))
            return;
        object_table_add(l->heap, &l->state.objects, v);
        l->objects.items[l->objects.count++] = (loaded_object){v, type};
    }
}

void load_objects(loader *l) {
    load_directory(l);
    for (size_t i = 0; !l->in.status && i < l->objects.count; i++) {
        loaded_object object = l->objects.items[i];
        /* A copy, because the object's journal may add to the list of types. */
        saved_type type = l->types.items[object.type];
        load_object(l, object.version, &type);
        if (l->in.status == WEFT_ERR_FORMAT)
            name_object(object.version);
    }
}
