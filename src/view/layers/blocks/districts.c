#include "view/layers/blocks/districts.h"

enum {
    STEP_BITS = 4,
    STEPS = 1 << STEP_BITS, /* into which a district's side is divided, to place the eye */
    USUAL_RUNS = 4          /* of a chunk, with some to spare */
};

typedef struct listing {
    fwi_district_cache *cache;
    const fwi_mesh_table *mesh_table;
    fwi_node_key district;
    fwi_viewpoint viewpoint;
    bool occludes;
} listing;

bool fwi_district_cache_reserve(fwi_district_cache *cache, const fw_allocator *allocator,
                                const fwi_layer *layer)
{
    /* Fewer than half of all pieces are drawn and have quads, so a whole turn fits. */
    const size_t parts = layer->piece_count / 2 + 1;
    cache->generation += cache->generation == 0;
    cache->most_parts = (uint32_t)parts;
    return fwi_reserve(allocator, &cache->parts, parts * sizeof(fwi_part)) &&
           fwi_reserve(allocator, &cache->runs.memory, parts * USUAL_RUNS * sizeof(fwi_quad_run));
}

static fwi_part place_part(const listing *l, const fwi_node *node, const fwi_quad_bounds *bounds)
{
    fwi_part part = {.scale = (float)fwi_level_scale(node->key.level)};
    const int64_t across = (int64_t)1 << (l->district.level - node->key.level);
    for (unsigned k = 0; k < 3; k++) {
        const int64_t before = fwi_key_along(node->key, k) - fwi_key_along(l->district, k) * across;
        part.corner[k] = (float)(before * FWI_CHUNK) * part.scale;
        part.box.low[k] = part.corner[k] + (float)bounds->low[k] * part.scale;
        part.box.high[k] = part.corner[k] + (float)bounds->high[k] * part.scale;
    }
    return part;
}

static bool add_chunk(const listing *l, const fwi_node *node)
{
    fwi_district_cache *cache = l->cache;
    fwi_part part;
    if (fwi_chunk_is_fading(node) || node->piece.contents & FWI_NEEDS_SORTING) {
        part = place_part(l, node, &fwi_summary_of(node)->bounds);
        part.unlisted = node;
    } else {
        fwi_exposure exposure =
            l->occludes
                ? fwi_chunk_exposure(node, fwi_viewpoint_directions(&l->viewpoint, node->key), 0)
                : fwi_chunk_full_exposure(node);
        exposure.caps &= (uint8_t)fwi_viewpoint_caps(&l->viewpoint, node->key);

        /* A summary's bounds are the whole chunk if it has a seam, even one out of sight. */
        const fwi_quad_bounds *bounds = &fwi_summary_of(node)->bounds;
        if (!exposure.caps && memcmp(bounds, &fwi_whole_chunk, sizeof *bounds) == 0)
            bounds = &fwi_chunk_of(node)->shape->groups.all;
        part = place_part(l, node, bounds);
        part.first_run = cache->runs.count;
        if (!fwi_quad_runs_add(&cache->runs, l->mesh_table, node, &l->viewpoint, exposure))
            return false;
        part.run_count = cache->runs.count - part.first_run;
        if (part.run_count == 0)
            return true;
    }
    if (!fwi_reserve(&l->mesh_table->allocator, &cache->parts,
                     (cache->part_count + 1) * sizeof part))
        return false;
    ((fwi_part *)cache->parts.data)[cache->part_count++] = part;
    return true;
}

static bool add_below(const listing *l, const fwi_node *node)
{
    if (node->split < 1)
        return add_chunk(l, node);
    const unsigned nearest = fwi_viewpoint_nearest_child(&l->viewpoint, node->key);
    const fwi_chunk_summary *summary = fwi_summary_of(node);
    const unsigned filled = l->occludes ? summary->exposed_children : summary->filled_children;
    fwi_chunk_prefetch_children(node, filled);
    for (unsigned i = 0; i < FWI_OCTANTS; i++)
        if (filled >> (nearest ^ i) & 1 && !add_below(l, &node->children[nearest ^ i]))
            return false;
    return true;
}

/* Widens the eye to its step along each axis, and returns a number that names those steps. */
static uint32_t place_eye(fwi_node_key district, const int64_t eye[3], fwi_viewpoint *out)
{
    const uint32_t shift = district.level + FWI_CHUNK_SHIFT - STEP_BITS;
    uint32_t name = 0;
    for (unsigned k = 0; k < 3; k++) {
        const int64_t first = fwi_key_along(district, k) * STEPS, at = (eye[k] >> shift) - first;
        const int64_t step = at < 0 ? -1 : at < STEPS ? at : STEPS;
        out->low[k] = (first + step) * ((int64_t)1 << shift);
        out->high[k] = out->low[k] + ((int64_t)1 << shift) - 1;
        name = name * (STEPS + 2) + (uint32_t)(step + 1);
    }
    return name;
}

bool fwi_district_list_update(fwi_district_list *list, fwi_district_cache *cache,
                              const fwi_mesh_table *mesh_table, const fwi_node *district,
                              const int64_t eye[3], bool occludes)
{
    listing l = {cache, mesh_table, district->key, .occludes = occludes};
    const uint32_t viewpoint = 2 * place_eye(district->key, eye, &l.viewpoint) + occludes;
    if (list->generation == cache->generation && list->viewpoint == viewpoint &&
        list->revision == district->subtree_revision)
        return true;
    if (cache->part_count >= cache->most_parts) {
        cache->part_count = cache->runs.count = 0;
        cache->generation = cache->generation % UINT32_MAX + 1;
    }
    const uint32_t first = cache->part_count;
    if (!add_below(&l, district))
        return false;
    *list = (fwi_district_list){cache->generation, district->subtree_revision, viewpoint, first,
                                cache->part_count - first};
    return true;
}

size_t fwi_district_cache_bytes(const fwi_district_cache *cache)
{
    return cache->parts.size + cache->runs.memory.size;
}

void fwi_district_cache_destroy(fwi_district_cache *cache, const fw_allocator *allocator)
{
    fwi_free(*allocator, cache->parts.data);
    fwi_free(*allocator, cache->runs.memory.data);
}
