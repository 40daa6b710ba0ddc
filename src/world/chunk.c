#include "world/chunk.h"

#include "base/memory.h"

enum { LARGEST_PALETTE = 256 };

/* `count` if it is not there. */
static uint32_t index_in(const uint16_t *palette, uint32_t count, uint16_t block)
{
    uint32_t index = 0;
    while (index < count && palette[index] != block)
        index++;
    return index;
}

static void store(fwi_chunk *chunk, uint32_t place, uint32_t index)
{
    const uint32_t bit = place * chunk->bits, mask = ((1u << chunk->bits) - 1) << bit % 32;
    chunk->words[bit / 32] = (chunk->words[bit / 32] & ~mask) | index << bit % 32;
}

static uint32_t index_at(const fwi_chunk *chunk, uint32_t place)
{
    const uint32_t bit = place * chunk->bits;
    return chunk->words[bit / 32] >> bit % 32 & ((1u << chunk->bits) - 1);
}

/* Packs it anew, without the blocks that are no longer in it, and with one more. */
static bool repack(fwi_chunk *chunk, const fw_allocator *allocator, uint16_t block)
{
    bool used[LARGEST_PALETTE] = {0};
    for (uint32_t place = 0; chunk->words && place < FWI_CHUNK_BLOCKS; place++)
        used[index_at(chunk, place)] = true;
    uint16_t palette[LARGEST_PALETTE + 1] = {chunk->uniform}, renamed[LARGEST_PALETTE] = {0};
    uint16_t count = !chunk->words;
    for (uint32_t index = 0; index < chunk->palette_count; index++) {
        if (used[index]) {
            renamed[index] = count;
            palette[count++] = fwi_chunk_palette(chunk)[index];
        }
    }
    palette[count++] = block;

    fwi_chunk packed = {.bits = 1, .palette_count = count};
    while (count > 1 << packed.bits)
        packed.bits = (uint8_t)(2 * packed.bits);
    const bool direct = packed.bits == 16;
    packed.words = fwi_alloc_zeroed(allocator, FWI_CHUNK_BLOCKS / 8 * packed.bits +
                                                   (direct ? 0 : sizeof *palette << packed.bits));
    if (!packed.words)
        return false;
    if (!direct)
        memcpy(fwi_chunk_palette(&packed), palette, count * sizeof *palette);
    for (uint32_t place = 0; chunk->words && place < FWI_CHUNK_BLOCKS; place++) {
        const uint16_t index = renamed[index_at(chunk, place)];
        store(&packed, place, direct ? palette[index] : index);
    }
    fwi_free(*allocator, chunk->words);
    *chunk = packed;
    return true;
}

bool fwi_chunk_admit(fwi_chunk *chunk, const fw_allocator *allocator, uint16_t block)
{
    if (!chunk->words)
        return block == chunk->uniform || repack(chunk, allocator, block);
    const uint32_t count = chunk->palette_count;
    if (chunk->bits == 16 || index_in(fwi_chunk_palette(chunk), count, block) < count)
        return true;
    if (count == 1u << chunk->bits)
        return repack(chunk, allocator, block);
    fwi_chunk_palette(chunk)[chunk->palette_count++] = block;
    return true;
}

void fwi_chunk_set(fwi_chunk *chunk, uint32_t first, uint32_t count, uint16_t block)
{
    if (!chunk->words)
        return;
    const uint32_t index =
        chunk->bits == 16 ? block : index_in(fwi_chunk_palette(chunk), chunk->palette_count, block);
    for (uint32_t place = first; place < first + count; place++)
        store(chunk, place, index);
}

void fwi_chunk_reset(fwi_chunk *chunk, const fw_allocator *allocator, uint16_t block)
{
    fwi_free(*allocator, chunk->words);
    *chunk = (fwi_chunk){.uniform = block};
}
