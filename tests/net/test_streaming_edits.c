/* What a client is sent for its views, and in what order. */
#include "net/fake_network.h"
#include "support/painting.h"

#include "base/hash.h"
#include "net/server/server.h"
#include "net/wire/fields.h"
#include "support/waters.h"
#include "support/woodcutter.h"

enum { MOST_IDS = 1 << 16, MAX_WAIT = 60 /* rounds of loading */ };

/* A view, with a hash of each of its meshes. */
typedef struct watcher {
    fw_view *view;
    uint64_t meshes[MOST_IDS];
} watcher;

static uint64_t hash_floats(uint64_t hash, const float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = fwi_hash_double(hash, numbers[i]);
    return hash;
}

static uint64_t hash_mesh(const fw_mesh *mesh)
{
    static float positions[3 * 65536];
    const fw_mesh_info *info = fw_mesh_describe(mesh);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < info->quad_count; i++)
        hash = fwi_hash(hash, info->quads[i].block);
    for (uint32_t i = 0; i < info->billboard_count; i++)
        hash += hash_floats(0, info->billboards[i].position, 3);
    for (uint32_t i = 0; i < 4 * info->map_size * info->map_size; i++)
        hash = 31 * hash + info->color_map[i];
    if (info->billboard_count > 0)
        return hash;
    fw_mesh_read(mesh, &(fw_mesh_arrays){.positions = positions});
    return hash_floats(hash, positions, 3 * (size_t)info->vertex_count);
}

static watcher *watch(const fw_world *world, fw_view_desc desc)
{
    watcher *v = calloc(1, sizeof *v);
    desc.workers.no_threads = true;
    assert_ok(fw_view_create(world, &desc, &v->view, NULL));
    return v;
}

static void stop_watching(watcher *v)
{
    fw_view_destroy(v->view);
    free(v);
}

static void load(watcher *v, const fw_camera *camera)
{
    const fw_changes *changes;
    assert_ok(fw_view_load(v->view, camera, &changes, NULL));
    for (uint32_t i = 0; i < changes->added_count; i++) {
        const uint32_t id = fw_mesh_describe(changes->added[i])->id;
        assert_true(id < MOST_IDS);
        v->meshes[id] = hash_mesh(changes->added[i]);
    }
}

/* Of all that the camera sees, in any order. */
static uint64_t hash_picture(const watcher *v, const fw_camera *camera)
{
    const fw_frame *f;
    assert_ok(fw_view_cull(v->view, camera, &(fw_cull_desc){.no_occlusion = true}, &f, NULL));
    uint64_t sum = 0;
    for (const fw_block_draw *d = f->blocks; d < f->blocks + f->block_count; d++)
        sum += hash_floats(v->meshes[d->mesh], d->offset, 3);
    for (const fw_ground_draw *d = f->ground; d < f->ground + f->ground_count; d++)
        sum += hash_floats(v->meshes[d->mesh], d->offset, 3);
    for (const fw_billboard_batch *b = f->billboards; b < f->billboards + f->billboard_count; b++)
        sum += hash_floats(v->meshes[b->mesh], b->offset, 3);
    for (const fw_instance *tree = f->instances; tree < f->instances + f->instance_count; tree++)
        sum += hash_floats(tree->id, tree->offset, 3);
    return sum;
}

static void load_until_complete(network *w, watcher *v, const fw_camera *camera)
{
    load(v, camera);
    for (int n = 0; !fw_view_statistics(v->view).complete; n++) {
        assert_true(n < MAX_WAIT);
        network_run(w, 10);
        load(v, camera);
    }
}

static uint64_t picture_on_server(const network *w, fw_view_desc desc, const fw_camera *camera)
{
    watcher *local = watch(w->world, desc);
    load(local, camera);
    const uint64_t picture = hash_picture(local, camera);
    stop_watching(local);
    return picture;
}

