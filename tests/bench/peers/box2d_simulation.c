/* A blueprint in Box2D, with every setting that the blueprint does not name at its default. */
#include "contest.h"
#include "setup.h"

#include <box2d/box2d.h>
#include <stdlib.h>

enum { SUBSTEPS = 4, GHOST_CATEGORY = 2 };

typedef struct box2d_simulation {
    simulation base;
    b2WorldId world;
    b2BodyId ground;
    b2BodyId bodies[];
} box2d_simulation;

static box2d_simulation *own(simulation *run) {
    return (box2d_simulation *)run;
}

static b2Vec2 to_box2d(cpVect v) {
    return (b2Vec2){(float)v.x, (float)v.y};
}

static void add_shape(b2BodyId owner, const b2ShapeDef *def, const blueprint_shape *shape) {
    b2Vec2 a = to_box2d(shape->a), b = to_box2d(shape->b);
    if (shape->kind == BLUEPRINT_CIRCLE) {
        b2CreateCircleShape(owner, def, &(b2Circle){a, (float)shape->radius});
    } else if (shape->kind == BLUEPRINT_CAPSULE) {
        b2CreateCapsuleShape(owner, def, &(b2Capsule){a, b, (float)shape->radius});
    } else if (shape->kind == BLUEPRINT_QUAD) {
        b2Vec2 corners[COUNT_OF(shape->corners)];
        for (size_t i = 0; i < COUNT_OF(corners); i++)
            corners[i] = to_box2d(shape->corners[i]);
        b2Hull hull = b2ComputeHull(corners, COUNT_OF(corners));
        b2Polygon quad = b2MakePolygon(&hull, 0);
        b2CreatePolygonShape(owner, def, &quad);
    } else {
        b2Vec2 half = to_box2d(cpvmult(cpvsub(shape->b, shape->a), 0.5));
        b2Polygon box = b2MakeOffsetBox(half.x, half.y, b2Lerp(a, b, 0.5F), b2Rot_identity);
        b2CreatePolygonShape(owner, def, &box);
    }
}

static bool cannot_turn(const blueprint_body *body) {
    return body->fixed_rotation || body->kind == BLUEPRINT_SLIDING;
}

static bool add_body(simulation *run, size_t index) {
    const blueprint_body *body = &run->plan->bodies[index];
    b2BodyDef def = b2DefaultBodyDef();
    def.type = body->kind == BLUEPRINT_STATIC ? b2_staticBody : b2_dynamicBody;
    def.position = to_box2d(body->position);
    def.rotation = (b2Rot){(float)cos(body->angle), (float)sin(body->angle)};
    def.linearVelocity = to_box2d(body->velocity);
    def.linearDamping = def.angularDamping = (float)body->damping;
    def.isAwake = !body->asleep;
    def.motionLocks.angularZ = cannot_turn(body);
    b2BodyId made = own(run)->bodies[index] = b2CreateBody(own(run)->world, &def);

    b2ShapeDef shape_def = b2DefaultShapeDef();
    shape_def.density = (float)body->density;
    shape_def.material.friction = (float)run->plan->friction; /* A contact takes the root of the product. */
    shape_def.material.restitution = (float)run->plan->elasticity; /* A contact takes the greater. */
    shape_def.filter.groupIndex = -body->group;
    if (body->ghost) {
        shape_def.filter.categoryBits = GHOST_CATEGORY;
        shape_def.filter.maskBits = ~(uint64_t)GHOST_CATEGORY;
    }
    for (size_t i = 0; i < body->shape_count; i++)
        add_shape(made, &shape_def, &run->plan->shapes[body->first_shape + i]);
    /* Each engine's mass must be the blueprint's. */
    return def.type == b2_staticBody ||
           fabs(b2Body_GetMass(made) / blueprint_mass(run->plan, index) - 1) < 1e-4;
}

static void set_ends(simulation *run, const blueprint_joint *joint, b2JointDef *def) {
    def->bodyIdA = joint->a == BLUEPRINT_GROUND ? own(run)->ground : own(run)->bodies[joint->a];
    def->bodyIdB = joint->b == BLUEPRINT_GROUND ? own(run)->ground : own(run)->bodies[joint->b];
    def->localFrameA.p = to_box2d(blueprint_anchor(run->plan, joint, joint->a));
    def->localFrameB.p = to_box2d(blueprint_anchor(run->plan, joint, joint->b));
}

