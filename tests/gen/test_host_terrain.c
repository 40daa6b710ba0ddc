/* Terrain callbacks that fail, and that say where there is nothing. */
#include "support/recorder.h"
#include "support/test.h"
#include "support/worlds.h"

#include "base/hash.h"

#include <stdatomic.h>

typedef struct host {
    atomic_uint calls;
    atomic_uint fail_at; /* the number of the one call that fails, or 0 */
    atomic_bool down;    /* every call fails */
} host;

static bool answers(host *h)
{
    return atomic_fetch_add(&h->calls, 1) + 1 != h->fail_at && !h->down;
}

/* A pyramid 20 m high within 100 m of the origin, and no land beyond. */
static double height_at(double x, double z)
{
    return fmax(20 - 0.2 * fmax(fabs(x), fabs(z)), 0);
}

static bool try_heights(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    const bool good = answers(user);
    for (uint32_t j = 0; j < z->count; j++)
        for (uint32_t i = 0; i < x->count; i++)
            *out++ = good ? (float)height_at(fw_axis_at(x, i), fw_axis_at(z, j)) : NAN;
    return good;
}

static bool has_no_land(void *user, fw_region region)
{
    (void)user;
    return region.x0 >= 100 || region.z0 >= 100 || region.x1 <= -100 || region.z1 <= -100;
}

static bool try_blocks(void *user, const fw_axis *x, const fw_axis *y, const fw_axis *z,
                       uint16_t *out)
{
    const bool good = answers(user);
    for (uint32_t k = 0; good && k < z->count; k++)
        for (uint32_t j = 0; j < y->count; j++)
            for (uint32_t i = 0; i < x->count; i++, out++)
                if (fw_axis_at(y, j) > 0 &&
                    fw_axis_at(y, j) < height_at(fw_axis_at(x, i), fw_axis_at(z, k)))
                    *out = 1;
    return good;
}

static bool has_no_blocks(void *user, fw_block_box box)
{
    const fw_region region = {box.low.x, box.low.z, box.high.x + 1.0, box.high.z + 1.0};
    return box.low.y >= 20 || box.high.y < 0 || has_no_land(user, region);
}

typedef enum kind { SMOOTH, BLOCKS_ON_HEIGHTS, HOST_BLOCKS, KINDS } kind;

static fw_world_desc describe(kind k, host *h)
{
    static const fw_site_desc camp = {.name = "camp", .spacing = 30, .chance = 1, .radius = 6};
    fw_world_desc desc = {.ground = k == SMOOTH ? FW_GROUND_SMOOTH : FW_GROUND_BLOCKS,
                          .trees = {.density = 1, .min_chance = 0.5}};
    desc.trees.sites = &camp;
    desc.trees.site_count = 1;
    if (k == HOST_BLOCKS)
        desc.blocks.source = (fw_block_source){
            .try_blocks = try_blocks, .user = h, .min_height = -64, .max_height = 128};
    else
        desc.source = (fw_height_source){.try_heights = try_heights, .user = h, .max_height = 20};
    return desc;
}

static fw_world *create(fw_world_desc desc)
{
    fw_world *world;
    fw_error error;
    if (fw_world_create(&desc, &world, &error) != FW_OK)
        FAIL("%s", error.message);
    return world;
}

static uint64_t hash_bytes(const void *bytes, size_t count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = fwi_hash(hash, ((const uint8_t *)bytes)[i]);
    return hash;
}

static bool hash_tree(void *user, const fw_tree *tree)
{
    *(uint64_t *)user = fwi_hash_double(fwi_hash(*(uint64_t *)user, tree->id), tree->position.y);
    return true;
}

static bool hash_site(void *user, const fw_site *site)
{
    *(uint64_t *)user = fwi_hash_double(*(uint64_t *)user, site->position.y);
    return true;
}

static fw_result walk(const fw_world *world, uint64_t *out)
{
    fw_collider *collider;
    fw_mover mover = {0};
    assert_ok(fw_collider_create(world, NULL, &collider, NULL));
    fw_result result = fw_mover_place(collider, NULL, 5, 5, &mover, NULL);
    for (int tick = 0; tick < 5 && result == FW_OK; tick++)
        result = fw_mover_step(collider, NULL, &(fw_mover_input){.move.x = 1}, 0.5, &mover, NULL);
    fw_collider_destroy(collider);
    *out = hash_bytes(&mover.position, sizeof mover.position);
    return result;
}

enum { HEIGHT, GRID, BLOCK, BOX, TREES, SITES, RAY, SWEEP, MAP, WALK, SPAWN, PRINT, QUERIES };

