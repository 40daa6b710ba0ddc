#include <farwood/view.h>

#include "base/error.h"
#include "base/maths.h"
#include "base/mirror.h"
#include "mesh/blocks/liquid_surface.h"
#include "view/layers/blocks/chunks.h"
#include "view/layers/forest.h"
#include "view/layers/inland_water.h"
#include "view/stream/area.h"
#include "view/stream/streamer.h"
#include "view/view_keys.h"
#include "world/blocks/blocks.h"
#include "world/lifetime.h"
#include "world/materials/material_table.h"

#define LEAD_SECONDS 0.6
#define LONGEST_LENS 1.25 /* in viewport heights: a field of view below 44 degrees is a zoom */

typedef struct frame_slot {
    fw_frame frame;
    fwi_frame_arrays arrays;
} frame_slot;

struct fw_view {
    const fw_world *world;
    fw_view_desc desc;
    fwi_streamer streamer;
    fwi_culler culler;
    fwi_terrain terrain;
    fwi_inland_water water;
    fwi_forest forest;
    fwi_chunks chunks; /* a world of blocks uses this in place of terrain and forest */
    bool has_blocks;
    fwi_area_entry area; /* used if the world's edits come from a server */

    fwi_focus focus;        /* of the last update */
    uint32_t lens_revision; /* grows with each new focal length, on which `coarsen` depends */
    double detail;          /* as the host set it: a factor on the focus's focal lengths */
    double seconds;
    bool updated;
    bool resend_meshes;            /* in the next update */
    frame_slot primary, secondary; /* see fw_cull_desc.secondary */
    fw_view_stats stats;
};

static bool add_layers(fw_view *view)
{
    view->has_blocks = fwi_is_blocks(view->world);
    if (view->has_blocks) {
        fwi_chunks_init(&view->chunks, view->world, &view->desc);
        return fwi_streamer_add_layer(&view->streamer, &view->chunks.layer);
    }
    fwi_terrain_init(&view->terrain, view->world, &view->desc);
    return fwi_streamer_add_layer(&view->streamer, &view->terrain.layer);
}

fw_result fw_view_create(const fw_world *world, const fw_view_desc *desc, fw_view **out_view,
                         fw_error *error)
{
    *out_view = NULL;
    if (!world)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the world is NULL");
    fw_view_desc resolved = desc ? *desc : (fw_view_desc){0};
    fw_result result = fwi_world_check_open(world, error);
    if (result == FW_OK)
        result = fwi_keys_resolve(fwi_view_keys, FWI_COUNT(fwi_view_keys), &resolved, error);
    if (result != FW_OK)
        return result;

    const fw_allocator *allocator = &world->desc->allocator;
    fw_view *view = fwi_alloc_zeroed(allocator, sizeof *view);
    if (!view)
        return FWI_NO_MEMORY(error, "the view");
    view->world = world;
    fwi_world_add_user(world);
    view->desc = resolved;
    view->desc.quality = resolved.quality ? resolved.quality : FW_QUALITY_HIGH;
    view->culler =
        (fwi_culler){.allocator = *allocator, .simd = world->simd, .horizon.simd = world->simd};
    view->stats.detail = view->detail = 1;

    result = fwi_streamer_init(&view->streamer, world, &resolved, error);
    if (result == FW_OK && !add_layers(view))
        result = FWI_NO_MEMORY(error, "the view");
    if (result == FW_OK)
        *out_view = view;
    else
        fw_view_destroy(view);
    return result;
}

const fw_view_desc *fw_view_description(const fw_view *view)
{
    return view ? &view->desc : NULL;
}

void fw_view_destroy(fw_view *view)
{
    if (!view)
        return;
    const fw_world *world = view->world;
    const fw_allocator *allocator = &world->desc->allocator;
    fwi_areas_withdraw(world->areas, &view->area);
    fwi_streamer_destroy(&view->streamer);
    fwi_culler_destroy(&view->culler);
    fwi_terrain_destroy(&view->terrain, allocator);
    fwi_forest_destroy(&view->forest, allocator);
    fwi_chunks_destroy(&view->chunks, allocator);
    fwi_frame_arrays_destroy(&view->primary.arrays, allocator);
    fwi_frame_arrays_destroy(&view->secondary.arrays, allocator);
    fwi_free(*allocator, view);
    fwi_world_remove_user(world);
}

