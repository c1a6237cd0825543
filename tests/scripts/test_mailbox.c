/* The mailbox against a plain array, and what a long one costs. */
#include "scripts/mailbox.h"
#include "suite.h"
#include "support/actors.h"

#include <string.h>

enum { COPIES = 3, MOST_MAIL = 400, LARGEST_BATCH = 50 };

/* An item of mail is told by its other_id. */
typedef struct modelled_mailbox {
    version *real;
    size_t count;
    mail items[MOST_MAIL + LARGEST_BATCH];
} modelled_mailbox;

static size_t first_of(const modelled_mailbox *m, unsigned kinds) {
    size_t index = 0;
    while (index < m->count && !(kinds & WEFT_EVENT_BIT(m->items[index].kind)))
        index++;
    return index;
}

static void cut_from_model(modelled_mailbox *m, size_t index) {
    memmove(m->items + index, m->items + index + 1, (--m->count - index) * sizeof(mail));
}

static void assert_as_modelled(const modelled_mailbox *m) {
    mailbox_walk walk = mailbox_walk_of(m->real);
    for (size_t i = 0; i < m->count; i++)
        assert_that(mailbox_next(&walk)->other_id == m->items[i].other_id);
    assert_that(mailbox_count(m->real) == m->count && !mailbox_next(&walk));
}

static void add_batch(heap *h, modelled_mailbox *m, dice *d) {
    int batch = dice_one_in(d, 20) ? 1 + dice_below(d, LARGEST_BATCH) : 1;
    assert_that(mailbox_prepare(h, m->real, (size_t)batch) && mailbox_prepare(h, m->real, 1));
    for (; batch > 0; batch--) {
        mail item = {.kind = dice_one_in(d, 2) ? mail_kinds[dice_below(d, MAIL_KINDS)] : WEFT_GONE,
                     .other_id = dice_bits(d)};
        m->items[m->count++] = item;
        mailbox_add(m->real, &item);
    }
}

static void change_at_random(heap *h, modelled_mailbox *m, dice *d, bool filling) {
    int what = dice_below(d, 20);
    if (what < (filling ? 12 : 3) && m->count < MOST_MAIL) {
        add_batch(h, m, d);
    } else if (what == 19) {
        assert_that(mailbox_prepare(h, m->real, 1));
        mailbox_remove_move_results(m->real);
        while (first_of(m, MOVE_RESULTS) < m->count)
            cut_from_model(m, first_of(m, MOVE_RESULTS));
    } else {
        unsigned kinds = dice_one_in(d, 2) ? ANY_MAIL : (unsigned)dice_bits(d);
        const mail *oldest = mailbox_oldest(m->real, kinds);
        size_t index = first_of(m, kinds);
        assert_that(oldest ? index < m->count && oldest->other_id == m->items[index].other_id
                           : index == m->count);
        if (oldest) {
            assert_that(mailbox_remove(h, m->real, oldest->kind));
            cut_from_model(m, index);
        }
    }
}

static void share(heap *h, modelled_mailbox *to, const modelled_mailbox *from) {
    mailbox *box = mailbox_retain(from->real->mailbox);
    mailbox_release(h, &to->real->mailbox);
    to->real->mailbox = box;
    to->count = from->count;
    memmove(to->items, from->items, from->count * sizeof(mail));
}

START_TEST(shared_mailboxes_each_match_a_plain_array) {
    static modelled_mailbox copies[COPIES];
    heap h = {0};
    chunks c = {0};
    dice d = {1};
    heap_open(&h, (weft_allocator){0});
    for (size_t i = 0; i < COPIES; i++)
        copies[i].real = version_make(&h, &c, i + 1, NULL, false);
    for (int move = 0; move < 30000; move++) {
        modelled_mailbox *m = &copies[dice_below(&d, COPIES)];
        if (dice_one_in(&d, 30))
            share(&h, m, &copies[dice_below(&d, COPIES)]);
        change_at_random(&h, m, &d, move % 6000 < 1500);
        for (size_t i = 0; i < COPIES; i++)
            assert_as_modelled(&copies[i]);
    }
    for (size_t i = 0; i < COPIES; i++)
        version_release(&h, copies[i].real);
    ck_assert_uint_eq(h.bytes, 0);
    chunks_close(&h, &c);
    heap_close(&h);
}
END_TEST

static void bereave(weft_world *w, weft_object *watcher) {
    weft_object *doomed = weft_spawn(w, NULL, NULL);
    assert_ok(weft_watch(w, watcher, doomed));
    assert_ok(weft_destroy(w, doomed));
}

/* Paces up and down so many times, and only then reads its mail. */
SCRIPT(sentry) {
    for (int64_t leg = 0; leg < me->number; leg++)
        assert_that(weft_go_to(w, cpv((cpFloat)(leg % 2), 1), 100).kind == WEFT_ARRIVED);
    uint64_t id = weft_id(w, self);
    for (weft_event e; (e = weft_wait(w, 1)).kind == WEFT_GONE;)
        assert_that(e.other_id == ++id);
    note(w, "%d", (int)id);
}

START_TEST(history_holds_a_long_mailbox_once) {
    enum { UNREAD = 10000, HISTORY = 30 };
    weft_world *w = fixture_open((weft_world_def){.history = HISTORY});
    weft_object *watcher = spawn_actor(w, &sentry, (actor){.number = 2 * (int64_t)HISTORY});
    assert_ok(weft_set_body(w, watcher, &(weft_body_def){.shape = weft_circle(1)}));
    for (int i = 0; i < UNREAD; i++)
        bereave(w, watcher);
    size_t before = weft_get_stats(w).bytes;
    for (int tick = 0; tick < HISTORY; tick++) {
        bereave(w, watcher);
        fixture_step(w, 1);
    }
    ck_assert_uint_lt(weft_get_stats(w).bytes, 2 * before);
    fixture_step(w, 4 * HISTORY);
    assert_notes(w, "10031");
    fixture_close(w);
}
END_TEST

SCRIPT(slow_reader) {
    for (;; weft_yield(w))
        weft_wait(w, WEFT_FOREVER);
}

START_TEST(a_mailbox_that_is_never_empty_frees_what_was_taken) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *reader = weft_spawn(w, &slow_reader, NULL);
    for (int i = 0; i < 100; i++)
        assert_ok(weft_send(w, reader, (weft_message){0}));
    size_t before = weft_get_stats(w).bytes;
    for (int tick = 0; tick < 5000; tick++) {
        assert_ok(weft_send(w, reader, (weft_message){0}));
        fixture_step(w, 1);
    }
    ck_assert_uint_lt(weft_get_stats(w).bytes, 2 * before);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("mailbox", shared_mailboxes_each_match_a_plain_array, history_holds_a_long_mailbox_once,
                    a_mailbox_that_is_never_empty_frees_what_was_taken);
}
