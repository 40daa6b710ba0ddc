/*
 * Lists the blocks of a frame. A walk from front to back stops at districts and at chunks, and adds
 * their pillars to the horizon. What the horizon then leaves visible is turned into draws.
 */
#include "view/layers/blocks/chunks.h"

#include "base/hash.h"

/* A node is a district once its side is less than this share of its distance. */
#define DISTRICT_SIZE 0.4f

enum { SPHERE = 1 << FWI_PLANES }; /* stands for the view's distance, in a mask of planes */

typedef struct candidate {
    const fwi_node *node;
    fwi_box box;
    int planes; /* of the frustum, that cut its box */
    bool is_district;
} candidate;

typedef struct cull {
    fwi_chunks *chunks;
    const fwi_mesh_table *mesh_table;
    fwi_horizon *horizon; /* NULL unless ridges hide things */
    const fwi_sight *sight;
    fw_vec3 eye; /* snapped */
    fwi_viewpoint viewpoint;

    bool follows_sight;            /* only what sight reaches is listed */
    unsigned sky;                  /* the directions in which sight from the sky counts */
    uint32_t search;               /* from the eye, or 0 */
    fwi_district_cache *districts; /* NULL if no lists are kept */
    uint32_t candidate_count;
    fwi_buffer *draws[FWI_DRAW_GROUPS];
    uint32_t draw_counts[FWI_DRAW_GROUPS];
    bool failed;
} cull;

static float squared_distance(const fwi_box *box)
{
    float squared = 0;
    for (int k = 0; k < 3; k++) {
        const float gap = fwi_maxf(fwi_maxf(box->low[k], -box->high[k]), 0);
        squared += gap * gap;
    }
    return squared;
}

/* As fwi_frustum_cuts(), for the whole volume of the sight. */
static int cuts(const cull *c, int planes, const fwi_box *box)
{
    const fwi_volume *volume = &c->sight->volume;
    if (planes & SPHERE) {
        float farthest = 0;
        for (int k = 0; k < 3; k++)
            farthest += fwi_maxf(box->low[k] * box->low[k], box->high[k] * box->high[k]);
        if (farthest <= volume->radius * volume->radius)
            planes &= ~SPHERE;
        else if (squared_distance(box) > volume->radius * volume->radius)
            return FWI_OUTSIDE;
    }
    return fwi_frustum_cuts(&volume->frustum, planes, box);
}

static bool is_hidden(const cull *c, const fwi_box *box)
{
    return c->horizon && fwi_horizon_hides(c->horizon, box);
}

/* A node's lowest corner, relative to the eye. */
static fw_vec3 corner_of(const cull *c, const fwi_node *node)
{
    const double side = FWI_CHUNK * fwi_level_scale(node->key.level);
    return (fw_vec3){(double)node->key.x * side - c->eye.x,
                     (double)node->key.y * side + c->chunks->layer.base_y - c->eye.y,
                     (double)node->key.z * side - c->eye.z};
}

static fwi_box box_within(const fwi_node *node, fw_vec3 corner, const fwi_quad_bounds *bounds)
{
    const float low[3] = {(float)corner.x, (float)corner.y, (float)corner.z};
    const float step = (float)fwi_level_scale(node->key.level);
    fwi_box box;
    for (int k = 0; k < 3; k++) {
        box.low[k] = low[k] + (float)bounds->low[k] * step;
        box.high[k] = low[k] + (float)bounds->high[k] * step;
    }
    return box;
}

/*
 * The horizon rounds each solid inwards, which would leave a slit at every chunk's floor. So a
 * chunk's pillar that stands on one of the node below goes on down through it. Among districts that
 * hides too little more to pay for the search.
 */
static void add_pillars(const cull *c, const fwi_node *node, fw_vec3 corner)
{
    const float step = (float)fwi_level_scale(node->key.level), side = FWI_STACK * step;
    const fwi_node *below = node->split < 1 ? fwi_chunk_across(node, FW_FACE_BOTTOM) : NULL;
    const bool is_level = below && below->key.level == node->key.level;
    for (uint32_t z = 0; z < FWI_STACKS; z++) {
        for (uint32_t x = 0; x < FWI_STACKS; x++) {
            const fwi_pillar pillar = fwi_summary_of(node)->pillars[z][x];
            if (pillar.high == pillar.low)
                continue;
            const fwi_pillar *base =
                is_level && pillar.low == 0 ? &fwi_summary_of(below)->pillars[z][x] : NULL;
            const int low = base && base->high == FWI_CHUNK ? base->low - FWI_CHUNK : pillar.low;
            const float west = (float)corner.x + (float)x * side, floor = (float)corner.y;
            const float north = (float)corner.z + (float)z * side;
            fwi_horizon_add(c->horizon, &(fwi_box){{west, floor + (float)low * step, north},
                                                   {west + side, floor + (float)pillar.high * step,
                                                    north + side}});
        }
    }
}

