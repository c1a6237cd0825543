// A game object as a C++ class whose member functions wait. The world is forked while a turret is in the
// middle of a burst, and both copies finish it.
//
//     c++ -std=c++17 cpp_object.cpp $(pkg-config --cflags --libs weft)
#include <cstdio>
#include <memory>
#include <type_traits>
#include <weft/weft.h>

namespace {

// Makes a type from a class with a `live` function.
//
// A fork copies an object and its script's stack byte for byte, and destroying an object runs no destructor.
// So nothing that owns memory, such as a std::vector, may be a member, or a local across a wait. An exception
// must be caught within the script, and the script must not wait inside the catch block.
template <class Object> weft_type make_type(const char *name) {
    static_assert(std::is_trivially_copyable_v<Object>);
    weft_type type{};
    type.name = name;
    type.size = sizeof(Object);
    type.script = [](weft_world *w, weft_object *, void *data) { static_cast<Object *>(data)->live(w); };
    return type;
}

class Turret {
  public:
    explicit Turret(cpVect position) : position_(position) {}

    [[noreturn]] void live(weft_world *w) {
        for (;;) {
            const weft_event order = weft_wait(w, WEFT_FOREVER);
            if (order.kind == WEFT_MESSAGE)
                fire_burst(w, order.message.vector);
        }
    }

    int hits() const {
        return hits_;
    }

  private:
    void fire_burst(weft_world *w, cpVect aim) {
        weft_ray shot{};
        shot.from = position_;
        shot.to = aim;
        for (int round = 0; round < 5; round++) {
            hits_ += weft_raycast_any(w, shot);
            weft_sleep(w, 10);
        }
    }

    cpVect position_;
    int hits_ = 0;
};

const weft_type turret_type = make_type<Turret>("turret");

int hits_after(weft_world *w, weft_object *turret, int ticks) {
    for (int tick = 0; tick < ticks; tick++)
        weft_step(w);
    return static_cast<const Turret *>(weft_read(w, turret))->hits();
}

} // namespace

int main() {
    const std::unique_ptr<weft_world, decltype(&weft_world_destroy)> world(weft_world_create(nullptr),
                                                                           weft_world_destroy);
    weft_world *w = world.get();
    if (!w)
        return 1;

    weft_body_def body{};
    body.position = cpv(10, 0);
    body.shape = weft_circle(1);
    weft_object *target = weft_spawn(w, nullptr, nullptr);
    weft_set_body(w, target, &body);

    const Turret prototype(cpvzero);
    weft_object *turret = weft_spawn(w, &turret_type, &prototype);
    weft_message order{};
    order.vector = body.position;
    weft_send(w, turret, order);
    const int so_far = hits_after(w, turret, 15);

    weft_layer *base = weft_enter(w, weft_fork(w));
    weft_teleport(w, target, cpv(10, 5), 0);
    const int if_it_dodges = hits_after(w, turret, 60);
    weft_drop(w, weft_enter(w, base));
    const int if_it_stays = hits_after(w, turret, 60);

    std::printf("%d hits so far: %d in all if the target dodges, %d if it stays\n", so_far, if_it_dodges,
                if_it_stays);
    return so_far == 2 && if_it_dodges == 2 && if_it_stays == 5 ? 0 : 1;
}
