/* What a view of trees hands to a renderer, against a pass over all of the world's trees. */
#include "assets/model/model.h"
#include "base/coverage.h"
#include "base/hash.h"
#include "support/test.h"

#include "support/hooks.h"
#include "support/quarry.h"
#include "support/worlds.h"

enum { MOST_IDS = 8192, MOST_TREES = 60000 };

#define RANGE 500.0

static const fw_view_desc alone = {
    .distance = RANGE, .quality = FW_QUALITY_LOW, .workers.no_threads = true};

/* A host's renderer that keeps only billboards and counts. */
typedef struct host {
    fw_view *view;
    const fw_frame *frame;
    struct kept {
        bool live;
        uint32_t index_count, count;
        fw_billboard *billboards;
    } meshes[MOST_IDS];
    uint32_t impostors, uploaded;
    uint64_t pictures; /* a hash of the impostors */
} host;

static host *host_open(const fw_world *world, fw_view_desc desc)
{
    host *h = calloc(1, sizeof *h);
    assert_ok(fw_view_create(world, &desc, &h->view, NULL));
    return h;
}

static void host_close(host *h)
{
    fw_view_destroy(h->view);
    for (uint32_t id = 0; id < MOST_IDS; id++)
        free(h->meshes[id].billboards);
    free(h);
}

static void apply(host *h, const fw_changes *changes)
{
    h->impostors += changes->impostor_count;
    for (uint32_t i = 0; i < changes->impostor_count; i++) {
        const fw_impostor *m = &changes->impostors[i];
        for (uint32_t level = 0; level < m->level_count; level++) {
            const size_t size = m->cell_size >> level;
            for (size_t n = 0; n < 4 * size * size * m->columns * m->rows; n += 7)
                h->pictures = fwi_hash(h->pictures,
                                       (uint64_t)m->colors[level][n] << 8 | m->normals[level][n]);
        }
    }
    for (uint32_t i = 0; i < changes->removed_count; i++) {
        struct kept *kept = &h->meshes[changes->removed[i]];
        assert_true(kept->live);
        free(kept->billboards);
        *kept = (struct kept){0};
    }
    for (uint32_t i = 0; i < changes->added_count; i++) {
        const fw_mesh_info *info = fw_mesh_describe(changes->added[i]);
        assert_true(info->id < MOST_IDS && !h->meshes[info->id].live &&
                    info->vertex_count <= 65536);
        const size_t bytes = info->billboard_count * sizeof(fw_billboard);
        h->meshes[info->id] =
            (struct kept){true, info->index_count, info->billboard_count,
                          bytes ? memcpy(malloc(bytes), info->billboards, bytes) : NULL};
        for (uint32_t n = 0; n < info->billboard_count; n++)
            assert_true(info->billboards[n].impostor < h->impostors);
        h->uploaded += info->billboard_count;
    }
}

static void cull(host *h, const fw_camera *camera, bool all)
{
    assert_ok(fw_view_cull(h->view, camera, &(fw_cull_desc){.no_culling = all}, &h->frame, NULL));
}

static void load(host *h, const fw_camera *camera)
{
    const fw_changes *changes;
    assert_ok(fw_view_load(h->view, camera, &changes, NULL));
    apply(h, changes);
    cull(h, camera, false);
}

static void update(host *h, const fw_camera *camera)
{
    const fw_changes *changes;
    assert_ok(fw_view_update(h->view, camera, 1.0 / 30, &changes, NULL));
    apply(h, changes);
    cull(h, camera, false);
}

/* The world's trees around a frame, sorted by x, and how the frame draws each. */
static struct listed_trees {
    struct entry {
        fw_tree tree;
        float from, to, pixels; /* of its instances */
        int billboards, stepped;
    } entries[MOST_TREES];
    size_t count;
} listed_trees;

static bool enter(void *user, const fw_tree *tree)
{
    (void)user;
    assert_true(listed_trees.count < MOST_TREES);
    listed_trees.entries[listed_trees.count++] = (struct entry){*tree, .from = 1};
    return true;
}

static int by_x(const void *left, const void *right)
{
    const double a = ((const struct entry *)left)->tree.position.x,
                 b = ((const struct entry *)right)->tree.position.x;
    return (a > b) - (a < b);
}

static struct entry *entry_at(double x, double z)
{
    size_t low = 0;
    for (size_t high = listed_trees.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (listed_trees.entries[middle].tree.position.x < x - 0.002)
            low = middle + 1;
        else
            high = middle;
    }
    for (struct entry *e = listed_trees.entries + low;
         e < listed_trees.entries + listed_trees.count && e->tree.position.x < x + 0.002; e++)
        if (fabs(e->tree.position.z - z) < 0.002)
            return e;
    FAIL("the frame has a tree at %.3f,%.3f that the world does not list", x, z);
}

