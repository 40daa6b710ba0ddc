#include "view/layers/terrain.h"

#include "base/maths.h"
#include "mesh/ground/tile.h"
#include "view/layers/seams.h"
#include "view/stream/streamer.h"
#include "world/edits/snapshot.h"

static bool build_tile(const void *context, fwi_node_key key, const void *parent, fwi_piece *out)
{
    const fwi_terrain *terrain = context;
    const fw_world *world = terrain->world;
    const fwi_quality *quality = &terrain->quality;

    /*
     * A tile splits anyway before its texels grow too large, so its mesh may use part of the
     * allowed error.
     */
    const float tolerance = 0.6f * quality->height_error / quality->texel;
    fwi_tile *tile;
    fw_mesh *mesh;
    fwi_snapshot snapshot;
    const fw_result result =
        fwi_tile_build(fwi_snapshot_take(world, &snapshot), (fwi_tile_key){key.x, key.z, key.level},
                       tolerance, parent, &tile, &mesh);
    fwi_snapshot_release(&snapshot);
    if (result != FW_OK) {
        out->terrain_failed = result == FW_ERROR_TERRAIN;
        return false;
    }
    const float step = (float)fwi_tile_step(sqrt(world->cell_x * world->cell_z), key.level);
    *out =
        (fwi_piece){.data = tile,
                    .mesh = mesh,
                    .bytes = fwi_tile_bytes(tile->vertex_count) + mesh->bytes +
                             (mesh->next ? mesh->next->bytes : 0),
                    .min_y = tile->min_y,
                    .max_y = tile->max_y,
                    .error = fwi_maxf(tile->error / quality->height_error, step / quality->texel)};
    return true;
}

/* A tile samples the ground's lattice two levels below its own. */
static void mark_tile(fwi_layer *layer, fwi_node *node, const fwi_change *change)
{
    const uint32_t sampled = fwi_minu(fwi_maxu(node->key.level, 2) - 2, FWI_BLOCK_LEVELS - 1);
    if (sampled >= change->first_level && sampled < change->end_level)
        fwi_node_outdate(layer, node);
}

static void follow_edits(fwi_layer *layer)
{
    fwi_terrain *terrain = (fwi_terrain *)layer;
    fwi_layer_follow(layer, terrain->world->edits, &terrain->revision, 1.0 / FWI_PATCH_STEPS,
                     mark_tile);
}

static bool is_on_snap_grid(double metres)
{
    return fwi_snap(metres) == metres;
}

void fwi_terrain_init(fwi_terrain *terrain, const fw_world *world, const fw_view_desc *desc)
{
    *terrain = (fwi_terrain){.layer = {.build = build_tile,
                                       .context = terrain,
                                       .zone = "build tile",
                                       .outdate = follow_edits,
                                       .size_x = FWI_TILE_CELLS * world->cell_x,
                                       .size_z = FWI_TILE_CELLS * world->cell_z,
                                       .margin = 1.0 / 512, /* skirts lean out */
                                       .range = desc->distance,
                                       .margin_reach = FWI_MARGIN_REACH,
                                       .transition = FWI_MORPHS,
                                       .redrawn = true,
                                       .largest_piece = 60000},
                             .world = world,
                             .exact_corners =
                                 is_on_snap_grid(world->cell_x) && is_on_snap_grid(world->cell_z),
                             .quality = fwi_quality_bounds(desc->quality)};
    fwi_layer_span_view(&terrain->layer);

    /* Low quality suits a software rasteriser, where triangles cost far more than culling does. */
    terrain->small_share = desc->quality == FW_QUALITY_LOW ? 0 : 0.3;
}

size_t fwi_terrain_bytes(const fwi_terrain *terrain)
{
    return fwi_tile_tree_bytes(&terrain->tree) + terrain->kept[0].draws.size +
           terrain->kept[1].draws.size + terrain->scratch.size;
}

void fwi_terrain_destroy(fwi_terrain *terrain, const fw_allocator *allocator)
{
    fwi_tile_tree_clear(&terrain->tree, allocator);
    for (size_t i = 0; i < FWI_COUNT(terrain->kept); i++)
        fwi_free(*allocator, terrain->kept[i].draws.data);
    fwi_free(*allocator, terrain->scratch.data);
}

bool fwi_terrain_settle(fwi_terrain *terrain)
{
    fwi_layer *layer = &terrain->layer;
    if (layer->redrawn) {
        fwi_seams_stitch(layer, terrain->exact_corners);
        layer->redrawn =
            !fwi_tile_tree_update(&terrain->tree, layer, &terrain->world->desc->allocator);
    }
    return !layer->redrawn;
}

