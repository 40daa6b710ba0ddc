/* What grows where: species, sites, listed trees, felling and planting. */
#include "support/test.h"

#include "support/hooks.h"
#include "support/quarry.h"
#include "support/worlds.h"

enum { MOST = 40000 };

#define SPECIES(desc, array)                                                                       \
    ((desc).trees.species = (array), (desc).trees.species_count = COUNT(array))
#define SITES(desc, array) ((desc).trees.sites = (array), (desc).trees.site_count = COUNT(array))
#define EACH(t, list)                                                                              \
    for (const fw_tree *t = (list)->trees; t < (list)->trees + (list)->count; t++) /* NOLINT */

static const fw_region around = {-400, -400, 400, 400};
static const fw_ground grounds[] = {FW_GROUND_SMOOTH, FW_GROUND_BLOCKS};

typedef struct stand {
    fw_tree trees[MOST];
    size_t count;
} stand;

static stand found, other;

static bool keep_tree(void *user, const fw_tree *tree)
{
    stand *s = user;
    assert_true(s->count < MOST);
    s->trees[s->count++] = *tree;
    return true;
}

static const stand *list(const fw_world *world, fw_region region, stand *out)
{
    out->count = 0;
    assert_ok(fw_world_trees(world, region, keep_tree, out, NULL));
    return out;
}

static const fw_tree *with_id(const stand *s, uint64_t id)
{
    EACH(t, s)
    {
        if (t->id == id)
            return t;
    }
    return NULL;
}

static bool is(const fw_tree *tree, const char *species)
{
    return strcmp(tree->species, species) == 0;
}

static double count_of(const stand *s, const char *species, double x0, double x1)
{
    double count = 0;
    EACH(t, s)
    {
        count += is(t, species) && t->position.x >= x0 && t->position.x < x1;
    }
    return count;
}

/* A tree in every square. */
static fw_world_desc plain(fw_ground ground)
{
    fw_world_desc desc = flat_blocks();
    desc.ground = ground;
    desc.trees = (fw_trees_desc){.density = 1, .min_chance = 1, .max_chance = 1};
    return desc;
}

static void ramp_heights(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    (void)user;
    for (size_t n = 0; n < (size_t)x->count * z->count; n++)
        out[n] = (float)fmax(fw_axis_at(x, n % x->count), 0);
}

/* Level to the west, and rising at 45 degrees to the east. */
static fw_world_desc ramp(void)
{
    fw_world_desc desc = plain(FW_GROUND_SMOOTH);
    desc.source = (fw_height_source){
        .heights = ramp_heights, .user = NULL, .min_height = 0, .max_height = 500};
    return desc;
}

static bool read_array(void *user, uint64_t index, fw_listed_tree *out)
{
    *out = ((const fw_listed_tree *)user)[index];
    return true;
}

TEST(a_species_sets_the_height_scale_and_trunk_of_its_trees)
{
    const fw_species_desc species[] = {
        {"giant", .height = 30, .min_scale = 2, .max_scale = 3, .trunk_radius = 0.7},
        {"reed", .height = 2, .passable = true}};
    fw_world_desc desc = plain(FW_GROUND_SMOOTH);
    SPECIES(desc, species);
    fw_world *world = make_world(desc);
    double least = 9, most = 0;
    list(world, around, &found);
    EACH(t, &found)
    {
        const bool giant = is(t, "giant");
        assert_near(t->height, (giant ? 30 : 2) * t->scale, 1e-9);
        assert_near(t->trunk_radius, giant ? 0.7 * t->scale : 0, 1e-9);
        assert_near(t->scale, giant ? 2.5 : 1.1, giant ? 0.5 : 0.301);
        least = giant ? fmin(least, t->scale) : least;
        most = fmax(most, t->scale);
    }
    assert_true(least < 2.01 && most > 2.99);
    fw_world_destroy(world);
}

