/*
 * A subtree's cells are adjacent in the list. So if it is unchanged, and the eye has not passed any
 * of its cells, they are copied from the old list without reading a node below it.
 */
#include "view/layers/cell_index.h"

typedef struct relisting {
    const fwi_cell_list *old; /* NULL if nothing can be copied */
    fwi_cell_list *list;
} relisting;

/* How many cells a node had when it was last listed. */
static uint32_t listed_count(const fwi_node *node)
{
    uint32_t count;
    memcpy(&count, node->marks, sizeof count);
    return count;
}

static uint32_t nearest_child(const fwi_cell_list *list, fwi_node_key key)
{
    /* Every supported compiler shifts negative numbers arithmetically. */
    return (list->eye_x >> (key.level - 1) > 2 * key.x ? 1u : 0) |
           (list->eye_z >> (key.level - 1) > 2 * key.z ? 2u : 0);
}

/* Whether two cells along one axis lead to the same order within a node at `at`. */
static bool order_alike(int64_t a, int64_t b, int64_t at, uint32_t level)
{
    const int64_t first = at * (INT64_C(1) << level), last = first + (INT64_C(1) << level) - 1;
    return a == b || (a <= first && b <= first) || (a >= last && b >= last);
}

static void copy_cells(const fwi_cell_list *from, uint32_t first, uint32_t count, fwi_cell_list *to)
{
    const uint32_t at = to->boxes.count;
    memcpy(&to->cells[at], &from->cells[first], count * sizeof *to->cells);
    for (int k = 0; k < 3; k++) {
        memcpy(&to->boxes.low[k][at], &from->boxes.low[k][first], count * sizeof(float));
        memcpy(&to->boxes.high[k][at], &from->boxes.high[k][first], count * sizeof(float));
    }
    to->boxes.count += count;
}

static void add_cell(const fwi_node *node, fwi_cell_list *to)
{
    fwi_tree_cell *cell = node->piece.data;
    const fw_region region = fwi_node_region(node->layer, node->key);
    const fw_vec3 at = to->anchor;
    const float offset[3] = {(float)(region.x0 - at.x), (float)-at.y, (float)(region.z0 - at.z)};
    fwi_box box = cell->bounds;
    for (int k = 0; k < 3; k++) {
        box.low[k] += offset[k];
        box.high[k] += offset[k];
    }
    to->cells[to->boxes.count] =
        (fwi_drawn_cell){cell, region.x0, region.z0, node->mesh_id, cell->count, cell->tallest};
    fwi_boxes_add(&to->boxes, &box);
}

/* `old_first` is where the node's cells were. It means nothing if the node was not drawn then. */
static void list_node(const relisting *r, fwi_node *node, uint32_t old_first)
{
    const fwi_node_key key = node->key;
    if (r->old && !node->changed && order_alike(r->old->eye_x, r->list->eye_x, key.x, key.level) &&
        order_alike(r->old->eye_z, r->list->eye_z, key.z, key.level)) {
        if (listed_count(node))
            copy_cells(r->old, old_first, listed_count(node), r->list);
        return;
    }

    const uint32_t first = r->list->boxes.count;
    if (node->split > 0) {
        uint32_t old_firsts[4] = {0};
        for (uint32_t n = 0; r->old && n < 4; n++) {
            const uint32_t i = nearest_child(r->old, key) ^ n;
            old_firsts[i] = old_first;
            old_first += listed_count(&node->children[i]);
        }
        for (uint32_t n = 0; n < 4; n++) {
            const uint32_t i = nearest_child(r->list, key) ^ n;
            list_node(r, &node->children[i], old_firsts[i]);
        }
    } else if (node->has_mesh) {
        add_cell(node, r->list);
    }
    const uint32_t count = r->list->boxes.count - first;
    memcpy(node->marks, &count, sizeof count);
    node->changed = false;
}

static bool make_room(fwi_cell_list *list, const fwi_layer *layer, const fw_allocator *allocator)
{
    const uint32_t most = (uint32_t)layer->piece_count, slots = fwi_layer_slots(layer);
    if (!fwi_reserve(allocator, &list->memory,
                     most * sizeof *list->cells + slots * sizeof *list->root_firsts +
                         fwi_boxes_bytes(most)))
        return false;
    list->cells = list->memory.data;
    list->root_firsts = (uint32_t *)(list->cells + most);
    list->boxes = fwi_boxes_in(list->root_firsts + slots, most);
    return true;
}

bool fwi_cell_index_update(fwi_cell_index *index, fwi_layer *layer, fw_vec3 eye,
                           const fw_allocator *allocator)
{
    const fwi_cell_list old = index->list;
    if (!layer->redrawn && old.cells)
        return true;
    if (!make_room(&index->spare, layer, allocator))
        return false;
    index->list = index->spare;
    index->spare = old;

    /* The anchor stays while it is near enough for the boxes to be precise. */
    const fw_vec3 away = fwi_along(eye, old.anchor, -1);
    const bool copies = old.cells && fwi_dot(away, away) < layer->range * layer->range;
    const relisting r = {copies ? &old : NULL, &index->list};
    r.list->anchor = copies ? old.anchor : eye;
    r.list->eye_x = fwi_floor(eye.x / layer->size_x);
    r.list->eye_z = fwi_floor(eye.z / layer->size_z);

    /* Every root is listed, even from an eye outside the roots, so that none has stale marks. */
    const int64_t x = r.list->eye_x >> layer->root_level, z = r.list->eye_z >> layer->root_level;
    for (uint32_t n = 0; n < fwi_layer_slots(layer); n++) {
        fwi_node **slot = fwi_layer_slot(layer, x + fwi_outwards(n % layer->side), 0,
                                         z + fwi_outwards(n / layer->side));
        if (!*slot || (*slot)->state != FWI_READY)
            continue;
        r.list->root_firsts[slot - layer->roots] = r.list->boxes.count;
        list_node(&r, *slot, copies ? old.root_firsts[slot - layer->roots] : 0);
    }
    layer->redrawn = false;
    return true;
}

size_t fwi_cell_index_bytes(const fwi_cell_index *index)
{
    return index->list.memory.size + index->spare.memory.size;
}

void fwi_cell_index_destroy(fwi_cell_index *index, const fw_allocator *allocator)
{
    fwi_free(*allocator, index->list.memory.data);
    fwi_free(*allocator, index->spare.memory.data);
}