static bool holds(const fwi_node *node, int64_t x, int64_t z)
{
    /* Every supported compiler shifts negative numbers arithmetically. */
    return x >> node->key.level == node->key.x && z >> node->key.level == node->key.z;
}

float fwi_terrain_height(const fwi_terrain *terrain, double x, double z, const fwi_node **hint)
{
    const fwi_layer *layer = &terrain->layer;
    x /= layer->size_x;
    z /= layer->size_z;
    const int64_t i = fwi_floor(x), j = fwi_floor(z);
    const fwi_node *node = *hint;
    while (node && !holds(node, i, j))
        node = node->parent;
    if (!node)
        node = fwi_layer_root(layer, i >> layer->root_level, 0, j >> layer->root_level);
    if (!node)
        return NAN;
    while (node->split > 0) {
        const uint32_t level = node->key.level - 1;
        node = &node->children[(i >> level & 1) | (j >> level & 1) << 1];
    }
    *hint = node;

    const double shrink = 1 / fwi_level_scale(node->key.level);
    const double u = x * shrink - (double)node->key.x, v = z * shrink - (double)node->key.z;
    const float own = fwi_tile_height(node->piece.data, u, v), morph = fwi_node_morph(node);
    if (morph == 0)
        return own;
    const float coarse =
        fwi_tile_height(node->parent->piece.data, (u + (double)(node->key.x & 1)) / 2,
                        (v + (double)(node->key.z & 1)) / 2);
    return own + (coarse - own) * morph;
}

double fwi_terrain_clear_eye(const fwi_terrain *terrain, fw_vec3 eye)
{
    const double headroom = 1;
    const fwi_node *node = NULL;
    const double drawn = fwi_terrain_height(terrain, eye.x, eye.z, &node);
    if (!node || eye.y > drawn + headroom || (node->key.level == 0 && fwi_node_morph(node) == 0) ||
        !fwi_land_is_ready_at(terrain->world, eye))
        return eye.y;
    const double clearance = eye.y - fw_world_height(terrain->world, eye.x, eye.z);
    return clearance >= 0 ? fwi_max(eye.y, drawn + fwi_min(clearance, headroom)) : eye.y;
}

/* Whether the ground that is drawn for a node may reach into the box, or above it. */
static bool may_reach(const fwi_node *node, fw_vec3 eye, const fwi_box *near)
{
    const fwi_box box = fwi_node_box(node, eye.y, eye.y, eye);
    uint32_t first[3] = {0}, last[3] = {0};
    for (int k = 0; k < 3; k += 2) {
        if (near->high[k] < box.low[k] || near->low[k] > box.high[k])
            return false;
        const double scale = FWI_PATCH_STEPS / (box.high[k] - box.low[k]);
        first[k] =
            (uint32_t)fwi_clamp((near->low[k] - box.low[k]) * scale - 0.5, 0, FWI_PATCH_STEPS);
        last[k] =
            (uint32_t)fwi_clamp((near->high[k] - box.low[k]) * scale + 1.5, 0, FWI_PATCH_STEPS);
    }
    if (node->split > 0) {
        for (int i = 0; i < 4; i++)
            if (may_reach(&node->children[i], eye, near))
                return true;
        return false;
    }

    enum { MOST_SAMPLES = 256 };
    const fwi_tile *tile = node->piece.data;
    const double bottom = eye.y + near->low[1];
    if (tile->max_y < bottom)
        return false;
    if (fwi_node_morph(node) > 0 ||
        (last[0] - first[0] + 1) * (last[2] - first[2] + 1) > MOST_SAMPLES)
        return true;
    for (uint32_t j = first[2]; j <= last[2]; j++)
        for (uint32_t i = first[0]; i <= last[0]; i++)
            if (fwi_tile_height(tile, (double)i / FWI_PATCH_STEPS, (double)j / FWI_PATCH_STEPS) >=
                bottom)
                return true;
    return false;
}

bool fwi_terrain_is_below(const fwi_terrain *terrain, fw_vec3 eye, const fwi_box *near)
{
    const fwi_node *under = NULL;
    if (!(fwi_terrain_height(terrain, eye.x, eye.z, &under) < eye.y))
        return false;
    const fwi_layer *layer = &terrain->layer;
    for (uint32_t n = 0; n < fwi_layer_slots(layer); n++) {
        const fwi_node *root = layer->roots[n];
        if (root && root->state == FWI_READY && may_reach(root, eye, near))
            return false;
    }
    return true;
}
