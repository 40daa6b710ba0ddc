/* Visibility and LOD of ten million listed trees, against a plain grid. Nothing is drawn. */
#include "bench.h"
#include "counting_allocator.h"
#include "forest_grid.h"
#include "forest_view.h"
#include "timings.h"

#include "base/hash.h"
#include "common/clock.h"
#include "common/terminal.h"
#include "world/world.h"

enum { TREES = 10000000, SPECIES = 3, SIZE = 64400, DISTANCE = 20000, SEED = 4 };
enum {
    RADIUS = 1500,
    LAP = 9425,
    CLEARANCE = 30,
    PITCH = -8
}; /* of the flight, which is a circle */
enum { TRIAL_STEP = 10, COMPARE_EVERY = 250, RESTING_UPDATES = 200, MOST_WAITS = 1000 };

/* The second grid stops where Farwood's trees merge into the canopy. */
enum { GRID, GRID_NEAR, GRIDS };

typedef struct grid_run {
    forest_grid grid;
    grid_sight sight;
    timings times;
    uint64_t cells, near_trees;
} grid_run;

typedef struct scene {
    byte_counter memory;
    fw_world *world;
    forest_view view;
    timings times;
    uint64_t cells, near_trees;
    size_t bytes;
    uint32_t late_frames;

    grid_source source;
    grid_run grid_runs[GRIDS];
} scene;

/*
 * Trees come from north to south, which spares the cache when they are sorted, and are otherwise
 * random.
 */
static bool read_tree(void *user, uint64_t index, fw_listed_tree *out)
{
    (void)user;
    const uint64_t place = fwi_hash(SEED, index), dice = fwi_mix(place);
    *out = (fw_listed_tree){.x = SIZE * ((double)(place >> 11) * 0x1p-53 - 0.5),
                            .z = SIZE * (((double)index + 0.5) / TREES - 0.5),
                            .species = (uint32_t)(fwi_die(dice, 0) * SPECIES),
                            .yaw = 360 * fwi_die(dice, 1),
                            .scale = 0.75 + 0.5 * fwi_die(dice, 2)};
    return true;
}

static bool create_world(scene *s, bool no_simd, fw_error *error)
{
    static const fw_species_desc species[SPECIES] = {
        {.name = "pine"}, {.name = "oak"}, {.name = "birch"}};
    const fw_world_desc desc = {
        .seed = SEED,
        .size = SIZE,
        .terrain = {.shape = FW_SHAPE_HILLS, .wavelength = 3000, .amplitude = 80, .octaves = 3},
        .trees = {.height = 19,
                  .min_scale = 0.75,
                  .max_scale = 1.25,
                  .species = species,
                  .species_count = SPECIES,
                  .list = {read_tree, NULL, .count = TREES}},
        .allocator = counting_allocator(&s->memory),
        .no_simd = no_simd};
    return fw_world_create(&desc, &s->world, error) == FW_OK;
}

/* Reads the list itself, not the world's copy, so that the comparison checks that copy too. */
static void unpack_trees(scene *s)
{
    const fwi_flora *flora = s->world->flora;
    s->source = (grid_source){must_allocate(TREES * sizeof(grid_tree)), TREES, .size = SIZE};
    for (int n = 0; n < SPECIES; n++)
        s->source.reaches[n] = fwi_model_reach(flora->models[flora->species[n].model]);
    for (uint32_t i = 0; i < TREES; i++) {
        fw_listed_tree t;
        read_tree(NULL, i, &t);
        s->source.trees[i] =
            (grid_tree){(float)t.x,   (float)(fw_world_height(s->world, t.x, t.z) - FWI_TREE_SINK),
                        (float)t.z,   (float)(flora->species[t.species].height * t.scale),
                        (float)t.yaw, t.species};
    }
}

/* A pose is a metre. `turn` is added to the heading. */
static fw_camera camera_at(const scene *s, int64_t pose, double turn)
{
    const double angle = (double)pose / RADIUS, x = -RADIUS * cos(angle), z = -RADIUS * sin(angle);
    fw_camera camera = {.position = {x, fw_world_height(s->world, x, z) + CLEARANCE, z},
                        .width = FRAME_WIDTH,
                        .height = FRAME_HEIGHT};
    fw_camera_look(&camera, angle * 180 / M_PI + turn, PITCH);
    return camera;
}

static double time_grid(forest_grid *grid, const fw_camera *camera, const grid_sight *sight)
{
    fw_camera resolved;
    const double start = clock_ms();
    if (fwi_camera_resolve(camera, DISTANCE, &resolved, NULL) == FW_OK)
        grid_update(grid, &resolved, sight);
    return clock_ms() - start;
}

/*
 * Each size flies a lap by turns with the best size so far, so that swings in machine speed cancel.
 */