TEST(a_species_keeps_within_its_heights_and_slopes)
{
    const fw_species_desc species[] = {{"belt", .lowest = {true, 100}, .highest = {true, 200}},
                                       {"steep", .min_slope = 40, .highest = {true, 300}},
                                       {"level", .max_slope = 10}};
    fw_world_desc desc = ramp();
    SPECIES(desc, species);
    fw_world *world = make_world(desc);
    list(world, around, &found);
    const double belt = count_of(&found, "belt", 100, 200),
                 steep = count_of(&found, "steep", 0, 300),
                 level = count_of(&found, "level", -400, 0);
    assert_true(belt > 300 && steep > 2000 && level > 4000);
    assert_near(belt + steep + level, (double)found.count, 0);
    fw_world_destroy(world);
}

TEST(density_weighs_species_and_the_unscattered_never_grow)
{
    const fw_species_desc species[] = {
        {"common", .density = 3}, {.name = "rare"}, {"never", .density = 100, .unscattered = true}};
    fw_world_desc desc = plain(FW_GROUND_SMOOTH);
    SPECIES(desc, species);
    fw_world *world = make_world(desc);
    assert_int_equal(list(world, around, &found)->count, 10000);
    assert_near(count_of(&found, "common", -400, 400), 7500, 200);
    assert_near(count_of(&found, "never", -400, 400), 0, 0);
    fw_world_destroy(world);
}

static double share_of_like_neighbours(double clumping)
{
    const fw_species_desc species[] = {{"a", .clumping = clumping}, {"b", .clumping = clumping}};
    fw_world_desc desc = plain(FW_GROUND_SMOOTH);
    SPECIES(desc, species);
    desc.trees.patch_size = 400;
    fw_world *world = make_world(desc);
    list(world, (fw_region){0, 0, 40000, 8}, &found);
    double alike = 0;
    for (size_t i = 1; i < found.count; i++)
        alike += is(&found.trees[i], found.trees[i - 1].species);
    fw_world_destroy(world);
    return alike / (double)found.count;
}

TEST(clumping_gathers_a_species_into_stands)
{
    assert_near(share_of_like_neighbours(0), 0.5, 0.03);
    assert_true(share_of_like_neighbours(1) > 0.6);
}

TEST(altitude_sorts_species_up_a_hill)
{
    const fw_species_desc species[] = {{"high", .altitude = 1}, {"low", .altitude = -1}};
    fw_world_desc desc = ramp();
    SPECIES(desc, species);
    desc.trees.highest = (fw_level){true, 400};
    fw_world *world = make_world(desc);
    list(world, around, &found);
    assert_true(count_of(&found, "low", 0, 100) > 5 * count_of(&found, "high", 0, 100));
    assert_true(count_of(&found, "high", 300, 400) > 5 * count_of(&found, "low", 300, 400));
    fw_world_destroy(world);
}

static const fw_species_desc layered[] = {
    {.name = "oak"}, {"bush", .spacing = 10, .density = 0.5}, {"rock", .spacing = 20}};

TEST(undergrowth_has_squares_of_its_own_and_displaces_no_tree)
{
    fw_world_desc desc = plain(FW_GROUND_SMOOTH);
    SPECIES(desc, layered);
    fw_world *world = make_world(desc);
    assert_near(count_of(list(world, around, &found), "oak", -400, 400), 10000, 0);
    assert_int_equal(found.count, 10000);
    found.count = 0;
    assert_ok(fw_world_undergrowth(world, around, keep_tree, &found, NULL));
    assert_near(count_of(&found, "bush", -400, 400), 3200, 150);
    assert_near(count_of(&found, "rock", -400, 400), 1600, 0);
    assert_int_equal(fell(world, found.trees[0].id), FW_ERROR_INVALID_ARGUMENT);
    fw_world_destroy(world);
}

static bool keep_first(void *user, const fw_tree *tree)
{
    return !keep_tree(user, tree);
}

TEST(a_visitor_of_undergrowth_can_stop)
{
    fw_world_desc desc = plain(FW_GROUND_SMOOTH);
    SPECIES(desc, layered);
    fw_world *world = make_world(desc);
    found.count = 0;
    assert_ok(fw_world_undergrowth(world, around, keep_first, &found, NULL));
    fw_world_destroy(world);
    assert_int_equal(found.count, 1);
}

