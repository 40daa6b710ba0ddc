/* The life of a node: made, queued, built, adopted and dropped. */
#include "view/stream/streamer.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/thread.h"

fw_result fwi_streamer_init(fwi_streamer *streamer, const fw_world *world, const fw_view_desc *desc,
                            fw_error *error)
{
    const fw_workers *workers = &desc->workers;
    const fw_allocator *allocator = &world->desc->allocator;
    fwi_vicinity_init(&streamer->vicinity, world, &streamer->profiler);
    streamer->allocator = streamer->mesh_table.allocator = *allocator;
    streamer->profiler = desc->profiler;
    streamer->roots.block_size = sizeof(fwi_node);
    streamer->siblings[0].block_size = 4 * sizeof(fwi_node);
    streamer->siblings[1].block_size = 8 * sizeof(fwi_node);
    streamer->budget = (fwi_budget){.bytes = desc->memory_mb * 1e6, .detail = 1};
    if (workers->thread_count > FW_MAX_THREADS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "%u threads were asked for; the limit is %d",
                        workers->thread_count, FW_MAX_THREADS);
    if (!(workers->budget_ms >= 0))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "workers.budget_ms must not be negative");
    if (workers->submit && workers->pool)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "set workers.submit or workers.pool, but not both");

    if (workers->no_threads)
        streamer->inline_ms = workers->budget_ms > 0 ? workers->budget_ms : 4;
    return fwi_jobs_create(workers, allocator, &streamer->jobs, error);
}

bool fwi_streamer_add_layer(fwi_streamer *streamer, fwi_layer *layer)
{
    const double size = fwi_min(layer->size_x, layer->size_z) * fwi_level_scale(layer->root_level);
    const double span = 2 * layer->range * (FWI_KEEP + FWI_MAX_LEAD) / size + 2 * layer->margin + 2;
    for (layer->side = 1; layer->side < span;)
        layer->side *= 2;
    layer->profiler = &streamer->profiler;
    layer->bytes = fwi_layer_slots(layer) * sizeof(fwi_node *);
    layer->roots = fwi_alloc_zeroed(&streamer->allocator, layer->bytes);
    if (layer->roots)
        streamer->layers[streamer->layer_count++] = layer;
    return layer->roots != NULL;
}

size_t fwi_streamer_bytes(const fwi_streamer *streamer)
{
    size_t bytes = streamer->other_bytes + fwi_mesh_table_bytes(&streamer->mesh_table);
    for (uint32_t i = 0; i < streamer->layer_count; i++)
        bytes += streamer->layers[i]->bytes;
    return bytes;
}

static void build(fwi_job *job)
{
    fwi_node *node = (fwi_node *)job;
    const fwi_zone zone = fwi_zone_begin(node->layer->profiler, node->layer->zone);
    atomic_store_explicit(&node->started, true, memory_order_relaxed);
    if (!node->layer->build(node->layer->context, node->key, node->basis, &node->piece))
        node->piece = (fwi_piece){.terrain_failed = node->piece.terrain_failed};
    fwi_zone_end(zone);
}

static fwi_slabs *slabs_for(fwi_streamer *streamer, uint32_t count)
{
    return count == 1 ? &streamer->roots : &streamer->siblings[count / 8];
}

fwi_node *fwi_streamer_new_nodes(fwi_streamer *streamer, fwi_layer *layer, fwi_node_key key,
                                 fwi_node *parent)
{
    const uint32_t count = parent ? fwi_layer_fanout(layer) : 1;
    fwi_node *nodes = fwi_slabs_take(slabs_for(streamer, count), &streamer->allocator);
    if (!nodes) {
        streamer->selection.out_of_memory = true;
        return NULL;
    }
    layer->bytes += count * sizeof *nodes;
    for (uint32_t i = 0; i < count; i++) {
        nodes[i].job.run = build;
        nodes[i].layer = layer;
        nodes[i].parent = parent;
        nodes[i].key = parent ? (fwi_node_key){2 * key.x + (i & 1), 2 * key.y + (i >> 2),
                                               2 * key.z + (i >> 1 & 1), key.level - 1}
                              : key;
    }
    return nodes;
}

static fwi_layer *layer_of(const fwi_streamer *streamer, const fwi_node *node)
{
    uint32_t i = 0;
    while (streamer->layers[i] != node->layer)
        i++;
    return streamer->layers[i];
}

