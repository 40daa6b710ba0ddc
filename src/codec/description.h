/* A world's description as named parts of bytes, from which any machine makes the same world. */
#ifndef FWI_DESCRIPTION_H
#define FWI_DESCRIPTION_H

#include <farwood/view.h>

#include "base/export.h"

typedef struct fwi_part_sink {
    fw_result (*write)(void *user, const char *name, const void *bytes, size_t size,
                       fw_error *error);
    void *user;
} fwi_part_sink;

typedef struct fwi_part_source {
    /* Fails if there is no such part. */
    fw_result (*size)(void *user, const char *name, uint64_t *out_size, fw_error *error);
    /* Reads the whole part, whose size the function above gave. */
    fw_result (*read)(void *user, const char *name, void *out, size_t size, fw_error *error);
    void *user;
} fwi_part_source;

/* docs/formats/description.md specifies the parts. These limit a part's bytes and its name. */
enum { FWI_MAX_PART_BYTES = 64 << 20, FWI_MAX_PART_NAME = 47 };

/*
 * Writes the description, without edits, hooks and workers. The same world always gives the same
 * parts. `view` may be NULL.
 */
FWI_EXPORT fw_result fwi_description_write(const fw_world *world, const fw_view_desc *view,
                                           const fwi_part_sink *sink, fw_error *error);

/*
 * Creates the world. `host` gives what is not stored: allocator, logger, no_simd, the budgets of
 * edits, and the two callbacks for terrain. `host` and `out_view` may be NULL. On failure
 * `*out_world` is NULL; bad bytes give FW_ERROR_FORMAT, and a missing callback
 * FW_ERROR_INVALID_ARGUMENT.
 */
FWI_EXPORT fw_result fwi_description_read(const fwi_part_source *source, const fw_world_desc *host,
                                          fw_world **out_world, fw_view_desc *out_view,
                                          fw_error *error);

#endif
