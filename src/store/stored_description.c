#include "store/stored_description.h"

#include "base/error.h"

#define IDENTITY_PART "identity"

static fw_result write_identity(const fw_world *world, const fwi_part_sink *sink, fw_error *error)
{
    const uint64_t fingerprint = fw_world_fingerprint(world);
    const uint64_t terrain = fw_world_terrain_fingerprint(world);
    if (!fingerprint || !terrain)
        return FWI_GENERATOR_FAILED(world, error);
    const fw_world_desc *desc = fw_world_description(world);
    fwi_writer bytes = {.allocator = &desc->allocator};
    fwi_put_count(&bytes, desc->generator);
    fwi_put_fixed(&bytes, fingerprint, 8);
    fwi_put_fixed(&bytes, fwi_records_lattice(world), 8);
    fwi_put_fixed(&bytes, terrain, 8);
    const fw_result result =
        bytes.failed ? FWI_NO_MEMORY(error, "the save")
                     : sink->write(sink->user, IDENTITY_PART, bytes.buffer.data, bytes.size, error);
    fwi_free(desc->allocator, bytes.buffer.data);
    return result;
}

fw_result fwi_stored_identity_put(fwi_connection c, const fw_world *world, fw_error *error)
{
    return write_identity(world, &(fwi_part_sink){c.methods->put_part, c.self}, error);
}

typedef struct described {
    const fw_world *world;
    const fw_view_desc *view;
} described;

static fw_result write_parts(void *user, const fwi_part_sink *sink, fw_error *error)
{
    const described *d = user;
    const fw_result result = fwi_description_write(d->world, d->view, sink, error);
    return result == FW_OK ? write_identity(d->world, sink, error) : result;
}

fw_result fwi_stored_description_put(fwi_connection c, const fw_world *world,
                                     const fw_view_desc *view, fw_error *error)
{
    return c.methods->replace_description(c.self, write_parts, &(described){world, view}, error);
}

fw_result fwi_stored_world_create(fwi_connection c, const fw_world_desc *host, fw_world **out_world,
                                  fw_view_desc *out_view, fw_error *error)
{
    const fwi_part_source parts = c.methods->part_source(c.self);
    fw_error cause;
    const fw_result result = fwi_description_read(&parts, host, out_world, out_view, &cause);
    if (result == FW_OK)
        return FW_OK;
    const bool named = strncmp(cause.message, c.name, strlen(c.name)) == 0;
    return named ? FWI_FAIL(error, result, "%s", cause.message)
                 : FWI_FAIL(error, result, "%s: %s", c.name, cause.message);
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

static bool no_decoration(void *user, fw_decoration *box)
{
    (void)user, (void)box;
    return true;
}

fw_result fwi_stored_world_create_without_host(fwi_connection c, bool no_simd, fw_world **out_world,
                                               fw_error *error)
{
    const fw_world_desc host = {.source.heights = no_heights,
                                .blocks.source.blocks = no_blocks,
                                .blocks.decorator.decorate = no_decoration,
                                .allocator = *c.allocator,
                                .no_simd = no_simd,
                                .undo_mb = 1};
    return fwi_stored_world_create(c, &host, out_world, NULL, error);
}

static fw_result read_identity(fwi_connection c, fw_save_identity *out, uint64_t *out_lattice,
                               fw_error *error)
{
    fwi_reader in;
    const fw_result result = c.methods->get_part(c.self, IDENTITY_PART, &in, error);
    (void)fwi_get_count(&in, UINT32_MAX); /* the description has the generator's version too */
    out->fingerprint = fwi_get_fixed(&in, 8);
    *out_lattice = fwi_get_fixed(&in, 8);
    out->terrain_fingerprint = fwi_get_fixed(&in, 8);
    return result;
}

fw_result fwi_stored_world_compare(fwi_connection c, const fw_world *world, fwi_world_match match,
                                   fw_error *error)
{
    fw_save_identity stored;
    uint64_t lattice;
    const fw_result result = read_identity(c, &stored, &lattice, error);
    if (result != FW_OK)
        return result;
    if (lattice != fwi_records_lattice(world))
        return FWI_FAIL(error, FW_ERROR_MISMATCH,
                        "%s: its edits are for another kind of ground, cell size or sea level",
                        c.name);
    const fw_world_desc *desc = fw_world_description(world);
    if (match == FWI_SAME_LATTICE || desc->source.heights == no_heights ||
        desc->blocks.source.blocks == no_blocks || desc->blocks.decorator.decorate == no_decoration)
        return FW_OK;
    if (match == FWI_SAME_TERRAIN) {
        const uint64_t terrain = fw_world_terrain_fingerprint(world);
        if (!terrain)
            return FWI_GENERATOR_FAILED(world, error);
        if (terrain == stored.terrain_fingerprint)
            return FW_OK;
    }
    const unsigned long long made = fw_world_fingerprint(world);
    if (!made)
        return FWI_GENERATOR_FAILED(world, error);
    if (made != stored.fingerprint)
        return FWI_FAIL(error, FW_ERROR_MISMATCH,
                        "%s: its world has the fingerprint %016llx, but this one has %016llx",
                        c.name, (unsigned long long)stored.fingerprint, made);
    return FW_OK;
}

fw_result fwi_stored_identity_get(fwi_connection c, fw_save_identity *out, fw_error *error)
{
    return read_identity(c, out, &(uint64_t){0}, error);
}