static fw_vec3 from_eye(const fw_frame *frame, fw_vec3 p)
{
    const fw_vec3 eye = frame->camera.position;
    return (fw_vec3){p.x - eye.x, p.y - eye.y, p.z - eye.z};
}

static double dot(fw_vec3 a, fw_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static double distance_of(const fw_frame *frame, const fw_tree *tree)
{
    const fw_vec3 to = from_eye(frame, tree->position);
    return sqrt(dot(to, to));
}

static bool is_in_sight(const fw_frame *frame, const fw_tree *tree)
{
    const fw_camera *c = &frame->camera;
    const fw_vec3 f = c->forward, u = c->up,
                  right = {f.y * u.z - f.z * u.y, f.z * u.x - f.x * u.z, f.x * u.y - f.y * u.x};
    const double slope = tan(c->fov * acos(-1) / 360);
    for (int step = 1; step <= 4; step++) {
        fw_vec3 to = from_eye(frame, tree->position);
        to.y += tree->height * step / 4;
        const double depth = dot(to, f);
        if (depth > c->near_plane && fabs(dot(to, u)) < slope * depth &&
            fabs(dot(to, right)) < slope * depth * c->width / c->height)
            return true;
    }
    return false;
}

static void list_trees(const fw_world *world, const host *h)
{
    const fw_frame *frame = h->frame;
    const fw_vec3 eye = frame->camera.position;
    const double r = 1.6 * RANGE;
    listed_trees.count = 0;
    assert_ok(fw_world_trees(world, (fw_region){eye.x - r, eye.z - r, eye.x + r, eye.z + r}, enter,
                             NULL, NULL));
    qsort(listed_trees.entries, listed_trees.count, sizeof *listed_trees.entries, by_x);

    for (uint32_t n = 0; n < frame->batch_count; n++) {
        const fw_tree_batch *batch = &frame->batches[n];
        assert_true(h->meshes[batch->mesh].index_count > 0);
        for (uint32_t i = 0; i < batch->instance_count; i++) {
            const fw_instance *t = &frame->instances[batch->first_instance + i];
            struct entry *e = entry_at(eye.x + t->offset[0], eye.z + t->offset[2]);
            assert_true(e->tree.id == t->id && (batch->fading || t->shown[1] - t->shown[0] == 1));
            assert_true(!t->undergrowth && t->brightness > 0.7f && t->brightness < 1.3f);
            assert_near(t->cos_yaw, cos(e->tree.yaw * acos(-1) / 180), 1e-4);
            assert_near(t->sin_yaw, sin(e->tree.yaw * acos(-1) / 180), 1e-4);
            e->from = fminf(e->from, t->shown[0]);
            e->to = fmaxf(e->to, t->shown[1]);
            e->pixels += t->shown[1] - t->shown[0];
        }
    }
    const fw_instance *t;
    for (uint32_t cursor = 0; fw_frame_next_tree(frame, &cursor, &t);)
        entry_at(eye.x + t->offset[0], eye.z + t->offset[2])->stepped++;

    for (uint32_t n = 0; n < frame->billboard_count; n++) {
        const fw_billboard_batch *batch = &frame->billboards[n];
        const struct kept *kept = &h->meshes[batch->mesh];
        assert_int_equal(batch->count, kept->count);
        for (const fw_billboard *b = kept->billboards; b < kept->billboards + kept->count; b++) {
            struct entry *e = entry_at(eye.x + batch->offset[0] + b->position[0],
                                       eye.z + batch->offset[2] + b->position[2]);
            assert_near(eye.y + batch->offset[1] + b->position[1], e->tree.position.y, 0.002);
            assert_near(b->size, e->tree.height, 0.001);
            assert_near(b->yaw, e->tree.yaw, 0.001);
            e->billboards++;
        }
    }
}

enum { CELL = 64 }; /* of a view with trees that are taller than any scattered */

/* The height from which a tree's cell takes its ranges. */
static double *tallest_near(double tallest[64][64], fw_vec3 at)
{
    return &tallest[(int64_t)floor(at.z / CELL) & 63][(int64_t)floor(at.x / CELL) & 63];
}

static double lod_of(double distance, double far)
{
    return 1 - (distance - 0.3 * far) / (0.7 * far);
}

/* Returns how many trees had to be drawn. With `all`, that is those behind ridges and the eye too.
 */
static int check_frame(const fw_world *world, host *h, const fw_camera *camera, bool all)
{
    cull(h, camera, true);
    assert_true(h->frame->billboard_count > 0);
    const fw_billboard_batch b = h->frame->billboards[0];
    cull(h, camera, all);
    const fw_frame *frame = h->frame;
    list_trees(world, h);
    const double usual = 14 * 1.4;
    double tallest[64][64] = {0}, first = usual;
    for (const struct entry *e = listed_trees.entries;
         e < listed_trees.entries + listed_trees.count; e++) {
        double *most = tallest_near(tallest, e->tree.position);
        *most = fmax(fmax(*most, usual), e->tree.height);
    }
    for (uint32_t i = 0; i < b.count; i++) /* fmax() here crashes gcc 12 for AArch64 */
        if (h->meshes[b.mesh].billboards[i].size > first)
            first = h->meshes[b.mesh].billboards[i].size;
    const double per_metre = b.lod_far / first;
    assert_near(b.lod_near, 0.3 * b.lod_far, 1e-3);
    for (const fw_instance *t = frame->instances; t < frame->instances + frame->instance_count;
         t++) {
        const fw_vec3 eye = frame->camera.position;
        const fw_tree *tree = &entry_at(eye.x + t->offset[0], eye.z + t->offset[2])->tree;
        assert_near(t->lod,
                    fmin(lod_of(distance_of(frame, tree),
                                per_metre * *tallest_near(tallest, tree->position)),
                         1),
                    1e-3);
    }
    int due = 0;
    for (const struct entry *e = listed_trees.entries;
         e < listed_trees.entries + listed_trees.count; e++) {
        const double distance = distance_of(frame, &e->tree);
        assert_true(e->billboards <= 1 && e->stepped == (e->pixels > 0));
        if (distance > 0.999 * b.end || e->tree.height < b.least_size * distance ||
            !(all || is_in_sight(frame, &e->tree)))
            continue;
        const double lod = lod_of(distance, per_metre * *tallest_near(tallest, e->tree.position)),
                     share = fmin(fmax(lod / FW_LOD_FADE, 0), 1);
        if (fabs(e->pixels - share) > 0.002 || (share < 0.998 && !e->billboards))
            FAIL("the tree %.1f m away at %.1f,%.1f has %d billboards and %g of a mesh, not %g",
                 distance, e->tree.position.x, e->tree.position.z, e->billboards, e->pixels, share);
        assert_true(e->pixels == 0 || (e->from == 0 && fabsf(e->to - e->pixels) < 1e-6f));
        due++;
    }
    return due;
}

static fw_world_desc level_woods(double density)
{
    fw_world_desc desc = flat_blocks();
    desc.ground = FW_GROUND_SMOOTH;
    desc.trees =
        (fw_trees_desc){.density = density, .spacing = 14, .min_chance = 0.4, .patch_size = 200};
    return desc;
}

static void check_poses(fw_world_desc desc, fw_view_desc view, double x, double z, bool all)
{
    fw_world *world = make_world(desc);
    host *h = host_open(world, view);
    uint64_t seed = 11;
    int due = 0;
    for (int n = 0; n < 24; n++) {
        const double east = x + random_between(&seed, -150, 150),
                     south = z + random_between(&seed, -150, 150);
        const double up = random_between(&seed, 1, n & 1 ? 200 : 15),
                     yaw = random_between(&seed, 0, 360);
        const double pitch = n % 6 == 5 ? -90 : n == 2 ? 90 : random_between(&seed, -50, 25);
        fw_camera camera =
            camera_at(east, fw_world_height(world, east, south) + up, south, yaw, pitch);
        camera.fov = random_between(&seed, 30, 110);
        load(h, &camera);
        due += check_frame(world, h, &camera, all);
    }
    assert_true(due > 2000);
    host_close(h);
    fw_world_destroy(world);
}

TEST(no_visible_scattered_tree_is_missed_and_each_has_its_lod_and_all_its_pixels)
{
    fw_view_desc view = alone;
    check_poses(level_woods(1), view, 0, 0, false);
    view.quality = FW_QUALITY_MEDIUM;
    view.workers = (fw_workers){.thread_count = 2};
    view.tree_cell = 50;
    check_poses(level_woods(1), view, -7e8, 3e6, false);
}

/* Some are twice as tall as any that is scattered, and some hang in the air. */
static bool read_strewn(void *user, uint64_t index, fw_listed_tree *out)
{
    (void)user;
    uint64_t seed = index * index * 0x9e3779b97f4a7c15u;
    out->x = random_between(&seed, -600, 600);
    out->z = random_between(&seed, -600, 600);
    out->y = (fw_level){index % 7 == 0, random_between(&seed, 0, 55)};
    out->scale = random_between(&seed, 0.3, 2.8);
    out->species = index % 3;
    return true;
}

TEST(no_visible_listed_tree_is_missed_and_each_has_its_lod_and_all_its_pixels)
{
    fw_world_desc desc = level_woods(0);
    desc.trees.list = (fw_tree_list){read_strewn, .count = 5000};
    fw_view_desc view = alone;
    view.tree_cell = CELL;
    check_poses(desc, view, 0, 0, false);
}

/* In rows that are half a metre apart, all within one cell of 256 m. */
static bool read_packed(void *user, uint64_t index, fw_listed_tree *out)
{
    (void)user;
    const uint64_t row = index / 200;
    *out = (fw_listed_tree){.x = 20 + (double)(index % 200) / 2, .z = 20 + (double)row / 2};
    return true;
}

TEST(a_crowded_cell_has_several_batches_and_the_sea_reflects_no_sunken_tree)
{
    fw_world_desc desc = level_woods(0);
    fw_view_desc view = alone;
    desc.trees.list = (fw_tree_list){read_packed, .count = 40000};
    desc.sea_level = (fw_level){true, 40};
    view.tree_cell = 256;
    fw_world *world = make_world(desc);
    host *h = host_open(world, view);
    const fw_camera camera = camera_at(70, 42, 150, 0, -10);
    load(h, &camera);
    uint32_t billboards = 0;
    for (uint32_t n = 0; n < h->frame->billboard_count; n++) {
        assert_int_equal(h->frame->billboards[n].count,
                         h->meshes[h->frame->billboards[n].mesh].count);
        billboards += h->frame->billboards[n].count;
    }
    assert_true(h->frame->billboard_count == 3 && billboards == 40000);
    assert_ok(fw_view_cull(h->view, &camera, &(fw_cull_desc){.mirrored = true}, &h->frame, NULL));
    assert_int_equal(h->frame->billboard_count + h->frame->instance_count, 0);
    host_close(h);
    fw_world_destroy(world);
}

static void assert_same_trees(const fw_frame *a, const fw_frame *b)
{
    assert_in_range(a->instance_count, 50, MOST_TREES);
    assert_int_equal(a->instance_count, b->instance_count);
    assert_int_equal(a->batch_count, b->batch_count);
    for (uint32_t i = 0; i < a->instance_count; i++)
        assert_memory_equal(&a->instances[i], &b->instances[i],
                            offsetof(fw_instance, undergrowth) + sizeof(bool));
    for (uint32_t i = 0; i < a->batch_count; i++)
        assert_memory_equal(&a->batches[i], &b->batches[i], offsetof(fw_tree_batch, fading));
}

TEST(every_kernel_gives_the_same_trees_and_they_sway_smoothly_unless_there_is_no_wind)
{
    enum { SIMD, PORTABLE, CALM, SIDES, FRAMES = 150 };
    fw_camera camera = camera_at(-7e8, 30, 40, 50, -10);
    camera.width = 1920;
    camera.height = 1080;
    fw_world *worlds[SIDES];
    host *hosts[SIDES];
    for (int n = 0; n < SIDES; n++) {
        fw_world_desc desc = level_woods(1);
        fw_view_desc view = alone;
        desc.no_simd = n == PORTABLE;
        view.no_wind = n == CALM;
        worlds[n] = make_world(desc);
        hosts[n] = host_open(worlds[n], view);
        load(hosts[n], &camera);
    }
    float before = hosts[SIMD]->frame->instances->sway[0], least = 0, most = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int n = 0; n < SIDES; n++)
            update(hosts[n], &camera);
        assert_same_trees(hosts[SIMD]->frame, hosts[PORTABLE]->frame);
        const fw_instance *tree = hosts[SIMD]->frame->instances;
        assert_near(tree->sway[0], before, 0.003);
        before = tree->sway[0];
        least = fminf(least, before / tree->lod);
        most = fmaxf(most, before / tree->lod);
        assert_true(hosts[CALM]->frame->instances->sway[0] == 0);
    }
    assert_true(least < -0.004f && least > -0.02f && most > 0.004f && most < 0.02f);
    for (int n = 0; n < SIDES; n++) {
        host_close(hosts[n]);
        fw_world_destroy(worlds[n]);
    }
}

