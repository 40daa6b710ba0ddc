/* One number for all that a save stores of a world's description. */
#include "codec/description.h"

#include "base/error.h"
#include "base/hash.h"
#include "codec/bytes.h"

static fw_result hash_part(void *user, const char *name, const void *bytes, size_t size,
                           fw_error *error)
{
    (void)error;
    uint64_t hash = fwi_hash(fwi_hash_text(*(uint64_t *)user, name), size);
    for (fwi_reader in = {bytes, size, false}; in.left > 0;)
        hash = fwi_hash(hash, fwi_get_fixed(&in, in.left < sizeof hash ? in.left : sizeof hash));
    *(uint64_t *)user = hash;
    return FW_OK;
}

fw_result fw_description_hash(const fw_world *world, const fw_view_desc *view, uint64_t *out_hash,
                              fw_error *error)
{
    *out_hash = 0;
    if (!world)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the world is NULL");
    return fwi_description_write(world, view, &(fwi_part_sink){hash_part, out_hash}, error);
}