static bool is_searched(const cull *c, const fwi_node *node)
{
    return c->search && fwi_summary_of(node)->search == c->search;
}

static bool is_district(const cull *c, const fwi_node *node, fw_vec3 corner)
{
    if (!c->districts || node->split < 1 || fwi_summary_of(node)->depth > FWI_DEEPEST_DISTRICT ||
        is_searched(c, node))
        return false;
    const fwi_box cube = box_within(node, corner, &fwi_whole_chunk);
    const float least = (cube.high[0] - cube.low[0]) / DISTRICT_SIZE;
    return squared_distance(&cube) > least * least;
}

static void walk(cull *c, const fwi_node *node, int planes)
{
    const fwi_chunk_summary *summary = fwi_summary_of(node);
    const bool parallel = c->viewpoint.rays != NULL;
    if (c->sky != FWI_ALL_DIRECTIONS && !is_searched(c, node) &&
        !(fwi_viewpoint_directions(&c->viewpoint, node->key) & c->sky))
        return;

    const fw_vec3 corner = corner_of(c, node);
    const fwi_box box = box_within(node, corner, &summary->bounds);
    planes = cuts(c, planes, &box);
    if (planes == FWI_OUTSIDE)
        return;

    const bool stops = parallel ? fwi_sight_stops_at(c->sight, node) : node->split < 1;
    if (stops || is_district(c, node, corner)) {
        fwi_buffer *candidates = &c->chunks->candidates;
        c->failed |= !fwi_reserve(&c->mesh_table->allocator, candidates,
                                  (c->candidate_count + 1) * sizeof(candidate));
        if (!c->failed)
            ((candidate *)candidates->data)[c->candidate_count++] =
                (candidate){node, box, planes, !stops};
        if (c->horizon)
            add_pillars(c, node, corner);
        return;
    }
    const unsigned filled = c->follows_sight && !is_searched(c, node) ? summary->exposed_children
                                                                      : summary->filled_children;
    fwi_chunk_prefetch_children(node, filled);
    const unsigned nearest = fwi_viewpoint_nearest_child(&c->viewpoint, node->key);
    for (unsigned i = 0; i < FWI_OCTANTS; i++)
        if (filled >> (nearest ^ i) & 1)
            walk(c, &node->children[nearest ^ i], planes);
}

static void walk_roots(cull *c)
{
    const fwi_layer *layer = &c->chunks->layer;
    const uint32_t top = layer->root_level + FWI_CHUNK_SHIFT, span = layer->side + 1;
    const int64_t *eye = c->viewpoint.low;
    for (uint32_t n = 0; n < span * span * span; n++) {
        const fwi_node *root = fwi_layer_root(layer, (eye[0] >> top) + fwi_outwards(n % span),
                                              (eye[1] >> top) + fwi_outwards(n / span % span),
                                              (eye[2] >> top) + fwi_outwards(n / (span * span)));
        if (root && fwi_summary_of(root)->is_filled)
            walk(c, root, c->sight->volume.planes | (c->sight->volume.radius > 0 ? SPHERE : 0));
    }
}

/* `draw` has all but the fields of a run. */
static void add_draws(cull *c, const fwi_quad_run *runs, uint32_t count, fw_block_draw draw,
                      bool is_outgoing)
{
    static const fwi_draw_group groups[] = {[FW_LOOK_OPAQUE] = FWI_OPAQUE_DRAWS,
                                            [FW_LOOK_CUT_OUT] = FWI_CUT_OUT_DRAWS,
                                            [FW_LOOK_TRANSLUCENT] = FWI_TRANSLUCENT_DRAWS,
                                            [FW_LOOK_CROSS] = FWI_CROSS_DRAWS};
    for (const fwi_quad_run *run = runs; run < runs + count; run++) {
        const fwi_draw_group group = is_outgoing ? FWI_FADING_DRAWS : groups[run->look];
        if (!fwi_reserve(&c->mesh_table->allocator, c->draws[group],
                         (c->draw_counts[group] + 1) * sizeof draw)) {
            c->failed = true;
            return;
        }
        fw_block_draw *to = (fw_block_draw *)c->draws[group]->data + c->draw_counts[group]++;
        *to = draw;
        to->mesh = run->mesh;
        to->first_quad = run->first_quad;
        to->quad_count = run->quad_count;
        to->look = (fw_block_look)run->look;
        to->shapes = run->shapes;
        if (run->look == FW_LOOK_TRANSLUCENT)
            to->shown[1] = 1;
    }
}

