/* Builds the chunks of the block layer, and marks those that edits have changed. */
#include "view/layers/chunks.h"

#include "base/maths.h"
#include "view/quality.h"
#include "world/blocks/blocks.h"
#include "world/edits/snapshot.h"
#include "world/flora/trees.h"

/* Chunks that lie above one another share their columns, which cost more than filling them. */
typedef struct fwi_cached_columns {
    fwi_node_key key;
    uint32_t changes;  /* plantings and fellings by then */
    atomic_uint users; /* its slot is one */
    fwi_footprint footprint;
} cached_columns;

static _Atomic(cached_columns *) *columns_slot(const fwi_chunks *chunks, fwi_node_key key)
{
    const uint64_t at = (uint64_t)(key.x + 11 * key.z) + 53 * key.level;
    return &chunks->stores->columns[at % FWI_CACHED_COLUMNS];
}

static void release_columns(const fwi_chunks *chunks, cached_columns *held)
{
    if (held && atomic_fetch_sub(&held->users, 1) == 1)
        fwi_free(chunks->world->desc->allocator, held);
}

/* They leave their slot only to be counted, so workers on one stack of chunks share them. */
static cached_columns *take_columns(const fwi_chunks *chunks, const fw_world *world,
                                    fwi_node_key key, const fwi_cells *cells,
                                    bool *out_terrain_failed)
{
    cached_columns *held = atomic_exchange(columns_slot(chunks, key), NULL);
    const uint32_t changes = fwi_plantings_revision(world->edits);
    if (!held || held->key.x != key.x || held->key.z != key.z || held->key.level != key.level ||
        held->changes != changes) {
        if (!held || atomic_load(&held->users) > 1) {
            release_columns(chunks, held);
            held = fwi_alloc(&chunks->world->desc->allocator, sizeof *held);
            if (!held)
                return NULL;
            atomic_init(&held->users, 1);
        }
        held->key = key;
        held->changes = changes;
        if (!fwi_footprint_sample(world, cells, FWI_ALL_TREES, &held->footprint)) {
            release_columns(chunks, held);
            *out_terrain_failed = true;
            return NULL;
        }
    }
    atomic_fetch_add(&held->users, 1);
    release_columns(chunks, atomic_exchange(columns_slot(chunks, key), held));
    return held;
}

static fwi_block_mesher *take_mesher(const fwi_chunks *chunks)
{
    fwi_block_mesher *mesher = NULL;
    for (int i = 0; !mesher && i < FWI_SPARE_MESHERS; i++)
        mesher = atomic_exchange(&chunks->stores->meshers[i], NULL);
    if (mesher)
        return mesher;
    mesher = fwi_alloc(&chunks->world->desc->allocator, sizeof *mesher);
    if (mesher)
        memset(&mesher->scratch, 0, sizeof mesher->scratch);
    return mesher;
}

static void return_mesher(const fwi_chunks *chunks, fwi_block_mesher *mesher)
{
    for (int i = 0; mesher && i < FWI_SPARE_MESHERS; i++)
        mesher = atomic_exchange(&chunks->stores->meshers[i], mesher);
    fwi_free(chunks->world->desc->allocator, mesher);
}

static void find_rooms(const uint32_t *opaque, uint64_t *open)
{
    for (uint32_t y = 0; y < FWI_ROOMS; y++) {
        open[y] = 0;
        for (uint32_t z = 0; z < FWI_ROOMS; z++) {
            uint32_t all = UINT32_MAX;
            for (uint32_t n = 0; n < FWI_ROOM * FWI_ROOM; n++)
                all &=
                    opaque[(z * FWI_ROOM + n / FWI_ROOM) * FWI_CHUNK + y * FWI_ROOM + n % FWI_ROOM];
            for (uint32_t x = 0; x < FWI_ROOMS; x++)
                open[y] |= (uint64_t)((~all >> x * FWI_ROOM & 15) != 0) << (8 * z + x);
        }
    }
}

static void find_stacks(const uint32_t *opaque, fwi_chunk_shape *shape)
{
    for (uint32_t z = 0; z < FWI_STACKS; z++) {
        uint32_t all[FWI_CHUNK];
        memset(all, 0xff, sizeof all);
        for (uint32_t k = 0; k < FWI_STACK; k++)
            for (uint32_t y = 0; y < FWI_CHUNK; y++)
                all[y] &= opaque[(z * FWI_STACK + k) * FWI_CHUNK + y];
        for (uint32_t x = 0; x < FWI_STACKS; x++) {
            uint32_t longest = 0, top = 0;
            for (uint32_t y = 0, run = 0; y < FWI_CHUNK; y++) {
                run = (~all[y] >> x * FWI_STACK & ((1 << FWI_STACK) - 1)) ? 0 : run + 1;
                top = run >= longest ? y + 1 : top;
                longest = fwi_maxu(run, longest);
            }
            shape->stacks[z * FWI_STACKS + x].low = (uint8_t)(top - longest);
            shape->stacks[z * FWI_STACKS + x].high = (uint8_t)top;
        }
    }
}

