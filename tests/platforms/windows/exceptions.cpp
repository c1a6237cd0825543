// C++ exceptions in scripts: across waits, in forks, on another thread, and with none to catch them.
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stdexcept>
#include <thread>
#include <weft/weft.h>

// The library has a function of this name too, which must not clash.
extern "C" int fiber_start() {
    return EXIT_FAILURE;
}

namespace {

struct Tally {
    int caught, unwound;
};

struct Witness {
    Tally *tally;
    ~Witness() {
        tally->unwound++;
    }
};

constexpr int depth_of_throw = 4;

[[gnu::noinline]] void wait_then_throw(weft_world *w, Tally *tally, int depth) {
    const Witness witness{tally};
    if (depth > 1) {
        wait_then_throw(w, tally, depth - 1);
    } else if (depth == 1) {
        weft_sleep(w, 1);
        throw std::runtime_error("thrown in a script");
    }
}

void catcher(weft_world *w, weft_object *, void *data) {
    auto *tally = static_cast<Tally *>(data);
    for (;;) {
        try {
            wait_then_throw(w, tally, depth_of_throw);
        } catch (const std::runtime_error &) {
            tally->caught++;
        }
    }
}

void thrower(weft_world *w, weft_object *, void *data) {
    wait_then_throw(w, static_cast<Tally *>(data), depth_of_throw);
}

weft_type type_of(const char *name, void (*script)(weft_world *, weft_object *, void *)) {
    weft_type type{};
    type.name = name;
    type.size = sizeof(Tally);
    type.script = script;
    return type;
}

const weft_type catcher_type = type_of("catcher", catcher), thrower_type = type_of("thrower", thrower);

// The host throws after each step, which needs its own stack's limits back.
void step_and_expect(weft_world *w, weft_object *object, int steps, int caught) {
    for (int i = 0; i < steps; i++) {
        try {
            throw weft_step(w);
        } catch (weft_status status) {
            if (status != WEFT_OK)
                std::abort();
        }
    }
    const Tally tally = *static_cast<const Tally *>(weft_read(w, object));
    if (tally.caught == caught && tally.unwound == caught * depth_of_throw)
        return;
    std::printf("%d were caught, not %d, and %d frames unwound\n", tally.caught, caught, tally.unwound);
    std::exit(EXIT_FAILURE);
}

} // namespace

int main() {
    weft_world *w = weft_world_create(nullptr);
    weft_object *object = weft_spawn(w, &catcher_type, nullptr);
    weft_spawn(w, &catcher_type, nullptr);
    step_and_expect(w, object, 4, 3);
    weft_layer *base = weft_enter(w, weft_fork(w));
    step_and_expect(w, object, 5, 8);
    weft_drop(w, weft_enter(w, base));
    std::thread(step_and_expect, w, object, 2, 5).join();
    step_and_expect(w, object, 1, 6);

    // One that its script does not catch must terminate, and not unwind the library.
    std::set_terminate([] {
        std::puts("Each was caught where it should be, and the last one terminated.");
        std::fflush(stdout);
        std::_Exit(EXIT_SUCCESS);
    });
    weft_spawn(w, &thrower_type, nullptr);
    try {
        weft_step(w);
        weft_step(w);
    } catch (...) {
        std::puts("The host caught a script's exception.");
    }
    return fiber_start();
}