/* Whether a short, level ray meets anything at that height over a foot. */
static bool is_solid(const fw_world *world, fw_vec3 foot, double height)
{
    fw_hit hit;
    const fw_ray ray = {{foot.x - 1.2, foot.y + height, foot.z}, {1, 0, 0}, .max_distance = 1.2};
    assert_ok(fw_world_ray(world, &ray, &hit, NULL));
    return hit.kind != FW_HIT_NONE;
}

TEST(undergrowth_that_reports_a_trunk_stops_rays)
{
    fw_world_desc desc = plain(FW_GROUND_SMOOTH);
    desc.trees.species = &layered[2];
    desc.trees.species_count = 1;
    fw_world *world = make_world(desc);
    found.count = 0;
    assert_ok(fw_world_undergrowth(world, around, keep_first, &found, NULL));
    const bool solid = is_solid(world, found.trees[0].position, 0.3);
    fw_world_destroy(world);
    assert_int_equal(solid, found.trees[0].trunk_radius > 0);
}

TEST(the_masks_green_scales_the_chance_with_north_up)
{
    const uint8_t pixels[] = {255, 0, 255, 255, 0, 255, 0, 255, 0, 64, 0, 255, 0, 128, 0, 0};
    fw_world_desc desc = plain(FW_GROUND_SMOOTH);
    desc.size = 800;
    desc.trees.mask = (fw_image){.rgba = pixels, .width = 2, .height = 2};
    fw_world *world = make_world(desc);
    for (int n = 0; n < 4; n++) {
        const double x = n & 1 ? 0 : -400, z = n & 2 ? 0 : -400;
        assert_near((double)list(world, (fw_region){x, z, x + 400, z + 400}, &found)->count,
                    2500.0 * pixels[4 * n + 1] / 255, n < 2 ? 0 : 90);
    }
    fw_world_destroy(world);
}

TEST(trees_of_any_height_keep_out_of_the_clearing)
{
    const fw_species_desc species[] = {{"bonsai", .height = 0.6}};
    fw_world_desc desc = plain(FW_GROUND_SMOOTH);
    SPECIES(desc, species);
    desc.trees.clearing = 50;
    fw_world *world = make_world(desc);
    list(world, (fw_region){-35, -35, 35, 35}, &found);
    fw_world_destroy(world);
    assert_int_equal(found.count, 0);
}

static const fw_species_desc campers[] = {
    {.name = "oak"}, {"tent", .unscattered = true}, {"campfire", .unscattered = true}};
static const fw_site_desc camps[] = {
    {"camp", .spacing = 100, .chance = 0.7, .center = "campfire", .ring = "tent", .ring_count = 4}};

static fw_world_desc camping(fw_ground ground)
{
    fw_world_desc desc = plain(ground);
    SPECIES(desc, campers);
    SITES(desc, camps);
    return desc;
}

static bool keep_site(void *user, const fw_site *site)
{
    return keep_tree(user, &(fw_tree){.id = site->id,
                                      .species = site->kind,
                                      .position = site->position,
                                      .trunk_radius = site->radius});
}

TEST(a_site_is_treeless_and_has_its_props)
{
    for (size_t g = 0; g < COUNT(grounds); g++) {
        fw_world *world = make_world(camping(grounds[g]));
        other.count = 0;
        assert_ok(fw_world_sites(world, around, keep_site, &other, NULL));
        assert_near((double)other.count, 45, 12);
        list(world, around, &found);
        EACH(site, &other)
        {
            assert_true(is(site, "camp") && site->trunk_radius == 20);
            assert_near(site->position.y, 0, 1e-6);
            int tents = 0, fires = 0;
            EACH(t, &found)
            {
                const double far =
                    hypot(t->position.x - site->position.x, t->position.z - site->position.z);
                assert_true(far >= 20 || !is(t, "oak"));
                assert_int_equal(t->fixture, is(t, "tent") || is(t, "campfire"));
                tents += far > 5 && far < 20 && is(t, "tent");
                fires += far < 1 && is(t, "campfire");
            }
            assert_true(tents == 4 && fires == 1);
        }
        fw_world_destroy(world);
    }
}

