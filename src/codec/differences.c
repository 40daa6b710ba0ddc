#include "codec/differences.h"

#include "base/hash.h"
#include "codec/records.h"
#include "world/blocks/blocks.h"
#include "world/edits/coarse_cell.h"
#include "world/edits/plots.h"
#include "world/materials/material_table.h"

enum { CHECK_BYTES = 2, MOST_WORDS = 1 << 24 };

static uint64_t check_of(const fwi_words *words)
{
    uint64_t sum = 0;
    for (uint32_t n = 0; n < fwi_words_count(words); n++)
        sum += fwi_mix(words->at[n] + n + 1);
    return sum & ((1 << 8 * CHECK_BYTES) - 1);
}

/* `next` is the place after the last run that was added. */
static void write_entry(fwi_record_key key, const uint64_t *words, uint32_t *next, fwi_writer *out)
{
    if (key.kind == FWI_TREE_RECORD) {
        for (int i = 0; i < (fwi_is_planted(*words) ? FWI_PLANTING_WORDS : 1); i++)
            fwi_put_fixed(out, words[i], sizeof *words);
        return;
    }
    const uint32_t first = fwi_run_first(*words), last = fwi_run_last(*words);
    fwi_put_count(out, 2 * (first - *next) + (last > first));
    if (last > first)
        fwi_put_count(out, last - first);
    if (fwi_kind_is_on_lattice(key.kind))
        fwi_put_fixed(out, *words, sizeof(float));
    else
        fwi_put_count(out, (uint32_t)*words);
    *next = last + 1;
}

bool fwi_difference_write(const fwi_record *now, const fwi_words *before, fwi_writer *out)
{
    if (fwi_kind_is_data(now->key.kind)) { /* it replaces what was there */
        fwi_data_record_write(now->words, out);
        return !fwi_words_are_equal(before, now->words);
    }
    fwi_difference d = {before, now->words, .stride = fwi_entry_words(now->key)};
    bool differs = false;
    for (uint32_t next = 0; fwi_difference_next(&d); differs = true) {
        fwi_put_count(out, d.kept / d.stride + 1);
        fwi_put_count(out, d.dropped / d.stride);
        fwi_put_count(out, d.added / d.stride);
        for (uint32_t n = d.after - d.added; n < d.after; n += d.stride)
            write_entry(now->key, &now->words->at[n], &next, out);
    }
    fwi_put_count(out, 0);
    fwi_put_fixed(out, check_of(now->words), CHECK_BYTES);
    return differs;
}

static bool read_entry(const fw_world *world, fwi_record_key key, fwi_reader *in, uint32_t *next,
                       uint64_t *out)
{
    if (key.kind == FWI_TREE_RECORD) {
        for (int i = 0; i < FWI_PLANTING_WORDS; i++)
            out[i] = i == 0 || fwi_is_planted(*out) ? fwi_get_fixed(in, sizeof *out) : 0;
        fwi_planting p;
        memcpy(&p, out, sizeof p);
        return !fwi_is_planted(p.id) ||
               (fwi_planting_fits(&p, key) && p.species < world->flora->species_count &&
                p.scale <= world->flora->species[p.species].desc->max_scale);
    }
    const uint32_t head = (uint32_t)fwi_get_count(in, 2 * FWI_CHUNK_BLOCKS),
                   first = *next + head / 2;
    const uint32_t last = first + (head & 1 ? (uint32_t)fwi_get_count(in, FWI_CHUNK_BLOCKS) : 0);
    const uint32_t value =
        (uint32_t)(fwi_kind_is_on_lattice(key.kind) ? fwi_get_fixed(in, sizeof(float))
                                                    : fwi_get_count(in, UINT32_MAX));
    *next = last + 1;
    *out = fwi_run(first, last, value);
    if (key.kind == FWI_CANOPY_RECORD)
        return last < FWI_CHUNK * FWI_CHUNK && value != FWI_UNEDITED;
    if (key.kind == FWI_PAINT_RECORD)
        return last < FWI_CHUNK * FWI_CHUNK && fwi_blend_is_valid(value, world->materials->count);
    if (fwi_kind_holds_heights(key.kind))
        return last < FWI_CHUNK * FWI_CHUNK && fabsf(fwi_run_height(*out)) <= FW_MAX_HEIGHT;
    return last < FWI_CHUNK_BLOCKS && fwi_coarse_is_valid(value, key.level) &&
           ((uint16_t)value == FW_NO_BLOCK || fwi_registry_has(world->registry, (uint16_t)value));
}

/* With no `out` it only counts the words. */
static uint32_t apply(const fw_world *world, const fwi_record *before, fwi_reader *in,
                      uint64_t *out)
{
    const uint32_t stride = fwi_entry_words(before->key), total = fwi_words_count(before->words);
    const bool holds_any = before->key.level < fwi_content_levels(before->key);
    uint32_t used = 0, count = 0, next = 0;
    for (bool last = false; !last;) {
        const uint32_t head = (uint32_t)fwi_get_count(in, (total - used) / stride + 1);
        const uint32_t kept = head ? (head - 1) * stride : total - used;
        if (out && kept)
            memcpy(&out[count], &before->words->at[used], kept * sizeof *out);
        count += kept;
        used += kept;
        last = head == 0;
        used += last ? 0 : (uint32_t)fwi_get_count(in, (total - used) / stride) * stride;
        uint64_t added = last ? 0 : fwi_get_count(in, holds_any ? MOST_WORDS : 0);
        for (uint64_t entry[FWI_PLANTING_WORDS]; added > 0 && !in->failed; added--, count += stride)
            in->failed |= !read_entry(world, before->key, in, &next, out ? &out[count] : entry) ||
                          count > MOST_WORDS;
    }
    return count;
}

static bool ascends(fwi_record_key key, const fwi_words *words)
{
    const uint32_t stride = fwi_entry_words(key);
    for (uint32_t n = stride; n < fwi_words_count(words); n += stride) {
        const uint64_t a = words->at[n - stride], b = words->at[n];
        if (key.kind == FWI_TREE_RECORD ? a >= b : fwi_run_last(a) >= fwi_run_first(b))
            return false;
    }
    return true;
}

fw_result fwi_difference_read(const fw_world *world, const fwi_record *before, fwi_reader *in,
                              fwi_words **out)
{
    if (fwi_kind_is_data(before->key.kind)) {
        if (!fwi_data_record_read(world, before->key, in, out))
            return FW_ERROR_OUT_OF_MEMORY;
        return in->failed ? FW_ERROR_FORMAT : FW_OK;
    }
    fwi_reader again = *in;
    const uint32_t count = apply(world, before, in, NULL);
    const uint64_t check = fwi_get_fixed(in, CHECK_BYTES);
    *out = count && !in->failed ? fwi_words_create(&world->desc->allocator, count) : NULL;
    if (in->failed || (count && !*out))
        return in->failed ? FW_ERROR_FORMAT : FW_ERROR_OUT_OF_MEMORY;
    if (*out)
        (*out)->count = apply(world, before, &again, (*out)->at);
    if (check == check_of(*out) && ascends(before->key, *out))
        return FW_OK;
    fwi_words_release(&world->desc->allocator, *out);
    *out = NULL;
    return FW_ERROR_MISMATCH;
}
