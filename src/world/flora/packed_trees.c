#include "world/flora/packed_trees.h"

#include "base/maths.h"
#include "base/memory.h"

/* Where each field of listed_trees.c starts. */
static const unsigned starts[FWI_TREE_FIELDS + 1] = {0, 13, 26, 39, 45, 53, 64};

static uint64_t low_bits(uint64_t word, unsigned count)
{
    return word & ((UINT64_C(1) << count) - 1);
}

static uint32_t field_of(uint64_t word, int field)
{
    return (uint32_t)low_bits(word >> starts[field], starts[field + 1] - starts[field]);
}

static uint32_t count_blocks(const fwi_packed_trees *words)
{
    return (words->count + FWI_TREE_BATCH - 1) / FWI_TREE_BATCH;
}

static uint32_t size_of_block(const fwi_packed_trees *words, uint32_t block)
{
    return fwi_minu(words->count - block * FWI_TREE_BATCH, FWI_TREE_BATCH);
}

bool fwi_packed_trees_init(fwi_packed_trees *words, uint32_t count, const fw_allocator *allocator)
{
    words->count = count;
    words->blocks = fwi_alloc_zeroed(allocator, count_blocks(words) * sizeof *words->blocks);
    for (uint32_t b = 0; words->blocks && b < count_blocks(words); b++) {
        words->blocks[b].bits =
            fwi_alloc_zeroed(allocator, size_of_block(words, b) * sizeof(uint64_t));
        if (!words->blocks[b].bits)
            return false;
    }
    return words->blocks != NULL;
}

static void measure(fwi_tree_batch *block, uint32_t count)
{
    for (int field = 0; field < FWI_TREE_FIELDS; field++) {
        uint32_t least = UINT32_MAX, most = 0;
        for (uint32_t i = 0; i < count; i++) {
            least = fwi_minu(least, field_of(block->bits[i], field));
            most = fwi_maxu(most, field_of(block->bits[i], field));
        }
        block->least |= (uint64_t)least << starts[field];
        for (uint32_t range = most - least; range; range /= 2, block->width++)
            block->widths[field]++;
    }
}

static bool pack_block(fwi_tree_batch *block, uint32_t count, const fw_allocator *allocator)
{
    measure(block, count);
    uint64_t *bits =
        fwi_alloc_zeroed(allocator, ((size_t)count * block->width / 64 + 2) * sizeof *bits);
    if (!bits)
        return false;
    for (size_t i = 0, at = 0; i < count; i++, at += block->width) {
        uint64_t packed = 0;
        for (int field = FWI_TREE_FIELDS; field-- > 0;)
            packed =
                packed << block->widths[field] | field_of(block->bits[i] - block->least, field);
        bits[at / 64] |= packed << at % 64;
        bits[at / 64 + 1] |= packed >> 1 >> (63 - at % 64);
    }
    fwi_free(*allocator, block->bits);
    block->bits = bits;
    return true;
}

bool fwi_packed_trees_pack(const fwi_packed_trees *words, const fw_allocator *allocator)
{
    for (uint32_t b = 0; b < count_blocks(words); b++)
        if (!pack_block(&words->blocks[b], size_of_block(words, b), allocator))
            return false;
    return true;
}

uint64_t fwi_packed_tree(const fwi_packed_trees *words, uint32_t index)
{
    const fwi_tree_batch *block = &words->blocks[index / FWI_TREE_BATCH];
    const size_t at = (size_t)(index % FWI_TREE_BATCH) * block->width;
    const uint64_t *pair = &block->bits[at / 64];
    uint64_t packed = pair[0] >> at % 64 | pair[1] << 1 << (63 - at % 64), word = block->least;
    for (int field = 0; field < FWI_TREE_FIELDS; packed >>= block->widths[field++])
        word += low_bits(packed, block->widths[field]) << starts[field];
    return word;
}

void fwi_packed_trees_free(const fwi_packed_trees *words, const fw_allocator *allocator)
{
    for (uint32_t b = 0; words->blocks && b < count_blocks(words); b++)
        fwi_free(*allocator, words->blocks[b].bits);
    fwi_free(*allocator, words->blocks);
}
