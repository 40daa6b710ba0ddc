#include "light/optics.h"

#include "world/blocks/blocks.h"
#include "world/blocks/chunk_cache.h"
#include "world/blocks/footprint_cache.h"
#include "world/edits/snapshot.h"

static bool is_uniform(const uint32_t *rows)
{
    uint32_t differs = 0;
    for (size_t i = 0; i < FWI_CHUNK_ROWS; i++)
        differs |= rows[i] ^ rows[0];
    return !differs;
}

static const void *append(char **room, const void *data, size_t bytes)
{
    *room += bytes;
    return bytes ? memcpy(*room - bytes, data, bytes) : NULL;
}

const fwi_shared_optics *fwi_optics_pack(const fw_world *world, fwi_derived_key key,
                                         const fwi_optics_scratch *scratch)
{
    const size_t clear_bytes = is_uniform(scratch->clear) ? 0 : sizeof scratch->clear;
    const size_t murky_bytes = is_uniform(scratch->murky) ? 0 : sizeof scratch->murky;
    const size_t feature_bytes = scratch->feature_count * sizeof *scratch->features;
    fwi_shared_optics *shared = fwi_derived_create(
        world->derived, key, sizeof *shared + clear_bytes + murky_bytes + feature_bytes);
    if (!shared)
        return NULL;
    char *room = (char *)(shared + 1);
    shared->optics = (fwi_optics){.all_clear = scratch->clear[0],
                                  .all_murky = scratch->murky[0],
                                  .feature_count = scratch->feature_count};
    shared->optics.clear = append(&room, scratch->clear, clear_bytes);
    shared->optics.murky = append(&room, scratch->murky, murky_bytes);
    shared->optics.features = append(&room, scratch->features, feature_bytes);
    fwi_derived_share(world->derived, &shared->header);
    return shared;
}

/* A record changes in place, so only its contents can tell one state from another. 0 if empty. */
static uint64_t hash_record(const fw_world *snapshot, fwi_chunk_key key)
{
    enum { STRANDS = 4 }; /* one chain of multiplications would wait on itself */
    const fwi_cells cells = fwi_chunk_cells(key.x, key.y, key.z, key.level, 0);
    if (!fwi_edits_touch(snapshot->edits, &cells))
        return 0;
    fwi_words *words = fwi_edits_read(snapshot->edits,
                                      fwi_key_at(FWI_BLOCK_RECORD, key.x, key.y, key.z, key.level))
                           .words;
    const uint32_t count = fwi_words_count(words);
    uint64_t strands[STRANDS] = {0}, hash = count;
    for (uint32_t i = 0; i < count; i++)
        strands[i % STRANDS] = fwi_hash(strands[i % STRANDS], words->at[i]);
    for (size_t i = 0; i < STRANDS; i++)
        hash = fwi_hash(hash, strands[i]);
    fwi_words_release(&snapshot->desc->allocator, words);
    return count ? hash | 1 : 0;
}

/* Neighbours in a row that glow alike become one feature. */
static void add_glows(const fw_world *snapshot, const fwi_footprint *footprint,
                      const fwi_cells *cells, fwi_optics_scratch *scratch)
{
    uint16_t *glows = scratch->blocks;
    fwi_blocks_glows(snapshot, footprint, cells, glows);
    for (uint32_t row = 0; row < FWI_CHUNK_ROWS; row++) {
        const uint16_t *glow = &glows[fwi_optics_row_start(row)];
        for (uint32_t x = 0; x < FWI_CHUNK; x++) {
            if (!glow[x])
                continue;
            if (x == 0 || glow[x] != glow[x - 1])
                scratch->features[scratch->feature_count++] =
                    (fwi_optic_feature){.row = (uint16_t)row,
                                        .light = glow[x] & (uint16_t)~FWI_GLOWS_ABOVE_GROUND,
                                        .is_above_ground = glow[x] & FWI_GLOWS_ABOVE_GROUND};
            scratch->features[scratch->feature_count - 1].cells |= 1u << x;
        }
    }
}

static fw_result read_chunk(const fw_world *snapshot, fwi_chunk_key key, bool is_edited,
                            fwi_optics_scratch *scratch)
{
    const fwi_cells cells = fwi_chunk_cells(key.x, key.y, key.z, key.level, 1);
    const fwi_footprint *footprint = NULL;
    if (fwi_chunk_needs_footprint(snapshot, &cells)) {
        bool terrain_failed = false;
        footprint = fwi_footprint_take(snapshot, key.x, key.z, key.level, &terrain_failed);
        if (!footprint)
            return terrain_failed ? FW_ERROR_TERRAIN : FW_ERROR_OUT_OF_MEMORY;
    }
    const bool filled = (is_edited ? fwi_chunk_fill : fwi_chunk_generate)(snapshot, footprint,
                                                                          &cells, scratch->blocks);
    if (filled) {
        FWI_PICK_KERNEL(snapshot->simd, fwi_optics_read)
        (snapshot, key.level, scratch->blocks, scratch);
        if (is_edited && key.level > 0)
            add_glows(snapshot, footprint, &cells, scratch);
    }
    fwi_footprint_release(snapshot, footprint);
    return filled ? FW_OK : FW_ERROR_TERRAIN;
}

fw_result fwi_optics_take(const fw_world *snapshot, fwi_chunk_key key, bool with_edits,
                          fwi_optics_scratch *scratch, const fwi_shared_optics **out)
{
    const uint64_t record = with_edits ? hash_record(snapshot, key) : 0;
    const fwi_derived_key cache_key = {
        (int32_t)key.x,     (int32_t)key.y,      (int32_t)key.z,
        FWI_DERIVED_OPTICS, (uint16_t)key.level, record + fwi_plantings_revision(snapshot->edits)};
    *out = fwi_derived_find(snapshot->derived, cache_key);
    if (*out)
        return FW_OK;
    const fw_result result = read_chunk(snapshot, key, record != 0, scratch);
    if (result != FW_OK)
        return result;
    *out = fwi_optics_pack(snapshot, cache_key, scratch);
    return *out ? FW_OK : FW_ERROR_OUT_OF_MEMORY;
}