/* Runs one query, and hashes its answer. */
static fw_result ask(const fw_world *world, int query, uint64_t *out)
{
    const bool smooth = fw_world_description(world)->ground == FW_GROUND_SMOOTH;
    const fw_region region = {-20, -20, 20, 20};
    const fw_axis axis = {.origin = 0.3, .step = 5, .count = 4};
    struct {
        double number;
        float heights[16];
        uint16_t blocks[64];
        uint8_t rgba[64];
    } answer;
    memset(&answer, 0, sizeof answer);
    fw_result result = FW_OK;
    fw_hit hit;
    *out = 0;
    switch (query) {
    case HEIGHT:
        answer.number = fw_world_height(world, 3.3, 4.4);
        break;
    case GRID:
        result =
            fw_world_ground(world, &axis, &axis, answer.heights, smooth ? answer.rgba : NULL, NULL);
        break;
    case BLOCK:
        answer.blocks[0] = fw_world_block(world, (fw_block_place){1, 15, 1});
        result = answer.blocks[0] == FW_NO_BLOCK ? FW_ERROR_TERRAIN : FW_OK;
        break;
    case BOX:
        if (!smooth)
            result =
                fw_world_blocks(world, (fw_block_box){{0, 17, 0}, {3, 20, 3}}, answer.blocks, NULL);
        break;
    case TREES:
        return fw_world_trees(world, region, hash_tree, out, NULL);
    case SITES:
        return fw_world_sites(world, region, hash_site, out, NULL);
    case RAY:
    case SWEEP:
        result = fw_world_ray(
            world, &(fw_ray){{-9, 30, 2}, {1, -1, 0}, 40, .radius = query == SWEEP}, &hit, NULL);
        answer.number = hit.distance;
        break;
    case MAP:
        result = fw_world_map(world, region, 4, 4, answer.rgba, NULL);
        break;
    case WALK:
        return walk(world, out);
    case SPAWN:
        answer.number = fw_world_spawn(world).position.y;
        break;
    default:
        *out = fw_world_fingerprint(world);
        return *out ? FW_OK : FW_ERROR_TERRAIN;
    }
    *out = hash_bytes(&answer, sizeof answer);
    return isnan(answer.number) ? FW_ERROR_TERRAIN : result;
}

TEST(a_query_fails_whichever_of_its_calls_fails)
{
    for (kind k = 0; k < KINDS; k++) {
        host h = {0};
        fw_world *world = create(describe(k, &h));
        if (k == SMOOTH)
            assert_ok(
                fw_world_edit(world, &(fw_edit){FW_EDIT_RAISE, .raise = {0, 0, 15, 1}}, 1, NULL));
        unsigned failures = 0;
        for (int query = 0; query < QUERIES; query++) {
            uint64_t expected, got;
            h.calls = h.fail_at = 0;
            assert_ok(ask(world, query, &expected));
            const unsigned calls = h.calls;
            for (unsigned n = 1; n <= calls; n += n < 12 ? 1 : calls / 12 + 1, failures++) {
                h.calls = 0;
                h.fail_at = n;
                if (ask(world, query, &got) != FW_ERROR_TERRAIN)
                    FAIL("kind %d, query %d: call %u of %u failed unseen", k, query, n, calls);
            }
            h.fail_at = 0;
            assert_ok(ask(world, query, &got));
            assert_int_equal(got, expected);
        }
        assert_true(failures >= 30);
        fw_world_destroy(world);
    }
}

TEST(a_collider_keeps_nothing_of_a_failure)
{
    for (kind k = 0; k < KINDS; k++) {
        host h = {.down = true};
        fw_world *world = create(describe(k, &h));
        fw_collider *collider;
        fw_error error;
        fw_mover mover = {.position = {0.5, 21, 0.5}};
        assert_ok(fw_collider_create(world, NULL, &collider, NULL));
        assert_int_equal(fw_mover_step(collider, NULL, NULL, 1, &mover, &error), FW_ERROR_TERRAIN);
        assert_contains(error.message, "terrain callback");
        assert_true(mover.position.y == 21);
        h.down = false;
        assert_ok(fw_mover_step(collider, NULL, NULL, 1, &mover, NULL));
        assert_int_equal(mover.stance, FW_STANCE_GROUNDED);
        assert_true(mover.position.y > 19);
        fw_collider_destroy(collider);
        fw_world_destroy(world);
    }
}

/* A failed callback leaves air behind, which is just what digging asks for. */
TEST(digging_is_kept_while_the_callback_fails)
{
    /* An edit compares its first block, which is air here, and then all of them. */
    const fw_edit dig = {FW_EDIT_FILL, .fill = {{{-31, 15, 1}, {-1, 15, 1}}, FW_AIR}};
    for (unsigned fail_at = 0; fail_at <= 2; fail_at++) {
        host h = {.down = fail_at == 0, .fail_at = fail_at};
        fw_world *world = create(describe(HOST_BLOCKS, &h));
        assert_ok(fw_world_edit(world, &dig, 1, NULL));
        assert_true(h.calls >= fail_at);
        h.down = false;
        h.fail_at = 0;
        assert_int_equal(fw_world_block(world, (fw_block_place){-1, 15, 1}), FW_AIR);
        assert_int_equal(fw_world_block(world, (fw_block_place){-1, 15, 2}), 1);
        fw_world_destroy(world);
    }
}

