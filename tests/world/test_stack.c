/* Measures the stack of queries, edits and jobs, by how much of a painted one they overwrite. */
#include "support/hooks.h"
#include "support/realm.h"
#include "support/shore.h"
#include "support/test.h"
#include "support/worlds.h"

#include <pthread.h>

/* A sanitizer pads every frame, and the compiler packs them only when it optimises. */
#if defined(__has_feature)
#define IS_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED 1
#else
#define IS_SANITIZED 0
#endif
#if defined(__OPTIMIZE__) && !defined(_WIN32) && !IS_SANITIZED
#define CAN_MEASURE
#endif

#ifdef CAN_MEASURE

enum { PROMISED_BYTES = 128 * 1000, PAINTED_BYTES = 512 * 1024, PAINT = 0xa5 };

/* The calls run on another thread, where cmocka cannot fail, so they only count their failures. */
typedef struct trial {
    fw_world_desc desc;
    fw_world *world;
    fw_vec3 at; /* on the ground */
    void (*call)(struct trial *t);
    const unsigned char *entry;
    uint32_t failures;
} trial;

static void expect(trial *t, fw_result result)
{
    t->failures += result != FW_OK;
}

static fw_block_place place_of(const trial *t, int up)
{
    return (fw_block_place){(int32_t)t->at.x, (int32_t)t->at.y + up, (int32_t)t->at.z};
}

static fw_region region_of(const trial *t, double reach)
{
    return (fw_region){t->at.x - reach, t->at.z - reach, t->at.x + reach, t->at.z + reach};
}

static void edit(trial *t, fw_edit e)
{
    expect(t, fw_world_edit(t->world, &e, 1, NULL));
}

/* Under generator 2 this solves a continent, below the deepest query that there is. */
static void create_and_read(trial *t)
{
    expect(t, fw_world_create(&t->desc, &t->world, NULL));
    uint16_t blocks[20 * 20];
    if (t->desc.ground == FW_GROUND_BLOCKS)
        expect(t, fw_world_blocks(t->world, box_from(0, 9, 0, 19, 9, 19), blocks, NULL));
}

static void spawn(trial *t)
{
    t->at = fw_world_spawn(t->world).position;
    t->at.y = fw_world_height(t->world, t->at.x, t->at.z);
    t->failures += isnan(t->at.y) != 0;
}

static void fingerprint(trial *t)
{
    t->failures += fw_world_fingerprint(t->world) == 0;
}

static bool keep_tree(void *user, const fw_tree *tree)
{
    *(uint64_t *)user = tree->id;
    return true;
}

static bool pass_site(void *user, const fw_site *site)
{
    (void)user, (void)site;
    return true;
}

static bool pass_river(void *user, const fw_river *river)
{
    (void)user, (void)river;
    return true;
}

static void read_land(trial *t)
{
    enum { SIDE = 40 };
    static float heights[SIDE * SIDE];
    static uint8_t rgba[SIDE * SIDE * 4];
    for (int step = 1; t->desc.ground == FW_GROUND_SMOOTH && step <= 64; step *= 64) {
        const fw_axis x = {t->at.x, step, 0, SIDE}, z = {t->at.z, step, 0, SIDE};
        expect(t, fw_world_ground(t->world, &x, &z, heights, rgba, NULL));
        expect(t, fw_world_water_levels(t->world, &x, &z, heights, NULL));
    }
    expect(t, fw_world_water(t->world, t->at.x, t->at.z, &(fw_water){0}, NULL));
    (void)fw_world_biome(t->world, t->at.x, t->at.z);
    (void)fw_world_material(t->world, t->at.x, t->at.z);
    expect(t, fw_world_rivers(t->world, region_of(t, 2000), pass_river, NULL, NULL));
    expect(t, fw_world_sites(t->world, region_of(t, 1000), pass_site, NULL, NULL));
}

static void draw_maps(trial *t)
{
    static uint8_t rgba[40 * 40 * 4];
    for (int reach = 20; reach <= 2000; reach *= 10)
        expect(t, fw_world_map(t->world, region_of(t, reach), 40, 40, rgba, NULL));
}

static void fell_and_plant(trial *t)
{
    uint64_t id = 0;
    expect(t, fw_world_undergrowth(t->world, region_of(t, 30), keep_tree, &(uint64_t){0}, NULL));
    expect(t, fw_world_trees(t->world, region_of(t, 300), keep_tree, &id, NULL));
    expect(t, fw_world_tree(t->world, id, &(fw_tree){0}, NULL));
    edit(t, (fw_edit){FW_EDIT_FELL, .fell = {id}});
    edit(t, (fw_edit){FW_EDIT_PLANT, .plant = {.x = t->at.x + 9, .z = t->at.z}});
    expect(t, fw_world_undo(t->world, NULL));
}

