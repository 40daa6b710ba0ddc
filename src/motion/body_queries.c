/* Which bodies are near a place, and near one another. */
#include "base/error.h"
#include "motion/bodies.h"

static fw_result check_distance(const char *what, double distance, fw_error *error)
{
    if (!(distance >= 0 && distance <= FW_MAX_DISTANCE))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "%s is %g, but must be from 0 to %.0f",
                        what, distance, FW_MAX_DISTANCE);
    return FW_OK;
}

fw_result fw_bodies_all(fw_bodies *bodies, const fw_body_id **out_ids, size_t *out_count,
                        fw_error *error)
{
    *out_ids = NULL;
    *out_count = 0;
    if (!bodies)
        return FWI_NULL_HANDLE(error, "the set of bodies");
    if (!fwi_reserve(&bodies->allocator, &bodies->all, (bodies->count + 1) * sizeof(fw_body_id)))
        return FWI_NO_MEMORY(error, "the list of bodies");
    fw_body_id *ids = bodies->all.data;
    for (uint32_t i = 0; i < bodies->slot_count; i++)
        if (fwi_body_is_alive(bodies, i))
            ids[(*out_count)++] = fwi_body_id(bodies, i);
    *out_ids = ids;
    return FW_OK;
}

static bool reaches(const fw_body *body, fw_vec3 place, double radius)
{
    const fw_vec3 away = fwi_along(body->position, place, -1);
    return fwi_dot(away, away) <= (body->radius + radius) * (body->radius + radius);
}

static bool fill_grid(fw_bodies *bodies)
{
    if (!fwi_bodies_reset_grid(bodies, 0, 0))
        return false;
    for (uint32_t i = 0; i < bodies->slot_count; i++) {
        const fw_body *body = &fwi_body_slot_at(bodies, i)->body;
        if (fwi_body_is_alive(bodies, i) &&
            !fwi_body_grid_add(&bodies->grid, i,
                               &(fwi_capsule){body->position, .radius = body->radius}))
            return false;
    }
    return bodies->grid_is_current = true;
}

static int ascending(const void *a, const void *b)
{
    const fw_body_id x = *(const fw_body_id *)a, y = *(const fw_body_id *)b;
    return (x > y) - (x < y);
}

fw_result fw_bodies_near(fw_bodies *bodies, fw_vec3 place, double radius,
                         const fw_body_id **out_ids, size_t *out_count, fw_error *error)
{
    *out_ids = NULL;
    *out_count = 0;
    if (!bodies)
        return FWI_NULL_HANDLE(error, "the set of bodies");
    fw_result result = fwi_check_motion("a search", place, (fw_vec3){0}, error);
    if (result == FW_OK)
        result = check_distance("a search's radius", radius, error);
    if (result != FW_OK)
        return result;
    if (!fwi_reserve(&bodies->allocator, &bodies->ids, (bodies->count + 1) * sizeof(fw_body_id)) ||
        !(bodies->grid_is_current || fill_grid(bodies)))
        return FWI_NO_MEMORY(error, "the search for bodies");

    const uint32_t *found;
    const uint32_t candidates =
        fwi_body_grid_find(&bodies->grid, &(fwi_capsule){place, .radius = radius}, &found);
    fw_body_id *ids = bodies->ids.data;
    size_t count = 0;
    for (uint32_t n = 0; n < candidates; n++)
        if (fwi_body_is_alive(bodies, found[n]) &&
            reaches(&fwi_body_slot_at(bodies, found[n])->body, place, radius))
            ids[count++] = fwi_body_id(bodies, found[n]);

    /* The grid's order would depend on when it was built, and so on earlier queries. */
    qsort(ids, count, sizeof *ids, ascending);
    *out_ids = ids;
    *out_count = count;
    return FW_OK;
}

/* Each body looks among those before it and then joins them, so a pair is met once. */
static bool pair_up(fw_bodies *bodies, uint32_t slot, double gap, size_t *count)
{
    const fw_body *body = &fwi_body_slot_at(bodies, slot)->body;
    const fwi_capsule sphere = {body->position, .radius = body->radius + gap / 2};
    const uint32_t *found;
    const uint32_t candidates = fwi_body_grid_find(&bodies->grid, &sphere, &found);
    for (uint32_t n = 0; n < candidates; n++) {
        if (!reaches(&fwi_body_slot_at(bodies, found[n])->body, body->position, body->radius + gap))
            continue;
        if (!fwi_reserve(&bodies->allocator, &bodies->pairs, (*count + 1) * sizeof(fw_body_pair)))
            return false;
        ((fw_body_pair *)bodies->pairs.data)[(*count)++] =
            (fw_body_pair){fwi_body_id(bodies, found[n]), fwi_body_id(bodies, slot)};
    }
    return fwi_body_grid_add(&bodies->grid, slot, &sphere);
}

fw_result fw_bodies_pairs(fw_bodies *bodies, double gap, const fw_body_pair **out_pairs,
                          size_t *out_count, fw_error *error)
{
    *out_pairs = NULL;
    *out_count = 0;
    if (!bodies)
        return FWI_NULL_HANDLE(error, "the set of bodies");
    const fw_result result = check_distance("the gap between bodies", gap, error);
    if (result != FW_OK)
        return result;
    size_t count = 0;
    bool ok = fwi_bodies_reset_grid(bodies, gap, 0);
    for (uint32_t i = 0; ok && i < bodies->slot_count; i++)
        ok = !fwi_body_is_alive(bodies, i) || pair_up(bodies, i, gap, &count);
    if (!ok)
        return FWI_NO_MEMORY(error, "the pairs of bodies");
    *out_pairs = bodies->pairs.data;
    *out_count = count;
    return FW_OK;
}
