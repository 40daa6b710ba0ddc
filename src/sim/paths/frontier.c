#include "sim/paths/frontier.h"

enum { INDEXED_PER_STEP = 1024, INDEXED_PER_WORK = 32 };

static uint32_t *slot_of_node(const fwi_frontier *f, uint64_t key)
{
    const uint32_t mask = (1u << f->slot_bits) - 1;
    uint32_t at = (uint32_t)((key ^ key >> 29) * 0x9e3779b97f4a7c15u >> (64 - f->slot_bits));
    while (f->slots[at] && fwi_frontier_node(f, f->slots[at] - 1)->key != key)
        at = (at + 1) & mask;
    return &f->slots[at];
}

static bool replace_slots(fwi_frontier *f, const fw_allocator *allocator, uint32_t bits)
{
    uint32_t *slots = fwi_alloc_zeroed(allocator, sizeof *slots << bits);
    if (!slots)
        return false;
    fwi_free(*allocator, f->slots);
    f->slots = slots;
    f->slot_bits = bits;
    f->unindexed = f->count;
    return true;
}

static void index_nodes(fwi_frontier *f, uint32_t most)
{
    for (; most > 0 && f->unindexed > 0; most--, f->unindexed--)
        *slot_of_node(f, fwi_frontier_node(f, f->unindexed - 1)->key) = f->unindexed;
}

bool fwi_frontier_reserve(fwi_frontier *f, const fw_allocator *allocator, uint32_t more)
{
    const size_t count = (size_t)f->count + more;
    if (!fwi_reserve(allocator, &f->nodes, count * sizeof(fwi_path_node)) ||
        !fwi_heap_reserve(&f->open, allocator, more))
        return false;
    uint32_t bits = f->slot_bits;
    while ((size_t)1 << bits < 2 * count)
        bits++;
    if (bits != f->slot_bits && !replace_slots(f, allocator, bits))
        return false;
    index_nodes(f, f->unindexed);
    return true;
}

bool fwi_frontier_needs_growing(const fwi_frontier *f, uint32_t more)
{
    return f->unindexed > 0 || (f->count > INDEXED_PER_STEP &&
                                (size_t)1 << f->slot_bits < 2 * ((size_t)f->count + more));
}

uint32_t fwi_frontier_grow(fwi_frontier *f, const fw_allocator *allocator)
{
    if (f->unindexed == 0 && !replace_slots(f, allocator, f->slot_bits + 1))
        return 0;
    index_nodes(f, INDEXED_PER_STEP);
    return INDEXED_PER_STEP / INDEXED_PER_WORK;
}

const fwi_path_node *fwi_frontier_find(const fwi_frontier *f, uint64_t key)
{
    const uint32_t slot = f->count ? *slot_of_node(f, key) : 0;
    return slot ? fwi_frontier_node(f, slot - 1) : NULL;
}

uint32_t fwi_frontier_offer(fwi_frontier *f, uint64_t key, const fwi_path_edge *edge,
                            uint32_t parent, float cost)
{
    uint32_t *slot = slot_of_node(f, key);
    fwi_path_node *node = fwi_frontier_node(f, *slot ? *slot - 1 : f->count);
    if (!*slot)
        *slot = ++f->count;
    else if (node->closed || node->cost <= cost)
        return UINT32_MAX;
    *node = (fwi_path_node){.key = key,
                            .y = edge->to.y,
                            .x = (float)(edge->to.x - f->origin_x),
                            .z = (float)(edge->to.z - f->origin_z),
                            .cost = cost,
                            .parent = parent & 0xfffffff,
                            .move = edge->move & 7};
    return *slot - 1;
}

bool fwi_frontier_peek(fwi_frontier *f, uint32_t *out_index)
{
    for (; f->open.count; fwi_heap_pop(&f->open)) {
        *out_index = fwi_heap_first(&f->open);
        if (!fwi_frontier_node(f, *out_index)->closed)
            return true;
    }
    return false;
}

size_t fwi_frontier_bytes(const fwi_frontier *f)
{
    return f->nodes.size + f->open.entries.size + (sizeof *f->slots << f->slot_bits);
}

void fwi_frontier_free(fwi_frontier *f, fw_allocator allocator)
{
    fwi_free(allocator, f->nodes.data);
    fwi_free(allocator, f->slots);
    fwi_free(allocator, f->open.entries.data);
    *f = (fwi_frontier){0};
}