static void adopt(fwi_streamer *streamer, fwi_node *node)
{
    fwi_piece *piece = &node->piece;
    if (!piece->data || (piece->mesh && !fwi_mesh_table_add(&streamer->mesh_table, piece->mesh))) {
        fwi_free(streamer->allocator, piece->data);
        fwi_mesh_destroy(&streamer->allocator, piece->mesh);
        streamer->selection.terrain_failed |= piece->terrain_failed;
        streamer->selection.out_of_memory |= !piece->terrain_failed;
        *piece = (fwi_piece){0};
        node->state = FWI_MISSING;
        node->outdated = node->has_old_light = false;
        return;
    }
    node->has_mesh = piece->mesh != NULL;
    node->mesh_id = piece->mesh ? piece->mesh->info.id : 0;
    node->state = FWI_READY;
    node->changed = true;
    piece->mesh = NULL;

    fwi_layer *layer = layer_of(streamer, node);
    layer->bytes += piece->bytes;
    layer->piece_count++;
    layer->outdated |= node->outdated; /* by an edit that came while it was being built */
    if (piece->bytes > layer->largest_piece)
        layer->largest_piece = piece->bytes;
    layer->redrawn |= !node->parent;
    if (!node->parent && *fwi_layer_slot(layer, node->key.x, node->key.y, node->key.z) == node) {
        fwi_node_redraw(layer, node, &node->piece_revision);
        layer->roots_revision = layer->revision;
    }
}

bool fwi_streamer_lacks_land(const fwi_streamer *streamer, const fwi_node *node)
{
    /* A piece samples a few of its cells beyond its edges, for normals, rivers, crowns and light.
     */
    const fw_region r = fwi_node_region(node->layer, node->key);
    const double half = fwi_max(r.x1 - r.x0, r.z1 - r.z0) / 2;
    const fw_vec3 middle = {(r.x0 + r.x1) / 2, 0, (r.z0 + r.z1) / 2};
    const double rim = node->layer->size_y > 0 ? half / 2 : half / 4;
    return !fwi_land_is_ready(streamer->vicinity.world,
                              fwi_square_around(middle, half + rim + FWI_QUERY_REACH));
}

void fwi_streamer_build_now(fwi_streamer *streamer, fwi_layer *layer, fwi_node **slot)
{
    /*
     * If a worker is building the node, the node becomes an orphan, and this thread builds a new
     * one.
     */
    fwi_node *node = *slot;
    if (node->state == FWI_BUILDING) {
        const fwi_node_key key = node->key;
        fwi_streamer_drop_root(streamer, layer, slot);
        node = *slot = fwi_streamer_new_nodes(streamer, layer, key, NULL);
    }
    if (node) {
        build(&node->job);
        adopt(streamer, node);
    }
}

static bool is_busy(const fwi_node *node)
{
    for (uint32_t i = 0; node->children && i < fwi_layer_fanout(node->layer); i++)
        if (is_busy(&node->children[i]))
            return true;
    return node->state == FWI_BUILDING;
}

/* Frees a piece's data, or keeps it in `retired` while a running job reads it as its basis. */
static void retire(fwi_streamer *streamer, void *data)
{
    for (uint32_t i = 0; i < streamer->building_count; i++) {
        if (((const fwi_node *)streamer->building[i])->basis == data) {
            streamer->retired[streamer->retired_count++] = data;
            return;
        }
    }
    fwi_free(streamer->allocator, data);
}

static void free_nodes(fwi_streamer *streamer, fwi_layer *layer, fwi_node *nodes, uint32_t count)
{
    for (fwi_node *node = nodes; node < nodes + count; node++) {
        if (node->children)
            free_nodes(streamer, layer, node->children, fwi_layer_fanout(layer));
        if (node->replacement)
            fwi_streamer_drop_root(streamer, layer, &node->replacement);
        if (node->state != FWI_READY)
            continue;
        if (node->has_mesh)
            fwi_mesh_table_remove(&streamer->mesh_table, node->mesh_id);
        retire(streamer, node->piece.data);
        layer->bytes -= node->piece.bytes;
        layer->piece_count--;
    }
    layer->bytes -= count * sizeof *nodes;
    fwi_slabs_give(slabs_for(streamer, count), nodes);
}

void fwi_streamer_drop_children(fwi_streamer *streamer, fwi_layer *layer, fwi_node *node)
{
    if (is_busy(node))
        return;
    free_nodes(streamer, layer, node->children, fwi_layer_fanout(layer));
    node->children = NULL;
}

