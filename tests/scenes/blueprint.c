#include "blueprint.h"

#include <stdlib.h>

blueprint_shape blueprint_circle(cpFloat radius) {
    return (blueprint_shape){BLUEPRINT_CIRCLE, .radius = radius};
}

blueprint_shape blueprint_capsule(cpVect a, cpVect b, cpFloat radius) {
    return (blueprint_shape){BLUEPRINT_CAPSULE, a, b, radius};
}

blueprint_shape blueprint_box(cpVect center, cpFloat width, cpFloat height) {
    cpVect half = cpv(width / 2, height / 2);
    return (blueprint_shape){BLUEPRINT_BOX, cpvsub(center, half), cpvadd(center, half)};
}

/* Makes room for one more item. An array is full when its count is 0 or a power of two. */
static void *grow(blueprint *plan, void *items, size_t count, size_t item_size) {
    if (plan->failed || (count & (count - 1)) != 0)
        return items;
    void *larger = realloc(items, (count ? 2 * count : 1) * item_size);
    plan->failed = !larger;
    return larger ? larger : items;
}

size_t blueprint_add_body(blueprint *plan, blueprint_body body, blueprint_shape shape) {
    size_t index = plan->body_count;
    body.density = body.density > 0 ? body.density : 1;
    body.first_shape = plan->shape_count;
    body.shape_count = 0;
    plan->bodies = grow(plan, plan->bodies, plan->body_count, sizeof body);
    if (!plan->failed)
        plan->bodies[plan->body_count++] = body;
    blueprint_add_shape(plan, shape);
    return index;
}

void blueprint_add_shape(blueprint *plan, blueprint_shape shape) {
    plan->shapes = grow(plan, plan->shapes, plan->shape_count, sizeof shape);
    if (plan->failed)
        return;
    plan->shapes[plan->shape_count++] = shape;
    plan->bodies[plan->body_count - 1].shape_count++;
}

void blueprint_add_floor(blueprint *plan, cpFloat width) {
    blueprint_add_body(plan, (blueprint_body){BLUEPRINT_STATIC}, blueprint_box(cpv(0, -1), width, 2));
}

void blueprint_add_joint(blueprint *plan, blueprint_joint joint) {
    plan->joints = grow(plan, plan->joints, plan->joint_count, sizeof joint);
    if (plan->failed)
        return;
    if (joint.kind != BLUEPRINT_HINGE)
        joint.pivot = plan->bodies[joint.b].position;
    plan->joints[plan->joint_count++] = joint;
}

void blueprint_free(blueprint *plan) {
    free(plan->bodies);
    free(plan->shapes);
    free(plan->joints);
    free(plan->steering_table);
    *plan = (blueprint){0};
}

static cpFloat area_of(const blueprint_shape *shape) {
    if (shape->kind == BLUEPRINT_BOX)
        return (shape->b.x - shape->a.x) * (shape->b.y - shape->a.y);
    if (shape->kind == BLUEPRINT_QUAD)
        return cpvcross(cpvsub(shape->corners[2], shape->corners[0]),
                        cpvsub(shape->corners[3], shape->corners[1])) /
               2;
    cpFloat length = shape->kind == BLUEPRINT_CAPSULE ? cpvdist(shape->a, shape->b) : 0;
    return shape->radius * (CP_PI * shape->radius + 2 * length);
}

cpFloat blueprint_mass(const blueprint *plan, size_t body) {
    const blueprint_body *own = &plan->bodies[body];
    cpFloat area = 0;
    for (size_t i = 0; i < own->shape_count; i++)
        area += area_of(&plan->shapes[own->first_shape + i]);
    return area * own->density;
}

cpVect blueprint_anchor(const blueprint *plan, const blueprint_joint *joint, size_t body) {
    return body == BLUEPRINT_GROUND ? joint->pivot : cpvsub(joint->pivot, plan->bodies[body].position);
}
