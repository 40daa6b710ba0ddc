/* Builds the forest's cells. */
#include "view/layers/forest.h"

#include "base/hash.h"
#include "base/maths.h"
#include "world/edits/snapshot.h"
#include "world/flora/species_solids.h"

#define USUAL_FOCAL_LENGTH 623.5 /* of 720 pixels and 60 degrees; cells are sized for it */
#define CELLS_IN_RANGE 7

typedef struct cell_trees {
    const fw_allocator *allocator;
    const fwi_flora *flora;
    fw_region region;
    fwi_buffer trees; /* fwi_tree */
    uint32_t count;
    bool has_lifts;
} cell_trees;

static bool add_tree(void *user, const fwi_tree *tree)
{
    cell_trees *p = user;
    if (!fwi_reserve(p->allocator, &p->trees, ((size_t)p->count + 64) / 64 * 64 * sizeof *tree))
        return false;
    ((fwi_tree *)p->trees.data)[p->count++] = *tree;
    p->has_lifts |= tree->lift != 0;
    return true;
}

/* The tree's position along a Hilbert curve through the cell's 16 by 16 squares. */
static uint32_t rank_of(const cell_trees *p, const fwi_tree *tree)
{
    const double scale = 16 / (p->region.x1 - p->region.x0);
    uint32_t x = (uint32_t)fwi_clamp((tree->tree.position.x - p->region.x0) * scale, 0, 15),
             z = (uint32_t)fwi_clamp((tree->tree.position.z - p->region.z0) * scale, 0, 15),
             rank = 0;
    for (uint32_t bit = 8; bit; bit /= 2) {
        const uint32_t east = (x & bit) > 0, south = (z & bit) > 0;
        rank = 4 * rank + (3 * east ^ south);
        if (!south) {
            const uint32_t flip = east ? 15 : 0, old_x = x;
            x = z ^ flip;
            z = old_x ^ flip;
        }
    }
    return rank;
}

/* Sorts the trees so that neighbours are adjacent, which keeps the clumps' boxes small. */
static bool sort_by_position(cell_trees *p)
{
    if (p->count <= FWI_CLUMP)
        return true;
    fwi_tree *sorted = fwi_alloc(p->allocator, p->count * sizeof *sorted);
    if (!sorted)
        return false;
    const fwi_tree *trees = p->trees.data;
    uint32_t starts[257] = {0};
    for (uint32_t i = 0; i < p->count; i++)
        starts[rank_of(p, &trees[i]) + 1]++;
    for (int rank = 0; rank < 256; rank++)
        starts[rank + 1] += starts[rank];
    for (uint32_t i = 0; i < p->count; i++)
        sorted[starts[rank_of(p, &trees[i])]++] = trees[i];
    memcpy(p->trees.data, sorted, p->count * sizeof *sorted);
    fwi_free(*p->allocator, sorted);
    return true;
}

static uint32_t pack_turn(double sine)
{
    return (uint32_t)((int32_t)(sine * INT16_MAX) + 0x8000);
}

static void pack_tree(const cell_trees *p, const fwi_tree *from, fwi_clump *to, uint32_t i)
{
    const fw_tree *tree = &from->tree;
    const fwi_species *species = &p->flora->species[from->species];
    const fwi_model *model = p->flora->models[species->model];
    const uint64_t dice = fwi_mix(~tree->id);
    const double pace = 0.16 + 0.5 / sqrt(tree->height + 1) * (1 + fwi_die(dice, 1));
    uint32_t id[2];
    memcpy(id, &tree->id, sizeof id);
    to->id[0][i] = id[0];
    to->id[1][i] = id[1];
    to->x[i] = (float)(tree->position.x - p->region.x0);
    to->y[i] = (float)tree->position.y;
    to->z[i] = (float)(tree->position.z - p->region.z0);
    to->size[i] = (float)tree->height;
    to->reach[i] = to->size[i] * fwi_model_reach(model);
    to->yaw[i] = pack_turn(fwi_cos(tree->yaw)) | pack_turn(fwi_sin(tree->yaw)) << 16;
    /* The picture of a box or a mesh must stay where things meet it. */
    const bool is_rigid = species->desc->rigid || fwi_species_is_prop(species);
    to->pace[i] = is_rigid ? 0 : (uint32_t)(pace * FWI_PACE_OF_A_TURN);
    to->traits[i] = (uint8_t)(from->brightness * 128) | species->model << 8 | (uint32_t)dice << 16 |
                    (model->shown.index_counts[1] <= 3 * FWI_LIGHT_MODEL ? FWI_LIGHT_TRAIT : 0);
}