static void choose_cell_size(const scene *s, grid_run *r)
{
    grid_build(&r->grid, &s->source, 128);
    for (int size = 256; size <= 2048; size *= 2) {
        forest_grid grids[2] = {r->grid};
        timings times[2] = {{0}};
        grid_build(&grids[1], &s->source, (float)size);
        for (int64_t n = 0; n < LAP; n += TRIAL_STEP) {
            const fw_camera camera = camera_at(s, n, 0);
            for (int side = 0; side < 2; side++)
                timings_add(&times[side], time_grid(&grids[side], &camera, &r->sight));
        }
        const bool better = timings_at(&times[1], 0.5) < timings_at(&times[0], 0.5);
        r->grid = grids[better];
        grid_free(&grids[!better]);
        timings_free(&times[0]);
        timings_free(&times[1]);
    }
}

static bool step(scene *s, const fw_camera *camera, bool load, fw_error *error)
{
    return forest_view_frame(&s->view, camera, load, error) && forest_view_serve(&s->view, error);
}

static bool settle(scene *s, const fw_camera *camera, fw_error *error)
{
    const fwi_selection *selection = &s->view.streamer.selection;
    for (int n = 0; n < MOST_WAITS; n++) {
        if (!step(s, camera, false, error))
            return false;
        if (selection->complete && !selection->missing)
            return true;
    }
    return REFUSE(error, "bench forest: the view never finished loading");
}

static bool prepare(scene *s, fw_error *error)
{
    const fw_camera first = camera_at(s, -WARM_UP_FRAMES, 0);
    const fw_view_desc desc = {.distance = DISTANCE, .quality = FW_QUALITY_LOW};
    if (!forest_view_open(&s->view, s->world, desc, error) || !step(s, &first, true, error) ||
        !settle(s, &first, error))
        return false;
    if (!s->view.frame.billboard_count)
        return REFUSE(error, "bench forest: Farwood shows no billboards");
    const fw_billboard_batch *bounds = s->view.frame.billboards;
    unpack_trees(s);
    for (int n = 0; n < GRIDS; n++) {
        show_progress("forest", 0.5 + 0.2 * n);
        s->grid_runs[n].sight = (grid_sight){n == GRID ? DISTANCE : bounds->end,
                                             .near = bounds->lod_near, .far = bounds->lod_far};
        choose_cell_size(s, &s->grid_runs[n]);
    }
    return true;
}

/* The world keeps a listed tree's place to 2 cm. */
#define PLACE_SLACK 0.05f

static float lod_slack(const grid_sight *sight)
{
    return 2 * PLACE_SLACK / (sight->far - sight->near);
}

static bool same_tree(const fw_frame *frame, const fw_instance *ours, const near_tree *theirs,
                      const grid_sight *sight)
{
    const fw_vec3 eye = frame->camera.position;
    return fabs(eye.x + ours->offset[0] - theirs->tree->x) < PLACE_SLACK &&
           fabs(eye.z + ours->offset[2] - theirs->tree->z) < PLACE_SLACK &&
           fabsf(ours->lod - theirs->lod) < lod_slack(sight);
}

/*
 * Farwood's margins are wider than the grid's. So its frame must hold every tree that the grid
 * finds, and none beyond what a grid with a wider margin finds.
 */
static bool agree(const fw_frame *frame, forest_grid *grid, grid_sight sight)
{
    const fw_instance *ours;
    grid_update(grid, &frame->camera, &sight);
    for (const near_tree *theirs = grid->near; theirs < grid->near + grid->near_count; theirs++) {
        bool found = theirs->lod < lod_slack(&sight);
        for (uint32_t cursor = 0; !found && fw_frame_next_tree(frame, &cursor, &ours);)
            found = same_tree(frame, ours, theirs, &sight);
        if (!found)
            return false;
    }
    sight.margin = grid->rim + sight.far / 40 + 1;
    grid_update(grid, &frame->camera, &sight);
    for (uint32_t cursor = 0; fw_frame_next_tree(frame, &cursor, &ours);) {
        bool found = ours->lod < lod_slack(&sight);
        for (uint32_t i = 0; !found && i < grid->near_count; i++)
            found = same_tree(frame, ours, &grid->near[i], &sight);
        if (!found)
            return false;
    }
    return true;
}