void fwi_streamer_drop_root(fwi_streamer *streamer, fwi_layer *layer, fwi_node **slot)
{
    if (slot == fwi_layer_slot(layer, (*slot)->key.x, (*slot)->key.y, (*slot)->key.z))
        layer->roots_revision = ++layer->revision;

    /* Each orphan has a running job of its own, so the array of orphans cannot overflow. */
    if (is_busy(*slot))
        streamer->orphans[streamer->orphan_count++] = *slot;
    else
        free_nodes(streamer, layer, *slot, 1);
    *slot = NULL;
    layer->redrawn = true;
}

/* Returns whether the vicinity's job is among those that were withdrawn. */
static bool collect_vicinity(fwi_streamer *streamer, uint32_t unstarted, bool wait)
{
    fwi_vicinity *vicinity = &streamer->vicinity;
    const bool is_withdrawn = unstarted > streamer->published_nodes;
    streamer->published_nodes = 0;
    if (vicinity->is_queued && !is_withdrawn) {
        if (wait)
            fwi_jobs_wait(streamer->jobs, &vicinity->job);
        if (!atomic_load(&vicinity->job.done))
            return false;
        streamer->selection.terrain_failed |= vicinity->failed;
    }
    vicinity->is_queued = false;
    return is_withdrawn;
}

/* Takes back the jobs that never started, and adopts those that are done. */
static void collect(fwi_streamer *streamer, bool wait)
{
    uint32_t unstarted = fwi_jobs_withdraw(streamer->jobs);
    unstarted -= collect_vicinity(streamer, unstarted, wait);
    for (; unstarted > 0; unstarted--)
        ((fwi_node *)streamer->building[--streamer->building_count])->state = FWI_MISSING;

    uint32_t running = 0;
    for (uint32_t i = 0; i < streamer->building_count; i++) {
        fwi_job *job = streamer->building[i];
        if (wait)
            fwi_jobs_wait(streamer->jobs, job);
        if (atomic_load(&job->done))
            adopt(streamer, (fwi_node *)job);
        else
            streamer->building[running++] = job;
    }
    streamer->building_count = running;

    for (uint32_t i = streamer->retired_count; i-- > 0;) {
        void *data = streamer->retired[i];
        streamer->retired[i] = streamer->retired[--streamer->retired_count];
        retire(streamer, data);
    }

    /* Dropping an orphan may append others to the array, so walk it backwards. */
    for (uint32_t i = streamer->orphan_count; i-- > 0;) {
        fwi_node *orphan = streamer->orphans[i];
        streamer->orphans[i] = streamer->orphans[--streamer->orphan_count];
        fwi_streamer_drop_root(streamer, layer_of(streamer, orphan), &orphan);
    }
}

static void sift_down(fwi_request *heap, uint32_t count, fwi_request request)
{
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].urgency < heap[child].urgency;
        if (heap[child].urgency >= request.urgency)
            break;
        heap[at] = heap[child];
    }
    heap[at] = request;
}

void fwi_streamer_request(fwi_streamer *streamer, fwi_node *node, float urgency)
{
    fwi_selection *selection = &streamer->selection;
    const fwi_layer *layer = node->layer;
    selection->missing++;
    selection->demand += layer->piece_count ? (double)layer->bytes / (double)layer->piece_count : 0;
    if (node->state == FWI_BUILDING)
        return;

    if (selection->best_count < FWI_QUEUE_SIZE) {
        uint32_t at = selection->best_count++;
        for (; at > 0 && selection->best[(at - 1) / 2].urgency > urgency; at = (at - 1) / 2)
            selection->best[at] = selection->best[(at - 1) / 2];
        selection->best[at] = (fwi_request){node, urgency};
    } else if (urgency > selection->best[0].urgency) {
        sift_down(selection->best, FWI_QUEUE_SIZE, (fwi_request){node, urgency});
    }
}

/* Queues the most urgent requests, for as many as the memory budget has room. */
static void publish(fwi_streamer *streamer)
{
    fwi_selection *selection = &streamer->selection;
    for (uint32_t n = selection->best_count; n > 1; n--) {
        const fwi_request last = selection->best[n - 1];
        selection->best[n - 1] = selection->best[0];
        sift_down(selection->best, n - 1, last);
    }

    double room = streamer->budget.bytes - (double)fwi_streamer_bytes(streamer);
    const uint32_t running = streamer->building_count;
    for (uint32_t i = 0; i < running; i++)
        room -= (double)((fwi_node *)streamer->building[i])->layer->largest_piece;
    fwi_job *list[FWI_QUEUE_SIZE];
    list[0] = &streamer->vicinity.job;
    uint32_t count = streamer->vicinity.is_wanted;
    streamer->vicinity.is_queued |= streamer->vicinity.is_wanted;
    streamer->vicinity.is_wanted = false;
    for (uint32_t i = 0; i < selection->best_count && running + count < FWI_QUEUE_SIZE; i++) {
        fwi_node *node = selection->best[i].node;
        room -= (double)node->layer->largest_piece;
        if (room < 0 && selection->best[i].urgency < FWI_CONTINENT_URGENCY)
            break;
        node->state = FWI_BUILDING;
        if (node->parent && node->layer->transition == FWI_MORPHS)
            node->basis = node->parent->piece.data;
        list[count++] = streamer->building[streamer->building_count++] = &node->job;
    }
    streamer->published_nodes = streamer->building_count - running;
    fwi_jobs_publish(streamer->jobs, list, count);
}