static fwi_box box_around(const fwi_clump *clumps, uint32_t count)
{
    fwi_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t n = 0; n < count; n++) {
        const fwi_clump *c = &clumps[n / FWI_CLUMP];
        const uint32_t i = n % FWI_CLUMP;
        const float centre[3] = {c->x[i], c->y[i] + c->size[i] / 2, c->z[i]};
        for (int k = 0; k < 3; k++) {
            box.low[k] = fwi_minf(box.low[k], centre[k] - c->reach[i]);
            box.high[k] = fwi_maxf(box.high[k], centre[k] + c->reach[i]);
        }
    }
    return box;
}

static fw_mesh *make_billboards(const cell_trees *p, const fwi_tree_cell *cell)
{
    const fwi_tree *trees = p->trees.data;
    fw_mesh *first = NULL, **link = &first;
    for (uint32_t done = 0; done < cell->count;
         done += FWI_MESH_BILLBOARDS, link = &(*link)->next) {
        const uint32_t count = fwi_minu(cell->count - done, FWI_MESH_BILLBOARDS);
        *link = fwi_mesh_of_billboards(p->allocator, count);
        if (!*link) {
            fwi_mesh_destroy(p->allocator, first);
            return NULL;
        }
        for (uint32_t n = done; n < done + count; n++) {
            const fwi_clump *c = &cell->clumps[n / FWI_CLUMP];
            const uint32_t i = n % FWI_CLUMP;
            (*link)->billboards[n - done] =
                (fw_billboard){{c->x[i], c->y[i], c->z[i]},
                               c->size[i],
                               (float)trees[n].tree.yaw,
                               (float)(c->traits[i] & 255) / 128,
                               p->flora->species[trees[n].species].model};
        }
    }
    return first;
}

static bool pack_cell(const cell_trees *p, fwi_piece *out)
{
    const uint32_t box_count = (p->count + FWI_CLUMP - 1) / FWI_CLUMP;
    const size_t lift_count = p->has_lifts ? p->count : 0;
    const size_t bytes = sizeof(fwi_tree_cell) +
                         box_count * (sizeof(fwi_clump) + sizeof(uint32_t)) +
                         lift_count * sizeof(float) + fwi_boxes_bytes(box_count);
    fwi_tree_cell *cell = fwi_alloc_zeroed(p->allocator, bytes);
    if (!cell)
        return false;
    uint32_t *settled = (uint32_t *)(cell->clumps + box_count);
    float *lifts = (float *)(settled + box_count);
    *cell = (fwi_tree_cell){.boxes = fwi_boxes_in(lifts + lift_count, box_count),
                            .settled = settled,
                            .lifts = p->has_lifts ? lifts : NULL,
                            .count = p->count};
    *out = (fwi_piece){.data = cell, .bytes = bytes + p->count * FWI_BILLBOARD_BYTES};
    for (uint32_t i = 0; i < p->count; i++) {
        const fwi_tree *tree = (const fwi_tree *)p->trees.data + i;
        pack_tree(p, tree, &cell->clumps[i / FWI_CLUMP], i % FWI_CLUMP);
        if (p->has_lifts)
            lifts[i] = tree->lift;
        cell->tallest = fwi_maxf(cell->tallest, (float)tree->tree.height);
    }
    for (uint32_t i = 0; i < p->count; i += FWI_CLUMP) {
        const fwi_box box =
            box_around(&cell->clumps[i / FWI_CLUMP], fwi_minu(p->count - i, FWI_CLUMP));
        fwi_boxes_add(&cell->boxes, &box);
    }
    cell->bounds = box_around(cell->clumps, p->count);
    out->mesh = make_billboards(p, cell);
    if (p->count && !out->mesh)
        fwi_free(*p->allocator, cell);
    return !p->count || out->mesh;
}

static void bound_branch(const fwi_stand_layer *stand_layer, fwi_piece *piece)
{
    const fwi_range ground = fwi_relief_range(stand_layer->world);
    piece->min_y = (float)(ground.low - 64);
    piece->max_y = (float)(ground.high + 64 + stand_layer->tallest);
}