static void follow(fw_view *view, const fw_camera *camera, double seconds, bool exact)
{
    const fwi_focus last = view->focus;
    const fw_vec3 move = fwi_along(camera->position, last.position, -1);
    fwi_focus *focus = &view->focus;
    *focus = (fwi_focus){.position = camera->position,
                         .focal_length = view->detail * fwi_camera_focal_length(camera),
                         .frustum = fwi_camera_frustum(camera),
                         .seconds = seconds,
                         .exact = exact};
    focus->unzoomed_length =
        fwi_min(focus->focal_length, view->detail * LONGEST_LENS * camera->height);
    view->lens_revision += focus->focal_length != last.focal_length;
    focus->moved = !fwi_is_zero(move) || focus->focal_length != last.focal_length;

    /* A move faster than any vehicle is a teleport, which predicts nothing about the next move. */
    const double fastest = 5000 * seconds;
    if (!exact && last.focal_length > 0 && fwi_dot(move, move) < fastest * fastest) {
        const fw_vec3 lead = fwi_along((fw_vec3){0}, move, LEAD_SECONDS / seconds);
        focus->lead = fwi_along(last.lead, fwi_along(lead, last.lead, -1), fwi_min(8 * seconds, 1));
    }
}

static bool stream(fw_view *view)
{
    fwi_streamer *streamer = &view->streamer;
    const bool planted =
        view->has_blocks || fwi_forest_start(&view->forest, view->world, &view->desc, streamer);
    fwi_forest_focus(&view->forest, view->focus.unzoomed_length);
    streamer->other_bytes = sizeof *view + fwi_terrain_bytes(&view->terrain) +
                            fwi_culler_bytes(&view->culler) +
                            fwi_frame_arrays_bytes(&view->primary.arrays) +
                            fwi_frame_arrays_bytes(&view->secondary.arrays) +
                            fwi_forest_bytes(&view->forest) + fwi_chunks_bytes(&view->chunks);
    const bool enough_memory = fwi_streamer_update(streamer, &view->focus);
    const bool settled = fwi_terrain_settle(&view->terrain);

    view->stats = (fw_view_stats){.resident_bytes = fwi_streamer_bytes(streamer),
                                  .jobs = streamer->selection.missing,
                                  .complete = streamer->selection.complete,
                                  .detail = view->detail * streamer->budget.detail};
    for (uint32_t i = 0; i < streamer->layer_count; i++)
        view->stats.pieces += (uint32_t)streamer->layers[i]->piece_count;
    return planted && enough_memory && settled;
}

/* Returns whether the view needs other edits than at the update before. */
static bool publish_area(fw_view *view, const fw_camera *camera)
{
    const fwi_area area =
        view->has_blocks ? fwi_area_of_blocks(&view->chunks, &view->streamer, &view->focus, camera)
                         : fwi_area_of_ground(&view->terrain, &view->forest, &view->desc,
                                              &view->streamer, &view->focus, camera);
    return fwi_areas_publish(view->world->areas, &view->area, &area);
}

/* Asking also loads again what failed for a passing reason. Damage stops only a still picture. */
static fw_result check_edits(const fw_view *view, bool exact, fw_error *error)
{
    const fw_vec3 at = view->focus.position;
    const double reach = view->desc.distance;
    const fw_region range = {at.x - reach, at.z - reach, at.x + reach, at.z + reach};
    const fw_result result = fwi_edits_fault(view->world->edits, range, exact ? error : NULL);
    return exact ? result : FW_OK;
}

void fw_view_set_detail(fw_view *view, double detail)
{
    if (view && !isnan(detail))
        view->detail = fwi_clamp(detail, 0.05, 1);
}

void fw_view_resend_meshes(fw_view *view)
{
    if (view)
        view->resend_meshes = true;
}