TEST(a_hit_says_whether_its_tree_can_be_felled)
{
    fw_world *world = make_world(camping(FW_GROUND_SMOOTH));
    list(world, around, &found);
    int seen[2] = {0};
    for (size_t i = 0; i < found.count; i++) {
        const fw_vec3 foot = found.trees[i].position;
        const fw_ray ray = {{foot.x - 3, 0.2, foot.z}, {1, 0, 0}, 3, .radius = i % 2 ? 0.05 : 0};
        fw_hit hit;
        fw_tree tree;
        assert_ok(fw_world_ray(world, &ray, &hit, NULL));
        assert_int_equal(hit.fixture,
                         hit.tree && fw_world_tree(world, hit.tree, &tree, NULL) != FW_OK);
        seen[i % 2] += hit.fixture;
    }
    assert_true(seen[0] > 0 && seen[1] > 0);
    fw_world_destroy(world);
}

TEST(sites_props_and_trees_are_the_same_from_any_region)
{
    for (size_t run = 0; run < 2 * COUNT(grounds); run++) {
        fw_world *world = make_world(camping(grounds[run / 2]));
        found.count = other.count = 0;
        for (int n = -1; n < 31 * 31; n++) {
            const int i = n % 31, j = n / 31;
            const double side = 10.25, x = i * side - 160, z = j * side - 160;
            const fw_region region = n < 0 ? (fw_region){-160, -160, 157.75, 157.75}
                                           : (fw_region){x, z, x + side, z + side};
            stand *to = n < 0 ? &found : &other;
            assert_ok(run & 1 ? fw_world_sites(world, region, keep_site, to, NULL)
                              : fw_world_trees(world, region, keep_tree, to, NULL));
        }
        assert_true(found.count > 2 && found.count == other.count);
        EACH(t, &found)
        {
            const fw_tree *twin = with_id(&other, t->id);
            assert_true(twin && twin->species == t->species && twin->position.x == t->position.x &&
                        twin->position.z == t->position.z && twin->yaw == t->yaw);
        }
        fw_world_destroy(world);
    }
}

TEST(a_bounded_world_lists_its_sites_for_a_region_of_any_size)
{
    const fw_region all = {-1e9, -1e9, 1e9, 1e9};
    fw_world_desc desc = camping(FW_GROUND_SMOOTH);
    desc.size = 400;
    fw_world *world = make_world(desc);
    list(world, all, &found);
    other.count = 0;
    const fw_result result = fw_world_sites(world, all, keep_site, &other, NULL);
    fw_world_destroy(world);
    assert_int_equal(result, FW_OK);
    assert_true(other.count > 0);
}

TEST(listed_trees_come_back_within_their_precision_and_keep_their_ids)
{
    static const double places[] = {0, -128, 127.999, -0.001, 1e6, -999999990, 999999990};
    static const char *const names[] = {"pine", "oak", "birch"};
    static fw_listed_tree given[COUNT(places) * COUNT(places) * 4];
    uint64_t seed = 1;
    for (size_t n = 0; n < COUNT(given); n++)
        given[n] = (fw_listed_tree){
            places[n / 4 % COUNT(places)] + (double)(n % 4) * random_between(&seed, 0.9, 1),
            places[n / 4 / COUNT(places)] - (double)(n % 4) * random_between(&seed, 0.9, 1),
            {n & 1, random_between(&seed, -59, 59)},
            n % 3,
            random_between(&seed, -720, 720),
            n < 2 ? 0.1 + 9.9 * (double)n : random_between(&seed, 0.1, 10),
            0};
    fw_world_desc desc = plain(FW_GROUND_SMOOTH);
    desc.trees = (fw_trees_desc){.list = {read_array, given, .count = COUNT(given)}};
    fw_world *world = make_world(desc), *again = make_world(desc);
    assert_int_equal(list(world, (fw_region){-1e9, -1e9, 1e9, 1e9}, &other)->count, COUNT(given));
    for (const fw_listed_tree *g = given; g < given + COUNT(given); g++) {
        int matches = 0;
        list(again, (fw_region){g->x - 0.02, g->z - 0.02, g->x + 0.02, g->z + 0.02}, &found);
        EACH(t, &found)
        {
            matches += is(t, names[g->species]) && fabs(remainder(t->yaw - g->yaw, 360)) <= 1.5 &&
                       fabs(t->scale / g->scale - 1) <= 0.005 &&
                       fabs(t->position.y - (g->y.enabled ? g->y.height : -0.15)) <= 0.02;
            const fw_tree *twin = with_id(&other, t->id);
            assert_true(twin && twin->position.x == t->position.x && twin->scale == t->scale);
        }
        assert_int_equal(matches, 1);
    }
    fw_world_destroy(again);
    fw_world_destroy(world);
}