static bool make_empty(const fw_world *world, fwi_piece *out)
{
    fwi_chunk_piece *piece = fwi_alloc_zeroed(&world->desc->allocator, sizeof *piece);
    if (piece)
        memset(piece->open, 0xff, sizeof piece->open);
    *out = (fwi_piece){.data = piece, .bytes = sizeof *piece};
    return piece != NULL;
}

/* Fog and the view's end are worked out at vertices, so a quad may span only a little of it. */
static uint32_t longest_quad(const fwi_chunks *chunks, uint32_t level)
{
    uint32_t cells = FWI_CHUNK;
    while (cells > 1 && cells * fwi_level_scale(level) > chunks->layer.range / 16)
        cells /= 2;
    return cells;
}

static uint16_t list_contents(const fwi_block_groups *groups)
{
    const uint32_t *starts = groups->starts;
    unsigned contents = 0, cap_quads = 0;
    for (unsigned face = 0; face < FWI_SIDES; face++) {
        cap_quads += fwi_group_size(groups, fwi_cap_group(face));
        contents |= (unsigned)(fwi_group_size(groups, fwi_cap_group(face)) > 0) << face;
    }
    contents |= starts[FWI_CUT_OUT_GROUPS] - starts[0] > cap_quads ? FWI_HAS_OPAQUE : 0;
    contents |= starts[FWI_CROSS_GROUPS] > starts[FWI_CUT_OUT_GROUPS] ? FWI_HAS_CUT_OUT : 0;
    contents |= starts[FWI_TRANSLUCENT_GROUP] > starts[FWI_CROSS_GROUPS] ? FWI_HAS_CROSSES : 0;
    contents |= starts[FWI_GROUPS] > starts[FWI_TRANSLUCENT_GROUP] ? FWI_HAS_TRANSLUCENT : 0;
    return (uint16_t)contents;
}

static bool make_piece(const fwi_chunks *chunks, fwi_block_mesher *mesher,
                       const fwi_footprint *footprint, const fwi_cells *cells, fwi_piece *out)
{
    const fw_world *world = chunks->world;
    fwi_block_mesher_run(mesher, world, cells->level, longest_quad(chunks, cells->level),
                         chunks->ambient_occlusion);
    if (mesher->groups.starts[FWI_GROUPS] == 0)
        return make_empty(world, out); /* an opaque cell would have had faces or a cap */

    uint32_t any = 0, all = UINT32_MAX;
    for (size_t n = 0; n < FWI_COUNT(mesher->opaque); n++) {
        any |= mesher->opaque[n];
        all &= mesher->opaque[n];
    }
    const size_t opaque_bytes = any && all != UINT32_MAX ? sizeof mesher->opaque : 0;
    const size_t bytes = sizeof(fwi_chunk_piece) + sizeof(fwi_chunk_shape) + opaque_bytes +
                         fwi_group_size(&mesher->groups, FWI_TRANSLUCENT_GROUP) * sizeof(uint32_t);
    fwi_chunk_piece *piece = fwi_alloc(&world->desc->allocator, bytes);
    if (!piece)
        return false;
    fwi_chunk_shape *shape = (fwi_chunk_shape *)(piece + 1);
    uint32_t *opaque = (uint32_t *)(shape + 1), *order = opaque + opaque_bytes / sizeof *opaque;
    fw_mesh *mesh = fwi_block_mesher_finish(mesher, world, footprint, cells, order);
    if (!mesh) {
        fwi_free(world->desc->allocator, piece);
        return false;
    }

    *piece = (fwi_chunk_piece){.shape = shape};
    *shape =
        (fwi_chunk_shape){.groups = mesher->groups, .opaque = opaque_bytes ? opaque : NULL, order};
    memcpy(opaque, mesher->opaque, opaque_bytes);
    find_rooms(mesher->opaque, piece->open);
    find_stacks(mesher->opaque, shape);
    *out = (fwi_piece){
        .data = piece, .mesh = mesh, .bytes = bytes, .contents = list_contents(&shape->groups)};
    for (; mesh; mesh = mesh->next)
        out->bytes += mesh->bytes;
    return true;
}

static float full_error(const fwi_chunks *chunks, uint32_t level)
{
    return (float)fwi_level_scale(level) / chunks->widest_cell;
}