static void cast_rays(trial *t)
{
    for (int n = 0; n < 3; n++) {
        const fw_ray ray = {{t->at.x, t->at.y + 20, t->at.z},
                            {1, -0.6, 0.8},
                            .max_distance = 200,
                            .radius = n == 1 ? 0.5 : 0,
                            .hits_liquids = n == 2};
        expect(t, fw_world_ray(t->world, &ray, &(fw_hit){0}, NULL));
    }
}

static void move(trial *t)
{
    fw_collider *collider;
    fw_mover mover;
    expect(t, fw_collider_create(t->world, NULL, &collider, NULL));
    expect(t, fw_mover_place(collider, NULL, t->at.x, t->at.z, &mover, NULL));
    mover.position.x += 40;
    expect(t, fw_mover_step(collider, NULL, &(fw_mover_input){0}, 0.05, &mover, NULL));

    fw_bodies *bodies;
    const fw_contact *contacts;
    const fw_body body = {.position = {t->at.x, t->at.y + 1, t->at.z + 60}, .gravity = 10};
    expect(t, fw_bodies_create(collider, NULL, &bodies, NULL));
    expect(t, fw_bodies_add(bodies, &body, &(fw_body_id){0}, NULL));
    expect(t, fw_bodies_step(bodies, 0.05, &contacts, &(size_t){0}, NULL));
    fw_bodies_destroy(bodies);

    fw_path *path;
    const fw_path_desc way = {.start = t->at, .goal = {t->at.x - 300, t->at.y, t->at.z}};
    expect(t, fw_path_create(collider, &path, NULL));
    expect(t, fw_path_start(path, &way, NULL));
    expect(t, fw_path_search(path, &(uint32_t){20000}, NULL));
    fw_path_destroy(path);
    fw_collider_destroy(collider);
}

static void shape_ground(trial *t)
{
    const fw_vec3 at = t->at;
    const fw_map_point line[] = {{at.x, at.z}, {at.x + 30, at.z + 10}};
    edit(t, (fw_edit){FW_EDIT_FLATTEN, .flatten = {at.x, at.z, 60, at.y}});
    edit(t, (fw_edit){FW_EDIT_PAINT, .paint = {"road", line, 2, .width = 6}});
    edit(t, (fw_edit){FW_EDIT_ROAD, .road = {NULL, line, 2, .width = 6}});
    edit(t, (fw_edit){FW_EDIT_RAMP, .ramp = {at, {at.x + 20, at.y + 3, at.z}, .width = 4}});
    edit(t, (fw_edit){FW_EDIT_SMOOTH, .smooth = {at.x, at.z, .radius = 20}});
    edit(t, (fw_edit){FW_EDIT_RAISE, .raise = {at.x - 20, at.z, 15, -8}});
    edit(t, (fw_edit){FW_EDIT_LAKE, .lake = {at.x - 20, at.z, .level = at.y - 2}});
    expect(t, fw_world_undo(t->world, NULL));
    expect(t, fw_world_redo(t->world, NULL));
}

static void build_and_flood(trial *t)
{
    fw_sim *sim;
    uint16_t water;
    expect(t, fw_world_parse_block(t->world, "water", &water, NULL));
    expect(t, fw_sim_create(t->world, NULL, &sim, NULL));
    edit(t, (fw_edit){FW_EDIT_FILL, .fill = {box_around(place_of(t, 0), 12, 3), FW_AIR}});
    edit(t, (fw_edit){FW_EDIT_SET, .set = {place_of(t, 2), water}});
    edit(t, (fw_edit){FW_EDIT_DATA, .data = {place_of(t, 2), "x", .size = 1}});
    for (int step = 0; step < 8; step++)
        expect(t, fw_sim_step(sim, NULL));
    expect(t, fw_world_current(t->world, t->at, &(fw_vec3){0}, NULL));
    fw_sim_destroy(sim);
    expect(t, fw_world_undo(t->world, NULL));
    (void)fw_world_light(t->world, place_of(t, -2));
    (void)fw_world_block_geometry(t->world, place_of(t, -9));
}

static void edit_ground(trial *t)
{
    (t->desc.ground == FW_GROUND_BLOCKS ? build_and_flood : shape_ground)(t);
}

