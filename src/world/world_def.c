#include "world/world_def.h"

#include "base/error.h"
#include "geometry/hull.h"
#include "platform/os.h"

enum {
    DEFAULT_ITERATIONS = 10,
    MAX_ITERATIONS = 1000,
    MIN_STACK_SIZE = 64 * 1024,
    DEFAULT_STACK_SIZE = 1024 * 1024,
    MAX_STACK_SIZE = 1024 * 1024 * 1024,
};

static void print_error(void *user, weft_status status, const char *message) {
    (void)user;
    (void)status;
    os_print_line(message);
}

/* 0 stands for the default, whatever the range. */
static weft_status check_range(const char *name, cpFloat value, cpFloat least, cpFloat most) {
    if (value == 0 || (value >= least && value <= most))
        return WEFT_OK;
    return error_set(value > most && isfinite(value) ? WEFT_ERR_LIMIT : WEFT_ERR_ARGUMENT,
                     "%s is %.10g; it must be from %.10g to %.10g", name, value, least, most);
}

weft_status workers_check(int workers) {
    return check_range("workers", workers, WEFT_NO_WORKERS, WEFT_MAX_WORKERS);
}

weft_status batch_size_check(int batch_size) {
    return check_range("batch_size", batch_size, 1, WEFT_MAX_BATCH_SIZE);
}

weft_status world_def_check(const weft_world_def *def) {
    if (!def->allocator.allocate != !def->allocator.release)
        return error_set(WEFT_ERR_ARGUMENT, "allocator needs both allocate and release, or neither");
    if (workers_check(def->workers) || batch_size_check(def->batch_size) ||
        check_range("dt", def->dt, 1e-6, 1e3) ||
        check_range("units_per_meter", def->units_per_meter, 1e-6, 1e6) ||
        check_vector("gravity", def->gravity) ||
        check_range("iterations", def->iterations, 1, MAX_ITERATIONS) ||
        check_range("history", def->history, 0, WEFT_MAX_HISTORY) ||
        check_range("stack_size", (cpFloat)def->stack_size, MIN_STACK_SIZE, MAX_STACK_SIZE))
        return weft_last_status();
    return WEFT_OK;
}

weft_world_def world_def_with_defaults(const weft_world_def *given) {
    weft_world_def def = {0};
    if (given)
        def = *given;
    def.batch_size = def.batch_size ? def.batch_size : DEFAULT_BATCH_SIZE;
    def.dt = def.dt != 0 ? def.dt : 1.0 / 60;
    def.units_per_meter = def.units_per_meter != 0 ? def.units_per_meter : 1;
    def.iterations = def.iterations ? def.iterations : DEFAULT_ITERATIONS;
    def.stack_size = def.stack_size ? def.stack_size : DEFAULT_STACK_SIZE;
    def.on_error = def.on_error ? def.on_error : print_error;
    return def;
}