TEST(a_models_leaves_keep_their_cover_at_each_mip_level)
{
    static uint8_t rgba[96 * 160 * 4], cut[sizeof rgba];
    uint64_t seed = 5;
    uint32_t width = 96, height = 160;
    for (size_t i = 0; i < sizeof rgba; i += 4)
        memcpy(rgba + i,
               random_between(&seed, 0, 1) < 0.3 ? (uint8_t[]){0, 200, 0, 255}
                                                 : (uint8_t[]){255, 0, 255, 0},
               4);
    const double share = fwi_coverage(rgba, sizeof rgba / 4);
    while (width >= 12) {
        fwi_halve_image(rgba, width, height, rgba);
        width /= 2;
        height /= 2;
        memcpy(cut, rgba, sizeof cut);
        fwi_keep_coverage(cut, width * height, share);
        assert_near(fwi_coverage(cut, (size_t)width * height), 0.3, 0.03);
    }
    assert_true(rgba[0] < 10 && rgba[1] > 190); /* the holes' colour does not bleed */
}

TEST(rough_ground_loses_no_tree)
{
    fw_world_desc desc = level_woods(1);
    desc.source = (fw_height_source){0};
    desc.terrain =
        (fw_terrain_desc){FW_SHAPE_HILLS, .wavelength = 300, .amplitude = 90, .cliffs = 15};
    check_poses(desc, alone, 0, 0, true);
}

