/* The host's decorator, under both generators. */
#include "support/hooks.h"
#include "support/realm.h"
#include "support/shore.h"
#include "support/test.h"
#include "support/worlds.h"
#include "world/edits/editor.h"
#include "world/world.h"

enum { TOWER_SIDE = 8, REACH = 100, CELLAR = -300 };

/* A tower at the origin that would be endless, with a level band, and a lit room far under it. */
static bool build_tower(void *user, fw_decoration *box)
{
    if (user && *(const bool *)user)
        return false;
    const uint16_t brick = fw_decoration_block(box, "brick"),
                   lamp = fw_decoration_block(box, "lamp");
    uint16_t *block = box->blocks;
    for (uint32_t k = 0; k < box->z.count; k++) {
        for (uint32_t j = 0; j < box->y.count; j++) {
            for (uint32_t i = 0; i < box->x.count; i++, block++) {
                const double x = fw_axis_at(&box->x, i), y = fw_axis_at(&box->y, j),
                             z = fw_axis_at(&box->z, k);
                if (fmax(fabs(x), fabs(z)) > TOWER_SIDE)
                    continue;
                if (y > box->ground[k * box->x.count + i])
                    *block = x == 0.5 && z == 0.5 &&
                                     floor(y) == fw_decoration_column(box, 5, 5).ground + 40
                                 ? 60000
                                 : brick;
                else if (fabs(y - CELLAR) < 3)
                    *block = x == -0.5 && z == -0.5 ? lamp : FW_AIR;
            }
        }
    }
    return true;
}

static fw_world_desc decorated(int generator, const bool *fails)
{
    fw_world_desc desc = generator == 1 ? flat_blocks() : realm();
    desc.blocks.decorator = (fw_block_decorator){build_tower, (void *)fails, .height = REACH};
    return desc;
}

TEST(every_query_agrees_with_the_decorator)
{
    for (int generator = 1; generator <= 2; generator++) {
        fw_world *world = make_world(decorated(generator, NULL));
        fw_world_desc plain_desc = decorated(generator, NULL);
        plain_desc.blocks.decorator.decorate = NULL;
        fw_world *plain = make_world(plain_desc);
        const int32_t top = (int32_t)fw_world_height(world, 2.5, 2.5);
        assert_near(top, fw_world_height(plain, 2.5, 2.5) + REACH + 1, 1);
        assert_string_equal(name_at(world, 2, top - 1, 2), "brick");
        assert_int_equal(count_blocks(world, box_from(2, top, 2, 2, top + 70, 2), "brick"), 0);
        assert_string_equal(name_at(world, 0, (int32_t)fw_world_height(plain, 5.5, 5.5) + 40, 0),
                            "air");
        assert_int_equal(hash_box(world, box_from(20, top - 120, 20, 40, top, 40)),
                         hash_box(plain, box_from(20, top - 120, 20, 40, top, 40)));

        fw_hit hit;
        assert_ok(fw_world_ray(world, &(fw_ray){{2.5, top + 900, 2.5}, .direction = {0, -1, 0}},
                               &hit, NULL));
        assert_near(hit.position.y, top, 1e-6);
        fw_collider *collider;
        fw_mover mover = {.position = {2.5, top + 1, 2.5}};
        assert_ok(fw_collider_create(world, NULL, &collider, NULL));
        for (int n = 0; n < 40; n++)
            assert_ok(fw_mover_step(collider, NULL, &(fw_mover_input){0}, 0.05, &mover, NULL));
        assert_near(mover.position.y, top, 1.01);
        fw_collider_destroy(collider);

        /* The lamp lies in another chunk. */
        assert_int_equal(fw_world_light(world, (fw_block_place){2, CELLAR, 1}).color[1], 10);

        /* An edit that puts back what the decorator placed leaves nothing to save. */
        put_block(world, 2, top - 1, 2, "air");
        assert_true(fw_world_height(world, 2.5, 2.5) == top - 1);
        put_block(world, 2, top - 1, 2, "brick");
        const fwi_record_key chunk =
            fwi_key_at(FWI_BLOCK_RECORD, 0, (top - 1 - fwi_blocks_base(world)) >> 5, 0, 0);
        fwi_words *runs = fwi_edits_read(world->edits, chunk).words;
        assert_int_equal(fwi_words_count(runs), 0);
        fwi_words_release(&world->desc->allocator, runs);

        assert_int_not_equal(fw_world_fingerprint(world), fw_world_fingerprint(plain));
        fw_world_destroy(plain);
        fw_world_destroy(world);
    }
}

static void find_highest_brick(void *user, const fw_quad *quad, fw_vec3 corner, float scale)
{
    double *highest = user;
    if (quad->block == (uint16_t)highest[1] && scale >= 4)
        *highest = fmax(*highest, corner.y + (double)quad->size[1] * scale);
}

TEST(a_far_view_shows_what_it_builds)
{
    fw_world *world = make_world(decorated(1, NULL));
    quarry q = quarry_open(world, (fw_view_desc){.distance = 1000, .quality = FW_QUALITY_LOW});
    const fw_camera camera = camera_at(0, 20, 600, 0, 0);
    quarry_load(&q, &camera);
    double highest[] = {0, block_named(world, "brick")};
    quarry_visit(&q, find_highest_brick, highest);
    assert_near(highest[0], REACH + 16, 20);
    quarry_close(&q);
    fw_world_destroy(world);
}

TEST(a_failure_is_reported_and_not_kept)
{
    bool fails = true;
    fw_world *world = make_world(decorated(1, &fails));
    uint16_t block;
    assert_int_equal(fw_world_blocks(world, box_from(1, 5, 1, 1, 5, 1), &block, NULL),
                     FW_ERROR_TERRAIN);
    assert_true(isnan(fw_world_height(world, 1, 1)) && fw_world_fingerprint(world) == 0);
    fails = false;
    assert_string_equal(name_at(world, 1, 5, 1), "brick");
    fw_world_destroy(world);

    fw_world_desc desc = shore();
    desc.blocks.decorator.decorate = build_tower;
    fw_error error;
    assert_int_equal(fw_world_create(&desc, &world, &error), FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, "its own blocks or a decorator");
    assert_int_equal(fw_decoration_block(NULL, "brick"), FW_NO_BLOCK);
    assert_int_equal(fw_decoration_column(NULL, 0, 0).ground, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_query_agrees_with_the_decorator),
                                       cmocka_unit_test(a_far_view_shows_what_it_builds),
                                       cmocka_unit_test(a_failure_is_reported_and_not_kept)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