TEST(an_edit_that_needs_the_ground_fails_and_changes_nothing)
{
    const fw_edit edits[] = {[SMOOTH] = {FW_EDIT_RAISE, .raise = {0, 0, 9, 2}},
                             [BLOCKS_ON_HEIGHTS] = {FW_EDIT_PLANT, .plant = {.x = 1, .z = 1}}};
    for (kind k = SMOOTH; k <= BLOCKS_ON_HEIGHTS; k++) {
        host h = {.down = true};
        fw_world *world = create(describe(k, &h));
        assert_int_equal(fw_world_edit(world, &edits[k], 1, NULL), FW_ERROR_TERRAIN);
        assert_int_equal(fw_world_edit_statistics(world).undo_steps, 0);
        h.down = false;
        assert_ok(fw_world_edit(world, &edits[k], 1, NULL));
        fw_world_destroy(world);
    }
}

static uint64_t count_indices(const recorder *r)
{
    uint64_t count = 0;
    for (size_t id = 0; id < MOST_MESHES; id++)
        count += r->meshes[id].positions ? r->meshes[id].index_count : 0;
    return count;
}

static recorder open_view(const fw_world *world, double distance)
{
    return recorder_open(world, (fw_view_desc){.distance = distance, .quality = FW_QUALITY_LOW});
}

static fw_result load(recorder *r, const fw_camera *camera)
{
    const fw_changes *changes;
    const fw_result result = fw_view_load(r->view, camera, &changes, NULL);
    recorder_apply(r, changes);
    return result;
}

TEST(a_view_meshes_no_failure_and_tries_again)
{
    const fw_camera camera = camera_at(0, 40, 0, 0, -30);
    for (kind k = 0; k < KINDS; k++) {
        host h = {0};
        fw_world *world = create(describe(k, &h));
        recorder r = open_view(world, 60);
        assert_ok(load(&r, &camera));
        const uint64_t expected = count_indices(&r);
        const unsigned calls = h.calls;
        assert_true(expected > 0);
        recorder_close(&r);

        for (unsigned quarter = 0; quarter < 4; quarter++) {
            r = open_view(world, 60);
            h.calls = 0;
            h.down = quarter == 0;
            h.fail_at = calls * quarter / 5;
            assert_int_equal(load(&r, &camera), FW_ERROR_TERRAIN);
            assert_false(fw_view_statistics(r.view).complete);
            h.down = false;
            assert_ok(load(&r, &camera));
            assert_int_equal(count_indices(&r), expected);
            recorder_close(&r);
        }
        fw_world_destroy(world);
    }
}

TEST(empty_regions_spare_a_view_most_calls_and_change_no_mesh)
{
    const fw_camera camera = camera_at(250, 30, 0, 0, 0);
    for (kind k = 0; k < KINDS; k++) {
        unsigned calls[2];
        uint64_t indices[2];
        for (int told = 0; told < 2; told++) {
            host h = {0};
            fw_world_desc desc = describe(k, &h);
            desc.trees = (fw_trees_desc){0};
            if (told && k == HOST_BLOCKS)
                desc.blocks.source.is_empty = has_no_blocks;
            else if (told)
                desc.source.is_empty = has_no_land;
            fw_world *world = create(desc);
            recorder r = open_view(world, 300);
            assert_ok(load(&r, &camera));
            calls[told] = h.calls;
            indices[told] = count_indices(&r);
            recorder_close(&r);
            fw_world_destroy(world);
        }
        print_message("kind %d: %u calls, and %u with is_empty\n", k, calls[0], calls[1]);
        assert_true(calls[1] > 0 && calls[1] * 3 < calls[0]);
        assert_true(indices[0] > 0);
        assert_int_equal(indices[1], indices[0]);
    }
}

static void no_heights(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    (void)user;
    memset(out, 0, (size_t)x->count * z->count * sizeof *out);
}

TEST(a_source_needs_exactly_one_callback_for_its_terrain)
{
    const struct {
        fw_world_desc desc;
        const char *words;
    } cases[] = {{{.source = {.heights = no_heights, .try_heights = try_heights}}, "not both"},
                 {{.source.is_empty = has_no_land}, "source.is_empty needs"},
                 {{.blocks.source.try_blocks = try_blocks}, "world.ground"},
                 {{.ground = FW_GROUND_BLOCKS, .blocks.source.is_empty = has_no_blocks},
                  "blocks.source.is_empty needs"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        fw_world *world;
        fw_error error;
        assert_int_equal(fw_world_create(&cases[i].desc, &world, &error),
                         FW_ERROR_INVALID_ARGUMENT);
        assert_contains(error.message, cases[i].words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_query_fails_whichever_of_its_calls_fails),
        cmocka_unit_test(a_collider_keeps_nothing_of_a_failure),
        cmocka_unit_test(digging_is_kept_while_the_callback_fails),
        cmocka_unit_test(an_edit_that_needs_the_ground_fails_and_changes_nothing),
        cmocka_unit_test(a_view_meshes_no_failure_and_tries_again),
        cmocka_unit_test(empty_regions_spare_a_view_most_calls_and_change_no_mesh),
        cmocka_unit_test(a_source_needs_exactly_one_callback_for_its_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
