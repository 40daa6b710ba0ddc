#include "world/areas.h"

#include "base/maths.h"
#include "base/memory.h"
#include "world/world.h"

uint8_t fwi_reach_pack(double metres)
{
    const double steps = ceil(log2(fwi_max(metres, 2)) * FWI_REACH_STEPS_PER_DOUBLING);
    return metres > 0 ? (uint8_t)fwi_min(steps, UINT8_MAX) : 0;
}

bool fwi_areas_attach(fwi_areas *areas, fw_world *world)
{
    *areas = (fwi_areas){0};
    if (!fwi_mutex_init(&areas->mutex))
        return false;
    areas->revision = 1;
    world->areas = areas;
    return true;
}

void fwi_areas_destroy(fwi_areas *areas)
{
    if (areas->revision > 0)
        fwi_mutex_destroy(&areas->mutex);
}

static bool are_equal(const fwi_area *a, const fwi_area *b)
{
    return memcmp(a->focus, b->focus, sizeof a->focus) == 0 &&
           memcmp(a->around, b->around, sizeof a->around) == 0 &&
           memcmp(a->ahead, b->ahead, sizeof a->ahead) == 0 && a->heading == b->heading &&
           a->half_angle == b->half_angle && a->trees == b->trees;
}

bool fwi_areas_publish(fwi_areas *areas, fwi_area_entry *entry, const fwi_area *area)
{
    if (entry->listed && are_equal(&entry->area, area))
        return false;
    fwi_mutex_lock(&areas->mutex);
    if (!entry->listed) {
        entry->next = areas->first;
        areas->first = entry;
        entry->listed = true;
    }
    entry->area = *area;
    areas->revision++;
    fwi_mutex_unlock(&areas->mutex);
    return true;
}

void fwi_areas_withdraw(fwi_areas *areas, fwi_area_entry *entry)
{
    if (!entry->listed)
        return;
    fwi_mutex_lock(&areas->mutex);
    fwi_area_entry **link = &areas->first;
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    entry->listed = false;
    areas->revision++;
    fwi_mutex_unlock(&areas->mutex);
}

static void extend(uint8_t *reach, uint32_t other, double apart)
{
    if (other > 0)
        *reach =
            (uint8_t)fwi_maxu(*reach, fwi_reach_pack(fwi_reach_metres((uint8_t)other) + apart));
}

static void widen_to_cover(fwi_area *area, const fwi_area *other)
{
    const fw_vec3 steps = {(double)area->focus[0] - other->focus[0],
                           (double)area->focus[1] - other->focus[1],
                           (double)area->focus[2] - other->focus[2]};
    const double apart = sqrt(fwi_dot(steps, steps)) * FWI_FOCUS_STEP;
    for (size_t level = 0; level < FWI_BLOCK_LEVELS; level++)
        extend(&area->around[level], fwi_maxu(other->around[level], other->ahead[level]), apart);
    extend(&area->trees, other->trees, apart);
}

uint64_t fwi_areas_collect(fwi_areas *areas, fwi_area *out, uint32_t capacity, uint32_t *out_count)
{
    *out_count = 0;
    fwi_mutex_lock(&areas->mutex);
    for (const fwi_area_entry *entry = areas->first; entry; entry = entry->next) {
        if (*out_count < capacity)
            out[(*out_count)++] = entry->area;
        else
            widen_to_cover(&out[capacity - 1], &entry->area);
    }
    const uint64_t revision = areas->revision;
    fwi_mutex_unlock(&areas->mutex);
    return revision;
}

void fwi_areas_set_served(fwi_areas *areas, uint64_t revision)
{
    fwi_mutex_lock(&areas->mutex);
    areas->served = revision;
    fwi_mutex_unlock(&areas->mutex);
}

bool fwi_areas_are_served(fwi_areas *areas)
{
    fwi_mutex_lock(&areas->mutex);
    const bool served = areas->served >= areas->revision;
    fwi_mutex_unlock(&areas->mutex);
    return served;
}
