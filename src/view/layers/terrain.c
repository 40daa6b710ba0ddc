#include "view/layers/terrain.h"

#include "base/maths.h"
#include "mesh/ground/tile.h"
#include "view/stream/streamer.h"
#include "world/edits/snapshot.h"

static bool build_tile(const void *context, fwi_node_key key, const void *parent, fwi_piece *out)
{
    const fwi_terrain *terrain = context;
    const fw_world *world = terrain->world;
    const fwi_quality *quality = &terrain->quality;
    fwi_tile *tile = fwi_alloc(&world->desc->allocator, sizeof *tile);
    if (!tile)
        return false;

    /*
     * A tile splits anyway before its texels grow too large, so its mesh may use part of the
     * allowed error.
     */
    const float tolerance = 0.6f * quality->height_error / quality->texel;
    fw_mesh *mesh;
    fwi_snapshot snapshot;
    const fw_result result =
        fwi_tile_build(fwi_snapshot_take(world, &snapshot), (fwi_tile_key){key.x, key.z, key.level},
                       tolerance, parent, tile, &mesh);
    fwi_snapshot_release(&snapshot);
    if (result != FW_OK) {
        out->terrain_failed = result == FW_ERROR_TERRAIN;
        fwi_free(world->desc->allocator, tile);
        return false;
    }
    const float step = (float)fwi_tile_step(sqrt(world->cell_x * world->cell_z), key.level);
    *out =
        (fwi_piece){.data = tile,
                    .mesh = mesh,
                    .bytes = sizeof *tile + mesh->bytes,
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
                                       .fades = true,
                                       .largest_piece = 100000},
                             .world = world,
                             .exact_corners =
                                 is_on_snap_grid(world->cell_x) && is_on_snap_grid(world->cell_z),
                             .quality = fwi_quality_bounds(desc->quality)};
    fwi_layer_span_view(&terrain->layer);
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
    if (!node || eye.y > drawn + headroom || (node->key.level == 0 && fwi_node_morph(node) == 0))
        return eye.y;
    const double clearance = eye.y - fw_world_height(terrain->world, eye.x, eye.z);
    return clearance >= 0 ? fwi_max(eye.y, drawn + fwi_min(clearance, headroom)) : eye.y;
}

static fw_ground_draw make_draw(const fwi_node *node, fw_vec3 eye)
{
    const fwi_tile *tile = node->piece.data;
    const fw_region region = fwi_node_region(node->layer, node->key);
    const float half = 0.5f * FWI_PATCH_STEPS, texel = 1.0f / FWI_PATCH_SIDE;
    return (fw_ground_draw){
        .mesh = node->mesh_id,
        .index_count = tile->index_count[fwi_skirt_rings(node)],
        .offset = {(float)(region.x0 - eye.x), (float)-eye.y, (float)(region.z0 - eye.z)},
        .morph = fwi_node_morph(node),
        .parent = (node->parent ? node->parent : node)->mesh_id,
        .parent_uv = {((float)(node->key.x & 1) * half + 0.25f) * texel,
                      ((float)(node->key.z & 1) * half + 0.25f) * texel}};
}

static float lowest_drawn(const fwi_layer *layer)
{
    float lowest = INFINITY;
    for (uint32_t n = 0; n < layer->side * layer->side; n++)
        if (layer->roots[n] && layer->roots[n]->state == FWI_READY)
            lowest = fwi_minf(lowest, layer->roots[n]->min_y);
    return lowest;
}

