/* Builds the chunks of the block layer. */
#include "view/layers/blocks/chunks.h"

#include "base/maths.h"
#include "view/layers/blocks/summaries.h"
#include "view/quality.h"
#include "world/blocks/blocks.h"
#include "world/blocks/chunk_cache.h"
#include "world/blocks/footprint_cache.h"
#include "world/edits/snapshot.h"

static fwi_block_mesher *take_mesher(const fwi_chunks *chunks)
{
    fwi_block_mesher *mesher = NULL;
    for (int i = 0; !mesher && i < FWI_SPARE_MESHERS; i++)
        mesher = atomic_exchange(&chunks->meshers->slots[i], NULL);
    return mesher ? mesher : fwi_block_mesher_create(&chunks->world->desc->allocator);
}

static void return_mesher(const fwi_chunks *chunks, fwi_block_mesher *mesher)
{
    fwi_shapes_trim(&mesher->shapes, &chunks->world->desc->allocator);
    for (int i = 0; mesher && i < FWI_SPARE_MESHERS; i++)
        mesher = atomic_exchange(&chunks->meshers->slots[i], mesher);
    fwi_block_mesher_destroy(mesher, &chunks->world->desc->allocator);
}

/* Fog and the view's end are worked out at vertices, so a quad may span only a little of it. */
static uint32_t longest_quad(const fwi_chunks *chunks, uint32_t level)
{
    uint32_t cells = FWI_CHUNK;
    while (cells > 1 && cells * fwi_level_scale(level) > chunks->layer.range / 16)
        cells /= 2;
    return cells;
}

static bool mesh_chunk(const fwi_chunks *chunks, const fw_world *world,
                       const fwi_footprint *footprint, const fwi_cells *cells, fwi_piece *out)
{
    fwi_block_mesher *mesher = take_mesher(chunks);
    if (!mesher)
        return false;
    fw_result result = FW_ERROR_TERRAIN;
    if (fwi_chunk_fill(world, footprint, cells, mesher->blocks)) {
        const bool meshed =
            fwi_block_mesher_run(mesher, chunks->world, cells->level,
                                 longest_quad(chunks, cells->level), chunks->ambient_occlusion);
        result = meshed ? fwi_block_mesher_light(mesher, world, cells) : FW_ERROR_OUT_OF_MEMORY;
    }
    out->terrain_failed = result == FW_ERROR_TERRAIN;
    const bool built =
        result == FW_OK && fwi_chunk_make(chunks->world, mesher, footprint, cells, out);
    return_mesher(chunks, mesher);
    return built;
}

/*
 * Caves in a chunk of rock show only if sight enters it. A spike that the samples of a chunk of sky
 * have missed must rise from a neighbour. At the canopy's levels it may have missed trees too.
 */
static uint8_t awaited_by(const fwi_chunk *chunk, fwi_chunk_contents generated, uint32_t level)
{
    if (fwi_rooms_are_empty(&chunk->open))
        return FWI_SIGHT;
    return generated.uniform && !chunk->shape && level < FWI_CANOPY_LEVEL ? FWI_GROUND : 0;
}

static bool build_in(const fwi_chunks *chunks, const fw_world *world, fwi_node_key key,
                     fwi_piece *out)
{
    const fwi_cells cells = fwi_chunk_cells(key.x, key.y, key.z, key.level, 1);
    const bool edited = fwi_edits_touch(world->edits, &cells);
    const bool has_columns = fwi_chunk_needs_footprint(world, &cells);
    const fwi_footprint *footprint = NULL;
    fwi_column_bounds bounds;
    if (has_columns &&
        (edited || !fwi_footprint_recall_bounds(world, key.x, key.z, key.level, &bounds) ||
         !fwi_chunk_classify(world, &bounds, &cells).air)) {
        footprint = fwi_footprint_take(world, key.x, key.z, key.level, &out->terrain_failed);
        if (!footprint)
            return false;
        bounds = footprint->bounds;
    }
    const fwi_chunk_contents generated =
        fwi_chunk_classify(world, has_columns ? &bounds : NULL, &cells);
    const bool built = !edited && generated.air ? fwi_chunk_make_sky(world, out)
                                                : mesh_chunk(chunks, world, footprint, &cells, out);
    fwi_footprint_release(world, footprint);
    if (!built)
        return false;
    fwi_chunk *chunk = out->data;
    out->error = fwi_chunks_full_error(chunks, !edited && generated.uniform ? 1 : key.level);
    chunk->awaits = edited ? 0 : awaited_by(chunk, generated, key.level);
    out->is_hidden = chunk->awaits != 0;
    return true;
}

