/*
 * Lists the tiles of a frame, from front to back.
 *
 * A cull that occludes first walks down only to nodes that look small. Those raise the horizon, and
 * are tested against it, so that work does not grow with the resolution. The walk then goes on
 * below the nodes that are left.
 */
#include "view/layers/terrain.h"

/* Half of a box's size, and enough more to cover the rounding of its centre. */
#define HALF_AND_ROUNDING 0.50001f

/* Beside the frustum's planes, a mask of limits has this bit for the sphere of the view. */
enum { SPHERE = 1 << FWI_PLANES };

/* A node that the walk has reached. */
typedef struct place {
    int64_t x, z; /* its key */
    uint32_t entry, parent;
    uint32_t level;
    uint32_t limits; /* that cut it */
} place;

typedef struct walk {
    const fwi_tile_tree *tree;
    const fwi_layer *layer;
    fwi_sight sight;

    /* With `small_nodes` it stops at those, and lists them there. Else it lists draws. */
    double small_share;
    place *small_nodes;
    fw_ground_draw *draws;
    fwi_boxes *boxes; /* of what it lists, unless it is NULL */
    uint32_t count;
} walk;

static fw_region region_of(const walk *w, const place *p)
{
    return fwi_node_region(w->layer, (fwi_node_key){p->x, 0, p->z, p->level});
}

static fw_ground_draw make_draw(const walk *w, const place *p, fw_region region)
{
    const fwi_tile_entry *entry = fwi_tile_tree_entry(w->tree, p->entry);
    const fwi_tile_entry *parent = fwi_tile_tree_entry(w->tree, p->parent);
    const fw_vec3 eye = w->sight.eye;
    const float half = 0.5f * FWI_PATCH_STEPS, texel = 1.0f / FWI_PATCH_SIDE;
    return (fw_ground_draw){
        .mesh = entry->mesh,
        .index_count = entry->index_count,
        .offset = {(float)(region.x0 - eye.x), (float)-eye.y, (float)(region.z0 - eye.z)},
        .morph = parent == entry ? 0 : 1 - parent->split,
        .parent = parent->mesh,
        .parent_uv = {((float)(p->x & 1) * half + 0.25f) * texel,
                      ((float)(p->z & 1) * half + 0.25f) * texel}};
}

static void list_node(walk *w, const place *p)
{
    const fwi_tile_entry *entry = fwi_tile_tree_entry(w->tree, p->entry);
    const fw_region region = region_of(w, p);
    if (w->small_nodes)
        w->small_nodes[w->count++] = *p;
    else
        w->draws[w->count++] = make_draw(w, p, region);
    if (w->boxes) {
        const fwi_box box =
            fwi_region_box(region, w->layer->margin, entry->min_y, entry->max_y, w->sight.eye);
        fwi_boxes_add(w->boxes, &box);
    }
}

static bool is_drawn(const walk *w, const fwi_tile_entry *entry)
{
    return !entry->children | (entry->error < w->sight.least_error);
}

/* The boxes of four siblings, relative to the eye. */
typedef struct four_boxes {
    float centre[3][4], half[3][4];
} four_boxes;

/*
 * Finds the limits that cut each box, among those that cut the parent; all ones for a box that is
 * outside. Whether a box is cut cannot be predicted, so no branch depends on that.
 */