static bool run_pose(scene *s, int64_t pose, fw_error *error)
{
    const fw_camera camera = camera_at(s, pose, 0);
    const double start = clock_ms();
    if (!forest_view_frame(&s->view, &camera, false, error))
        return false;
    const double ms = clock_ms() - start;
    if (!forest_view_serve(&s->view, error))
        return false;
    for (grid_run *r = s->grid_runs; r < s->grid_runs + GRIDS; r++) {
        const double theirs = time_grid(&r->grid, &camera, &r->sight);
        if (pose >= 0) {
            timings_add(&r->times, theirs);
            r->cells += r->grid.visible_count;
            r->near_trees += r->grid.near_count;
        }
    }
    if (pose < 0)
        return true;

    const fw_frame *frame = &s->view.frame;
    const size_t bytes = s->memory.bytes + sizeof s->view + forest_view_renderer_bytes(&s->view);
    timings_add(&s->times, ms);
    s->bytes = bytes > s->bytes ? bytes : s->bytes;
    s->late_frames += !s->view.streamer.selection.complete;
    s->cells += frame->billboard_count;
    const fw_instance *tree;
    for (uint32_t cursor = 0; fw_frame_next_tree(frame, &cursor, &tree);)
        s->near_trees++;
    for (grid_run *r = s->grid_runs; pose % COMPARE_EVERY == 0 && r < s->grid_runs + GRIDS; r++)
        if (!agree(frame, &r->grid, r->sight))
            return REFUSE(error, "bench forest: the near trees differ from the grid's at pose %d",
                          (int)pose);
    return true;
}

/* From the end of the flight, once the streamer has caught up. `turn` is over all the updates. */
static bool report_uploads(scene *s, int64_t pose, double turn, cJSON *to, const char *key,
                           fw_error *error)
{
    fw_camera camera = camera_at(s, pose, 0);
    if (!settle(s, &camera, error))
        return false;
    const size_t before = s->view.uploaded;
    for (int n = 1; n <= RESTING_UPDATES; n++) {
        camera = camera_at(s, pose, turn * n / RESTING_UPDATES);
        if (!step(s, &camera, false, error))
            return false;
    }
    cJSON_AddNumberToObject(to, key, (double)(s->view.uploaded - before));
    return true;
}

static cJSON *report_side(cJSON *results, const char *name, timings *times, size_t bytes,
                          uint64_t cells, uint64_t near_trees)
{
    cJSON *to = cJSON_AddObjectToObject(results, name);
    const double frames = (double)times->count;
    cJSON_AddNumberToObject(to, "frames", frames);
    report_figure(to, "p50_ms", timings_at(times, 0.5));
    report_figure(to, "p99_ms", timings_at(times, 0.99));
    cJSON_AddNumberToObject(to, "resident_bytes", (double)bytes);
    cJSON_AddNumberToObject(to, "visible_cells", round((double)cells / frames));
    cJSON_AddNumberToObject(to, "near_trees", round((double)near_trees / frames));
    return to;
}

static bool report_all(scene *s, uint32_t frames, cJSON *report, fw_error *error)
{
    static const char *const names[GRIDS] = {"grid", "grid_near"};
    cJSON_AddNumberToObject(report, "trees", TREES);
    cJSON *results = cJSON_AddObjectToObject(report, "results");
    cJSON *speedup = cJSON_AddObjectToObject(report, "speedup");
    cJSON *ours = report_side(results, "farwood", &s->times, s->bytes, s->cells, s->near_trees);
    cJSON_AddNumberToObject(ours, "cell_size", s->view.forest.stand_layers[0].layer.size_x);
    report_figure(ours, "range", s->grid_runs[GRID_NEAR].sight.range);
    cJSON_AddNumberToObject(ours, "late_frames", s->late_frames);
    cJSON_AddNumberToObject(ours, "peak_heap_bytes", (double)s->memory.peak);
    for (int n = 0; n < GRIDS; n++) {
        grid_run *r = &s->grid_runs[n];
        cJSON *to = report_side(results, names[n], &r->times, grid_bytes(&r->grid), r->cells,
                                r->near_trees);
        cJSON_AddNumberToObject(to, "cell_size", r->grid.cell_size);
        report_figure(to, "range", r->sight.range);
        report_figure(speedup, names[n], timings_at(&r->times, 0.5) / timings_at(&s->times, 0.5));
    }
    return report_uploads(s, frames - 1, 0, ours, "billboard_bytes_uploaded_still", error) &&
           report_uploads(s, frames - 1, 360, ours, "billboard_bytes_uploaded_turning", error);
}

bool bench_forest(const settings *options, uint32_t frames, cJSON *report, fw_error *error)
{
    scene *s = must_allocate(sizeof *s);
    show_progress("forest", 0);
    bool ok = create_world(s, options->no_simd, error) && prepare(s, error);
    for (int64_t pose = -WARM_UP_FRAMES; ok && pose < frames; pose++)
        ok = run_pose(s, pose, error);
    show_progress("forest", 1);
    ok = ok && report_all(s, frames, report, error);

    for (grid_run *r = s->grid_runs; r < s->grid_runs + GRIDS; r++) {
        grid_free(&r->grid);
        timings_free(&r->times);
    }
    timings_free(&s->times);
    free(s->source.trees);
    forest_view_close(&s->view);
    fw_world_destroy(s->world);
    free(s);
    return ok;
}