/* The view keeps no copy of a mesh that it has sent, so it must build every piece again. */
static void restart_streaming(fw_view *view)
{
    fwi_streamer_restart(&view->streamer);
    fwi_tile_tree_clear(&view->terrain.tree, &view->streamer.allocator);
    fwi_forest_destroy(&view->forest, &view->streamer.allocator);
    memset(&view->forest, 0, sizeof view->forest);
    view->lens_revision++;
    view->chunks.layer.revision++;
    view->chunks.has_only_loaded = false;
    view->resend_meshes = view->updated = false;
}

static fw_result update(fw_view *view, const fw_camera *focus, double seconds, bool exact,
                        const fw_changes **out_changes, fw_error *error)
{
    static const fw_changes no_changes = {0};
    *out_changes = &no_changes;
    if (!view)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the view is NULL");

    const fwi_zone zone = fwi_zone_begin(&view->desc.profiler, "update");
    fwi_mesh_table_open(&view->streamer.mesh_table);
    fwi_forest_forget_impostors(&view->forest, &view->streamer.allocator);
    if (view->resend_meshes)
        restart_streaming(view);
    fw_camera camera;
    fw_result result = fwi_world_check_open(view->world, error);
    if (result == FW_OK)
        result = fwi_camera_resolve(focus, view->desc.distance, &camera, error);
    if (result == FW_OK && !(seconds >= 0 && isfinite(seconds)))
        result = FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                          "the time since the last update must be finite and not negative");
    if (result == FW_OK) {
        follow(view, &camera, seconds, exact);
        view->seconds += seconds;
        view->primary.frame = (fw_frame){0};
        /* Edits that come during the update may be missed, so this is asked first. */
        const bool served = !view->world->areas || fwi_areas_are_served(view->world->areas);
        if (!stream(view))
            result = FWI_NO_MEMORY(error, "the ground and trees around the camera");
        else if (view->streamer.selection.terrain_failed)
            result = FWI_GENERATOR_FAILED(view->world, error);
        else
            result = check_edits(view, exact, error);
        if (!view->has_blocks)
            fwi_inland_water_follow(&view->water, &view->terrain, &camera, view->seconds,
                                    seconds == 0);
        if (view->world->areas && (publish_area(view, &camera) || !served))
            view->stats.complete = false;
    }
    if (view->has_blocks && !view->updated)
        view->streamer.mesh_table.changes.registry = fw_world_registry(view->world);
    view->streamer.mesh_table.changes.first = !view->updated;
    view->updated = true;
    *out_changes = fwi_mesh_table_close(&view->streamer.mesh_table);
    fwi_zone_end(zone);
    return result;
}

fw_result fw_view_update(fw_view *view, const fw_camera *focus, double seconds,
                         const fw_changes **out_changes, fw_error *error)
{
    return update(view, focus, seconds, false, out_changes, error);
}

fw_result fw_view_load(fw_view *view, const fw_camera *focus, const fw_changes **out_changes,
                       fw_error *error)
{
    return update(view, focus, 0, true, out_changes, error);
}

static bool cull_layers(fw_view *view, const fwi_sight *sight, frame_slot *slot)
{
    if (view->has_blocks)
        return fwi_chunks_cull(&view->chunks, &view->streamer.mesh_table, &view->culler.horizon,
                               sight, &slot->arrays.blocks, &slot->frame);
    return fwi_terrain_cull(&view->terrain, &view->culler, sight, &slot->arrays, &slot->frame) &&
           (sight->mirrored ||
            fwi_inland_water_cull(&view->water, &view->streamer, &slot->arrays, &slot->frame)) &&
           fwi_forest_cull(&view->forest, &view->terrain, &view->streamer, &view->culler, sight,
                           &slot->arrays, &slot->frame);
}

static double sea_height(const fw_view *view)
{
    return view->has_blocks ? view->chunks.layer.base_y : view->world->desc->sea_level.height;
}