/* It also proves that the edits around the player would not have been enough. */
static void assert_seen_as_on_server(network *w, const endpoint *s, fw_view_desc desc,
                                     fw_camera camera)
{
    const uint64_t truth = picture_on_server(w, desc, &camera);
    network_run(w, 10);
    watcher *remote = watch(world_of(s), desc);
    load(remote, &camera);
    assert_false(fw_view_statistics(remote->view).complete);
    assert_true(hash_picture(remote, &camera) != truth);
    load_until_complete(w, remote, &camera);
    assert_true(hash_picture(remote, &camera) == truth);
    assert_false(stats_of(s).streaming);
    stop_watching(remote);
}

static fw_camera picture_of(fw_camera camera, uint32_t rows, double fov)
{
    camera.width = rows * 16 / 9;
    camera.height = rows;
    camera.fov = fov;
    return camera;
}

/* The wall's height and its kind of block vary, so that no level of it looks like another. */
static fw_world *walled_world(void)
{
    fw_world_desc desc = meadow(FW_GROUND_BLOCKS);
    desc.trees.density = 0;
    fw_world *world = make_world(desc);
    for (int x = -4000; x < 4000; x += 8)
        fill_with(world, box_from(x, 0, 20, x + 6, 20 + abs(x) % 11, 24),
                  x % 16 ? "brick" : "planks");
    return world;
}

TEST(a_wall_is_whole_beyond_the_players_own_edits_and_through_a_zoom)
{
    network *w = network_open(walled_world(), (fw_server_desc){0});
    const endpoint *s = network_join(w, (fw_client_desc){.edit_distance = 128});
    const fw_view_desc high = {.distance = 4000, .quality = FW_QUALITY_HIGH};
    assert_seen_as_on_server(w, s, high, picture_of(camera_at(0, 9, 0, 90, 0), 360, 60));
    assert_seen_as_on_server(w, s, high, picture_of(camera_at(0, 9, 0, 270.4, 0), 120, 1));
    /* A camera may be far from its player, and look straight down. */
    assert_seen_as_on_server(w, s, high, picture_of(camera_at(3000, 300, 0, 0, -90), 120, 8));
    network_close(w);
}

TEST(a_zoom_fetches_only_what_lies_ahead_and_a_closed_view_is_forgotten)
{
    network *w = network_open(walled_world(), (fw_server_desc){0});
    const endpoint *s = network_join(w, (fw_client_desc){0});
    const fw_block_place east = {3000, 15, 22}, west = {-3000, 15, 22};
    watcher *v = watch(world_of(s), (fw_view_desc){.distance = 4000, .quality = FW_QUALITY_HIGH});
    const fw_camera zoom = picture_of(camera_at(0, 9, 0, 90, 0), 120, 1);
    load_until_complete(w, v, &zoom);
    assert_int_not_equal(fw_world_block(world_of(s), east), FW_AIR);
    assert_int_equal(fw_world_block(world_of(s), west), FW_AIR);
    stop_watching(v);
    network_run(w, 10);
    assert_int_equal(fw_world_block(world_of(s), east), FW_AIR);
    network_close(w);
}

TEST(a_far_clearing_and_a_plantation_show_although_their_trees_are_not_sent)
{
    for (int n = 0; n < 4; n++) {
        fw_world_desc desc = meadow(n & 1 ? FW_GROUND_BLOCKS : FW_GROUND_SMOOTH);
        const bool is_wooded = n < 2;
        desc.trees.density = is_wooded;
        network *w = network_open(make_world(desc), (fw_server_desc){0});
        const fw_region plot = {2900, -100, 3100, 100};
        if (!is_wooded)
            plant_rows(w->world, plot, NULL, 5);
        const uint64_t tree = first_tree(w->world, plot).id;
        if (is_wooded)
            clear_cut(w->world, plot);
        const endpoint *s = network_join(w, (fw_client_desc){.edit_distance = 64});
        const fw_view_desc low = {
            .distance = 4000, .quality = FW_QUALITY_LOW, .tree_distance = 100};
        assert_seen_as_on_server(w, s, low, picture_of(camera_at(0, 500, 0, 90, -9), 200, 8));
        assert_int_equal(fw_world_tree(world_of(s), tree, &(fw_tree){0}, NULL) == FW_OK, is_wooded);
        network_close(w);
    }
}