static void find_limits(const fwi_volume *volume, uint32_t limits, const four_boxes *b,
                        uint32_t out[restrict 4])
{
    for (uint32_t p = 0; p < FWI_PLANES; p++) {
        if (!(limits >> p & 1))
            continue;
        const float *plane = volume->frustum.planes[p];
        for (int i = 0; i < 4; i++) {
            const float inside = plane[0] * b->centre[0][i] + plane[1] * b->centre[1][i] +
                                 plane[2] * b->centre[2][i] + plane[3];
            const float reach = fabsf(plane[0]) * b->half[0][i] + fabsf(plane[1]) * b->half[1][i] +
                                fabsf(plane[2]) * b->half[2][i];
            out[i] |= (inside < reach ? 1u << p : 0) | (inside < -reach ? UINT32_MAX : 0);
        }
    }
    if (!(limits & SPHERE))
        return;
    const float squared = volume->radius * volume->radius;
    for (int i = 0; i < 4; i++) {
        float nearest = 0, farthest = 0;
        for (int k = 0; k < 3; k++) {
            const float gap = fwi_maxf(fabsf(b->centre[k][i]) - b->half[k][i], 0);
            const float span = fabsf(b->centre[k][i]) + b->half[k][i];
            nearest += gap * gap;
            farthest += span * span;
        }
        out[i] |= (farthest > squared ? SPHERE : 0u) | (nearest > squared ? UINT32_MAX : 0);
    }
}

static void descend(walk *w, const place *p)
{
    const uint32_t first = fwi_tile_tree_entry(w->tree, p->entry)->children;
    const fwi_tile_entry *children = fwi_tile_tree_entry(w->tree, first);
    for (int i = 0; i < 4; i++) { /* four entries lie in up to three cache lines */
        const fwi_tile_entry *below = fwi_tile_tree_entry(w->tree, children[i].children);
        FWI_PREFETCH_LINE(below);
        FWI_PREFETCH_LINE(below + 2);
        FWI_PREFETCH_LINE(&below[3].revision);
    }

    /* The corner that the children share, and the size of one. */
    const fw_vec3 eye = w->sight.eye;
    const double scale = fwi_level_scale(p->level - 1);
    const double wide = w->layer->size_x * scale, deep = w->layer->size_z * scale;
    const double x = (double)(2 * p->x + 1) * wide - eye.x,
                 z = (double)(2 * p->z + 1) * deep - eye.z;

    uint32_t limits[4] = {0};
    if (p->limits) {
        four_boxes boxes;
        for (int i = 0; i < 4; i++) {
            const float low = (float)(children[i].min_y - eye.y);
            const float high = (float)(children[i].max_y - eye.y);
            boxes.centre[0][i] = (float)(x + (i & 1 ? 0.5 : -0.5) * wide);
            boxes.centre[1][i] = 0.5f * (high + low);
            boxes.centre[2][i] = (float)(z + (i & 2 ? 0.5 : -0.5) * deep);
            boxes.half[0][i] = (float)((0.5 + w->layer->margin) * wide);
            boxes.half[1][i] = HALF_AND_ROUNDING * (high - low);
            boxes.half[2][i] = (float)((0.5 + w->layer->margin) * deep);
        }
        find_limits(&w->sight.volume, p->limits, &boxes, limits);
    }

    const double side = fwi_max(wide, deep);
    const bool are_small =
        w->small_nodes && side * side < w->small_share * w->small_share * (x * x + z * z);
    const uint32_t nearest = (x < 0 ? 1u : 0) | (z < 0 ? 2u : 0);
    for (uint32_t n = 0; n < 4; n++) {
        const uint32_t i = nearest ^ n;
        if (limits[i] == UINT32_MAX)
            continue;
        const place child = {2 * p->x + (i & 1), 2 * p->z + (i >> 1), first + i,
                             p->entry,           p->level - 1,        limits[i]};
        if (are_small || is_drawn(w, &children[i]))
            list_node(w, &child);
        else
            descend(w, &child);
    }
}

static void visit(walk *w, const place *p)
{
    if (is_drawn(w, fwi_tile_tree_entry(w->tree, p->entry)))
        list_node(w, p);
    else
        descend(w, p);
}