/* Whether the near plane may cut into the tile, and so let the eye see through it. */
static bool may_cut(const fwi_node *node, const fwi_box *box, const fwi_sight *sight)
{
    int64_t first[3] = {0}, last[3] = {0};
    for (int k = 0; k < 3; k += 2) {
        if (sight->near.high[k] < box->low[k] || sight->near.low[k] > box->high[k])
            return false;
        const double scale = FWI_PATCH_STEPS / (box->high[k] - box->low[k]);
        first[k] = (int64_t)fwi_clamp((sight->near.low[k] - box->low[k]) * scale - 0.5, 0,
                                      FWI_PATCH_STEPS);
        last[k] = (int64_t)fwi_clamp((sight->near.high[k] - box->low[k]) * scale + 1.5, 0,
                                     FWI_PATCH_STEPS);
    }
    const fwi_tile *tile = node->piece.data;
    float top = fwi_node_morph(node) > 0 ? tile->max_y : -INFINITY;
    for (int64_t j = first[2]; j <= last[2]; j++)
        for (int64_t i = first[0]; i <= last[0]; i++)
            top = fwi_maxf(top, tile->surface[fwi_tile_index((uint32_t)i, (uint32_t)j)]);
    return top >= sight->eye.y + sight->near.low[1];
}

/*
 * Adds the tiles to the horizon. For an eye above the ground, everything under the ground is solid.
 */
static void raise_horizon(fwi_culler *culler, const fwi_terrain *terrain, const fwi_sight *sight)
{
    const fwi_node *under = NULL;
    if (!(fwi_terrain_height(terrain, sight->eye.x, sight->eye.z, &under) < sight->eye.y))
        return;
    const fwi_visible tiles = fwi_culler_candidates(culler);
    for (uint32_t n = 0; n < tiles.count; n++) {
        const fwi_box box = fwi_boxes_at(&culler->candidates, n);
        if (may_cut(tiles.nodes[n], &box, sight))
            return;
        const fwi_tile *tile = tiles.nodes[n]->piece.data;
        const fw_region region = fwi_node_region(&terrain->layer, tiles.nodes[n]->key);
        const float wide = (float)(region.x1 - region.x0) / FWI_TILE_FLOORS;
        const float deep = (float)(region.z1 - region.z0) / FWI_TILE_FLOORS;
        for (uint32_t j = 0; j < FWI_TILE_FLOORS; j++) {
            for (uint32_t i = 0; i < FWI_TILE_FLOORS; i++) {
                const float x = (float)(region.x0 - sight->eye.x) + (float)i * wide;
                const float z = (float)(region.z0 - sight->eye.z) + (float)j * deep;
                const float y = (float)(tile->floors[j][i] - sight->eye.y);
                fwi_horizon_add(&culler->horizon,
                                &(fwi_box){{x, -1e10f, z}, {x + wide, y, z + deep}});
            }
        }
    }
    fwi_horizon_finish(&culler->horizon, sight->camera);
}

bool fwi_terrain_cull(fwi_terrain *terrain, fwi_culler *culler, const fwi_sight *sight,
                      fwi_frame_arrays *arrays, fw_frame *frame)
{
    fwi_sight snapped = *sight;
    snapped.eye = (fw_vec3){fwi_snap(sight->eye.x), sight->eye.y, fwi_snap(sight->eye.z)};
    if (!fwi_culler_begin(culler, &terrain->layer) ||
        !fwi_horizon_begin(&culler->horizon, &culler->allocator, terrain->layer.range) ||
        !fwi_reserve(&culler->allocator, &arrays->ground,
                     (terrain->layer.piece_count + 1) * sizeof(fw_ground_draw)))
        return false;

    fwi_culler_gather(culler, &terrain->layer, &snapped);
    if (sight->occludes)
        raise_horizon(culler, terrain, &snapped);
    const fwi_visible visible = fwi_culler_end(culler, &snapped);

    const fw_level sea = terrain->world->desc->sea_level;
    fw_ground_draw *draws = arrays->ground.data;
    for (uint32_t i = 0; i < visible.count; i++)
        draws[i] = make_draw(visible.nodes[i], snapped.eye);
    frame->ground = draws;
    frame->ground_count = visible.count;
    frame->sea.visible = sea.enabled && lowest_drawn(&terrain->layer) < sea.height;
    return true;
}