static bool has_block(const endpoint *s, int32_t x, int32_t y, int32_t z)
{
    return fw_world_block(world_of(s), (fw_block_place){x, y, z}) != FW_AIR;
}

TEST(a_client_has_all_that_can_shade_or_light_its_exact_blocks)
{
    enum { EXACT = 64, EDGE = 31 + EXACT + 15 };
    network *w = network_open(make_world(meadow(FW_GROUND_BLOCKS)), (fw_server_desc){0});
    const endpoint *s = network_join(w, (fw_client_desc){.edit_distance = EXACT});
    assert_ok(
        fw_server_move(w->server, self_of(s)->id, &(fw_mover){.position = {31.5, 9, 0.5}}, NULL));
    const int32_t heights[] = {40, 500, (int32_t)FW_MAX_HEIGHT};
    for (size_t i = 0; i < COUNT(heights); i++) {
        const int32_t y = heights[i];
        fill_with(w->world, box_from(-400, y, -EXACT - 15, 400, y, -EXACT - 15), "brick");
        network_run(w, 20);
        assert_true(has_block(s, EDGE, y, -EXACT - 15) && has_block(s, 0, y, -EXACT - 15));
        assert_false(has_block(s, 400, y, -EXACT - 15));
    }
    /* Nothing shades what is above it, so the column does not reach down. */
    assert_ok(set_block(w->world, (fw_block_place){0, -500, 0}, FW_AIR));
    network_run(w, 20);
    assert_true(has_block(s, 0, -500, 0));
    network_close(w);
}

TEST(a_roof_far_above_shades_the_ground_on_a_client_as_on_the_server)
{
    network *w = network_open(make_world(meadow(FW_GROUND_BLOCKS)), (fw_server_desc){0});
    const endpoint *s = network_join(w, (fw_client_desc){.edit_distance = 64});
    assert_ok(
        fw_server_move(w->server, self_of(s)->id, &(fw_mover){.position = {31.5, 9, 0.5}}, NULL));
    fill_with(w->world, box_from(-40, 500, -40, 100, 500, 40), "brick");
    network_run(w, 20);
    for (int32_t x = 80; x <= 95; x++) { /* daylight comes in from beyond the exact blocks */
        const fw_block_place at = {x, 30, 0};
        assert_int_equal(fw_world_light(w->world, at).sky, x < 87 ? 0 : x - 86);
        assert_int_equal(fw_world_light(world_of(s), at).sky, fw_world_light(w->world, at).sky);
    }
    network_close(w);
}

TEST(a_view_far_from_its_player_has_the_roof_high_above_it)
{
    network *w = network_open(make_world(meadow(FW_GROUND_BLOCKS)), (fw_server_desc){0});
    fill_with(w->world, box_from(4000, 9000, 0, 6000, 9000, 0), "brick");
    const endpoint *s = network_join(w, (fw_client_desc){0});
    watcher *v = watch(world_of(s), (fw_view_desc){.distance = 100});
    const fw_camera camera = picture_of(camera_at(5000, 9, 0, 90, 0), 360, 60);
    load_until_complete(w, v, &camera);
    assert_true(has_block(s, 5000, 9000, 0) && has_block(s, 5115, 9000, 0));
    assert_false(has_block(s, 6000, 9000, 0));
    stop_watching(v);
    network_run(w, 10);
    assert_false(has_block(s, 5000, 9000, 0));
    network_close(w);
}