static bool read_orchard(void *user, uint64_t index, fw_listed_tree *out)
{
    (void)user;
    const uint64_t row = index / 500;
    *out = (fw_listed_tree){.x = (double)(index % 500) * 20 - 5000, .z = (double)row * 20 - 5000};
    return true;
}

TEST(a_listed_tree_with_only_a_place_takes_under_four_bytes)
{
    long bytes[2];
    for (uint64_t i = 0; i < 2; i++) {
        heap h = {0};
        fw_world_desc desc = plain(FW_GROUND_SMOOTH);
        desc.trees.list = (fw_tree_list){read_orchard, .count = i * 250000};
        desc.allocator = heap_allocator(&h);
        fw_world *world = make_world(desc);
        bytes[i] = h.bytes;
        fw_world_destroy(world);
    }
    assert_near((double)(bytes[1] - bytes[0]) / 250000, 3.6, 0.3);
}

TEST(a_felled_tree_of_any_origin_is_gone_and_stops_no_ray)
{
    for (size_t run = 0; run < 3; run++) {
        fw_listed_tree listed = {.x = -128.2, .z = -0.4};
        fw_world_desc desc = plain(grounds[run > 0]);
        desc.trees.spacing = 64;
        desc.trees.margin = 0.3;
        desc.trees.list = (fw_tree_list){read_array, &listed, .count = 1};
        fw_world *world = make_world(desc);
        uint64_t planted;
        const fw_region region = {-130, -2, -60, 66};
        assert_false(is_solid(world, (fw_vec3){-63.5, 0, 0.5}, 1.5));
        assert_ok(plant(world, (fw_plant_edit){"oak", -63.5, 0.5, -90, .scale = 1.25}, &planted));
        assert_int_equal(list(world, region, &found)->count, 3);
        const fw_tree *sapling = with_id(&found, planted);
        assert_true(sapling && is(sapling, "oak") && sapling->yaw == 270 && sapling->scale == 1.25);
        EACH(t, &found)
        {
            const int x = (int)floor(t->position.x), z = (int)floor(t->position.z);
            if (run == 2) /* an edit nearby must not preserve it */
                fill_with(world, box_from(x, -2, z, x, -2, z), "glass");
            assert_true(is_solid(world, t->position, 1.5));
            assert_ok(fell(world, t->id));
            assert_false(is_solid(world, t->position, 1.5) || is_solid(world, t->position, 7.5));
            assert_null(with_id(list(world, region, &other), t->id));
            assert_int_equal(other.count, found.trees + 2 - t);
            assert_int_equal(fell(world, t->id), FW_ERROR_NOT_FOUND);
        }
        for (uint64_t kind = 0; kind < 4; kind++)
            assert_int_equal(fell(world, kind << 62 | UINT64_MAX >> 2),
                             kind == 1 ? FW_ERROR_INVALID_ARGUMENT : FW_ERROR_NOT_FOUND);
        fw_world_destroy(world);
    }
}