/* Not on a shadow map that is many chunks wide, where that would cost more than it saves. */
static bool has_octants_to_cull(const cull *c, const fwi_node *node, int planes)
{
    return (planes || c->horizon) &&
           c->sight->parallel < 4 * FWI_CHUNK * fwi_level_scale(node->key.level);
}

/* Drops the octants that are outside the sight's volume, or behind the horizon. */
static uint8_t visible_octants(const cull *c, const fwi_node *node, int planes, unsigned octants)
{
    const fw_vec3 corner = corner_of(c, node);
    for (unsigned i = 0; i < FWI_OCTANTS; i++) {
        const fwi_quad_bounds *bounds = &fwi_chunk_of(node)->shape->groups.octants[i];
        if (!(octants >> i & 1) || bounds->low[0] > bounds->high[0])
            continue;
        const fwi_box box = box_within(node, corner, bounds);
        if (cuts(c, planes, &box) == FWI_OUTSIDE || is_hidden(c, &box))
            octants &= ~(1u << i);
    }
    return (uint8_t)octants;
}

/* The chunk shows at the thresholds from `from` up to `to`, as in fw_block_draw. */
static void list_chunk(cull *c, const fwi_node *node, int planes, float from, float to)
{
    if (!node->piece.contents)
        return;
    const unsigned directions = fwi_viewpoint_directions(&c->viewpoint, node->key) & c->sky;
    fwi_exposure exposure = c->follows_sight && (node->split == 0 || !c->viewpoint.rays)
                                ? fwi_chunk_exposure(node, directions, c->search)
                                : fwi_chunk_full_exposure(node);
    const bool is_outgoing = from > 0;
    exposure.caps &= (uint8_t)fwi_viewpoint_caps(&c->viewpoint, node->key);
    if (has_octants_to_cull(c, node, planes))
        exposure.octants = visible_octants(c, node, planes, exposure.octants);
    exposure.is_in_sight &= !is_outgoing;

    fwi_quad_runs *runs = &c->chunks->runs;
    runs->count = 0;
    c->failed |= !fwi_quad_runs_add(runs, c->mesh_table, node, &c->viewpoint, exposure);
    const fw_vec3 corner = corner_of(c, node);
    add_draws(c, runs->memory.data, runs->count,
              (fw_block_draw){.offset = {(float)corner.x, (float)corner.y, (float)corner.z},
                              .scale = (float)fwi_level_scale(node->key.level),
                              .shown = {from, to}},
              is_outgoing);
}

static void list_node(cull *c, const fwi_node *node, int planes)
{
    if (c->viewpoint.rays || node->split == 0) {
        list_chunk(c, node, planes, 0, 1);
        return;
    }
    const unsigned nearest = fwi_viewpoint_nearest_child(&c->viewpoint, node->key);
    for (unsigned i = 0; i < FWI_OCTANTS; i++)
        list_chunk(c, &node->children[nearest ^ i], planes, 0, node->split);
    list_chunk(c, node, planes, node->split, 1);
}

static void list_district(cull *c, const fwi_node *district, int planes)
{
    fwi_district_list *list = &fwi_summary_of(district)->lists[c->districts - c->chunks->districts];
    if (!fwi_district_list_update(list, c->districts, c->mesh_table, district, c->viewpoint.low,
                                  c->follows_sight)) {
        c->failed = true;
        return;
    }
    const fw_vec3 corner = corner_of(c, district);
    const float shift[3] = {(float)corner.x, (float)corner.y, (float)corner.z};
    const fwi_part *parts = (const fwi_part *)c->districts->parts.data + list->first_part;
    for (const fwi_part *part = parts; part < parts + list->part_count; part++) {
        fwi_box box;
        for (int k = 0; k < 3; k++) {
            box.low[k] = part->box.low[k] + shift[k];
            box.high[k] = part->box.high[k] + shift[k];
        }
        if ((planes && cuts(c, planes, &box) == FWI_OUTSIDE) || is_hidden(c, &box))
            continue;
        if (part->unlisted) {
            list_node(c, part->unlisted, planes);
            continue;
        }
        /* The sums are exact, so a chunk has the same offset here as when it is listed alone. */
        const fw_block_draw draw = {.offset = {(float)(corner.x + part->corner[0]),
                                               (float)(corner.y + part->corner[1]),
                                               (float)(corner.z + part->corner[2])},
                                    .scale = part->scale,
                                    .shown = {0, 1}};
        add_draws(c, (const fwi_quad_run *)c->districts->runs.memory.data + part->first_run,
                  part->run_count, draw, false);
    }
}