static fw_sea find_sea(const fw_view *view, fw_vec3 eye, bool is_an_eye)
{
    const fw_world *world = view->world;
    fw_sea sea = {.y = (float)(sea_height(view) - eye.y), .exists = world->desc->sea_level.enabled};
    if (is_an_eye && !fwi_land_is_ready_at(world, eye)) {
        sea.underwater = sea.exists && eye.y < sea_height(view);
    } else if (is_an_eye && view->has_blocks) {
        sea.liquid = fwi_liquid_around(world, eye);
        sea.underwater = sea.liquid != NULL;
    } else if (is_an_eye) {
        sea.underwater = sea.exists && eye.y < sea_height(view) &&
                         eye.y > fw_world_height(world, eye.x, eye.z) - 1;
    }
    return sea;
}

/* A piece's error is that of its cells, or its heights, over the pixels that the quality allows. */
static float least_caster_error(const fw_view *view, const fw_cull_desc *desc)
{
    return (float)fwi_max(desc->coarsen / fwi_max(view->focus.focal_length, 1),
                          desc->texel / 2 / fwi_quality_bounds(view->desc.quality).widest_cell);
}

static fwi_sight make_sight(const fw_view *view, const fw_frame *frame, const fw_cull_desc *desc)
{
    const fw_camera *camera = &frame->camera;
    const bool all = desc->no_culling, parallel = desc->parallel > 0;
    fwi_sight sight = {
        .camera = camera,
        .eye = camera->position,
        .volume = {.frustum = parallel ? fwi_camera_prism(camera, desc->parallel, desc->strip)
                                       : fwi_camera_frustum(camera),
                   .planes = all ? 0 : FWI_ALL_PLANES,
                   .radius = all || parallel ? 0 : (float)view->desc.distance},
        .near = fwi_camera_near_box(camera),
        .focal_length = fwi_camera_focal_length(camera),
        .mirrored = desc->mirrored,
        .occludes = !all && !parallel && !desc->mirrored && !desc->no_occlusion,
        .skips_caves = !all && !desc->no_occlusion,
        .parallel = (float)desc->parallel,
        .least_error = parallel ? least_caster_error(view, desc) : 0};
    /* The side planes meet in the eye, so a reflection can use its near plane to clip at the sea.
     */
    if (desc->mirrored)
        memcpy(sight.volume.frustum.planes[4], (float[]){0, 1, 0, -fwi_mirror_y(frame)},
               sizeof(float[4]));
    return sight;
}

fw_result fw_view_cull(fw_view *view, const fw_camera *camera, const fw_cull_desc *desc,
                       const fw_frame **out_frame, fw_error *error)
{
    *out_frame = NULL;
    if (!view)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the view is NULL");
    const fw_cull_desc d = desc ? *desc : (fw_cull_desc){0};
    fw_camera resolved;
    const fw_result result = fwi_camera_resolve(camera, view->desc.distance, &resolved, error);
    if (result != FW_OK)
        return result;
    if (!(d.parallel >= 0 && d.parallel <= FW_MAX_COORDINATE && d.coarsen >= 0 && d.texel >= 0))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a shadow map's sizes must be from 0 to %g m", FW_MAX_COORDINATE);
    if (!(d.strip[0] >= -1 && d.strip[0] <= d.strip[1] && d.strip[1] <= 1))
        return FWI_FAIL(
            error, FW_ERROR_INVALID_ARGUMENT,
            "a shadow map's strip runs from %g to %g, but its edges must be in order from -1 to 1",
            d.strip[0], d.strip[1]);

    if (d.parallel == 0)
        resolved.position.y = view->has_blocks
                                  ? fwi_chunks_clear_eye(&view->chunks, resolved.position)
                                  : fwi_terrain_clear_eye(&view->terrain, resolved.position);
    const fw_level around =
        d.parallel == 0 ? fwi_inland_water_around(&view->water, &view->terrain, resolved.position)
                        : (fw_level){0};
    const fw_level inland = around.enabled ? around : view->water.mirror;
    const fw_level mirror =
        inland.enabled ? inland
                       : (fw_level){view->world->desc->sea_level.enabled, sea_height(view)};
    const bool empty = d.mirrored && !(mirror.enabled && resolved.position.y > mirror.height);
    if (d.mirrored && !empty)
        fwi_camera_reflect(&resolved, mirror.height);
    frame_slot *slot = d.secondary ? &view->secondary : &view->primary;
    fw_frame *frame = &slot->frame;
    *frame = (fw_frame){.camera = resolved,
                        .distance = view->desc.distance,
                        .sea = find_sea(view, resolved.position, d.parallel == 0 && !d.mirrored),
                        .seconds = view->seconds,
                        .quality = view->desc.quality,
                        .materials = &view->world->materials->paints,
                        .no_wind = view->desc.no_wind,
                        .world = view->world};
    if (inland.enabled && (around.enabled || !frame->sea.underwater))
        frame->inland = (fw_inland_plane){true, (float)(inland.height - resolved.position.y)};
    frame->sea.underwater |= around.enabled && !d.mirrored;
    const fwi_sight sight = make_sight(view, frame, &d);
    const fwi_zone zone = fwi_zone_begin(&view->desc.profiler, "cull");
    const bool is_dry = d.mirrored && d.needs_sea && view->has_blocks &&
                        !fwi_chunks_show_sea(&view->chunks, &sight);
    const bool culled = empty || is_dry || d.nothing || cull_layers(view, &sight, slot);
    fwi_zone_end(zone);
    if (!culled)
        return FWI_NO_MEMORY(error, "the frame");
    *out_frame = frame;
    return FW_OK;
}

