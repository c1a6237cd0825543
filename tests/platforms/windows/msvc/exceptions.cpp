// Microsoft's kinds of exception, C++ and structured, in a script that waits and is forked.
#include <stdio.h>
#include <weft/weft.h>

namespace {

struct Tally {
    int thrown, faults, unwound;
};

struct Witness {
    Tally *tally;
    ~Witness() {
        tally->unwound++;
    }
};

__declspec(noinline) void wait_then_throw(weft_world *w, Tally *tally) {
    const Witness witness{tally};
    weft_sleep(w, 1);
    throw 1;
}

__declspec(noinline) void wait_then_fault(weft_world *w) {
    int *volatile nowhere = nullptr;
    weft_sleep(w, 1);
    *nowhere = 1;
}

__declspec(noinline) void survive_a_fault(weft_world *w, Tally *tally) {
    __try {
        wait_then_fault(w);
    } __except (1) {
        tally->faults++;
    }
}

void script(weft_world *w, weft_object *, void *data) {
    auto *tally = static_cast<Tally *>(data);
    for (;;) {
        try {
            wait_then_throw(w, tally);
        } catch (int amount) {
            tally->thrown += amount;
        }
        survive_a_fault(w, tally);
    }
}

bool reaches(weft_world *w, weft_object *object, int steps, int rounds) {
    for (int i = 0; i < steps; i++)
        weft_step(w);
    const auto *tally = static_cast<const Tally *>(weft_read(w, object));
    printf("%d thrown, %d faults and %d unwound, of %d\n", tally->thrown, tally->faults, tally->unwound,
           rounds);
    return tally->thrown == rounds && tally->faults == rounds && tally->unwound == rounds;
}

} // namespace

int main(int, char **) {
    weft_type type{};
    type.name = "survivor";
    type.size = sizeof(Tally);
    type.script = script;
    weft_world *w = weft_world_create(nullptr);
    weft_object *object = weft_spawn(w, &type, nullptr);
    bool right = reaches(w, object, 5, 2);
    weft_layer *base = weft_enter(w, weft_fork(w));
    right &= reaches(w, object, 6, 5);
    weft_drop(w, weft_enter(w, base));
    right &= reaches(w, object, 2, 3);
    weft_world_destroy(w);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