static bool add_wheel(simulation *run, const blueprint_joint *joint) {
    b2WheelJointDef def = b2DefaultWheelJointDef();
    set_ends(run, joint, &def.base);
    def.base.localFrameA.q = (b2Rot){0, 1}; /* The wheel rides along this frame's x axis. */
    def.enableLimit = true;
    def.lowerTranslation = (float)-joint->travel;
    def.upperTranslation = (float)joint->travel;
    def.enableSpring = joint->hertz > 0;
    def.hertz = (float)joint->hertz;
    def.dampingRatio = (float)joint->damping_ratio;
    def.enableMotor = joint->motor_torque > 0;
    def.motorSpeed = (float)joint->motor_rate;
    def.maxMotorTorque = (float)joint->motor_torque;
    return B2_IS_NON_NULL(b2CreateWheelJoint(own(run)->world, &def));
}

static bool add_joint(simulation *run, const blueprint_joint *joint) {
    if (joint->kind == BLUEPRINT_WHEEL)
        return add_wheel(run, joint);
    if (joint->kind == BLUEPRINT_WELD) {
        b2WeldJointDef def = b2DefaultWeldJointDef();
        set_ends(run, joint, &def.base);
        return B2_IS_NON_NULL(b2CreateWeldJoint(own(run)->world, &def));
    }
    b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
    set_ends(run, joint, &def.base);
    def.enableLimit = joint->min < joint->max;
    def.lowerAngle = (float)joint->min;
    def.upperAngle = (float)joint->max;
    def.enableSpring = joint->hertz > 0;
    def.hertz = (float)joint->hertz;
    def.dampingRatio = (float)joint->damping_ratio;
    def.enableMotor = joint->motor_torque > 0;
    def.motorSpeed = (float)joint->motor_rate;
    def.maxMotorTorque = (float)joint->motor_torque;
    return B2_IS_NON_NULL(b2CreateRevoluteJoint(own(run)->world, &def));
}

static bool set_velocities(simulation *run) {
    for (size_t i = run->plan->first_steered; i < run->body_count; i++)
        b2Body_SetLinearVelocity(own(run)->bodies[i], to_box2d(run->velocities[i]));
    return true;
}

static bool step(simulation *run) {
    b2World_Step(own(run)->world, (float)BLUEPRINT_DT, SUBSTEPS);
    return true;
}

/* Box2D keeps no angle. A crowd is read while the clock runs, so it is spared the arc tangents. */
static void read_poses(simulation *run) {
    bool is_crowd = run->plan->steer != NULL;
    for (size_t i = 0; i < run->body_count; i++) {
        b2WorldTransform pose = b2Body_GetTransform(own(run)->bodies[i]);
        run->poses[i] = (weft_pose){{pose.p.x, pose.p.y}, is_crowd ? 0 : atan2f(pose.q.s, pose.q.c)};
    }
}

static bool is_asleep(simulation *run, size_t body) {
    return !b2Body_IsAwake(own(run)->bodies[body]);
}

/* Box2D counts in milliseconds, and refits its tree within the solver's time. */
static weft_profile profile(simulation *run) {
    b2Profile stages = b2World_GetProfile(own(run)->world);
    return (weft_profile){.step = stages.step / 1e3,
                          .broad_phase = (stages.pairs + stages.refit) / 1e3,
                          .narrow_phase = stages.collide / 1e3,
                          .solver = (stages.solve - stages.refit) / 1e3};
}

static void close_simulation(simulation *run) {
    b2DestroyWorld(own(run)->world);
    free(run);
}

simulation *simulation_in_box2d(const blueprint *plan, int workers) {
    static const simulator box2d = {add_body,   add_joint, set_velocities, step,
                                    read_poses, is_asleep, profile,        close_simulation};
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = to_box2d(cpv(0, -plan->gravity));
    def.enableSleep = !plan->sleepless;
    def.workerCount = 1 + workers; /* Its own scheduler, in which the caller is a worker too. */
    b2BodyDef ground = b2DefaultBodyDef();
    box2d_simulation *made = allocate(1, sizeof *made + plan->body_count * sizeof made->bodies[0]);
    made->base = (simulation){&box2d, plan};
    made->world = b2CreateWorld(&def);
    made->ground = b2CreateBody(made->world, &ground);
    simulation *run = simulation_start(&made->base);
    if (run)
        b2World_RebuildStaticTree(own(run)->world);
    return run;
}