/* A node above the cells is empty. Its huge error makes it split whenever it is in range. */
static bool build_branch(const fwi_stand_layer *stand_layer, fwi_piece *out)
{
    const fw_world *world = stand_layer->world;
    *out = (fwi_piece){.data = fwi_alloc_zeroed(&world->desc->allocator, sizeof(fwi_tree_cell)),
                       .bytes = sizeof(fwi_tree_cell),
                       .error = 1e9f};
    bound_branch(stand_layer, out);
    return out->data != NULL;
}

static bool build_cell(const void *context, fwi_node_key key, const void *parent, fwi_piece *out)
{
    (void)parent;
    const fwi_stand_layer *stand_layer = context;
    if (key.level > 0)
        return build_branch(stand_layer, out);
    cell_trees p = {&stand_layer->world->desc->allocator, stand_layer->world->flora,
                    .region = fwi_node_region(&stand_layer->layer, key)};
    fwi_snapshot snapshot;
    const fwi_visit visit = fwi_trees_visit(fwi_snapshot_take(stand_layer->world, &snapshot),
                                            stand_layer->stand, p.region, add_tree, &p);
    fwi_snapshot_release(&snapshot);
    out->terrain_failed = visit == FWI_VISIT_FAILED;
    const bool built = visit == FWI_VISIT_COMPLETE && sort_by_position(&p) && pack_cell(&p, out);
    fwi_free(*p.allocator, p.trees.data);
    return built;
}

static void mark_cell(fwi_layer *layer, fwi_node *node, const fwi_change *change)
{
    const fwi_stand_layer *stand_layer = (const fwi_stand_layer *)layer;
    const bool reshaped = change->end_level > 0;
    if (change->is_only_seen)
        return;
    if (node->key.level > 0 && node->state == FWI_READY) {
        bound_branch(stand_layer, &node->piece);
        node->settled.until = 0; /* its distance from the focus may have changed */
    } else if (change->first_level == 0 &&
               (reshaped || (stand_layer->stand == 0 && node->key.level == 0))) {
        fwi_node_outdate(layer, node);
    }
}

static void follow_changes(fwi_layer *layer)
{
    fwi_stand_layer *stand_layer = (fwi_stand_layer *)layer;
    fwi_layer_follow(layer, stand_layer->world->edits, &stand_layer->revision, 0, mark_cell);
}

/* Square metres of ground for each plant, where the stand is densest. */
static double room_each(const fw_world *world, uint32_t stand)
{
    const fwi_flora *flora = world->flora;
    const fwi_stand *s = &flora->stands[stand];
    const double chance =
        stand ? flora->species[s->species].desc->density : world->desc->trees.max_chance;
    const double listed =
        stand ? 0
              : flora->listed.count / fwi_max(flora->listed.plot_count * FWI_PLOT * FWI_PLOT, 1);
    return 1 / fwi_max(fwi_min(chance * world->desc->trees.density, 1) / (s->spacing * s->spacing) +
                           listed,
                       1e-6);
}

static double range_for(const fwi_forest *forest, const fwi_stand_layer *stand_layer,
                        double focal_length)
{
    const double wanted = stand_layer->tallest * focal_length /
                          fwi_smallest_tree(&forest->quality, stand_layer->stand);
    return fwi_min(stand_layer->fixed_range > 0 ? stand_layer->fixed_range : wanted,
                   stand_layer->most_range);
}

static void init_stand_layer(fwi_forest *forest, uint32_t stand, const fw_view_desc *desc)
{
    const fw_world *world = forest->world;
    const fwi_reach *reach = &world->flora->reaches[stand];
    const double room = room_each(world, stand);
    fwi_stand_layer *stand_layer = &forest->stand_layers[stand];
    *stand_layer = (fwi_stand_layer){.world = world,
                                     .stand = stand,
                                     .tallest = reach->height,
                                     .fixed_range = stand ? 0 : desc->tree_distance,
                                     .most_range = desc->distance};

    for (const fwi_species *s = world->flora->species;
         s < world->flora->species + world->flora->species_count; s++)
        if (s->stand == stand && !s->desc->unscattered)
            stand_layer->usual =
                fwi_maxf(stand_layer->usual, (float)(s->height * s->desc->max_scale));

    /* Where trees are very dense the range is shorter; their own crowns hide where it ends. */
    if (stand_layer->fixed_range == 0)
        stand_layer->most_range =
            fwi_min(desc->distance, sqrt(forest->quality.most_trees * room / 3.14));
    const double range = range_for(forest, stand_layer, USUAL_FOCAL_LENGTH);
    double size = 8;
    while (size * 1.4 < fwi_max(range / CELLS_IN_RANGE, 8 * sqrt(fwi_min(room, 400))))
        size *= 2;
    size = desc->tree_cell > 0 && !stand ? desc->tree_cell : size;
    stand_layer->layer = (fwi_layer){
        .build = build_cell,
        .context = stand_layer,
        .zone = "build trees",
        .outdate = follow_changes,
        .gate = &forest->models.ready, /* a billboard needs its impostor */
        .size_x = size,
        .size_z = size,
        .range = stand_layer->most_range,
        .optional = true,
        .slack = 0.01, /* trees so near the end of the range have shrunk to nothing */
        .largest_piece = 512 + (size_t)(size * size / room) *
                                   (sizeof(fwi_clump) / FWI_CLUMP + FWI_BILLBOARD_BYTES + 4)};
    fwi_layer_span_view(&stand_layer->layer);
}