/* True if there is more to do. */
static bool select_layers(fwi_streamer *streamer, const fwi_focus *focus, bool moved)
{
    fwi_selection *selection = &streamer->selection;
    selection->best_count = selection->missing = 0;
    selection->complete = true;
    selection->demand =
        (double)(streamer->other_bytes + fwi_mesh_table_bytes(&streamer->mesh_table));
    bool again = false;
    for (uint32_t i = 0; i < streamer->layer_count; i++) {
        fwi_layer *layer = streamer->layers[i];
        selection->demand += (double)layer->largest_piece;
        fwi_streamer_refresh(streamer, layer, focus->exact);
        fwi_streamer_select(streamer, layer, focus);
        fwi_streamer_request_replacements(streamer, layer);
        if (layer->follow_selection)
            again |= layer->follow_selection(layer, focus, selection->complete);
    }
    const bool adapted =
        fwi_budget_adapt(&streamer->budget, selection->demand, selection->missing < 16, moved);
    selection->complete &= !adapted && !again;
    publish(streamer);
    return adapted || again || streamer->building_count > 0 || streamer->vicinity.is_queued;
}

bool fwi_streamer_update(fwi_streamer *streamer, const fwi_focus *focus)
{
    fwi_selection *selection = &streamer->selection;
    selection->out_of_memory = selection->terrain_failed = false;
    if (!focus->exact && streamer->inline_ms > 0) {
        const double end = fwi_clock_ms() + streamer->inline_ms;
        while (fwi_jobs_run_one(streamer->jobs) && fwi_clock_ms() < end)
            continue;
    }
    collect(streamer, focus->exact);
    streamer->may_solve = focus->exact || streamer->inline_ms > 0;
    fwi_vicinity_follow(&streamer->vicinity, focus->position, focus->lead,
                        streamer->layers[0]->range);
    bool more = select_layers(streamer, focus, focus->moved);

    /*
     * Jobs run in whole waves, and are adopted in queue order, so timing cannot affect the result.
     */
    while (focus->exact && more && !selection->out_of_memory && !selection->terrain_failed) {
        while (fwi_jobs_run_one(streamer->jobs))
            continue;
        collect(streamer, true);
        more = select_layers(streamer, focus, false);
    }
    return !selection->out_of_memory;
}

void fwi_streamer_restart(fwi_streamer *streamer)
{
    collect(streamer, true);
    for (uint32_t i = 0; i < streamer->layer_count; i++) {
        fwi_layer *layer = streamer->layers[i];
        for (uint32_t n = 0; n < fwi_layer_slots(layer); n++)
            if (layer->roots[n])
                fwi_streamer_drop_root(streamer, layer, &layer->roots[n]);
        layer->outdated = layer->in_batch = false;
        layer->last.range = 0;
    }
    while (streamer->layer_count > 1)
        fwi_free(streamer->allocator, streamer->layers[--streamer->layer_count]->roots);
    fwi_mesh_table_reset(&streamer->mesh_table);
}

void fwi_streamer_destroy(fwi_streamer *streamer)
{
    fwi_mesh_table_open(&streamer->mesh_table);
    if (streamer->jobs)
        collect(streamer, true);
    fwi_jobs_destroy(streamer->jobs);
    fwi_vicinity_destroy(&streamer->vicinity);
    for (uint32_t i = 0; i < streamer->layer_count; i++) {
        fwi_layer *layer = streamer->layers[i];
        for (uint32_t n = 0; n < fwi_layer_slots(layer); n++)
            if (layer->roots[n])
                free_nodes(streamer, layer, layer->roots[n], 1);
        fwi_free(streamer->allocator, layer->roots);
    }
    fwi_slabs_destroy(&streamer->roots, &streamer->allocator);
    for (size_t i = 0; i < FWI_COUNT(streamer->siblings); i++)
        fwi_slabs_destroy(&streamer->siblings[i], &streamer->allocator);
    fwi_mesh_table_destroy(&streamer->mesh_table);
}
