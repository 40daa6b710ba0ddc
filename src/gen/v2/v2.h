/* Generator 2: continents that are eroded and drained (land/), and what covers them. */
#ifndef FWI_V2_H
#define FWI_V2_H

#include "gen/generator.h"
#include "gen/v2/biomes.h"
#include "gen/v2/land/geography.h"

/* fwi_generator_create(), after fwi_host_check(). */
fw_result fwi_v2_create(fw_world_desc *desc, bool simd, fwi_generator **out_generator,
                        fw_error *error);

/* The rest is for the files of this folder. */

typedef struct fwi_v2 {
    fwi_generator generator;
    const fw_world_desc *desc;
    bool simd;
    fwi_geography *geography;
    fwi_biomes biomes;
    struct fwi_v2_blocks *blocks; /* NULL on smooth ground */
} fwi_v2;

static inline const fwi_v2 *fwi_v2_of(const fwi_generator *generator)
{
    return (const fwi_v2 *)generator;
}

FWI_DECLARE_KERNEL(void, fwi_v2_paint,
                   (const fwi_v2 *v2, const fw_axis *x, const fw_axis *z, struct fwi_patch *patch));

#endif