static bool build_chunk(const void *context, fwi_node_key key, const void *parent, fwi_piece *out)
{
    (void)parent;
    const fwi_chunks *chunks = context;
    fwi_snapshot snapshot;
    const bool built = build_in(chunks, fwi_snapshot_take(chunks->world, &snapshot), key, out);
    fwi_snapshot_release(&snapshot);
    return built;
}

/*
 * Sight from the sky only grows, so after ordinary updates it depends on the workers' timing. An
 * exact focus must not, and so starts it again once all is loaded. A series of exact ones need not.
 */
static bool follow_selection(fwi_layer *layer, const fwi_focus *focus, bool is_complete)
{
    fwi_chunks *chunks = (fwi_chunks *)layer;
    chunks->has_only_loaded &= focus->exact;
    const bool is_loaded = focus->exact && is_complete;
    const bool restarts =
        is_loaded && !chunks->has_only_loaded && chunks->restarted_revision != layer->revision;
    if (restarts)
        fwi_sightlines_restart(layer);
    else
        fwi_sightlines_follow(layer, chunks->followed_revision);
    int64_t cell[3];
    fwi_chunks_cell(layer, focus->position, cell);
    fwi_sightlines_search(layer, cell, true, &chunks->search);
    const bool changed = fwi_summaries_follow(layer, chunks->followed_revision);
    chunks->followed_revision = layer->revision;
    if (restarts)
        chunks->restarted_revision = layer->revision;
    chunks->has_only_loaded |= is_loaded && !changed;
    return changed;
}

void fwi_chunks_init(fwi_chunks *chunks, const fw_world *world, const fw_view_desc *desc)
{
    *chunks = (fwi_chunks){.layer = {.build = build_chunk,
                                     .outdate = fwi_chunks_follow_edits,
                                     .finish_replacement = fwi_chunks_finish_replacement,
                                     .follow_selection = follow_selection,
                                     .context = chunks,
                                     .zone = "build chunk",
                                     .size_x = FWI_CHUNK,
                                     .size_y = FWI_CHUNK,
                                     .size_z = FWI_CHUNK,
                                     .base_y = fwi_blocks_base(world),
                                     .range = desc->distance,
                                     .finest_range = desc->detail_distance,
                                     .transition = FWI_DITHERS,
                                     .largest_piece = 30000},
                           .world = world,
                           .widest_cell = fwi_quality_bounds(desc->quality).widest_cell,
                           .ambient_occlusion = !desc->no_ambient_occlusion,
                           .meshers = &chunks->own_meshers};
    fwi_layer_span_view(&chunks->layer);
}

size_t fwi_chunks_bytes(const fwi_chunks *chunks)
{
    size_t bytes = chunks->candidates.size + chunks->runs.memory.size;
    for (size_t i = 0; i < FWI_DISTRICT_CACHES; i++)
        bytes += fwi_district_cache_bytes(&chunks->districts[i]);
    for (size_t i = 0; i < FWI_DRAW_GROUPS; i++)
        bytes += chunks->draws[i].size;
    return bytes;
}

void fwi_chunks_destroy(fwi_chunks *chunks, const fw_allocator *allocator)
{
    if (chunks->world) /* a view is what fills them, so its end gives the memory back */
        fwi_blocks_empty_caches(chunks->world);
    for (size_t i = 0; i < FWI_DISTRICT_CACHES; i++)
        fwi_district_cache_destroy(&chunks->districts[i], allocator);
    for (size_t i = 0; i < FWI_DRAW_GROUPS; i++)
        fwi_free(*allocator, chunks->draws[i].data);
    fwi_free(*allocator, chunks->candidates.data);
    fwi_free(*allocator, chunks->runs.memory.data);
    for (int i = 0; i < FWI_SPARE_MESHERS; i++)
        fwi_block_mesher_destroy(atomic_load(&chunks->own_meshers.slots[i]), allocator);
}

double fwi_chunks_clear_eye(const fwi_chunks *chunks, fw_vec3 eye)
{
    const fwi_layer *layer = &chunks->layer;
    int64_t cell[3];
    fwi_chunks_cell(layer, eye, cell);
    const fwi_node *node = fwi_chunk_at(layer, cell);
    if (!node || node->key.level == 0 || !fwi_chunk_is_opaque(node, cell) ||
        !fwi_land_is_ready_at(chunks->world, eye) ||
        eye.y < fw_world_height(chunks->world, eye.x, eye.z))
        return eye.y;
    for (; node && fwi_chunk_is_opaque(node, cell); node = fwi_chunk_at(layer, cell))
        cell[1] = ((cell[1] >> node->key.level) + 1) * ((int64_t)1 << node->key.level);
    return (double)cell[1] + layer->base_y + 1;
}