static bool is_drawn(const fw_world *world, const host *h, uint64_t id)
{
    list_trees(world, h); /* which fails if a tree is drawn and not listed */
    for (const struct entry *e = listed_trees.entries;
         e < listed_trees.entries + listed_trees.count; e++)
        if (e->tree.id == id)
            return e->billboards || e->pixels > 0;
    return false;
}

TEST(felled_and_planted_trees_change_in_the_next_update_and_stay_so)
{
    fw_world_desc desc = level_woods(1);
    desc.trees.list = (fw_tree_list){read_strewn, .count = 500};
    fw_world *world = make_world(desc);
    fw_view_desc view = alone;
    view.workers = (fw_workers){.thread_count = 2};
    host *h = host_open(world, view);
    const fw_camera here = camera_at(-3, 2, 5, 0, 0), away = camera_at(9000, 2, 0, 0, 0);
    load(h, &here);
    list_trees(world, h);
    int felled = 0;
    for (const struct entry *e = listed_trees.entries;
         e < listed_trees.entries + listed_trees.count; e++) {
        const fw_vec3 at = e->tree.position;
        if (fabs(at.x) < 25 && at.z < 0 && at.z > -300 && (e->billboards || e->pixels > 0))
            felled += fell(world, e->tree.id) == FW_OK;
    }
    assert_true(felled > 20);
    uint64_t near, far;
    assert_ok(plant(world, (fw_plant_edit){.x = -2, .z = -9}, &near));
    assert_ok(plant(world, (fw_plant_edit){.x = 0, .z = -256}, &far));
    update(h, &here);
    assert_true(is_drawn(world, h, near) && is_drawn(world, h, far));
    assert_ok(fell(world, near));
    update(h, &here);
    assert_false(is_drawn(world, h, near));
    load(h, &away);
    load(h, &here);
    assert_true(!is_drawn(world, h, near) && is_drawn(world, h, far));
    assert_true(check_frame(world, h, &here, false) > 100);
    host_close(h);
    fw_world_destroy(world);
}

