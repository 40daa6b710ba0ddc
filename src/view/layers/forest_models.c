/*
 * The models are a layer with no place on the map. Each root is one job: a mesh, or one picture of
 * an impostor. A whole impostor would take several times the budget of an update without threads.
 */
#include "view/layers/forest_models.h"

#include "mesh/model_mesh.h"
#include "world/world.h"

enum { JOBS_PER_MODEL = FW_MODEL_TIERS + FWI_IMPOSTOR_PICTURES };

/* The key's x is the job, with the meshes first, and its z the model. */
static bool build(const void *context, fwi_node_key key, const void *parent, fwi_piece *out)
{
    (void)parent;
    const fwi_forest_models *models = context;
    const fw_allocator *allocator = &models->world->desc->allocator;
    const fwi_model *model = models->world->flora->models[key.z];
    const uint32_t job = (uint32_t)key.x;

    /* The streamer treats a piece without data as a failure. */
    *out = (fwi_piece){.data = fwi_alloc(allocator, 1)};
    if (!out->data)
        return false;
    if (job < FW_MODEL_TIERS)
        out->mesh = fwi_model_mesh(allocator, &model->shown, job);
    for (fw_mesh *part = out->mesh; part; part = part->next) {
        out->bytes += part->bytes;
        part->info.model = true;
        part->info.foliage = model->foliage;
        part->info.grained = model->grained;
    }
    const bool built =
        job < FW_MODEL_TIERS
            ? out->mesh != NULL
            : fwi_impostor_bake(allocator, model, job - FW_MODEL_TIERS, models->baking[key.z]);
    if (!built)
        fwi_free(*allocator, out->data);
    return built;
}

/* Requests the jobs that are not done. False if there are none. */
static bool request_jobs(fwi_forest_models *models, fwi_streamer *streamer, bool exact)
{
    /*
     * These jobs alternate between the highest urgency, which ignores the memory budget, and a low
     * one. So the ground is refined meanwhile, and a camera that always needs more ground still
     * gets trees.
     */
    models->urgent = exact || !models->urgent;
    bool wanting = false;
    for (uint32_t n = 0; n < models->count * JOBS_PER_MODEL; n++) {
        fwi_node **slot = &models->layer.roots[n];
        const fwi_node_key key = {.x = n % JOBS_PER_MODEL, .z = n / JOBS_PER_MODEL};
        if (!*slot)
            *slot = fwi_streamer_new_nodes(streamer, &models->layer, key, NULL);
        if (*slot && (*slot)->state == FWI_READY)
            continue;
        wanting = true;
        if (*slot)
            fwi_streamer_request(streamer, *slot, models->urgent ? FWI_REPLACEMENT_URGENCY : 1);
    }
    return wanting;
}

/*
 * Gives the impostors to the renderer. The meshes last as long as the view, so their nodes can go.
 */
static void hand_over(fwi_forest_models *models, fwi_streamer *streamer)
{
    for (uint32_t n = 0; n < models->count * JOBS_PER_MODEL; n++) {
        fwi_node *node = models->layer.roots[n];
        if (node->has_mesh)
            models->mesh_ids[node->key.z][node->key.x] = node->mesh_id;
        models->renderer_bytes += node->piece.bytes;
        node->has_mesh = false;
        node->piece.bytes = 0;
        fwi_streamer_drop_root(streamer, &models->layer, &models->layer.roots[n]);
    }
    for (uint32_t i = 0; i < models->count; i++)
        models->impostors[i] = *models->baking[i];
    streamer->mesh_table.changes.impostors = models->impostors;
    streamer->mesh_table.changes.impostor_count = models->count;
    models->ready = true;
}

static void select_jobs(fwi_streamer *streamer, fwi_layer *layer, const fwi_focus *focus)
{
    fwi_forest_models *models = (fwi_forest_models *)layer;
    fwi_selection *selection = &streamer->selection;

    /*
     * The streamer estimates a missing piece's size from the loaded ones, but a picture adds no
     * memory.
     */
    const double others = selection->demand - (double)layer->largest_piece;
    layer->largest_piece = 0;
    if (!models->ready && !request_jobs(models, streamer, focus->exact))
        hand_over(models, streamer);
    selection->demand = others + (double)layer->bytes;
    selection->complete &= models->ready;
}

bool fwi_forest_models_start(fwi_forest_models *models, const fw_world *world,
                             fwi_streamer *streamer)
{
    if (models->layer.roots)
        return true;
    models->world = world;
    for (; models->count < world->flora->model_count; models->count++) {
        models->baking[models->count] =
            fwi_impostor_create(&streamer->allocator, world->flora->models[models->count]);
        if (!models->baking[models->count])
            return false;
    }

    /* A grid spans at least twice its range, so this gives a slot for each job. */
    models->layer = (fwi_layer){.build = build,
                                .context = models,
                                .zone = "build model",
                                .select = select_jobs,
                                .size_x = 2,
                                .size_z = 2,
                                .range = sqrt(models->count * JOBS_PER_MODEL)};
    if (!fwi_streamer_add_layer(streamer, &models->layer))
        return false;
    models->urgent = true; /* it flips first, so the ground has the first turn */
    models->renderer_bytes = models->count * fwi_impostor_bytes();
    models->layer.bytes += models->renderer_bytes;
    return true;
}

void fwi_forest_models_release(fwi_forest_models *models, const fw_allocator *allocator)
{
    for (uint32_t i = 0; i < models->count; i++) {
        fwi_free(*allocator, models->baking[i]);
        models->baking[i] = NULL;
    }
}
