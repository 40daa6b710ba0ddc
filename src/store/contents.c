#include "store/contents.h"

#include "base/error.h"
#include "codec/records.h"
#include "store/parts.h"
#include "store/store.h"

#define IDENTITY_PART "identity"

fw_result fwi_contents_write_identity(fwi_database *db, const fw_world *world, fw_error *error)
{
    const uint64_t fingerprint = fw_world_fingerprint(world);
    const uint64_t terrain = fw_world_terrain_fingerprint(world);
    if (!fingerprint || !terrain)
        return FWI_TERRAIN_FAILED(error);
    fwi_writer bytes = {.allocator = db->allocator};
    fwi_put_count(&bytes, fw_world_description(world)->generator);
    fwi_put_fixed(&bytes, fingerprint, 8);
    fwi_put_fixed(&bytes, fwi_records_lattice(world), 8);
    fwi_put_fixed(&bytes, terrain, 8);
    const fw_result result = fwi_part_put_written(db, IDENTITY_PART, &bytes, error);
    fwi_free(*db->allocator, bytes.buffer.data);
    return result;
}

fw_result fwi_contents_write(fwi_database *db, const fw_world *world, const fw_view_desc *view,
                             fw_error *error)
{
    fwi_parts_writer writer = {db, {.allocator = db->allocator}};
    fwi_key_list_add(&writer.written, &(fwi_row){FWI_PARTS, IDENTITY_PART, {0}});
    fw_result result =
        fwi_description_write(world, view, &(fwi_part_sink){fwi_parts_write, &writer}, error);
    result = fwi_parts_finish(&writer, result, error);
    return result == FW_OK ? fwi_contents_write_identity(db, world, error) : result;
}

fw_result fwi_contents_read(fwi_database *db, const fw_world_desc *host, fw_world **out_world,
                            fw_view_desc *out_view, fw_error *error)
{
    const fwi_part_source parts = fwi_parts_source(db);
    fw_error cause;
    const fw_result result = fwi_description_read(&parts, host, out_world, out_view, &cause);
    if (result == FW_OK)
        return FW_OK;
    const bool named = strncmp(cause.message, db->name, strlen(db->name)) == 0;
    return named ? FWI_FAIL(error, result, "%s", cause.message)
                 : FWI_FAIL(error, result, "%s: %s", db->name, cause.message);
}

static void no_heights(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    (void)user;
    memset(out, 0, (size_t)x->count * z->count * sizeof *out);
}

static void no_blocks(void *user, const fw_axis *x, const fw_axis *y, const fw_axis *z,
                      uint16_t *out)
{
    (void)user;
    memset(out, 0, (size_t)x->count * y->count * z->count * sizeof *out);
}

fw_result fwi_contents_read_without_host(fwi_database *db, bool no_simd, fw_world **out_world,
                                         fw_error *error)
{
    const fw_world_desc host = {.source.heights = no_heights,
                                .blocks.source.blocks = no_blocks,
                                .allocator = *db->allocator,
                                .no_simd = no_simd,
                                .undo_mb = 1};
    return fwi_contents_read(db, &host, out_world, NULL, error);
}

static fw_result read_identity(fwi_database *db, fw_save_identity *out, uint64_t *out_lattice,
                               fw_error *error)
{
    fwi_reader in;
    const fw_result result = fwi_part_peek(db, IDENTITY_PART, &in, error);
    (void)fwi_get_count(&in, UINT32_MAX); /* the description has the generator's version too */
    out->fingerprint = fwi_get_fixed(&in, 8);
    *out_lattice = fwi_get_fixed(&in, 8);
    out->terrain_fingerprint = fwi_get_fixed(&in, 8);
    return result;
}

fw_result fwi_contents_compare(fwi_database *db, const fw_world *world, fwi_likeness likeness,
                               fw_error *error)
{
    fw_save_identity stored;
    uint64_t lattice;
    const fw_result result = read_identity(db, &stored, &lattice, error);
    if (result != FW_OK)
        return result;
    if (lattice != fwi_records_lattice(world))
        return FWI_FAIL(error, FW_ERROR_MISMATCH,
                        "%s: its edits are for another kind of ground, cell size or sea level",
                        db->name);
    const fw_world_desc *desc = fw_world_description(world);
    if (likeness == FWI_SAME_LATTICE || desc->source.heights == no_heights ||
        desc->blocks.source.blocks == no_blocks)
        return FW_OK;
    if (likeness == FWI_SAME_TERRAIN) {
        const uint64_t terrain = fw_world_terrain_fingerprint(world);
        if (!terrain)
            return FWI_TERRAIN_FAILED(error);
        if (terrain == stored.terrain_fingerprint)
            return FW_OK;
    }
    const unsigned long long made = fw_world_fingerprint(world);
    if (!made)
        return FWI_TERRAIN_FAILED(error);
    if (made != stored.fingerprint)
        return FWI_FAIL(error, FW_ERROR_MISMATCH,
                        "%s: its world has the fingerprint %016llx, but this one has %016llx",
                        db->name, (unsigned long long)stored.fingerprint, made);
    return FW_OK;
}

fw_result fw_save_identify(const char *path, fw_save_identity *out_identity, fw_error *error)
{
    fwi_store store = {0};
    *out_identity = (fw_save_identity){0};
    fw_result result =
        fwi_store_open(&store, path, FWI_READ, &(fw_allocator){0}, &(fw_logger){0}, error);
    if (result == FW_OK)
        result = read_identity(&store.reader, out_identity, &(uint64_t){0}, error);
    fwi_store_close(&store);
    return result;
}