TEST(more_views_than_a_message_has_room_for_are_all_served)
{
    enum { VIEWS = FWI_MAX_AREAS + 3, APART = 3000 };
    const fw_world_desc flat = flat_blocks();
    network *w = network_open(make_world(flat), (fw_server_desc){0});
    const endpoint *s = network_join(w, (fw_client_desc){.world = &flat});
    watcher *views[VIEWS];
    for (int i = 0; i < VIEWS; i++) {
        assert_ok(set_block(w->world, (fw_block_place){APART * (i + 1), -3, 0}, FW_AIR));
        views[i] = watch(world_of(s), (fw_view_desc){.distance = 20});
        const fw_camera camera = camera_at(APART * (i + 1), 2, 0, 0, 0);
        load(views[i], &camera);
    }
    network_run(w, 10);
    for (int i = 0; i < VIEWS; i++)
        assert_int_equal(fw_world_block(world_of(s), (fw_block_place){APART * (i + 1), -3, 0}),
                         FW_AIR);
    for (int i = 0; i < VIEWS; i++)
        stop_watching(views[i]);
    network_close(w);
}

/* It lies on a mound, since the skirts of all tiles hang down to the lowest ground that is known.
 */
static void dig_pond(fw_world *world, double x, double z)
{
    assert_ok(flatten_ground(world, x, z, 26, 30));
    assert_ok(raise_ground(world, x, z, 12, -5));
    assert_ok(fill_lake(world, x, z, 29, NULL));
}

TEST(far_ground_and_trees_are_seen_as_on_the_server)
{
    const fw_view_desc desc = {.distance = 1500, .quality = FW_QUALITY_MEDIUM};
    const fw_camera zoom = picture_of(camera_at(0, 30, 0, 90, -1), 200, 4);
    enum { SPIKES, BLOCK_TREES, TREES_ON_BARE_LAND, TREES_ON_A_HILL, PAINT, LAKES, CASES };
    for (int kind = 0; kind < CASES; kind++) {
        fw_world_desc land = meadow(kind == BLOCK_TREES ? FW_GROUND_BLOCKS : FW_GROUND_SMOOTH);
        land.trees.density = kind == TREES_ON_A_HILL ? 0.05 : 0;
        network *w = network_open(make_world(land), (fw_server_desc){0});
        for (int x = 900; x < 1400; x += 45) {
            if (kind == SPIKES)
                assert_ok(raise_ground(w->world, x, x % 7, 1.5, 40));
            else if (kind == PAINT)
                assert_ok(paint_line(w->world, "snow", 2, x - 800, 0, x, x % 7));
            else if (kind == LAKES)
                dig_pond(w->world, x, x % 7);
            else if (kind == TREES_ON_A_HILL)
                assert_ok(raise_ground(w->world, x - 400, 0, 40, 5));
            else
                assert_ok(plant(w->world, (fw_plant_edit){.x = x, .z = x % 7}, NULL));
        }
        const endpoint *s = network_join(w, (fw_client_desc){.edit_distance = 64});
        const bool zoomed = kind == SPIKES || kind == BLOCK_TREES;
        assert_seen_as_on_server(w, s, desc, zoomed ? zoom : picture_of(zoom, 600, 60));
        network_close(w);
    }
}

/* A layer of mixed blocks deep under the origin, with a record of 60 kB every 32 m. */
static fw_world *crowded_world(int side)
{
    enum { LAYERS = 8 };
    static fw_voxel voxels[32 * 32 * LAYERS];
    fw_world *world = make_world(flat_blocks());
    fw_voxels model = {voxels, COUNT(voxels), {32, LAYERS, 32}, {{0}}};
    uint16_t blocks[256];
    uint64_t dice = 1;
    for (size_t i = 0; i < COUNT(blocks); i++)
        blocks[i] = (uint16_t)(FW_FIRST_OWN_BLOCK + i);
    for (size_t i = 0; i < COUNT(voxels); i++)
        voxels[i] = (fw_voxel){(int16_t)(i % 32), (int16_t)(i / 1024), (int16_t)(i / 32 % 32),
                               (uint8_t)random_between(&dice, 0, 256)};
    for (int n = 0; n < side * side; n++) {
        const fw_block_place at = {(n % side - side / 2) * 32, -16, (n / side - side / 2) * 32};
        assert_ok(fw_world_edit(world, &(fw_edit){FW_EDIT_STAMP, .stamp = {&model, at, blocks}}, 1,
                                NULL));
    }
    return world;
}

