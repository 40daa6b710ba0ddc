#include "world/edits/flood_map.h"

#include "base/maths.h"
#include "world/ground/ground.h"

typedef struct flood_entry {
    fwi_record_key key;
    fwi_flood_chunk *chunk;
} flood_entry;

static bool sample_flood_water(const fw_world *world, const fw_axis *x, const fw_axis *z,
                               fwi_flood_chunk *chunk)
{
    for (uint32_t n = 0; n < FWI_FLOOD_CORNERS; n++)
        chunk->lakes[n] = chunk->generated_levels[n] = -INFINITY;
    const fwi_generator *generator = world->generator;
    const fwi_land land = {.heights = chunk->generated_heights, .water = chunk->generated_levels};
    if (!(generator->ops->land ? generator->ops->land(generator, x, z, &land)
                               : fwi_ground_generate(world, x, z, land.heights)))
        return false;
    fwi_lakes_apply(world, x, z, chunk->lakes, NULL, NULL);
    memcpy(chunk->heights, chunk->generated_heights, sizeof chunk->heights);
    return fwi_relief_apply(world, x, z, chunk->heights);
}

static fw_result sample_flood_chunk(const fwi_flood_map *map, fwi_corner place, flood_entry *entry)
{
    const fw_world *world = map->editor->world;
    fwi_flood_chunk *chunk = entry->chunk =
        fwi_alloc(map->editor->allocator,
                  map->without_water ? offsetof(fwi_flood_chunk, lakes) : sizeof *chunk);
    if (!chunk)
        return FWI_NO_MEMORY(map->error, "the water");
    memset(chunk, 0, offsetof(fwi_flood_chunk, heights));
    const fw_axis x = {0, world->cell_x, place.x * FWI_CHUNK, FWI_CHUNK};
    const fw_axis z = {0, world->cell_z, place.z * FWI_CHUNK, FWI_CHUNK};
    if (!(map->without_water ? fwi_ground_grid(world, &x, &z, chunk->heights)
                             : sample_flood_water(world, &x, &z, chunk)))
        return FWI_GENERATOR_FAILED(world, map->error);
    const double middle_x = fwi_axis_at(&x, FWI_CHUNK / 2),
                 middle_z = fwi_axis_at(&z, FWI_CHUNK / 2);
    return fwi_edits_fault(world->edits, (fw_region){middle_x, middle_z, middle_x, middle_z},
                           map->error);
}

fwi_flood_chunk *fwi_flood_fetch(fwi_flood_map *map, fwi_corner place)
{
    map->latest = NULL;
    if (map->result != FW_OK)
        return NULL;
    flood_entry *entry =
        fwi_map_put(&map->chunks, sizeof *entry,
                    fwi_key_at(FWI_LAKE_RECORD, place.x, 0, place.z, 0), map->editor->allocator);
    if (!entry)
        map->result = FWI_NO_MEMORY(map->error, "the water");
    else if (!entry->chunk)
        map->result = sample_flood_chunk(map, place, entry);
    map->latest_place = place;
    return map->latest = entry && map->result == FW_OK ? entry->chunk : NULL;
}

void fwi_flood_push(fwi_flood_map *map, fwi_corner c)
{
    if (fwi_reserve(map->editor->allocator, &map->list, (map->list_count + 1) * sizeof c))
        ((fwi_corner *)map->list.data)[map->list_count++] = c;
    else if (map->result == FW_OK)
        map->result = FWI_NO_MEMORY(map->error, "the water");
}

fw_result fwi_flood_write(fwi_flood_map *map, fwi_record_kind kind, fwi_flood_value value,
                          const void *user)
{
    fwi_editor *editor = map->editor;
    fwi_run_list *patch = &editor->scratch->patch;
    fw_result result = map->result;
    for (size_t i = 0; i < map->chunks.capacity && result == FW_OK; i++) {
        const flood_entry *entry = fwi_map_at(&map->chunks, sizeof *entry, i);
        if (!entry)
            continue;
        const fwi_record_key key = fwi_key_at(kind, entry->key.x, 0, entry->key.z, 0);
        patch->count = 0;
        for (uint32_t n = 0; n < FWI_FLOOD_CORNERS; n++) {
            if (!entry->chunk->marked[n])
                continue;
            const float metres = value(user, entry->chunk, n);
            uint32_t bits = FWI_UNEDITED;
            if (metres > -INFINITY)
                memcpy(&bits, &metres, sizeof bits);
            if (metres > -INFINITY && kind == FWI_GROUND_RECORD)
                editor->summary->highest = fwi_maxf(editor->summary->highest, metres);
            fwi_runs_add(patch, n, n, bits);
        }
        if (patch->count > 0)
            result = fwi_patch_apply_runs(editor, key, patch->at, patch->count, map->error);
    }
    return result == FW_OK ? fwi_patch_carry_up(editor, map->error) : result;
}

void fwi_flood_destroy(fwi_flood_map *map)
{
    const fw_allocator allocator = *map->editor->allocator;
    for (size_t i = 0; i < map->chunks.capacity; i++) {
        const flood_entry *entry = fwi_map_at(&map->chunks, sizeof *entry, i);
        if (entry)
            fwi_free(allocator, entry->chunk);
    }
    fwi_free(allocator, map->chunks.entries);
    fwi_free(allocator, map->list.data);
}