static bool build_from(const fwi_chunks *chunks, const fw_world *world,
                       const fwi_footprint *footprint, fwi_chunk_contents generated,
                       const fwi_cells *cells, fwi_piece *out)
{
    const bool edited = fwi_edits_touch(world->edits, cells);
    bool built;
    if (!edited && generated.air) {
        built = make_empty(world, out);
    } else {
        fwi_block_mesher *mesher = take_mesher(chunks);
        if (!mesher)
            return false;
        out->terrain_failed = !fwi_blocks_fill(world, footprint, cells, mesher->blocks);
        built = !out->terrain_failed && make_piece(chunks, mesher, footprint, cells, out);
        return_mesher(chunks, mesher);
    }
    out->error = full_error(chunks, !edited && generated.uniform ? 1 : cells->level);
    return built;
}

static bool build_in(const fwi_chunks *chunks, const fw_world *world, fwi_node_key key,
                     fwi_piece *out)
{
    const fwi_cells cells = fwi_chunk_cells(key.x, key.y, key.z, key.level, 1);
    if (!fwi_chunk_needs_footprint(world, &cells))
        return build_from(chunks, world, NULL, fwi_chunk_classify(world, NULL, &cells), &cells,
                          out);

    cached_columns *held = take_columns(chunks, world, key, &cells, &out->terrain_failed);
    if (!held)
        return false;
    const fwi_footprint *footprint = &held->footprint;
    const bool built = build_from(chunks, world, footprint,
                                  fwi_chunk_classify(world, footprint, &cells), &cells, out);
    release_columns(chunks, held);
    return built;
}

static bool build_chunk(const void *context, fwi_node_key key, const void *parent, fwi_piece *out)
{
    (void)parent;
    const fwi_chunks *chunks = context;
    fwi_snapshot snapshot;
    const bool built = build_in(chunks, fwi_snapshot_take(chunks->world, &snapshot), key, out);
    fwi_snapshot_release(&snapshot);
    return built;
}

static void mark_node(fwi_chunks *chunks, fwi_node *node, const fwi_change *change)
{
    const fwi_node_key key = node->key;
    const fwi_cells padded = fwi_chunk_cells(key.x, key.y, key.z, key.level, 1);
    const fwi_cells common = fwi_cells_common(fwi_cells_coarser(change->cells, key.level), &padded);
    if (fwi_cells_are_empty(&common) || key.level < change->first_level)
        return;
    if (node->state == FWI_READY && node->piece.error != full_error(chunks, key.level)) {
        node->piece.error = full_error(chunks, key.level); /* it is no longer uniform */
        fwi_node_redraw(&chunks->layer, node, &node->piece_revision);
    }
    if (key.level < change->end_level || node->state != FWI_READY || node->replacement)
        fwi_node_outdate(&chunks->layer, node);
    for (int i = 0; node->children && i < 8; i++)
        mark_node(chunks, &node->children[i], change);
}

static void mark_edit(void *user, const fwi_change *change)
{
    fwi_chunks *chunks = user;
    for (uint32_t n = 0; n < fwi_layer_slots(&chunks->layer); n++)
        if (chunks->layer.roots[n])
            mark_node(chunks, chunks->layer.roots[n], change);
}

static void follow_edits(fwi_layer *layer)
{
    fwi_chunks *chunks = (fwi_chunks *)layer;
    fwi_edits_since(chunks->world->edits, &chunks->revision, mark_edit, chunks);
}

void fwi_chunks_init(fwi_chunks *chunks, const fw_world *world, const fw_view_desc *desc)
{
    *chunks = (fwi_chunks){.layer = {.build = build_chunk,
                                     .outdate = follow_edits,
                                     .context = chunks,
                                     .zone = "build chunk",
                                     .size_x = FWI_CHUNK,
                                     .size_y = FWI_CHUNK,
                                     .size_z = FWI_CHUNK,
                                     .base_y = fwi_blocks_base(world),
                                     .range = desc->distance,
                                     .finest_range = desc->detail_distance,
                                     .largest_piece = 30000},
                           .world = world,
                           .widest_cell = fwi_quality_bounds(desc->quality).widest_cell,
                           .ambient_occlusion = !desc->no_ambient_occlusion,
                           .stores = &chunks->own_stores};
    fwi_layer_span_view(&chunks->layer);
}

void fwi_chunks_destroy(fwi_chunks *chunks, const fw_allocator *allocator)
{
    for (size_t i = 0; i < FWI_COUNT(chunks->still); i++)
        fwi_free(*allocator, chunks->still[i].draws.data);
    for (int i = 0; i < FWI_CACHED_COLUMNS; i++)
        fwi_free(*allocator, atomic_load(&chunks->own_stores.columns[i]));
    for (int i = 0; i < FWI_SPARE_MESHERS; i++)
        fwi_free(*allocator, atomic_load(&chunks->own_stores.meshers[i]));
}
