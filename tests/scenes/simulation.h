/* Runs a blueprint in an engine. The order of the calls is decided here, so it is the same for every engine.
 */
#ifndef SIMULATION_H
#define SIMULATION_H

#include "blueprint.h"

typedef struct simulation simulation;

/* What an engine must do. Bodies and joints are named by their indices in the blueprint, and are added in
 * order. Each call that can fail returns whether it worked. */
typedef struct simulator {
    bool (*add_body)(simulation *run, size_t body);
    bool (*add_joint)(simulation *run, const blueprint_joint *joint);
    /* From `velocities`, for the bodies from the plan's `first_steered` on. */
    bool (*set_velocities)(simulation *run);
    bool (*step)(simulation *run);
    /* Into `poses`. An angle may be wrapped. */
    void (*read_poses)(simulation *run);
    bool (*is_asleep)(simulation *run, size_t body);
    /* Of the last step. A Weft world must have been made with `profile`. */
    weft_profile (*profile)(simulation *run);
    /* Frees the engine's own struct. */
    void (*close)(simulation *run);
} simulator;

/* The first member of each engine's own struct. */
struct simulation {
    const simulator *engine;
    const blueprint *plan; /* The plan must outlive the simulation. */
    weft_tick now;
    size_t body_count, joint_count; /* Made so far. */
    weft_pose *poses;               /* By body, as they were last read. */
    cpVect *velocities;
};

/* For an engine, once it has set `engine` and `plan`: makes what is there at the start. If that fails, closes
 * the simulation and returns NULL. */
simulation *simulation_start(simulation *run);
/* Makes what is due, steers, and steps. */
bool simulation_tick(simulation *run);
/* Whether every rigid body is asleep. */
bool simulation_is_asleep(simulation *run);
/* NULL does nothing. */
void simulation_close(simulation *run);

/* `def`, with the plan's gravity and tick. */
weft_world_def simulation_world_def(const blueprint *plan, weft_world_def def);
/* In a world that was made from that definition, and stays the caller's. Returns NULL on failure. */
simulation *simulation_in_weft(const blueprint *plan, weft_world *w);
/* Moves such a simulation to a world that has loaded a save of the simulation's world. Call this while both
 * worlds exist. */
void simulation_move_to(simulation *run, weft_world *loaded);

#endif