static uint64_t hash_afresh(const fw_world *world, const fw_camera *camera)
{
    quarry fresh = quarry_open(world, alone);
    quarry_load(&fresh, camera);
    const uint64_t hash = quarry_hash(&fresh);
    quarry_close(&fresh);
    return hash;
}

TEST(among_blocks_too_a_tree_comes_and_goes_in_the_next_update_and_stays_so)
{
    fw_world_desc desc = flat_blocks();
    desc.trees.list = (fw_tree_list){read_strewn, .count = 1};
    fw_world *world = make_world(desc);
    listed_trees.count = 0;
    assert_ok(fw_world_trees(world, (fw_region){-700, -700, 700, 700}, enter, NULL, NULL));
    const fw_tree listed = listed_trees.entries[0].tree;
    const double x = 32 * round(listed.position.x / 32), z = 32 * round(listed.position.z / 32);
    const fw_camera here = camera_at(x + 20, 5, z + 20, 0, 0), away = camera_at(9000, 5, 0, 0, 0);
    quarry q = quarry_open(world, alone);
    quarry_load(&q, &here);
    uint64_t planted = 0;
    for (int step = 0; step < 3; step++) {
        const uint64_t before = quarry_hash(&q);
        assert_ok(step ? fell(world, step == 1 ? listed.id : planted)
                       : plant(world, (fw_plant_edit){"oak", x, z, .scale = 1.4}, &planted));
        quarry_update(&q, &here);
        const uint64_t after = quarry_hash(&q);
        assert_true(after != before && after == hash_afresh(world, &here));
        quarry_load(&q, &away);
        quarry_load(&q, &here);
        assert_true(quarry_hash(&q) == after);
    }
    quarry_close(&q);
    fw_world_destroy(world);
}