static void visit_root(walk *w, int64_t x, int64_t z)
{
    const fwi_volume *volume = &w->sight.volume;
    place root = {x, z, .level = w->layer->root_level};
    if (!fwi_tile_tree_find_root(w->layer, x, z, &root.entry))
        return;
    const fwi_tile_entry *entry = fwi_tile_tree_entry(w->tree, root.entry);
    const fwi_box box = fwi_region_box(region_of(w, &root), w->layer->margin, entry->min_y,
                                       entry->max_y, w->sight.eye);
    four_boxes boxes = {0}; /* a root has no siblings, and uses only the first */
    for (int k = 0; k < 3; k++) {
        boxes.centre[k][0] = 0.5f * (box.high[k] + box.low[k]);
        boxes.half[k][0] = HALF_AND_ROUNDING * (box.high[k] - box.low[k]);
    }
    uint32_t limits[4] = {0};
    find_limits(volume, (uint32_t)volume->planes | (volume->radius > 0 ? SPHERE : 0u), &boxes,
                limits);
    root.parent = root.entry;
    root.limits = limits[0];
    if (root.limits != UINT32_MAX)
        visit(w, &root);
}

static void visit_roots(walk *w)
{
    const fwi_layer *layer = w->layer;
    const double scale = fwi_level_scale(layer->root_level);
    const int64_t x = fwi_floor(w->sight.eye.x / (layer->size_x * scale));
    const int64_t z = fwi_floor(w->sight.eye.z / (layer->size_z * scale));
    for (uint32_t j = 0; j <= layer->side; j++)
        for (uint32_t i = 0; i <= layer->side; i++)
            visit_root(w, x + fwi_outwards(i), z + fwi_outwards(j));
}

/* For an eye above the ground, everything under the ground is solid. */
static void raise_horizon(const walk *w, fwi_horizon *horizon)
{
    enum { AHEAD = 8 };
    const fw_vec3 eye = w->sight.eye;
    for (uint32_t n = 0; n < w->count; n++) {
        if (n + AHEAD < w->count)
            FWI_PREFETCH_LINE(fwi_tile_tree_floors(w->tree, w->small_nodes[n + AHEAD].entry));
        const fwi_floors *floors = fwi_tile_tree_floors(w->tree, w->small_nodes[n].entry);
        const fw_region region = region_of(w, &w->small_nodes[n]);
        const float wide = (float)(region.x1 - region.x0) / FWI_TILE_FLOORS;
        const float deep = (float)(region.z1 - region.z0) / FWI_TILE_FLOORS;
        for (uint32_t j = 0; j < FWI_TILE_FLOORS; j++) {
            for (uint32_t i = 0; i < FWI_TILE_FLOORS; i++) {
                const float x = (float)(region.x0 - eye.x) + (float)i * wide;
                const float z = (float)(region.z0 - eye.z) + (float)j * deep;
                const float y = (float)(floors->heights[j][i] - eye.y);
                fwi_horizon_add(horizon, &(fwi_box){{x, -1e10f, z}, {x + wide, y, z + deep}});
            }
        }
    }
    fwi_horizon_finish(horizon, w->sight.camera);
}

static uint32_t list_unhidden(const fwi_horizon *horizon, const fwi_boxes *boxes, uint32_t *list)
{
    for (uint32_t n = 0; n < boxes->count; n++)
        list[n] = n;
    return fwi_horizon_filter(horizon, boxes, list, boxes->count);
}

/* `memory` has room for a place, an index and a box for each of the layer's pieces. */
static void list_unhidden_tiles(walk *w, fwi_horizon *horizon, void *memory)
{
    const uint32_t most = (uint32_t)w->layer->piece_count;
    place *small_nodes = memory;
    uint32_t *list = (uint32_t *)(small_nodes + most);
    fwi_boxes boxes = fwi_boxes_in(list + most, most);
    w->small_nodes = small_nodes;
    w->boxes = &boxes;
    visit_roots(w);
    raise_horizon(w, horizon);
    const uint32_t unhidden = list_unhidden(horizon, &boxes, list);

    w->small_nodes = NULL;
    w->count = boxes.count = 0;
    for (uint32_t n = 0; n < unhidden; n++)
        visit(w, &small_nodes[list[n]]);
    w->count = list_unhidden(horizon, &boxes, list);
    for (uint32_t n = 0; n < w->count; n++)
        w->draws[n] = w->draws[list[n]];
    w->boxes = NULL;
}

