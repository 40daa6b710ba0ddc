/* Keeps a set's bodies, and gives them their ids. */
#include "motion/bodies.h"

#include "base/error.h"
#include "base/keys.h"
#include "motion/sweep.h"

#define FIELD(field) .name = "a body's " #field, .offset = offsetof(fw_body, field)

static const fwi_key body_keys[] = {
    {FIELD(radius), .min = 0.001, .max = FW_MAX_RADIUS, .fallback = 0.5},
    {FIELD(mass), .min = 1e-9, .max = 1e15, .fallback = 1},
    {FIELD(gravity), .min = -1e4, .max = 1e4},
    {FIELD(bounce), .min = 0, .max = 1},
    {FIELD(friction), .min = 0, .max = 1e3},
    {FIELD(buoyancy), .min = 0, .max = 100},
};

static const fwi_key set_keys[] = {{.name = "the bodies' cell_size",
                                    .offset = offsetof(fw_bodies_desc, cell_size),
                                    .min = 0.01,
                                    .max = FW_MAX_COORDINATE}};

fw_result fw_bodies_create(fw_collider *collider, const fw_bodies_desc *desc,
                           fw_bodies **out_bodies, fw_error *error)
{
    *out_bodies = NULL;
    if (!collider)
        return FWI_NULL_HANDLE(error, "the collider");
    fw_bodies_desc resolved = desc ? *desc : (fw_bodies_desc){0};
    const fw_result result = fwi_keys_resolve(set_keys, FWI_COUNT(set_keys), &resolved, error);
    if (result != FW_OK)
        return result;
    const fw_allocator allocator = collider->allocator;
    fw_bodies *bodies = fwi_alloc(&allocator, sizeof *bodies);
    if (!bodies)
        return FWI_NO_MEMORY(error, "the bodies");
    *bodies = (fw_bodies){collider, allocator, resolved.cell_size, .grid.allocator = allocator};
    *out_bodies = bodies;
    return FW_OK;
}

void fw_bodies_destroy(fw_bodies *bodies)
{
    if (!bodies)
        return;
    const fwi_buffer all[] = {bodies->slots, bodies->flights, bodies->queue, bodies->contacts,
                              bodies->all,   bodies->ids,     bodies->pairs};
    for (size_t i = 0; i < FWI_COUNT(all); i++)
        fwi_free(bodies->allocator, all[i].data);
    fwi_body_grid_free(&bodies->grid);
    fwi_free(bodies->allocator, bodies);
}

static fw_result resolve(const fw_bodies *bodies, fw_body *body, fw_error *error)
{
    fw_result result = fwi_check_motion("a body", body->position, body->velocity, error);
    if (result == FW_OK)
        result = fwi_keys_resolve(body_keys, FWI_COUNT(body_keys), body, error);
    if (result == FW_OK)
        result = fwi_check_radius(bodies->collider, "a body", body->radius, error);
    return result;
}

static fwi_body_slot *find(const fw_bodies *bodies, fw_body_id id)
{
    const uint32_t slot = (uint32_t)id;
    return bodies && slot < bodies->slot_count && fwi_body_is_alive(bodies, slot) &&
                   fwi_body_id(bodies, slot) == id
               ? fwi_body_slot_at(bodies, slot)
               : NULL;
}

fw_result fw_bodies_add(fw_bodies *bodies, const fw_body *body, fw_body_id *out_id, fw_error *error)
{
    *out_id = 0;
    if (!bodies)
        return FWI_NULL_HANDLE(error, "the set of bodies");
    fw_body resolved = *body;
    const fw_result result = resolve(bodies, &resolved, error);
    if (result != FW_OK)
        return result;
    if (bodies->count == FW_MAX_BODIES)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "a set holds at most %d bodies", FW_MAX_BODIES);
    if (!bodies->first_free) {
        if (!fwi_reserve(&bodies->allocator, &bodies->slots,
                         (bodies->slot_count + 1) * sizeof(fwi_body_slot)))
            return FWI_NO_MEMORY(error, "the body");
        bodies->first_free = ++bodies->slot_count;
    }
    const uint32_t number = bodies->first_free - 1;
    fwi_body_slot *slot = fwi_body_slot_at(bodies, number);
    bodies->first_free = slot->next_free;
    *slot = (fwi_body_slot){resolved, slot->generation + 1, 0};
    bodies->count++;
    bodies->grid_is_current = false;
    *out_id = fwi_body_id(bodies, number);
    return FW_OK;
}

bool fw_bodies_remove(fw_bodies *bodies, fw_body_id id)
{
    fwi_body_slot *slot = find(bodies, id);
    if (!slot)
        return false;
    if (++slot->generation) { /* a slot that has had every generation is not used again */
        slot->next_free = bodies->first_free;
        bodies->first_free = (uint32_t)id + 1;
    }
    bodies->count--;
    return true;
}

bool fw_bodies_get(const fw_bodies *bodies, fw_body_id id, fw_body *out_body)
{
    const fwi_body_slot *slot = find(bodies, id);
    *out_body = slot ? slot->body : (fw_body){0};
    return slot != NULL;
}

fw_result fw_bodies_set(fw_bodies *bodies, fw_body_id id, const fw_body *body, fw_error *error)
{
    if (!bodies)
        return FWI_NULL_HANDLE(error, "the set of bodies");
    fwi_body_slot *slot = find(bodies, id);
    if (!slot)
        return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "no body has the id %016llx",
                        (unsigned long long)id);
    fw_body resolved = *body;
    const fw_result result = resolve(bodies, &resolved, error);
    if (result != FW_OK)
        return result;

    /*
     * A host may query and then set each body in turn, which must not rebuild the grid each time.
     */
    bodies->grid_is_current &= resolved.radius == slot->body.radius &&
                               fwi_is_zero(fwi_along(resolved.position, slot->body.position, -1));
    slot->body = resolved;
    return FW_OK;
}

bool fwi_bodies_reset_grid(fw_bodies *bodies, double gap, double seconds)
{
    /* The mean is of square roots, so that a few giants or bullets leave it small. */
    double sum = 0;
    for (uint32_t i = 0; i < bodies->slot_count; i++) {
        const fw_body *body = &fwi_body_slot_at(bodies, i)->body;
        const fw_vec3 v = body->velocity;
        const double fastest = fwi_max(fwi_max(fabs(v.x), fabs(v.y)), fabs(v.z));
        sum += fwi_body_is_alive(bodies, i) ? sqrt(2 * body->radius + gap + fastest * seconds) : 0;
    }
    const double mean = bodies->count ? sum / bodies->count : 1;
    bodies->grid_is_current = false;
    return fwi_body_grid_reset(&bodies->grid, bodies->slot_count,
                               bodies->cell_size > 0 ? bodies->cell_size : 3 * mean * mean);
}