static void load_view(trial *t)
{
    fw_view *view;
    const fw_changes *changes;
    const fw_frame *frame;
    const fw_view_desc desc = {
        .distance = 1500, .quality = FW_QUALITY_LOW, .workers.no_threads = true};
    const fw_camera camera = camera_at(t->at.x, t->at.y + 2, t->at.z, 0, 0);
    expect(t, fw_view_create(t->world, &desc, &view, NULL));
    expect(t, fw_view_load(view, &camera, &changes, NULL));
    edit_ground(t);
    expect(t, fw_view_update(view, &camera, 0.1, &changes, NULL));
    expect(t, fw_view_cull(view, &camera, NULL, &frame, NULL));
    fw_view_destroy(view);
}

static void *enter_trial(void *user)
{
    trial *t = user;
    t->entry = __builtin_frame_address(0);
    t->call(t);
    return NULL;
}

static size_t measure_stack(trial *t)
{
    unsigned char *stack = aligned_alloc(4096, PAINTED_BYTES);
    if (!stack)
        FAIL("out of memory");
    memset(stack, PAINT, PAINTED_BYTES);
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, PAINTED_BYTES), 0);
    assert_int_equal(pthread_create(&thread, &attributes, enter_trial, t), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    const unsigned char *deepest = stack;
    while (*deepest == PAINT)
        deepest++;
    const size_t used = (size_t)(t->entry - deepest);
    free(stack);
    return used;
}

static bool probe_columns(void *user, fw_decoration *box)
{
    (void)user;
    return fw_decoration_column(box, (int32_t)fw_axis_at(&box->x, 0), 0).biome != NULL;
}

TEST(every_call_keeps_to_the_promised_stack)
{
#define NAMED(call)                                                                                \
    {                                                                                              \
#call, call                                                                                \
    }
    static const struct {
        const char *name;
        void (*call)(trial *t);
    } calls[] = {NAMED(create_and_read), NAMED(spawn),     NAMED(fingerprint),
                 NAMED(read_land),       NAMED(draw_maps), NAMED(fell_and_plant),
                 NAMED(cast_rays),       NAMED(move),      NAMED(edit_ground),
                 NAMED(load_view)};
    fw_world_desc descs[] = {wooded_mountains(), rugged_blocks(), realm(), realm()};
    descs[2].blocks.decorator.decorate = probe_columns;
    descs[3] = (fw_world_desc){.generator = 2, .seed = 3, .trees = descs[3].trees};
    size_t most = 0;
    for (size_t w = 0; w < COUNT(descs); w++) {
        trial t = {.desc = descs[w]};
        fw_change_feed *feed = NULL; /* with one, an edit also works out what it has changed */
        for (size_t i = 0; i < COUNT(calls); i++) {
            t.call = calls[i].call;
            const size_t used = measure_stack(&t);
            if (used > PROMISED_BYTES)
                print_error("world %zu, %s: %zu bytes\n", w, calls[i].name, used);
            assert_int_equal(t.failures, 0);
            most = used > most ? used : most;
            if (!feed)
                assert_ok(fw_change_feed_create(t.world, 0, &feed, NULL));
        }
        fw_change_feed_destroy(feed);
        fw_world_destroy(t.world);
    }
    assert_in_range(most, PROMISED_BYTES / 4, PROMISED_BYTES);
}

#else

TEST(every_call_keeps_to_the_promised_stack)
{
    skip();
}

#endif

/* A query keeps few columns on its stack, and borrows room for the rest. */
TEST(blocks_are_the_same_when_there_is_no_memory_for_their_columns)
{
    const fw_world_desc descs[] = {rugged_blocks(), realm()};
    for (size_t w = 0; w < COUNT(descs); w++) {
        heap h = {0};
        fw_world_desc desc = descs[w];
        desc.allocator = heap_allocator(&h);
        fw_world *world = make_world(desc);
        const int32_t top = (int32_t)fw_world_height(world, 0, 0);
        const fw_block_box box = box_around((fw_block_place){0, top, 0}, 22, 14);
        const fw_ray ray = {{0, top + 15, 0}, .direction = {1, -0.7, 0.9}, .max_distance = 400};
        uint64_t hashes[2];
        fw_hit hits[2];
        for (int has_memory = 0; has_memory < 2; has_memory++) {
            h.most_bytes = has_memory ? 0 : 1;
            hashes[has_memory] = hash_box(world, box);
            assert_ok(fw_world_ray(world, &ray, &hits[has_memory], NULL));
        }
        assert_int_equal(hashes[0], hashes[1]);
        assert_int_equal(hits[0].kind, FW_HIT_BLOCK);
        assert_true(hits[0].distance == hits[1].distance);
        fw_world_destroy(world);
        assert_int_equal(h.blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_keeps_to_the_promised_stack),
        cmocka_unit_test(blocks_are_the_same_when_there_is_no_memory_for_their_columns)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
