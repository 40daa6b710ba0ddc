#include "motion/block_liquids.h"

#include "motion/block_escape.h"
#include "world/blocks/shapes/block_shapes.h"

enum { MOST_DROP = 256 /* how far down it looks for deep water */ };

static int64_t enough_layers(const fwi_walker *w)
{
    return fwi_floor(w->rules.wade_depth) + 3;
}

/* The top of the liquid that rises without a gap from the bottom of layer `first`. */
static double surface_from(const fwi_walker *w, fw_vec3 at, int64_t first)
{
    fw_collider *c = w->collider;
    const int64_t x = fwi_floor(at.x), z = fwi_floor(at.z), end = first + enough_layers(w);
    int64_t y = first;
    unsigned top = 0;
    for (unsigned matter; y < end && (matter = fwi_matter_at(c, x, y, z)) & FWI_MATTER_LIQUID; y++)
        top = matter;
    if (!(top & FWI_MATTER_SHAPED))
        return (double)y;
    return (double)(y - 1) +
           fwi_fluid_height(&c->registry->types[fwi_cached_block(c, x, y - 1, z)]);
}

double fwi_liquid_depth(const fwi_walker *w)
{
    const int64_t feet = fwi_floor(w->position.y + FWI_TOUCH);
    const unsigned matter =
        fwi_matter_at(w->collider, fwi_floor(w->position.x), feet, fwi_floor(w->position.z));
    if (!(matter & FWI_MATTER_LIQUID))
        return 0;
    return fwi_max(surface_from(w, w->position, feet) - w->position.y, 0);
}

/* The highest top in layer `y` that is under the mover's middle, or minus infinity. */
static double floor_in_layer(const fwi_walker *w, fw_vec3 at, int64_t y)
{
    const fwi_block_reader blocks = fwi_collider_reader(w->collider);
    const int64_t x = fwi_floor(at.x), z = fwi_floor(at.z);
    const fw_block_geometry *geometry = fwi_partial_solid_at(&blocks, x, y, z);
    double floor = -INFINITY;
    for (uint32_t n = 0; geometry && n < geometry->barrier_count; n++) {
        const fw_shape_box *box = &geometry->barriers[n];
        const double top = (double)y + box->high[1];
        if (top <= at.y + FWI_TOUCH && fwi_box_is_over(box, at.x - (double)x, at.z - (double)z))
            floor = fwi_max(floor, top);
    }
    return floor;
}

bool fwi_is_over_deep_water(const fwi_walker *w, fw_vec3 at)
{
    const int64_t x = fwi_floor(at.x), feet = fwi_floor(at.y + FWI_TOUCH), z = fwi_floor(at.z);
    int64_t highest = INT64_MIN; /* the first layer of liquid on the way down */
    double bottom = 0;
    for (int64_t y = feet;; y--) {
        const unsigned matter = fwi_matter_at(w->collider, x, y, z);
        const bool liquid = matter & FWI_MATTER_LIQUID;
        if (highest != INT64_MIN && (!liquid || highest - y == enough_layers(w)))
            break;
        const double floor =
            matter & FWI_MATTER_SHAPED ? floor_in_layer(w, at, y) : -(double)INFINITY;
        const bool has_floor = matter & FWI_MATTER_SOLID || floor > -(double)INFINITY;
        if (!liquid && (has_floor || y == feet - MOST_DROP))
            return false;
        highest = liquid && highest == INT64_MIN ? y : highest;
        bottom = fwi_max(floor, (double)y);
        if (has_floor)
            break;
    }
    return surface_from(w, at, highest) - bottom > w->rules.wade_depth;
}
