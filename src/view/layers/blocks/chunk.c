#include "view/layers/blocks/chunk.h"

#include "base/memory.h"

static fwi_stacks find_stacks(const uint32_t *opaque)
{
    fwi_stacks stacks = {0};
    for (uint32_t z = 0; z < FWI_STACKS; z++) {
        for (uint32_t y = 0; y < FWI_CHUNK; y++) {
            uint32_t all = UINT32_MAX;
            for (uint32_t k = 0; k < FWI_STACK; k++)
                all &= opaque[(z * FWI_STACK + k) * FWI_CHUNK + y];
            for (uint32_t x = 0; x < FWI_STACKS; x++)
                stacks.layers[z][x] |= (uint32_t) !(~all >> x * FWI_STACK & ((1 << FWI_STACK) - 1))
                                       << y;
        }
    }
    return stacks;
}

static uint16_t list_contents(const fwi_chunk_shape *shape)
{
    const fwi_block_groups *groups = &shape->groups;
    const uint32_t *starts = groups->starts;
    unsigned contents = 0;
    for (unsigned face = 0; face < FWI_SIDES; face++)
        contents |= (unsigned)(fwi_group_size(groups, fwi_cap_group(face)) > 0) << face;
    contents |= starts[FWI_CUT_OUT_GROUPS] > starts[FWI_OPAQUE_GROUPS] ? FWI_HAS_OPAQUE : 0;
    contents |= starts[FWI_CROSS_GROUPS] > starts[FWI_CUT_OUT_GROUPS] ? FWI_HAS_CUT_OUT : 0;
    contents |= starts[FWI_SHAPE_GROUPS] > starts[FWI_CROSS_GROUPS] ? FWI_HAS_CROSSES : 0;
    contents |= starts[FWI_TRANSLUCENT_GROUP] > starts[FWI_SHAPE_GROUPS] ? FWI_HAS_SHAPES : 0;
    const uint32_t translucent = fwi_group_size(groups, FWI_TRANSLUCENT_GROUP);
    if (translucent > 0)
        contents |= FWI_HAS_TRANSLUCENT |
                    (shape->order[0] != shape->order[translucent - 1] ? FWI_NEEDS_SORTING : 0);
    return (uint16_t)contents;
}

bool fwi_chunk_make_sky(const fw_world *world, fwi_piece *out)
{
    fwi_chunk *chunk = fwi_alloc_zeroed(&world->desc->allocator, sizeof *chunk);
    if (chunk)
        memset(&chunk->open, 0xff, sizeof chunk->open);
    *out = (fwi_piece){.data = chunk, .bytes = sizeof *chunk};
    return chunk != NULL;
}

/* The rays of a reflection start at the sea's surface, so water at that level counts as outdoors.
 */
static fwi_rooms find_outdoors(const fw_world *world, const fwi_block_mesher *mesher,
                               const fwi_rooms *open, const fwi_footprint *footprint,
                               const fwi_cells *padded)
{
    fwi_rooms outdoors = fwi_rooms_outdoors(open, footprint, padded);
    if (world->desc->sea_level.enabled && padded->high[1] == 1 &&
        fwi_group_size(&mesher->groups, FWI_TRANSLUCENT_GROUP) > 0)
        outdoors.floors[FWI_ROOMS - 1] |=
            fwi_rooms_awash(mesher, fw_world_registry(world)) & open->floors[FWI_ROOMS - 1];
    return outdoors;
}

/* Fills in `shape`, and the arrays that follow it. NULL when out of memory. */
static fw_mesh *make_shape(const fw_world *world, fwi_block_mesher *mesher,
                           const fwi_footprint *footprint, const fwi_cells *padded,
                           const fwi_rooms *mixed, fwi_chunk_shape *shape)
{
    uint64_t *cells = (uint64_t *)(shape + 1);
    uint32_t *order = (uint32_t *)(cells + fwi_rooms_count(mixed));
    fw_mesh *mesh = fwi_block_mesher_finish(mesher, world, footprint, padded, order);
    *shape = (fwi_chunk_shape){mesher->groups, find_stacks(mesher->opaque), *mixed, cells, order};
    fwi_rooms_pack_cells(mesher, mixed, cells);
    return mesh;
}