static bool list_tiles(fwi_terrain *terrain, fwi_culler *culler, const fwi_sight *sight,
                       fw_ground_draw *draws, uint32_t *out_count)
{
    const fwi_layer *layer = &terrain->layer;
    const uint32_t most = (uint32_t)layer->piece_count;
    const size_t bytes = most * (sizeof(place) + sizeof(uint32_t)) + fwi_boxes_bytes(most);
    if (sight->occludes && (!fwi_reserve(&culler->allocator, &terrain->scratch, bytes) ||
                            !fwi_horizon_begin(&culler->horizon, &culler->allocator, layer->range)))
        return false;
    walk w = {&terrain->tree, layer, *sight, terrain->small_share, .draws = draws};
    if (sight->occludes && fwi_terrain_is_below(terrain, sight->eye, &sight->near))
        list_unhidden_tiles(&w, &culler->horizon, terrain->scratch.data);
    else
        visit_roots(&w);
    *out_count = w.count;
    return true;
}

/* The culler's horizon stays as the last cull that occluded left it, so it suits kept draws too. */
static bool list_or_recall_tiles(fwi_terrain *terrain, fwi_culler *culler, const fwi_sight *sight,
                                 fw_ground_draw *draws, uint32_t *out_count)
{
    if (sight->parallel > 0 || !(sight->occludes || sight->mirrored))
        return list_tiles(terrain, culler, sight, draws, out_count);

    fwi_kept_ground *kept = &terrain->kept[sight->mirrored];
    const fwi_ground_key key = {sight->eye, sight->volume, sight->near, terrain->tree.revision};
    _Static_assert(sizeof key == sizeof key.eye + sizeof key.volume + sizeof key.near + 4,
                   "a key has no padding");
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c) */
    const bool is_repeated = memcmp(&key, &kept->key, sizeof key) == 0;
    if (is_repeated && kept->is_kept) {
        memcpy(draws, kept->draws.data, kept->count * sizeof *draws);
        *out_count = kept->count;
        return true;
    }
    kept->key = key;
    kept->is_kept = false;

    /* The room is taken at once, so that a camera that comes to rest allocates nothing. */
    if (!fwi_reserve(&culler->allocator, &kept->draws,
                     (terrain->layer.piece_count + 1) * sizeof *draws) ||
        !list_tiles(terrain, culler, sight, draws, out_count))
        return false;
    if (!is_repeated)
        return true;
    memcpy(kept->draws.data, draws, *out_count * sizeof *draws);
    kept->count = *out_count;
    kept->is_kept = true;
    return true;
}

static float lowest_drawn(const fwi_terrain *terrain)
{
    float lowest = INFINITY;
    for (uint32_t n = 0; n < fwi_layer_slots(&terrain->layer); n++)
        lowest = fwi_minf(lowest, fwi_tile_tree_entry(&terrain->tree, n)->min_y);
    return lowest;
}

bool fwi_terrain_cull(fwi_terrain *terrain, fwi_culler *culler, const fwi_sight *sight,
                      fwi_frame_arrays *arrays, fw_frame *frame)
{
    fwi_sight snapped = *sight;
    snapped.eye = (fw_vec3){fwi_snap(sight->eye.x), sight->eye.y, fwi_snap(sight->eye.z)};
    if (!fwi_terrain_settle(terrain) ||
        !fwi_reserve(&culler->allocator, &arrays->ground,
                     (terrain->layer.piece_count + 1) * sizeof(fw_ground_draw)) ||
        !list_or_recall_tiles(terrain, culler, &snapped, arrays->ground.data, &frame->ground_count))
        return false;
    const fw_level sea = terrain->world->desc->sea_level;
    frame->ground = arrays->ground.data;
    frame->sea.visible = sea.enabled && lowest_drawn(terrain) < sea.height;
    return true;
}