static bool has_record(const endpoint *s, int x, int z)
{
    return fw_world_block(world_of(s), (fw_block_place){32 * x, -16, 32 * z}) >= FW_FIRST_OWN_BLOCK;
}

TEST(a_player_starts_with_the_nearest_edits_and_the_rest_comes_outwards)
{
    enum { SIDE = 20 };
    const fw_world_desc flat = flat_blocks();
    network *w = network_open(crowded_world(SIDE), (fw_server_desc){0});
    w->lag = 0.05;
    endpoint *s = network_join(w, (fw_client_desc){.world = &flat});
    const uint64_t at_start = s->received;
    assert_true(has_record(s, 0, 0) && has_record(s, -1, -1) && stats_of(s).streaming);
    assert_ok(
        fw_client_edit(s->client, &(fw_edit){FW_EDIT_SET, .set = {{4, 3, 0}, 1}}, NULL, NULL));
    bool answered_meanwhile = false;
    int ticks = 0;
    for (; stats_of(s).streaming; ticks++) {
        assert_true(ticks < 10 * FW_TICK_RATE);
        answered_meanwhile |= stats_of(s).answered == 1;
        for (int far = 2; far < SIDE / 2; far++)
            assert_true(!has_record(s, far, 0) || has_record(s, 0, 1 - far));
        network_run(w, 1);
    }
    assert_true(has_record(s, -SIDE / 2, -SIDE / 2) && answered_meanwhile);
    assert_true(at_start < s->received / 5);
    network_close(w);
}

TEST(a_view_that_needs_more_than_the_clients_memory_gets_the_nearest_part)
{
    enum { SIDE = 20 };
    const fw_world_desc flat = flat_blocks();
    network *w = network_open(crowded_world(SIDE), (fw_server_desc){0});
    const endpoint *s =
        network_join(w, (fw_client_desc){.world = &flat, .edit_distance = 64, .memory_mb = 20});
    assert_true(fw_world_edit_statistics(w->world).resident_bytes > 25000000);
    const fwi_area everything = {.around = {fwi_reach_pack(10000)}};
    fwi_writer *out = fwi_packet_begin(&w->server->sender.scratch);
    fwi_put_count(out, 1);
    fwi_area_write(&everything, out);
    fwi_record_stream_read_areas(&w->server->sessions.by_peer[0]->records,
                                 &(fwi_reader){out->buffer.data, out->size, false});
    network_run(w, 3 * FW_TICK_RATE);
    assert_ok(s->result);
    assert_true(has_record(s, 3, 0) && !has_record(s, SIDE / 2 - 1, SIDE / 2 - 1));
    network_close(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_is_whole_beyond_the_players_own_edits_and_through_a_zoom),
        cmocka_unit_test(a_zoom_fetches_only_what_lies_ahead_and_a_closed_view_is_forgotten),
        cmocka_unit_test(a_far_clearing_and_a_plantation_show_although_their_trees_are_not_sent),
        cmocka_unit_test(a_client_has_all_that_can_shade_or_light_its_exact_blocks),
        cmocka_unit_test(a_roof_far_above_shades_the_ground_on_a_client_as_on_the_server),
        cmocka_unit_test(a_view_far_from_its_player_has_the_roof_high_above_it),
        cmocka_unit_test(more_views_than_a_message_has_room_for_are_all_served),
        cmocka_unit_test(far_ground_and_trees_are_seen_as_on_the_server),
        cmocka_unit_test(a_player_starts_with_the_nearest_edits_and_the_rest_comes_outwards),
        cmocka_unit_test(a_view_that_needs_more_than_the_clients_memory_gets_the_nearest_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