/* Asks for a candidate's memory in two steps, since the first tells where the rest is. */
static void prefetch_candidate(const cull *c, const candidate *next, bool is_first_step)
{
    const fwi_node *node = next->node;
    if (!next->is_district) {
        if (is_first_step && (fwi_summary_of(node)->has_caves || !c->viewpoint.rays))
            FWI_PREFETCH_LINE(node->piece.data);
        else if (!is_first_step && node->piece.contents &&
                 has_octants_to_cull(c, node, next->planes))
            FWI_PREFETCH_LINE(fwi_chunk_of(node)->shape->groups.octants);
        return;
    }
    const fwi_district_list *list =
        &fwi_summary_of(node)->lists[c->districts - c->chunks->districts];
    if (list->generation != c->districts->generation || list->part_count == 0)
        return;
    const fwi_part *parts = (const fwi_part *)c->districts->parts.data + list->first_part;
    for (uint32_t i = 0; is_first_step && i < list->part_count; i++)
        FWI_PREFETCH_LINE(&parts[i]);
    for (uint32_t i = 0; !is_first_step && i < list->part_count; i += 2)
        FWI_PREFETCH_LINE((const fwi_quad_run *)c->districts->runs.memory.data +
                          parts[i].first_run);
}

static void list_candidates(cull *c)
{
    enum { AHEAD = 2 };
    candidate *candidates = c->chunks->candidates.data;
    uint32_t count = 0;
    for (uint32_t i = 0; i < c->candidate_count; i++)
        if (!is_hidden(c, &candidates[i].box))
            candidates[count++] = candidates[i];
    for (uint32_t i = 0; i < count && !c->failed; i++) {
        if (i + 2 * AHEAD < count)
            prefetch_candidate(c, &candidates[i + 2 * AHEAD], true);
        if (i + AHEAD < count)
            prefetch_candidate(c, &candidates[i + AHEAD], false);
        (candidates[i].is_district ? list_district : list_node)(c, candidates[i].node,
                                                                candidates[i].planes);
    }
}

/* Appends the other groups to the opaque draws. The translucent ones turn to run back to front. */
static bool join_draws(const cull *c, fwi_block_draws *out)
{
    uint32_t total = 0;
    for (int group = 0; group < FWI_DRAW_GROUPS; group++)
        total += c->draw_counts[group];
    if (c->failed ||
        !fwi_reserve(&c->mesh_table->allocator, &out->memory, total * sizeof(fw_block_draw)))
        return false;
    fw_block_draw *draws = out->memory.data;
    uint32_t next = c->draw_counts[FWI_OPAQUE_DRAWS];
    for (int group = FWI_OPAQUE_DRAWS + 1; group < FWI_DRAW_GROUPS; group++) {
        const fw_block_draw *from = c->draws[group]->data;
        const uint32_t count = c->draw_counts[group];
        for (uint32_t i = 0; i < count; i++)
            draws[next++] = from[group == FWI_TRANSLUCENT_DRAWS ? count - 1 - i : i];
    }
    out->fading_count = c->draw_counts[FWI_FADING_DRAWS];
    out->count = total - out->fading_count;
    return true;
}

/* Whether the near plane may cut into a block, and so let the eye see through the ground. */
static bool looks_through_ground(const cull *c)
{
    const fwi_layer *layer = &c->chunks->layer;
    const double eye[3] = {c->eye.x, c->eye.y - layer->base_y, c->eye.z};
    const fwi_box *box = &c->sight->near;
    fwi_cells near = {0};
    for (int k = 0; k < 3; k++) {
        if (box->high[k] - box->low[k] > 12)
            return true; /* too many cells to test, so assume that it does */
        near.low[k] = fwi_floor(eye[k] + box->low[k]);
        near.high[k] = fwi_floor(eye[k] + box->high[k]) + 1;
    }
    FWI_EACH_CELL(near)
    {
        const int64_t cell[3] = {x, y, z};
        const fwi_node *node = fwi_chunk_at(layer, cell);
        if (!node || fwi_chunk_is_opaque(node, cell) ||
            (node->parent && node->parent->split < 1 && fwi_chunk_is_opaque(node->parent, cell)))
            return true;
    }
    return false;
}

