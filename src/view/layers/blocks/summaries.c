#include "view/layers/blocks/summaries.h"

static const fwi_quad_bounds no_bounds = {{FWI_CHUNK, FWI_CHUNK, FWI_CHUNK}, {0, 0, 0}};

static void copy_starts(const fwi_chunk_shape *shape, fwi_chunk_summary *out)
{
    out->has_starts = shape && shape->groups.starts[FWI_GROUPS] <= UINT16_MAX;
    for (unsigned n = 0; out->has_starts && n < FWI_STARTS; n++)
        out->starts[n] = (uint16_t)shape->groups.starts[fwi_group_at(n)];
}

/* A split node's own quads count too, since parallel rays may stop at it. */
static void summarise_own(const fwi_node *node, fwi_chunk_summary *out)
{
    fwi_chunk *chunk = fwi_chunk_of(node);
    const bool is_drawn = node->split < 1;
    const fwi_exposure exposure = fwi_chunk_find_exposure(node, FWI_ALL_DIRECTIONS, 0);
    out->exposure = exposure;
    out->has_caves = chunk->caves != NULL;
    out->bounds = !chunk->shape              ? no_bounds
                  : is_drawn && chunk->seams ? fwi_whole_chunk
                                             : chunk->shape->groups.all;
    out->filled_children = out->exposed_children = out->depth = 0;
    out->is_filled = fwi_chunk_has_quads(node) || (is_drawn && chunk->seams);
    out->is_exposed = (fwi_chunk_has_quads(node) && (exposure.is_in_sight || node->split > 0)) ||
                      (is_drawn && exposure.caps);
    if (is_drawn)
        chunk->drawn_stacks = chunk->shape ? chunk->shape->stacks : (fwi_stacks){0};
    else
        memset(&chunk->drawn_stacks, 0xff, sizeof chunk->drawn_stacks);
}

static void add_bounds(fwi_quad_bounds *to, const fwi_quad_bounds *child, unsigned octant)
{
    for (unsigned k = 0; child->low[0] <= child->high[0] && k < 3; k++) {
        const unsigned first = octant & fwi_octant_bit(k) ? FWI_OCTANT : 0;
        to->low[k] = (uint8_t)fwi_minu(to->low[k], first + child->low[k] / 2u);
        to->high[k] = (uint8_t)fwi_maxu(to->high[k], first + (child->high[k] + 1u) / 2);
    }
}

/* A bit for each pair of layers that are both opaque. */
static uint32_t halve(uint32_t layers)
{
    layers = layers & layers >> 1 & 0x55555555;
    layers = (layers | layers >> 1) & 0x33333333;
    layers = (layers | layers >> 2) & 0x0f0f0f0f;
    layers = (layers | layers >> 4) & 0x00ff00ff;
    return (layers | layers >> 8) & 0xffff;
}

/* Clears the layers of an octant that are not opaque in the child that fills it. */
static void limit_stacks(fwi_stacks *to, const fwi_stacks *child, unsigned octant)
{
    const unsigned half = FWI_STACKS / 2, shift = octant & fwi_octant_bit(1) ? FWI_OCTANT : 0;
    const unsigned left = octant & fwi_octant_bit(0) ? half : 0;
    const unsigned top = octant & fwi_octant_bit(2) ? half : 0;
    for (size_t z = 0; z < half; z++) {
        for (size_t x = 0; x < half; x++) {
            const uint32_t *north = &child->layers[2 * z][2 * x];
            const uint32_t *south = &child->layers[2 * z + 1][2 * x];
            const uint32_t gaps = halve(north[0] & north[1] & south[0] & south[1]) ^ 0xffff;
            to->layers[top + z][left + x] &= ~(gaps << shift);
        }
    }
}

/* The longest run of layers, and the highest of those that are as long. */
static fwi_pillar find_pillar(uint32_t layers)
{
    unsigned low = 0, length = layers != 0;
    for (; layers & layers >> 1; layers &= layers >> 1)
        length++;
    for (; layers > 1; layers >>= 1)
        low++;
    return (fwi_pillar){(uint8_t)low, (uint8_t)(low + length)};
}

static void gather(fwi_node *node)
{
    fwi_chunk *chunk = fwi_chunk_of(node);
    fwi_chunk_summary *summary = fwi_summary_of(node);
    summarise_own(node, summary);
    for (unsigned i = 0; node->split > 0 && i < FWI_OCTANTS; i++) {
        const fwi_node *child = &node->children[i];
        const fwi_chunk_summary *part = fwi_summary_of(child);
        add_bounds(&summary->bounds, &part->bounds, i);
        summary->filled_children |= (uint8_t)(part->is_filled << i);
        summary->exposed_children |= (uint8_t)(part->is_exposed << i);
        summary->depth = (uint8_t)fwi_maxu(summary->depth, part->depth + 1u);
        limit_stacks(&chunk->drawn_stacks, &fwi_chunk_of(child)->drawn_stacks, i);
        chunk->reached |= fwi_chunk_of(child)->reached;
    }
    summary->is_filled |= summary->filled_children != 0;
    summary->is_exposed |= summary->exposed_children != 0;
    for (int z = 0; z < FWI_STACKS; z++)
        for (int x = 0; x < FWI_STACKS; x++)
            summary->pillars[z][x] = find_pillar(chunk->drawn_stacks.layers[z][x]);
}

/* Returns whether anything changed that the node's parent reads. Few changes reach far up. */
static bool summarise(fwi_node *node, uint32_t revision, bool is_new, bool *hiding_changed)
{
    if (!is_new && !fwi_is_later(node->subtree_revision, revision))
        return false;
    is_new |= fwi_is_later(node->split_revision, revision);
    const bool is_redrawn = is_new || fwi_is_later(node->piece_revision, revision);
    bool is_due = is_redrawn;
    for (unsigned i = 0; node->split > 0 && i < FWI_OCTANTS; i++)
        FWI_PREFETCH_LINE(&node->children[i].subtree_revision);
    for (unsigned i = 0; node->split > 0 && i < FWI_OCTANTS; i++)
        is_due |= summarise(&node->children[i], revision, is_new, hiding_changed);
    if (!is_due)
        return false;

    const fwi_chunk *chunk = fwi_chunk_of(node);
    const fwi_chunk_summary *summary = fwi_summary_of(node), before = *summary;
    const fwi_stacks stacks = chunk->drawn_stacks;
    const uint8_t reached = chunk->reached;
    if (is_redrawn)
        copy_starts(chunk->shape, fwi_summary_of(node));
    gather(node);
    const bool is_hidden = chunk->awaits & ~chunk->reached;
    *hiding_changed |= is_hidden != node->piece.is_hidden;
    node->piece.is_hidden = is_hidden;
    return is_redrawn || reached != chunk->reached || before.depth != summary->depth ||
           before.is_filled != summary->is_filled || before.is_exposed != summary->is_exposed ||
           memcmp(&before.bounds, &summary->bounds, sizeof before.bounds) != 0 ||
           memcmp(&stacks, &chunk->drawn_stacks, sizeof stacks) != 0;
}

bool fwi_summaries_follow(const fwi_layer *layer, uint32_t revision)
{
    bool changed = false;
    FWI_EACH_READY_ROOT(layer, root)
    summarise(root, revision, false, &changed);
    return changed;
}