bool fwi_chunk_make(const fw_world *world, fwi_block_mesher *mesher, const fwi_footprint *footprint,
                    const fwi_cells *padded, fwi_piece *out)
{
    fwi_rooms open, mixed;
    fwi_rooms_find(mesher, &open, &mixed);
    const fwi_rooms outdoors = find_outdoors(world, mesher, &open, footprint, padded);
    const size_t cave_bytes = memcmp(&outdoors, &open, sizeof open) != 0 ? sizeof(fwi_caves) : 0;

    /* A chunk without quads has no opaque cell either, which would have had faces or a cap. */
    const size_t shape_bytes =
        mesher->groups.starts[FWI_GROUPS] == 0
            ? 0
            : sizeof(fwi_chunk_shape) + fwi_rooms_count(&mixed) * sizeof(uint64_t) +
                  fwi_group_size(&mesher->groups, FWI_TRANSLUCENT_GROUP) * sizeof(uint32_t);
    fwi_piece piece = {.bytes = sizeof(fwi_chunk) + cave_bytes + shape_bytes};
    fwi_chunk *chunk = piece.data = fwi_alloc(&world->desc->allocator, piece.bytes);
    if (!chunk)
        return false;
    const fwi_light_volume *light = mesher->shading.light.volume;
    *chunk = (fwi_chunk){.open = open,
                         .has_block_light = light && light->has_block_light,
                         .is_dark = light && light->is_dark};
    if (cave_bytes) {
        chunk->caves = (fwi_caves *)(chunk + 1);
        *chunk->caves = (fwi_caves){.outdoors = outdoors};
    }
    if (shape_bytes) {
        chunk->shape = (fwi_chunk_shape *)((char *)(chunk + 1) + cave_bytes);
        piece.mesh = make_shape(world, mesher, footprint, padded, &mixed, chunk->shape);
        if (!piece.mesh) {
            fwi_free(world->desc->allocator, chunk);
            return false;
        }
        piece.contents = list_contents(chunk->shape);
    }
    for (const fw_mesh *mesh = piece.mesh; mesh; mesh = mesh->next)
        piece.bytes += mesh->bytes;
    *out = piece;
    return true;
}

fwi_node *fwi_chunk_at(const fwi_layer *layer, const int64_t cell[3])
{
    const uint32_t top = layer->root_level + FWI_CHUNK_SHIFT;
    fwi_node *node = fwi_layer_root(layer, cell[0] >> top, cell[1] >> top, cell[2] >> top);
    while (node && node->split > 0) {
        unsigned child = 0;
        for (unsigned k = 0; k < 3; k++)
            child |= cell[k] >> (node->key.level + FWI_CHUNK_SHIFT - 1) & 1 ? fwi_octant_bit(k) : 0;
        node = &node->children[child];
    }
    return node;
}

bool fwi_chunk_is_opaque(const fwi_node *node, const int64_t cell[3])
{
    const fwi_chunk *chunk = fwi_chunk_of(node);
    uint32_t own[3];
    for (int k = 0; k < 3; k++)
        own[k] = (uint32_t)(cell[k] >> node->key.level & (FWI_CHUNK - 1));
    if (!(chunk->open.floors[own[1] / FWI_ROOM] >> (own[2] / FWI_ROOM * 8 + own[0] / FWI_ROOM) & 1))
        return true;
    return chunk->shape && fwi_rooms_read_cell(&chunk->shape->mixed, chunk->shape->cells, own);
}

fwi_node *fwi_chunk_across(const fwi_node *node, unsigned side)
{
    const unsigned axis = side / 2, bit = fwi_octant_bit(axis);
    if (!node->parent) {
        const int64_t step = side & 1 ? 1 : -1;
        return fwi_layer_root(node->layer, node->key.x + (axis == 0 ? step : 0),
                              node->key.y + (axis == 1 ? step : 0),
                              node->key.z + (axis == 2 ? step : 0));
    }
    const unsigned index = (unsigned)(node - node->parent->children);
    if (((index & bit) != 0) != (side & 1))
        return &node->parent->children[index ^ bit];
    fwi_node *holder = fwi_chunk_across(node->parent, side);
    return holder && holder->split == 1 ? &holder->children[index ^ bit] : holder;
}

static void visit_touching(const fwi_node *node, unsigned side, fwi_node *other,
                           fwi_neighbour_visitor visit, void *user)
{
    if (other->split < 1)
        visit(user, other);
    const unsigned axis = side / 2, bit = fwi_octant_bit(axis);
    for (unsigned i = 0; other->split > 0 && i < FWI_OCTANTS; i++)
        if (((i & bit) != 0) != (side & 1) &&
            fwi_chunks_touch(node->key, other->children[i].key, axis))
            visit_touching(node, side, &other->children[i], visit, user);
}

void fwi_chunk_neighbours(const fwi_node *node, unsigned side, fwi_neighbour_visitor visit,
                          void *user)
{
    fwi_node *other = fwi_chunk_across(node, side);
    if (other)
        visit_touching(node, side, other, visit, user);
}