bool fwi_forest_start(fwi_forest *forest, const fw_world *world, const fw_view_desc *desc,
                      fwi_streamer *streamer)
{
    const uint32_t wanted = fwi_stand_is_empty(world, 0)     ? 0
                            : world->desc->trees.density > 0 ? world->flora->stand_count
                                                             : 1;
    if (forest->stand_layer_count >= wanted)
        return true;
    forest->world = world;
    forest->quality = fwi_quality_bounds(desc->quality);
    forest->distance = desc->distance;
    forest->wind = !desc->no_wind;
    if (!fwi_forest_models_start(&forest->models, world, streamer))
        return false;
    for (; forest->stand_layer_count < wanted; forest->stand_layer_count++) {
        init_stand_layer(forest, forest->stand_layer_count, desc);
        if (!fwi_streamer_add_layer(streamer,
                                    &forest->stand_layers[forest->stand_layer_count].layer))
            return false;
    }
    return true;
}

void fwi_forest_focus(fwi_forest *forest, double focal_length)
{
    forest->focal_length = focal_length;
    for (fwi_stand_layer *stand_layer = forest->stand_layers;
         stand_layer < forest->stand_layers + forest->stand_layer_count; stand_layer++) {
        fwi_layer *layer = &stand_layer->layer;
        layer->range = range_for(forest, stand_layer, focal_length);
        /* Cells must load earlier by more than the layer's slack. */
        layer->margin_reach = fwi_max(FWI_MARGIN_REACH, layer->range / 4);
    }
}

static double stand_layer_reach(const fwi_forest *forest, const fwi_stand_layer *stand_layer,
                                double focal_length)
{
    return range_for(forest, stand_layer, focal_length) * FWI_PREFETCH +
           3 * stand_layer->layer.size_x;
}

double fwi_forest_reach(const fwi_forest *forest, const fw_world *world, const fw_view_desc *desc,
                        double focal_length)
{
    if (forest->stand_layer_count == 0) {
        fwi_forest unplanted = {.world = world, .quality = fwi_quality_bounds(desc->quality)};
        init_stand_layer(&unplanted, 0, desc);
        return stand_layer_reach(&unplanted, unplanted.stand_layers, focal_length);
    }
    double reach = 0;
    for (uint32_t i = 0; i < forest->stand_layer_count; i++)
        reach = fwi_max(reach, stand_layer_reach(forest, &forest->stand_layers[i], focal_length));
    return reach;
}

void fwi_forest_forget_impostors(fwi_forest *forest, const fw_allocator *allocator)
{
    if (forest->models.ready)
        fwi_forest_models_release(&forest->models, allocator);
}

size_t fwi_forest_bytes(const fwi_forest *forest)
{
    size_t bytes = 0;
    for (uint32_t i = 0; i < forest->stand_layer_count; i++)
        bytes += fwi_cell_index_bytes(&forest->stand_layers[i].index);
    return bytes + forest->visible_cells.size + forest->visible_clumps.size + forest->found.size +
           forest->places.size + forest->keys.size;
}

void fwi_forest_destroy(fwi_forest *forest, const fw_allocator *allocator)
{
    fwi_forest_models_release(&forest->models, allocator);
    for (uint32_t i = 0; i < forest->stand_layer_count; i++)
        fwi_cell_index_destroy(&forest->stand_layers[i].index, allocator);
    fwi_buffer *buffers[] = {&forest->visible_cells, &forest->visible_clumps, &forest->found,
                             &forest->places, &forest->keys};
    for (size_t i = 0; i < FWI_COUNT(buffers); i++)
        fwi_free(*allocator, buffers[i]->data);
}
