#include "view/layers/tile_tree.h"

#include "view/layers/seams.h"

static fwi_tile_entry *entry_at(const fwi_tile_tree *tree, uint32_t index)
{
    return (fwi_tile_entry *)tree->entries.data + index;
}

static uint32_t take_four(fwi_tile_tree *tree)
{
    uint32_t first = tree->first_free;
    if (first) {
        tree->first_free = entry_at(tree, first)->children;
    } else {
        first = tree->count;
        tree->count += 4;
    }
    memset(entry_at(tree, first), 0, 4 * sizeof(fwi_tile_entry));
    return first;
}

static void free_children(fwi_tile_tree *tree, fwi_tile_entry *entry)
{
    const uint32_t first = entry->children;
    if (!first)
        return;
    for (uint32_t i = 0; i < 4; i++)
        free_children(tree, entry_at(tree, first + i));
    entry_at(tree, first)->children = tree->first_free;
    tree->first_free = first;
    entry->children = 0;
}

/* Sets the quarter of a parent's floors that its child `i` covers. */
static void merge_floors(const fwi_floors *child, uint32_t i, fwi_floors *parent)
{
    enum { HALF = FWI_TILE_FLOORS / 2 };
    for (size_t z = 0; z < HALF; z++) {
        const float *north = child->heights[2 * z], *south = child->heights[2 * z + 1];
        for (size_t x = 0; x < HALF; x++)
            parent->heights[z + (size_t)(i >> 1) * HALF][x + (size_t)(i & 1) * HALF] = fwi_minf(
                fwi_minf(north[2 * x], north[2 * x + 1]), fwi_minf(south[2 * x], south[2 * x + 1]));
    }
}

/* The morph of an entry's children is its own `split`, so their surfaces change with that. */
static void set_split(fwi_tile_tree *tree, fwi_tile_entry *entry, float split)
{
    for (uint32_t i = 0; split < 1 && i < 4; i++)
        entry_at(tree, entry->children + i)->revision = tree->revision;
    entry->split = split;
    entry->revision = tree->revision;
}

/* For a node that has not changed, but below which morphs may have gone on. */
static void copy_morphs(fwi_tile_tree *tree, const fwi_node *node, uint32_t index)
{
    fwi_tile_entry *entry = entry_at(tree, index);
    if (!entry->children || (int32_t)(node->subtree_revision - tree->layer_revision) <= 0)
        return;
    set_split(tree, entry, node->split);
    for (uint32_t i = 0; i < 4; i++)
        copy_morphs(tree, &node->children[i], entry->children + i);
}

static void copy_node(fwi_tile_tree *tree, fwi_node *node, uint32_t index)
{
    const fwi_tile *tile = node->piece.data;
    const uint32_t rings = fwi_skirt_rings(node);
    fwi_tile_entry *entry = entry_at(tree, index);
    fwi_floors *floors = (fwi_floors *)tree->floors.data;
    node->changed = false;
    *entry = (fwi_tile_entry){.min_y = tile->min_y - tile->skirt_depth[rings],
                              .max_y = tile->max_y,
                              .error = node->piece.error,
                              .children = entry->children,
                              .mesh = node->mesh_id,
                              .index_count = tile->index_count[rings],
                              .revision = tree->revision};
    if (node->split == 0) {
        free_children(tree, entry);
        floors[index] = tile->floors;
        return;
    }

    const bool is_new = !entry->children;
    entry->children = is_new ? take_four(tree) : entry->children;
    set_split(tree, entry, node->split);
    entry->min_y = INFINITY;
    entry->max_y = -INFINITY;
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t child = entry->children + i;
        if (is_new || node->children[i].changed) {
            copy_node(tree, &node->children[i], child);
            merge_floors(&floors[child], i, &floors[index]);
        } else {
            copy_morphs(tree, &node->children[i], child);
        }
        entry->min_y = fwi_minf(entry->min_y, entry_at(tree, child)->min_y);
        entry->max_y = fwi_maxf(entry->max_y, entry_at(tree, child)->max_y);
    }
}

bool fwi_tile_tree_update(fwi_tile_tree *tree, const fwi_layer *layer,
                          const fw_allocator *allocator)
{
    /* New entries may be taken before old ones are freed, so there must be room for both. */
    const uint32_t roots = fwi_layer_slots(layer);
    tree->count = fwi_maxu(tree->count, roots);
    const size_t most = tree->count + layer->piece_count;
    if (!fwi_reserve(allocator, &tree->entries, most * sizeof(fwi_tile_entry)) ||
        !fwi_reserve(allocator, &tree->floors, most * sizeof(fwi_floors)))
        return false;

    tree->revision++;
    for (uint32_t n = 0; n < roots; n++) {
        fwi_node *root = layer->roots[n];
        if (!root || root->state != FWI_READY) {
            free_children(tree, entry_at(tree, n));
            *entry_at(tree, n) = (fwi_tile_entry){.min_y = INFINITY, .max_y = -INFINITY};
        } else if (root->changed) {
            copy_node(tree, root, n);
        } else {
            copy_morphs(tree, root, n);
        }
    }
    tree->layer_revision = layer->revision;
    return true;
}

typedef struct change_query {
    const fwi_tile_tree *tree;
    int64_t first[2], last[2]; /* the region, in nodes of level 0, by x and z */
    uint32_t revision;
} change_query;

static bool has_changed(const change_query *q, const fwi_tile_entry *entry, int64_t x, int64_t z,
                        uint32_t level)
{
    if (entry->revision <= q->revision)
        return false;
    if (!entry->children)
        return true;

    /* Every supported compiler shifts negative numbers arithmetically. */
    level--;
    const bool west = q->first[0] >> level <= 2 * x, east = q->last[0] >> level > 2 * x;
    const bool north = q->first[1] >> level <= 2 * z, south = q->last[1] >> level > 2 * z;
    for (uint32_t j = !north; j <= south; j++)
        for (uint32_t i = !west; i <= east; i++)
            if (has_changed(q, entry_at(q->tree, entry->children + 2 * j + i), 2 * x + i, 2 * z + j,
                            level))
                return true;
    return false;
}

bool fwi_tile_tree_has_changed(const fwi_tile_tree *tree, const fwi_layer *layer, fw_region region,
                               uint32_t revision)
{
    const change_query q = {
        tree,
        {fwi_floor(region.x0 / layer->size_x), fwi_floor(region.z0 / layer->size_z)},
        {fwi_floor(region.x1 / layer->size_x), fwi_floor(region.z1 / layer->size_z)},
        revision};
    const uint32_t level = layer->root_level;
    for (int64_t z = q.first[1] >> level; z <= q.last[1] >> level; z++) {
        for (int64_t x = q.first[0] >> level; x <= q.last[0] >> level; x++) {
            uint32_t root;
            if (!fwi_tile_tree_find_root(layer, x, z, &root) ||
                has_changed(&q, entry_at(tree, root), x, z, level))
                return true;
        }
    }
    return false;
}

size_t fwi_tile_tree_bytes(const fwi_tile_tree *tree)
{
    return tree->entries.size + tree->floors.size;
}

void fwi_tile_tree_clear(fwi_tile_tree *tree, const fw_allocator *allocator)
{
    fwi_free(*allocator, tree->entries.data);
    fwi_free(*allocator, tree->floors.data);
    *tree = (fwi_tile_tree){.revision = tree->revision};
}