static bool list_draws(fwi_chunks *chunks, const fwi_mesh_table *mesh_table, fwi_horizon *horizon,
                       const fwi_sight *sight, fwi_block_draws *out)
{
    const bool all = !sight->volume.planes, parallel = sight->parallel > 0;
    cull c = {chunks,
              mesh_table,
              .sight = sight,
              .eye = {fwi_snap(sight->eye.x), fwi_snap(sight->eye.y), fwi_snap(sight->eye.z)},
              .viewpoint = {.rays = parallel ? &sight->camera->forward : NULL, .sees_backs = all},
              .follows_sight = sight->skips_caves,
              .sky = FWI_ALL_DIRECTIONS,
              .districts = all || parallel ? NULL : &chunks->districts[sight->mirrored]};
    for (int group = 0; group < FWI_DRAW_GROUPS; group++)
        c.draws[group] = group == FWI_OPAQUE_DRAWS ? &out->memory : &chunks->draws[group];
    fwi_chunks_cell(&chunks->layer, c.eye, c.viewpoint.low);
    fwi_chunks_cell(&chunks->layer, c.eye, c.viewpoint.high);
    const double eye[3] = {c.eye.x, c.eye.y, c.eye.z};
    for (int k = 0; k < 3; k++)
        c.viewpoint.sixteenths[k] = (uint8_t)(fwi_floor(16 * eye[k]) & 15);
    if (sight->occludes)
        c.follows_sight = !looks_through_ground(&c);
    if (sight->occludes && c.follows_sight) {
        fwi_sightlines_search(&chunks->layer, c.viewpoint.low, false, &chunks->search);
        c.search = chunks->search.number;
        c.sky = chunks->search.sky;
        c.horizon = horizon;
    }
    const fw_allocator *allocator = &mesh_table->allocator;
    if ((c.horizon && !fwi_horizon_begin(horizon, allocator, chunks->layer.range)) ||
        (c.districts && !fwi_district_cache_reserve(c.districts, allocator, &chunks->layer)))
        return false;
    walk_roots(&c);
    if (c.horizon)
        fwi_horizon_finish(horizon, sight->camera);
    list_candidates(&c);
    return join_draws(&c, out);
}

static uint64_t hash_floats(uint64_t hash, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = fwi_hash_double(hash, values[i]);
    return hash;
}

/* Two culls with the same key list the same draws. */
static uint64_t key_of(const fwi_layer *layer, const fwi_sight *sight)
{
    const double values[] = {sight->eye.x,         sight->eye.y,       sight->eye.z,
                             sight->volume.radius, sight->occludes,    sight->skips_caves,
                             sight->volume.planes, sight->least_error, layer->revision,
                             layer->fade_steps};
    uint64_t hash = 0;
    for (size_t i = 0; i < FWI_COUNT(values); i++)
        hash = fwi_hash_double(hash, values[i]);
    for (size_t plane = 0; plane < FWI_PLANES; plane++)
        hash = hash_floats(hash, sight->volume.frustum.planes[plane], 4);
    return hash_floats(hash_floats(hash, sight->near.low, 3), sight->near.high, 3);
}

bool fwi_chunks_cull(fwi_chunks *chunks, const fwi_mesh_table *mesh_table, fwi_horizon *horizon,
                     const fwi_sight *sight, fwi_block_draws *draws, fw_frame *frame)
{
    const uint64_t key = key_of(&chunks->layer, sight);
    if (draws->key != key) {
        draws->key = 0;
        if (!list_draws(chunks, mesh_table, horizon, sight, draws))
            return false;
        draws->key = key;
    }
    frame->blocks = draws->memory.data;
    frame->block_count = draws->count;
    frame->fading_blocks = draws->fading_count ? frame->blocks + draws->count : NULL;
    frame->fading_block_count = draws->fading_count;
    return true;
}

static bool has_changed(const fwi_sight *sight, const fwi_node *node, int planes, uint32_t revision)
{
    if (!fwi_is_later(node->subtree_revision, revision))
        return false;
    const fwi_box box = fwi_node_cube(node, sight->eye);
    planes = fwi_frustum_cuts(&sight->volume.frustum, planes, &box);
    if (planes == FWI_OUTSIDE)
        return false;
    if (fwi_is_later(node->piece_revision, revision) ||
        (fwi_is_later(node->split_revision, revision) && node->piece.error >= sight->least_error))
        return true;
    for (int i = 0; !fwi_sight_stops_at(sight, node) && i < FWI_OCTANTS; i++)
        if (has_changed(sight, &node->children[i], planes, revision))
            return true;
    return false;
}

bool fwi_chunks_have_changed(const fwi_chunks *chunks, const fwi_sight *sight, uint32_t revision)
{
    bool changed = fwi_is_later(chunks->layer.roots_revision, revision);
    FWI_EACH_READY_ROOT(&chunks->layer, root)
    changed = changed || has_changed(sight, root, sight->volume.planes, revision);
    return changed;
}