/* A pole of 40 blocks, with one arm to +X and a shorter one to +Z, each in a colour of its own. */
static const fw_voxels *signpost(void)
{
    static fw_voxel voxels[40 + 9 + 4];
    static fw_voxels model = {voxels,
                              COUNT(voxels),
                              {19, 40, 9},
                              {{90, 60, 30, 255}, {200, 10, 10, 255}, {10, 10, 200, 255}}};
    for (int n = 0; n < (int)COUNT(voxels); n++)
        voxels[n] = n < 40   ? (fw_voxel){9, (int16_t)n, 4, 0}
                    : n < 49 ? (fw_voxel){(int16_t)(n - 30), 39, 4, 1}
                             : (fw_voxel){9, 30, (int16_t)(n - 44), 2};
    return &model;
}

static void check_pieces_agree(const fw_world *world, fw_block_box box, int pieces)
{
    uint16_t *whole = read_blocks(world, box);
    uint64_t seed = 5;
    for (int n = 0; n < pieces; n++) {
        const int i = (int)random_between(&seed, box.low.x, box.high.x - 6),
                  j = (int)random_between(&seed, box.low.y, box.high.y - 6),
                  k = (int)random_between(&seed, box.low.z, box.high.z - 6);
        const fw_block_box piece = box_from(i, j, k, i + n % 6, j + 5, k + n % 5);
        uint16_t *part = read_blocks(world, piece);
        EACH_BLOCK(piece)
        {
            if (part[place_in(piece, x, y, z)] != whole[place_in(box, x, y, z)])
                FAIL("block %d,%d,%d depends on the box that is read", x, y, z);
        }
        free(part);
    }
    free(whole);
}

TEST(a_voxel_tree_is_whole_in_any_box_and_turn_and_has_its_colours)
{
    static const int cosines[] = {1, 0, -1, 0};
    const fw_voxels *model = signpost();
    for (int turn = 0; turn < 4; turn++) {
        fw_world_desc desc = flat_blocks();
        desc.trees.voxels = model;
        fw_world *world = make_world(desc);
        assert_ok(plant(world, (fw_plant_edit){.x = -0.5, .z = 0.5, .yaw = 90 * turn}, NULL));
        const fw_block_box box = box_from(-14, 0, -14, 14, 46, 14);
        uint16_t *blocks = read_blocks(world, box);
        const int c = cosines[turn], s = cosines[(turn + 3) % 4];
        for (const fw_voxel *v = model->voxels; v < model->voxels + model->count; v++) {
            const int u = v->x - 9, w = v->z - 4;
            const uint16_t block = blocks[place_in(box, u * c - w * s - 1, v->y, u * s + w * c)];
            assert_memory_equal(fw_world_registry(world)->types[block].colors[0],
                                model->palette[v->color], 3);
        }
        uint32_t filled = 0;
        EACH_BLOCK(box)
        {
            filled += blocks[place_in(box, x, y, z)] != FW_AIR;
        }
        assert_int_equal(filled, model->count);
        assert_true(is_solid(world, (fw_vec3){-0.5, 0, 0.5}, 38.5));
        free(blocks);
        check_pieces_agree(world, box, 600);
        fw_world_destroy(world);
    }
}

TEST(shapes_that_overlap_give_the_same_blocks_in_any_box)
{
    const fw_species_desc species[] = {
        {"oak", .height = 7}, {"rock", .height = 5}, {"tent", .height = 5}};
    fw_world_desc desc = plain(FW_GROUND_BLOCKS);
    SPECIES(desc, species);
    desc.trees.spacing = 3;
    fw_world *world = make_world(desc);
    check_pieces_agree(world, box_from(-40, 0, -40, 40, 8, 40), 300);
    fw_world_destroy(world);
}

static uint64_t fingerprint_of(fw_world_desc desc)
{
    fw_world *world = make_world(desc);
    const uint64_t fingerprint = fw_world_fingerprint(world);
    fw_world_destroy(world);
    return fingerprint;
}

