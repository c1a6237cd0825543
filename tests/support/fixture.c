#include "fixture.h"

#include "support/validate.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define fail_at(at, format, ...) ck_abort_msg("%s:%d: " format, (at).file, (at).line, __VA_ARGS__)

static void record_error(void *user, weft_status status, const char *message) {
    fixture *f = user;
    f->errors++;
    f->status = status;
    (void)snprintf(f->message, sizeof f->message, "%s", message);
}

weft_world_def fixture_def(weft_world_def def) {
    fixture *f = calloc(1, sizeof *f);
    if (!f)
        abort();
    f->user = def.user;
    def.user = f;
    def.on_error = record_error;
    def.allocator = ledger_allocator(&f->memory);
    if (def.workers == 0)
        def.workers = WEFT_NO_WORKERS;
    return def;
}

weft_world *fixture_open(weft_world_def def) {
    def = fixture_def(def);
    weft_world *w = weft_world_create(&def);
    ck_assert_msg(w != NULL, "%s", weft_last_error());
    return w;
}

void fixture_close(weft_world *w) {
    fixture *f = fixture_of(w);
    ck_assert_msg(f->errors == 0, "%d unexpected errors; the last: %s", f->errors, f->message);
    const char *fault = world_validate(w);
    ck_assert_msg(fault == NULL, "%s", fault);
    weft_world_destroy(w);
    fixture_free(f);
}

void fixture_free(fixture *f) {
    ck_assert_msg(ledger_is_settled(&f->memory), "%zu blocks of %zu bytes leaked, and %zu calls were wrong",
                  f->memory.blocks, f->memory.bytes, f->memory.misuses);
    free(f);
}

fixture *fixture_of(const weft_world *w) {
    return weft_user(w);
}

int fixture_forgive(weft_world *w) {
    int errors = fixture_of(w)->errors;
    fixture_of(w)->errors = 0;
    return errors;
}

void fixture_step(weft_world *w, int ticks) {
    for (int i = 0; i < ticks; i++)
        assert_ok(weft_step(w));
}

weft_object *fixture_body(weft_world *w, weft_body_def def) {
    weft_object *object = weft_spawn(w, NULL, NULL);
    assert_ok(weft_set_body(w, object, &def));
    return object;
}

void check_true(source_line at, bool holds, const char *condition) {
    if (!holds)
        fail_at(at, "%s is false", condition);
}

void check_ok(source_line at, weft_status status) {
    if (status != WEFT_OK)
        fail_at(at, "status %d: %s", (int)status, weft_last_error());
}

void check_refused(source_line at, weft_world *w, weft_status status, const char *text) {
    const fixture *f = fixture_of(w);
    int errors = fixture_forgive(w);
    if (errors != 1)
        fail_at(at, "expected one error with \"%s\", and heard %d; the last: %s", text, errors, f->message);
    if (f->status != status || !strstr(f->message, text))
        fail_at(at, "expected status %d with \"%s\", and heard %d: %s", (int)status, text, (int)f->status,
                f->message);
    if (weft_last_status() != status || strcmp(weft_last_error(), f->message) != 0)
        fail_at(at, "on_error heard \"%s\", but the last error is \"%s\"", f->message, weft_last_error());
}

void check_near(source_line at, cpFloat actual, cpFloat expected, cpFloat tolerance) {
    if (!(fabs(actual - expected) <= tolerance))
        fail_at(at, "%.17g is not within %g of %.17g", actual, tolerance, expected);
}

void check_vect_near(source_line at, cpVect actual, cpVect expected, cpFloat tolerance) {
    if (!(cpvdist(actual, expected) <= tolerance))
        fail_at(at, "(%.17g, %.17g) is not within %g of (%.17g, %.17g)", actual.x, actual.y, tolerance,
                expected.x, expected.y);
}