TEST(the_first_tree_of_a_treeless_world_shows)
{
    fw_world *world = make_world(level_woods(0));
    host *h = host_open(world, alone);
    const fw_camera camera = camera_at(0, 2, 0, 0, 0);
    load(h, &camera);
    assert_int_equal(h->impostors, 0);
    uint64_t id;
    assert_ok(plant(world, (fw_plant_edit){.z = -20}, &id));
    update(h, &camera);
    for (int n = 0; n < 500 && !fw_view_statistics(h->view).complete; n++)
        update(h, &camera);
    assert_true(is_drawn(world, h, id));
    host_close(h);
    fw_world_destroy(world);
}

TEST(standing_or_turning_uploads_no_billboards_and_a_second_turn_allocates_nothing)
{
    heap memory = {0};
    fw_world_desc desc = level_woods(1);
    desc.allocator = heap_allocator(&memory);
    fw_world *world = make_world(desc);
    host *h = host_open(world, alone);
    fw_camera camera = camera_at(10, 8, 10, 0, 0);
    load(h, &camera);
    do
        update(h, &camera); /* a load does not fetch ahead, as these do */
    while (fw_view_statistics(h->view).jobs > 0);
    const uint32_t uploaded = h->uploaded;
    assert_true(uploaded > 1000);
    long calls = 0;
    for (int n = -30; n < 144; n++) {
        calls = n == 72 ? memory.calls : calls;
        fw_camera_look(&camera, fmax(n, 0) * 5, -10);
        update(h, &camera);
    }
    assert_int_equal(h->uploaded, uploaded);
    assert_int_equal(memory.calls, calls);
    host_close(h);
    fw_world_destroy(world);
}

enum { MODEL_JOBS = FW_MODEL_TIERS + FWI_IMPOSTOR_PICTURES };

static bool is_complete(const host *h)
{
    return fw_view_statistics(h->view).complete;
}

TEST(ground_shows_at_once_and_trees_when_workers_have_made_their_models)
{
    fw_world *world = make_world(level_woods(1));
    const fw_camera camera = camera_at(0, 2, 0, 0, 0);
    backlog jobs = {0};
    fw_view_desc desc = alone;
    desc.workers = backlog_workers(&jobs);
    host *h = host_open(world, desc);
    for (int n = 0; n < 20; n++) {
        update(h, &camera);
        assert_true(h->frame->ground_count > 0 && !h->impostors && !is_complete(h));
    }

    /* The models get every other turn, and the ground the rest for as long as it needs them. */
    const uint32_t roots = h->frame->ground_count;
    uint32_t turns = 0;
    for (; !h->impostors; turns++) {
        assert_true(turns < 1000 && !h->frame->instance_count && !h->uploaded && !is_complete(h));
        backlog_run(&jobs, 1);
        update(h, &camera);
    }
    assert_in_range(turns, h->impostors * MODEL_JOBS + 1, 2 * h->impostors * MODEL_JOBS + 1);
    assert_true(h->frame->ground_count > roots);
    for (int n = 0; !is_complete(h); n++) {
        assert_true(n < 500);
        backlog_run(&jobs, UINT32_MAX);
        update(h, &camera);
    }
    assert_true(h->frame->instance_count > 0 && h->frame->billboard_count > 0);
    host_close(h);
    backlog_run(&jobs, UINT32_MAX);
    fw_world_destroy(world);
}