TEST(the_fingerprint_covers_species_sites_mask_and_list_but_no_felling)
{
    for (size_t g = 0; g < COUNT(grounds); g++) {
        fw_species_desc species[] = {{.name = "oak"}, {"rock", .spacing = 30}};
        fw_site_desc sites[] = {{"glade", .chance = 0.001}};
        fw_listed_tree listed = {.x = 3000, .z = 3000};
        uint8_t pixels[16];
        memset(pixels, 255, sizeof pixels);
        fw_world_desc desc = plain(grounds[g]);
        SPECIES(desc, species);
        SITES(desc, sites);
        desc.size = 8000;
        desc.trees.mask = (fw_image){.rgba = pixels, .width = 2, .height = 2};
        desc.trees.list = (fw_tree_list){read_array, &listed, .count = 1};

        fw_world *world = make_world(desc);
        list(world, (fw_region){-30, -30, 30, 30}, &found);
        EACH(t, &found)
        {
            assert_ok(fell(world, t->id));
        }
        assert_ok(plant(world, (fw_plant_edit){0}, NULL));
        uint64_t last = fw_world_fingerprint(world);
        fw_world_destroy(world);
        assert_true(fingerprint_of(desc) == last);

        double *numbers[] = {&species[0].trunk_radius,
                             &species[1].density,
                             &sites[0].radius,
                             &listed.x,
                             &listed.yaw,
                             &listed.scale};
        for (size_t i = 0; i <= COUNT(numbers); i++) {
            if (i < COUNT(numbers))
                *numbers[i] += 2;
            else
                pixels[13]--;
            const uint64_t next = fingerprint_of(desc);
            assert_true(next != last);
            last = next;
        }
    }
}

static void check_refused(fw_trees_desc trees, const char *part)
{
    heap h = {0};
    fw_world_desc desc = plain(FW_GROUND_SMOOTH);
    desc.trees = trees;
    desc.allocator = heap_allocator(&h);
    fw_world *world;
    fw_error error;
    if (fw_world_create(&desc, &world, &error) == FW_OK) {
        fw_world_destroy(world);
        FAIL("the fault with \"%s\" was accepted", part);
    }
    assert_contains(error.message, part);
    assert_true(!world && h.blocks == 0);
}

TEST(bad_descriptions_are_refused_by_name)
{
    const fw_species_desc species[] = {{.name = "Elm Tree"},
                                       {"elm", .shape = "blob"},
                                       {"elm", .height = NAN},
                                       {"elm", .clumping = 2},
                                       {"elm", .min_scale = 2, .max_scale = 1},
                                       {"elm", .min_slope = 50, .max_slope = 9},
                                       {"elm", .voxels = signpost()},
                                       {"elm", .model = &(fw_model){0}}};
    for (size_t i = 0; i < COUNT(species); i++)
        check_refused((fw_trees_desc){.species = &species[i], .species_count = 1}, species[i].name);
    const fw_species_desc twins[] = {{.name = "elm"}, {.name = "elm"}};
    check_refused((fw_trees_desc){.species = twins, .species_count = 2}, "elm");
    check_refused((fw_trees_desc){.species = twins, .species_count = FW_MAX_SPECIES + 1}, "64");
    check_refused((fw_trees_desc){.species_count = 1}, "trees.species");

    const fw_site_desc sites[] = {
        {"camp", .ring = "yurt"}, {"camp", .radius = 600}, {"camp", .chance = 2}};
    for (size_t i = 0; i < COUNT(sites); i++)
        check_refused((fw_trees_desc){.sites = &sites[i], .site_count = 1}, "camp");

    fw_listed_tree listed[] = {{.x = NAN},     {.z = 2e9},        {.scale = 11},
                               {.species = 3}, {.y = {true, 61}}, {.y = {true, NAN}}};
    for (size_t i = 0; i < COUNT(listed); i++)
        check_refused((fw_trees_desc){.list = {read_array, &listed[i], .count = 1}},
                      "listed tree 1");
    check_refused((fw_trees_desc){.list.count = 1}, "trees.list");
    check_refused((fw_trees_desc){.mask = {.rgba = (uint8_t[4]){0}, .width = 1, .height = 1}},
                  "trees.mask");
}

/* They would roll the same dice, and so share their ids. */
TEST(two_kinds_of_site_may_not_share_a_name)
{
    const fw_site_desc sites[] = {{.name = "camp"}, {.name = "camp"}};
    check_refused((fw_trees_desc){.sites = sites, .site_count = 2}, "camp");
}

