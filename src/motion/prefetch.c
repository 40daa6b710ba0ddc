#include "motion/prefetch.h"

#include "motion/collider.h"

/* An entry that a step reads, and where in its contents. */
typedef struct expected_read {
    fwi_cache_entry *const *bucket;
    size_t offsets[2];
} expected_read;

enum { MOST_READS = 3 };

static inline int expect_reads(const fw_collider *c, fw_vec3 feet, expected_read out[MOST_READS])
{
    int count = 0;
    if (c->has_props) {
        const fwi_entry_key key = {fwi_floor(feet.x) >> FWI_ENTRY_SHIFT,
                                   fwi_floor(feet.z) >> FWI_ENTRY_SHIFT, 0, FWI_ENTRY_PROPS};
        out[count++] = (expected_read){fwi_bucket_of(c, key), {0, 0}};
    }
    const int64_t x = fwi_floor(feet.x / c->cell_x), z = fwi_floor(feet.z / c->cell_z);
    fwi_entry_key key = {x >> FWI_ENTRY_SHIFT, z >> FWI_ENTRY_SHIFT, 0, FWI_ENTRY_GROUND};
    if (c->has_blocks) {
        const size_t column = (size_t)(fwi_in_entry(z) * FWI_ENTRY_SIDE + fwi_in_entry(x));
        const size_t offset =
            offsetof(fwi_cached_blocks, columns) + column * sizeof(fwi_block_bits);
        key.kind = FWI_ENTRY_BLOCKS;
        for (int i = 0; i < 2; i++) { /* under its feet, and at its head */
            key.y = (int32_t)((fwi_floor(feet.y) - c->base - 1 + (i ? 3 : 0)) >> FWI_ENTRY_SHIFT);
            out[count++] = (expected_read){fwi_bucket_of(c, key), {0, offset}};
        }
        return count;
    }
    const size_t corner = (size_t)(fwi_in_entry(z) * FWI_ENTRY_PITCH + fwi_in_entry(x));
    const size_t offset = offsetof(fwi_cached_ground, heights) + corner * sizeof(float);
    out[count++] =
        (expected_read){fwi_bucket_of(c, key), {offset, offset + FWI_ENTRY_PITCH * sizeof(float)}};
    key = (fwi_entry_key){fwi_floor(feet.x / c->trunk_side), fwi_floor(feet.z / c->trunk_side), 0,
                          FWI_ENTRY_TRUNKS};
    out[count++] = (expected_read){fwi_bucket_of(c, key), {0, 64}};
    return count;
}

void fwi_collider_prefetch(const fw_collider *collider, fw_vec3 later, fw_vec3 soon)
{
    expected_read reads[MOST_READS];
    for (int i = 0, count = expect_reads(collider, later, reads); i < count; i++)
        FWI_PREFETCH_LINE(reads[i].bucket);
    for (int i = 0, count = expect_reads(collider, soon, reads); i < count; i++) {
        /* It may be another entry of the bucket, and smaller, so the addresses are only numbers. */
        const uintptr_t entry = (uintptr_t)*reads[i].bucket,
                        contents = entry + sizeof(fwi_cache_entry);
        const uintptr_t lines[] = {entry, contents + reads[i].offsets[0],
                                   contents + reads[i].offsets[1]};
        for (size_t k = 0; entry && k < FWI_COUNT(lines); k++)
            FWI_PREFETCH_LINE((const void *)lines[k]); /* NOLINT(performance-no-int-to-ptr) */
    }
}