TEST(any_workers_bake_the_same_impostors_and_a_load_finishes_them)
{
    fw_world *world = make_world(level_woods(1));
    const fw_camera camera = camera_at(0, 2, 0, 0, 0);
    host *loaded = host_open(world, alone);
    load(loaded, &camera);
    backlog never = {0};
    const fw_workers workers[] = {
        {.no_threads = true, .budget_ms = 1e-9}, {.thread_count = 3}, backlog_workers(&never)};
    for (size_t i = 0; i < COUNT(workers); i++) {
        fw_view_desc desc = alone;
        desc.workers = workers[i];
        host *h = host_open(world, desc);
        for (int n = 0; n < MODEL_JOBS; n++)
            update(h, &camera);
        assert_true(workers[i].thread_count || !h->impostors); /* one job an update is too few */
        load(h, &camera);
        assert_true(is_complete(h) && h->impostors == loaded->impostors);
        assert_int_equal(h->pictures, loaded->pictures);
        assert_int_equal(h->frame->instance_count, loaded->frame->instance_count);
        host_close(h);
    }
    backlog_run(&never, UINT32_MAX);
    host_close(loaded);
    fw_world_destroy(world);
}

TEST(a_view_may_end_at_any_stage_of_baking_and_completes_on_any_budget)
{
    heap memory = {0};
    fw_world_desc woods = level_woods(1);
    woods.allocator = heap_allocator(&memory);
    fw_world *world = make_world(woods);
    const long blocks = memory.blocks;
    const fw_camera camera = camera_at(0, 2, 0, 0, 0);
    bool complete = false;
    for (uint32_t updates = 1; !complete; updates *= 2) {
        assert_true(updates < 1000);
        backlog jobs = {0};
        host *h = host_open(
            world,
            (fw_view_desc){.distance = RANGE, .memory_mb = 2, .workers = backlog_workers(&jobs)});
        for (uint32_t n = 0; n < updates; n++) {
            update(h, &camera);
            backlog_run(&jobs, 20);
        }
        complete = is_complete(h);
        host_close(h);
        backlog_run(&jobs, UINT32_MAX);
        assert_int_equal(memory.blocks, blocks);
    }
    fw_world_destroy(world);
}

/* A ribbon that is 1 tall, whose vertices tell their numbers in their colours. */
static fw_model ribbon(uint32_t count)
{
    static fw_model_vertex vertices[70000];
    static uint32_t indices[3 * 70000];
    for (uint32_t n = 0; n < count; n++) {
        vertices[n] = (fw_model_vertex){{(float)(n & 1) * 0.2f, (float)n / (float)count, 0},
                                        {0, 0, 1},
                                        {0},
                                        {(uint8_t)n, (uint8_t)(n >> 8), (uint8_t)(n >> 16), 255}};
        for (uint32_t k = 0; k < 3; k++)
            indices[3 * n + k] = n + k;
    }
    return (fw_model){vertices, count, {indices}, {3 * (count - 2)}, {0}};
}

TEST(a_model_of_70000_vertices_is_split_with_every_triangle_kept)
{
    static uint8_t colors[65536][4], seen[70000];
    static uint16_t indices[3 * 70000];
    const fw_model model = ribbon(70000);
    fw_world_desc desc = level_woods(0);
    desc.trees.model = &model;
    fw_world *world = make_world(desc);
    assert_ok(plant(world, (fw_plant_edit){.z = -5}, NULL));
    host *h = host_open(world, alone);
    const fw_camera camera = camera_at(0, 2, 0, 0, 0);
    const fw_changes *changes;
    assert_ok(fw_view_load(h->view, &camera, &changes, NULL));
    apply(h, changes);
    cull(h, &camera, false);
    assert_int_equal(h->frame->batch_count, 2);
    for (uint32_t i = 0; i < changes->added_count; i++) {
        const fw_mesh_info *info = fw_mesh_describe(changes->added[i]);
        if (info->id != h->frame->batches[0].mesh && info->id != h->frame->batches[1].mesh)
            continue;
        fw_mesh_read(changes->added[i],
                     &(fw_mesh_arrays){.colors = colors[0], .indices16 = indices});
        uint32_t first = 0;
        for (uint32_t n = 0; n < info->index_count; n++) {
            const uint8_t *c = colors[indices[n]];
            const uint32_t number = (uint32_t)(c[0] | c[1] << 8 | c[2] << 16);
            first = n % 3 ? first : number;
            assert_true(number < 70000 && number == first + n % 3);
            seen[first]++;
        }
    }
    for (uint32_t n = 0; n < 70000 - 2; n++)
        assert_int_equal(seen[n], 3);
    host_close(h);
    fw_world_destroy(world);
}