TEST(every_allocation_of_a_wooded_world_may_fail)
{
    const fw_model_vertex vertices[] = {
        {.position = {0, 0, 0}}, {.position = {1, 0, 0}}, {.position = {0, 1, 0}}};
    const fw_model model = {vertices, 3, {(uint32_t[]){0, 1, 2}}, {3}, {0}};
    const fw_species_desc species[] = {
        {"own", .model = &model, .voxels = signpost()}, campers[1], campers[2], layered[1]};
    for (size_t g = 0; g < COUNT(grounds); g++) {
        for (long call = 1;; call++) {
            heap h = {.failing_call = call};
            fw_world_desc desc = camping(grounds[g]);
            SPECIES(desc, species);
            desc.size = 20000;
            desc.trees.mask = (fw_image){.rgba = (uint8_t[4]){0}, .width = 1, .height = 1};
            desc.trees.list = (fw_tree_list){read_orchard, .count = 500};
            desc.allocator = heap_allocator(&h);
            fw_world *world;
            fw_result result = fw_world_create(&desc, &world, NULL);
            assert_int_equal(world != NULL, result == FW_OK);
            if (world)
                result = plant(world, (fw_plant_edit){0}, NULL);
            fw_world_destroy(world);
            assert_int_equal(result, h.calls < call ? FW_OK : FW_ERROR_OUT_OF_MEMORY);
            assert_int_equal(h.blocks, 0);
            if (result == FW_OK)
                break;
        }
    }
}

static bool fail_at_third(void *user, uint64_t index, fw_listed_tree *out)
{
    (void)user;
    out->x = (double)index;
    return index != 2;
}

TEST(a_list_that_cannot_be_read_makes_no_world)
{
    const fw_world_desc desc = {.trees.list = {fail_at_third, NULL, .count = 9}};
    fw_world *world;
    fw_error error;
    assert_int_equal(fw_world_create(&desc, &world, &error), FW_ERROR_FILE);
    assert_contains(error.message, "tree 2 could not be read");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_species_sets_the_height_scale_and_trunk_of_its_trees),
        cmocka_unit_test(a_species_keeps_within_its_heights_and_slopes),
        cmocka_unit_test(density_weighs_species_and_the_unscattered_never_grow),
        cmocka_unit_test(clumping_gathers_a_species_into_stands),
        cmocka_unit_test(altitude_sorts_species_up_a_hill),
        cmocka_unit_test(undergrowth_has_squares_of_its_own_and_displaces_no_tree),
        cmocka_unit_test(a_visitor_of_undergrowth_can_stop),
        cmocka_unit_test(undergrowth_that_reports_a_trunk_stops_rays),
        cmocka_unit_test(the_masks_green_scales_the_chance_with_north_up),
        cmocka_unit_test(trees_of_any_height_keep_out_of_the_clearing),
        cmocka_unit_test(a_site_is_treeless_and_has_its_props),
        cmocka_unit_test(a_hit_says_whether_its_tree_can_be_felled),
        cmocka_unit_test(sites_props_and_trees_are_the_same_from_any_region),
        cmocka_unit_test(a_bounded_world_lists_its_sites_for_a_region_of_any_size),
        cmocka_unit_test(listed_trees_come_back_within_their_precision_and_keep_their_ids),
        cmocka_unit_test(a_listed_tree_with_only_a_place_takes_under_four_bytes),
        cmocka_unit_test(a_felled_tree_of_any_origin_is_gone_and_stops_no_ray),
        cmocka_unit_test(a_voxel_tree_is_whole_in_any_box_and_turn_and_has_its_colours),
        cmocka_unit_test(shapes_that_overlap_give_the_same_blocks_in_any_box),
        cmocka_unit_test(the_fingerprint_covers_species_sites_mask_and_list_but_no_felling),
        cmocka_unit_test(bad_descriptions_are_refused_by_name),
        cmocka_unit_test(two_kinds_of_site_may_not_share_a_name),
        cmocka_unit_test(every_allocation_of_a_wooded_world_may_fail),
        cmocka_unit_test(a_list_that_cannot_be_read_makes_no_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
