#include "view/terrain.h"

#include "base/maths.h"
#include "mesh/tile.h"

/* Offsets on this grid add to a vertex without rounding, out to 8 km, so shared ones coincide. */
#define SNAPS_PER_METRE 2048.0

static bool build_tile(const void *context, fwi_node_key key, const fwi_piece *parent,
                       fwi_piece *out)
{
    const fwi_terrain *terrain = context;
    const fw_world *world = terrain->world;
    const fwi_quality *quality = &terrain->quality;
    fwi_tile *tile = fwi_alloc(&world->desc.allocator, sizeof *tile);
    if (!tile)
        return false;

    /* A tile comes no nearer than its maps allow, so it can spend part of the error on that. */
    const float tolerance = 0.6f * quality->height_error / quality->texel;
    fw_mesh *mesh = fwi_tile_build(world, (fwi_tile_key){key.x, key.z, key.level}, tolerance,
                                   parent ? parent->data : NULL, tile);
    if (!mesh) {
        fwi_free(world->desc.allocator, tile);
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

static double snap(double metres)
{
    return (double)fwi_floor(metres * SNAPS_PER_METRE + 0.5) / SNAPS_PER_METRE;
}

static bool is_on_snap_grid(double metres)
{
    return snap(metres) == metres;
}

void fwi_terrain_init(fwi_terrain *terrain, const fw_world *world, const fw_view_desc *desc)
{
    *terrain = (fwi_terrain){.layer = {.build = build_tile,
                                       .context = terrain,
                                       .size_x = FWI_TILE_CELLS * world->cell_x,
                                       .size_z = FWI_TILE_CELLS * world->cell_z,
                                       .margin = 1.0 / 512, /* skirts lean out */
                                       .range = desc->distance,
                                       .largest_piece = 100000},
                             .world = world,
                             .exact_corners =
                                 is_on_snap_grid(world->cell_x) && is_on_snap_grid(world->cell_z),
                             .quality = fwi_quality_bounds(desc->quality)};

    /* Roots wider than the view: at most four are in range. */
    fwi_layer *layer = &terrain->layer;
    while (fwi_min(layer->size_x, layer->size_z) * fwi_level_scale(layer->root_level) <
           2 * desc->distance)
        layer->root_level++;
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
        node = fwi_layer_root(layer, i >> layer->root_level, j >> layer->root_level);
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
    return clearance < 0 ? eye.y : fwi_max(eye.y, drawn + fwi_min(clearance, headroom));
}

static fw_draw make_draw(const fwi_node *node, fw_vec3 eye)
{
    const fwi_tile *tile = node->piece.data;
    const fw_region region = fwi_node_region(node->layer, node->key);
    const float half = 0.5f * FWI_PATCH_STEPS, texel = 1.0f / FWI_PATCH_SIDE;
    return (fw_draw){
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

bool fwi_terrain_cull(fwi_terrain *terrain, fwi_culler *culler, const fwi_sight *sight,
                      fw_frame *frame)
{
    fwi_sight snapped = *sight;
    snapped.eye = (fw_vec3){snap(sight->eye.x), sight->eye.y, snap(sight->eye.z)};
    fwi_visible visible;
    if (!fwi_cull_layer(culler, &terrain->layer, &snapped, 0, &visible) ||
        !fwi_reserve(&culler->allocator, &terrain->draws,
                     (terrain->layer.piece_count + 1) * sizeof(fw_draw)))
        return false;

    const fw_level sea = terrain->world->desc.sea_level;
    fw_draw *draws = terrain->draws.data;
    for (uint32_t i = 0; i < visible.count; i++)
        draws[i] = make_draw(visible.nodes[i], snapped.eye);
    frame->ground = draws;
    frame->ground_count = visible.count;
    frame->sea = (fw_sea){sea.enabled && lowest_drawn(&terrain->layer) < sea.height,
                          (float)(sea.height - snapped.eye.y)};
    return true;
}