/* Returns the frame's trees and billboards, once a second try has made up for any failure. */
static uint32_t survive(fw_world *world, heap *memory, long call)
{
    fw_view_desc desc = alone;
    desc.distance = 40;
    const fw_camera camera = camera_at(0, 2, 0, 0, 0);
    memory->failing_call = call ? memory->calls + call : 0;
    host *h = calloc(1, sizeof *h);
    if (fw_view_create(world, &desc, &h->view, NULL) != FW_OK)
        assert_ok(fw_view_create(world, &desc, &h->view, NULL));
    const fw_changes *changes;
    const fw_result loaded = fw_view_load(h->view, &camera, &changes, NULL);
    assert_true(loaded == FW_OK || loaded == FW_ERROR_OUT_OF_MEMORY);
    apply(h, changes);
    const fw_result culled = fw_view_cull(h->view, &camera, NULL, &h->frame, NULL);
    assert_true(culled == FW_OK || culled == FW_ERROR_OUT_OF_MEMORY);
    memory->failing_call = 0;
    load(h, &camera);
    uint32_t count = h->frame->instance_count;
    for (uint32_t i = 0; i < h->frame->batch_count; i++)
        assert_true(h->meshes[h->frame->batches[i].mesh].index_count > 0);
    for (uint32_t i = 0; i < h->frame->billboard_count; i++)
        count += h->meshes[h->frame->billboards[i].mesh].count;
    assert_int_equal(h->impostors, 2);
    host_close(h);
    return count;
}

TEST(every_allocation_of_a_view_with_trees_may_fail)
{
    heap memory = {0};
    const fw_model models[] = {ribbon(3), ribbon(3)};
    const fw_species_desc species[] = {{"tree", .model = &models[0]},
                                       {"shrub", .model = &models[1], .height = 2, .spacing = 20}};
    fw_world_desc desc = level_woods(1);
    desc.trees.species = species;
    desc.trees.species_count = COUNT(species);
    desc.allocator = heap_allocator(&memory);
    fw_world *world = make_world(desc);
    const long before = memory.calls, blocks = memory.blocks;
    const uint32_t whole = survive(world, &memory, 0);
    assert_true(whole > 3);
    for (long call = memory.calls - before; call > 0; call--) {
        assert_int_equal(survive(world, &memory, call), whole);
        assert_int_equal(memory.blocks, blocks);
    }
    fw_world_destroy(world);
}

TEST(a_species_that_is_solid_as_a_box_or_a_mesh_does_not_sway)
{
    const fw_camera camera = camera_at(0, 30, 40, 50, -10);
    for (fw_collision collision = FW_COLLISION_TRUNK; collision <= FW_COLLISION_MESH; collision++) {
        fw_world_desc desc = level_woods(1);
        desc.trees.species = &(fw_species_desc){"oak", .collision = collision};
        desc.trees.species_count = 1;
        fw_world *world = make_world(desc);
        host *h = host_open(world, alone);
        load(h, &camera);
        bool sways = false;
        for (uint32_t i = 0; i < h->frame->instance_count; i++)
            sways |= h->frame->instances[i].sway[0] != 0;
        assert_true(h->frame->instance_count > 0);
        assert_int_equal(sways, collision == FW_COLLISION_TRUNK);
        host_close(h);
        fw_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            no_visible_scattered_tree_is_missed_and_each_has_its_lod_and_all_its_pixels),
        cmocka_unit_test(no_visible_listed_tree_is_missed_and_each_has_its_lod_and_all_its_pixels),
        cmocka_unit_test(a_crowded_cell_has_several_batches_and_the_sea_reflects_no_sunken_tree),
        cmocka_unit_test(
            every_kernel_gives_the_same_trees_and_they_sway_smoothly_unless_there_is_no_wind),
        cmocka_unit_test(a_models_leaves_keep_their_cover_at_each_mip_level),
        cmocka_unit_test(rough_ground_loses_no_tree),
        cmocka_unit_test(felled_and_planted_trees_change_in_the_next_update_and_stay_so),
        cmocka_unit_test(among_blocks_too_a_tree_comes_and_goes_in_the_next_update_and_stays_so),
        cmocka_unit_test(the_first_tree_of_a_treeless_world_shows),
        cmocka_unit_test(
            standing_or_turning_uploads_no_billboards_and_a_second_turn_allocates_nothing),
        cmocka_unit_test(ground_shows_at_once_and_trees_when_workers_have_made_their_models),
        cmocka_unit_test(any_workers_bake_the_same_impostors_and_a_load_finishes_them),
        cmocka_unit_test(a_view_may_end_at_any_stage_of_baking_and_completes_on_any_budget),
        cmocka_unit_test(a_model_of_70000_vertices_is_split_with_every_triangle_kept),
        cmocka_unit_test(every_allocation_of_a_view_with_trees_may_fail),
        cmocka_unit_test(a_species_that_is_solid_as_a_box_or_a_mesh_does_not_sway),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