bool fw_view_casters_changed(const fw_view *view, const fw_camera *camera, const fw_cull_desc *desc,
                             uint64_t *in_out_revision)
{
    fw_frame frame = {0};
    if (!view || !desc || !in_out_revision || !(desc->parallel > 0) ||
        fwi_camera_resolve(camera, view->desc.distance, &frame.camera, NULL) != FW_OK)
        return true;
    const uint64_t before = *in_out_revision;
    uint32_t revision = 0;
    for (uint32_t i = 0; i < view->streamer.layer_count; i++)
        revision += view->streamer.layers[i]->revision;
    *in_out_revision = (uint64_t)view->lens_revision << 32 | revision;
    if (!view->has_blocks)
        return *in_out_revision != before;
    const fwi_sight sight = make_sight(view, &frame, desc);
    return before >> 32 != view->lens_revision ||
           fwi_chunks_have_changed(&view->chunks, &sight, (uint32_t)before);
}

fw_tree_counts fw_view_count_trees(const fw_view *view)
{
    if (!view)
        return (fw_tree_counts){0};
    return fwi_forest_count_trees(&view->forest, &view->terrain, &view->primary.frame);
}

static bool visit_below(const fwi_node *node, bool shown, fw_piece_visitor visit, void *user)
{
    fw_piece piece = {fwi_node_region(node->layer, node->key), node->key.level, FW_PIECE_MISSING,
                      false, 0};
    if (node->state == FWI_BUILDING) {
        piece.state = atomic_load(&node->started) ? FW_PIECE_BUILDING : FW_PIECE_QUEUED;
    } else if (node->state == FWI_READY) {
        piece.state = node->split > 0 ? FW_PIECE_REPLACED : shown ? FW_PIECE_SHOWN : FW_PIECE_READY;
        piece.has_mesh = node->has_mesh;
        piece.mesh = node->mesh_id;
    }
    bool going = visit(user, &piece);
    for (uint32_t i = 0; going && node->children && i < fwi_layer_fanout(node->layer); i++)
        going = visit_below(&node->children[i], node->split > 0, visit, user);
    return going;
}

void fw_view_pieces(const fw_view *view, fw_piece_visitor visit, void *user)
{
    if (!view)
        return;
    const fwi_layer *layer = view->has_blocks ? &view->chunks.layer : &view->terrain.layer;
    for (uint32_t n = 0; n < fwi_layer_slots(layer); n++)
        if (layer->roots[n] && !visit_below(layer->roots[n], true, visit, user))
            return;
}

fw_view_stats fw_view_statistics(const fw_view *view)
{
    return view ? view->stats : (fw_view_stats){0};
}
