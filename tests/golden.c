/*
 * Pinned hashes. A change here is a change of a generator's version, which saves rely on.
 *
 * It needs only the core and libc, so that it is quick to build in other ways.
 */
#include "support/wander.h"
#include "support/worlds.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int passed, failed;

static void expect(const char *what, const char *how, uint64_t hash, uint64_t pinned)
{
    if (hash == pinned) {
        passed++;
        return;
    }
    failed++;
    printf("%s, %s: 0x%016" PRIx64 ", not 0x%016" PRIx64 "\n", what, how, hash, pinned);
}

static uint64_t hash_bytes(uint64_t hash, const void *data, size_t size)
{
    for (const uint8_t *byte = data; size > 0; size--)
        hash = (hash ^ *byte++) * 0x100000001b3u;
    return hash;
}

static uint64_t hash_noise(bool no_simd)
{
    const fw_axis x = {-1e9, 0.7, 0, 37}, y = {0, 11, -9, 19}, z = {0.5, 1.3, 1 << 28, 11};
    static float values[37 * 19 * 11];
    uint64_t hash = 1;
    for (int n = 0; n < 4; n++) {
        const fw_noise noise = {42, (fw_noise_kind)(n & 1), 5, 0.03, 0.55, n > 1, no_simd};
        fw_noise_grid3(&noise, &x, &y, &z, values);
        hash = hash_bytes(hash, values, sizeof values);
        fw_noise_grid2(&noise, &x, &z, values);
        hash = hash_bytes(hash, values, sizeof(float[37 * 11]));
    }
    return hash;
}

/* Not pinned either: faces may come to merge in other ways. */
static uint64_t hash_quads(bool no_simd)
{
    enum { SIDE = 40 };
    static float field[SIDE * SIDE * SIDE];
    static uint16_t blocks[SIDE * SIDE * SIDE];
    static const fw_block_look looks[] = {0, FW_LOOK_CROSS, FW_LOOK_TRANSLUCENT, 0,
                                          FW_LOOK_CUT_OUT};
    const fw_axis axis = {.step = 1, .count = SIDE};
    fw_noise_grid3(&(fw_noise){.frequency = 0.07}, &axis, &axis, &axis, field);
    for (size_t n = 0; n < sizeof blocks / sizeof *blocks; n++)
        blocks[n] = field[n] > 0 ? (uint16_t)(field[n] * 24) : 0;

    const fw_volume volume = {blocks, SIDE, SIDE, SIDE, .looks = looks, .look_count = 5};
    fw_mesher *mesher;
    const fw_quad *quads;
    size_t count;
    if (fw_mesher_create(&(fw_mesher_desc){.no_simd = no_simd}, &mesher, NULL) ||
        fw_mesher_run(mesher, &volume, &quads, &count, NULL) || count < 1000)
        exit(1);
    uint64_t hash = 1;
    for (size_t i = 0; i < count; i++)
        hash = hash_bytes(hash, &quads[i], offsetof(fw_quad, occlusion) + 1);
    fw_mesher_destroy(mesher);
    return hash;
}

static uint64_t hash_mesh(uint64_t hash, const fw_mesh *mesh)
{
    static float positions[3 * 65536];
    const fw_mesh_info *info = fw_mesh_describe(mesh);
    const size_t map_bytes = (size_t)info->map_size * info->map_size * 4;
    fw_mesh_read(mesh, &(fw_mesh_arrays){.positions = positions});
    hash = hash_bytes(hash, info->quads, info->quad_count * sizeof *info->quads);
    hash = hash_bytes(hash, info->billboards, info->billboard_count * sizeof *info->billboards);
    hash = hash_bytes(hash, positions, info->vertex_count * sizeof(float[3]));
    return hash_bytes(hash_bytes(hash, info->color_map, map_bytes), info->normal_map, map_bytes);
}

/* Of everything that a renderer would get. Colours may change, so this one is not pinned. */
static uint64_t hash_view(const fw_world *world, uint32_t threads)
{
    const fw_view_desc desc = {.distance = 1500,
                               .quality = FW_QUALITY_LOW,
                               .workers = {.thread_count = threads, .no_threads = threads == 0}};
    const fw_camera camera = camera_at(-33, fw_world_height(world, -33, 5) + 20, 5, 70, -10);
    fw_view *view;
    const fw_changes *changes;
    const fw_frame *frame;
    if (fw_view_create(world, &desc, &view, NULL) || fw_view_load(view, &camera, &changes, NULL) ||
        fw_view_cull(view, &camera, NULL, &frame, NULL) ||
        !(frame->block_count || (frame->ground_count && frame->billboard_count)))
        exit(1);
    uint64_t hash = hash_bytes(1, frame->ground, frame->ground_count * sizeof *frame->ground);
    for (uint32_t i = 0; i < frame->instance_count; i++)
        hash = hash_bytes(hash, &frame->instances[i], offsetof(fw_instance, undergrowth));
    hash = hash_bytes(hash, frame->billboards, frame->billboard_count * sizeof *frame->billboards);
    hash = hash_bytes(hash, frame->blocks, frame->block_count * sizeof *frame->blocks);
    for (uint32_t i = 0; i < changes->added_count; i++)
        hash = hash_mesh(hash, changes->added[i]);
    fw_view_destroy(view);
    return hash;
}

static void check_world(const char *name, fw_world_desc desc, uint64_t fingerprint)
{
    uint64_t first_view = 0;
    for (int scalar = 0; scalar < 2; scalar++) {
        const char *how = scalar ? "portable" : "SIMD";
        desc.no_simd = scalar;
        fw_world *world;
        if (fw_world_create(&desc, &world, NULL) != FW_OK)
            exit(1);
        expect(name, how, fw_world_fingerprint(world), fingerprint);
        first_view = scalar ? first_view : hash_view(world, 0);
        expect(name, "a view with other threads or kernels", hash_view(world, scalar ? 1 : 8),
               first_view);
        fw_world_destroy(world);
    }
}

/* A change here parts clients from servers of another version. */
static void check_motion(const char *name, fw_world_desc desc, uint64_t movers, uint64_t bodies,
                         uint64_t props)
{
    for (int scalar = 0; scalar < 2; scalar++) {
        desc.no_simd = scalar;
        fw_world *world;
        fw_collider *collider;
        if (fw_world_create(&desc, &world, NULL) ||
            fw_collider_create(world, NULL, &collider, NULL))
            exit(1);
        expect(name, "movers", hash_wandering(world, collider, 10000, NULL, NULL), movers);
        expect(name, "bodies", hash_tumbling(world, collider), bodies);
        expect(name, "gaits and props", hash_among_props(world, collider, scalar), props);
        fw_collider_destroy(collider);
        fw_world_destroy(world);
    }
}

/* Two paths, and the steps of a mover that follows each. */
static void check_paths(const char *name, fw_world_desc desc, uint64_t pinned)
{
    for (int scalar = 0; scalar < 2; scalar++) {
        desc.no_simd = scalar;
        fw_world *world;
        fw_collider *collider;
        fw_path *path;
        if (fw_world_create(&desc, &world, NULL) ||
            fw_collider_create(world, NULL, &collider, NULL) ||
            fw_path_create(collider, &path, NULL))
            exit(1);
        uint64_t hash = 0;
        for (int n = 0; n < 2; n++) {
            fw_path_desc route = {
                .mover.swims = n, .goal = {90 - 200 * n, 0, 70}, .max_work = 50000};
            fw_mover mover;
            if (fw_mover_place(collider, &route.mover, 0, 0, &mover, NULL))
                exit(1);
            route.start = mover.position;
            route.goal.y = fw_world_height(world, route.goal.x, route.goal.z);
            if (fw_path_start(path, &route, NULL) || fw_path_search(path, NULL, NULL) ||
                fw_path_length(path) < 20)
                exit(1);
            for (fw_path_progress progress = FW_PROGRESS_MOVING; progress == FW_PROGRESS_MOVING;) {
                fw_mover_input input;
                if (fw_path_follow(path, &mover, 0.05, &input, &progress, NULL) ||
                    fw_mover_step(collider, &route.mover, &input, 0.05, &mover, NULL))
                    exit(1);
                hash = hash_bytes(hash, &mover.position, sizeof mover.position);
            }
        }
        expect(name, "paths", hash, pinned);
        fw_path_destroy(path);
        fw_collider_destroy(collider);
        fw_world_destroy(world);
    }
}

/* A channel into a generated coast, with a spring, lava and a heap of sand beside it. */
static void check_liquids(uint64_t pinned)
{
    static const struct {
        fw_block_box box;
        const char *block;
    } fills[] = {{{{-70, 0, -2}, {70, 40, 1}}, "air"},
                 {{{-2, -6, -70}, {1, 40, 70}}, "air"},
                 {{{20, 60, 9}, {20, 60, 9}}, "water"},
                 {{{-9, 30, 0}, {-8, 30, 0}}, "lava"},
                 {{{-3, 50, -33}, {3, 53, -30}}, "sand"}};
    enum { SIDE = 160, HEIGHT = 80 };
    static uint16_t blocks[SIDE * HEIGHT * SIDE];
    for (int scalar = 0; scalar < 2; scalar++) {
        fw_world_desc desc = rugged_blocks();
        desc.no_simd = scalar;
        fw_world *world;
        fw_sim *sim;
        if (fw_world_create(&desc, &world, NULL) || fw_sim_create(world, NULL, &sim, NULL))
            exit(1);
        for (size_t i = 0; i < sizeof fills / sizeof *fills; i++) {
            fw_edit edit = {FW_EDIT_FILL, .fill.box = fills[i].box};
            if (!fw_world_find_block(world, fills[i].block, &edit.fill.block) ||
                fw_world_edit(world, &edit, 1, NULL))
                exit(1);
        }
        for (int step = 0; step < 100; step++)
            if (fw_sim_step(sim, NULL))
                exit(1);
        if (fw_world_blocks(world, (fw_block_box){{-80, -10, -80}, {79, 69, 79}}, blocks, NULL))
            exit(1);
        uint64_t hash = fw_sim_statistics(sim).changes;
        for (size_t n = 0; n < sizeof blocks / sizeof *blocks; n++) {
            const fw_block_type *type = &fw_world_registry(world)->types[blocks[n]];
            const uint8_t state[] = {(uint8_t)type->base, type->fluid_level, type->fluid_falling};
            hash = hash_bytes(hash, state, sizeof state);
        }
        expect("liquids", scalar ? "portable" : "SIMD", hash, pinned);
        fw_sim_destroy(sim);
        fw_world_destroy(world);
    }
}

static bool hash_river(void *user, const fw_river *river)
{
    uint64_t *hash = user;
    const double sizes[] = {river->width, river->catchment};
    *hash = hash_bytes(*hash + river->id * 3 + river->into, sizes, sizeof sizes);
    *hash = hash_bytes(*hash, river->points, river->point_count * sizeof *river->points);
    return true;
}

typedef struct shore_walk {
    const fw_world *world;
    uint64_t hash;
} shore_walk;

static bool hash_mouth(void *user, const fw_river *river)
{
    shore_walk *walk = user;
    const fw_vec3 end = river->points[river->point_count - 1];
    for (int n = 0; n < 25 && !river->into; n++) {
        const int row = n / 5;
        const double height =
            fw_world_height(walk->world, end.x + 9 * (n % 5 - 2), end.z + 9 * (row - 2));
        walk->hash = hash_bytes(walk->hash, &height, sizeof height);
    }
    return true;
}

static bool hash_standing(void *user, const fw_tree *tree)
{
    uint64_t *hash = user;
    *hash = hash_bytes(*hash + tree->id, tree->species, strlen(tree->species));
    *hash = hash_bytes(*hash, &tree->position, sizeof tree->position);
    return true;
}

/* The ids of states, such as that of kelp in water, move when a built-in block is added. */
static uint64_t hash_block_names(uint64_t hash, const fw_world *world, const uint16_t *blocks,
                                 uint32_t count)
{
    for (uint32_t n = 0; n < count; n++) {
        if (n > 0 && blocks[n] == blocks[n - 1])
            continue;
        const char *name = fw_world_registry(world)->types[blocks[n]].full_name;
        hash = hash_bytes(hash_bytes(hash, &n, sizeof n), name, strlen(name));
    }
    return hash;
}

/* The rivers around a place, and all that lies at scattered places up to 40 km from it. */
static uint64_t hash_country(const fw_world *world, double x0, double z0)
{
    uint64_t hash = 1;
    const bool has_blocks = fw_world_description(world)->ground == FW_GROUND_BLOCKS;
    if (fw_world_rivers(world, (fw_region){x0 - 9000, z0 - 9000, x0 + 9000, z0 + 9000}, hash_river,
                        &hash, NULL) ||
        hash == 1)
        exit(1);
    for (int n = 0; n < 1200; n++) {
        const double x = x0 + n * 7919 % 80021 - 40000, z = z0 + n * 31 * 1109 % 80039 - 40000;
        const char *biome = fw_world_biome(world, x, z);
        fw_water water;
        if (!biome || fw_world_water(world, x, z, &water, NULL))
            exit(1);
        const double values[] = {fw_world_height(world, x, z), water.kind, water.depth};
        hash = hash_bytes(hash_bytes(hash, values, sizeof values), biome, strlen(biome));
        if (n % 30)
            continue;
        const fw_region plot = {x, z, x + 40, z + 40};
        static uint16_t blocks[16 * 16 * 200];
        const fw_block_place low = {(int32_t)x, (int32_t)values[0] - 180, (int32_t)z};
        if (fw_world_trees(world, plot, hash_standing, &hash, NULL) ||
            fw_world_undergrowth(world, plot, hash_standing, &hash, NULL) ||
            (has_blocks &&
             fw_world_blocks(world, (fw_block_box){low, {low.x + 15, low.y + 199, low.z + 15}},
                             blocks, NULL)))
            exit(1);
        if (has_blocks)
            hash = hash_block_names(hash, world, blocks, sizeof blocks / sizeof *blocks);
    }
    return hash;
}

/* Generator 2, on the continent at the origin and on one at the world's edge. */
static void check_continents(fw_ground ground, uint64_t fingerprint, uint64_t home, uint64_t far)
{
    for (int scalar = 0; scalar < 2; scalar++) {
        const fw_world_desc desc = {.seed = 5,
                                    .generator = 2,
                                    .ground = ground,
                                    .trees.density = 1,
                                    .blocks = {.caves = 1, .overhangs = 2, .plants = 0.2},
                                    .no_simd = scalar};
        const char *name = ground == FW_GROUND_BLOCKS ? "realm" : "continent";
        fw_world *world;
        if (fw_world_create(&desc, &world, NULL) != FW_OK)
            exit(1);
        expect(name, "fingerprint", fw_world_fingerprint(world), fingerprint);
        shore_walk shores = {world, hash_country(world, 0, 0)};
        if (fw_world_rivers(world, (fw_region){-110000, -6000, 110000, 6000}, hash_mouth, &shores,
                            NULL))
            exit(1);
        expect(name, "at the origin", shores.hash, home);
        expect(name, "far away", hash_country(world, 998170000, -997920000), far);
        fw_world_destroy(world);
    }
}

int main(void)
{
    fw_error error = {""};
    const fw_result tested = fw_self_test(NULL, &error);
    expect("fw_self_test", error.message, tested, FW_OK);
    expect("noise", "SIMD", hash_noise(false), 0x41ea3cdbfc78c880);
    expect("noise", "portable", hash_noise(true), 0x41ea3cdbfc78c880);
    expect("quads", "SIMD", hash_quads(false), hash_quads(true));
    check_world("mountains", wooded_mountains(), 0x31815e7789fde4f0);
    check_world("island", faceted_island(), 0x5485475ad20f30d9);
    check_world("heightmap", surveyed_land(), 0x6d0e6f1e85455374);
    check_world("blocks", rugged_blocks(), 0xa012384cddbe8e2f);
    fw_world_desc fractal = wooded_mountains();
    fractal.terrain = (fw_terrain_desc){FW_SHAPE_DIAMOND_SQUARE, .base = 400, .cliffs = 40};
    check_world("diamond-square", fractal, 0xba4079e8a05c3bbd);
    check_continents(FW_GROUND_SMOOTH, 0x4f1b45d29c519bad, 0x484521f229074d31, 0xb4bae837f970ae37);
    check_continents(FW_GROUND_BLOCKS, 0x65ee25155a405d49, 0x0f4fcef7071abde8, 0x6342229d7b4fcae6);
    check_motion("island", faceted_island(), 0x47eb76b5ba3fe8da, 0x61ed85f03dab6887,
                 0x5a85e5432df333b5u);
    check_motion("heightmap", surveyed_land(), 0x568c444ce311c3de, 0x9dab0b1377689a67,
                 0x0140ebf46d139d28u);
    check_motion("blocks", rugged_blocks(), 0xfa5a3e8496337483, 0xe19343ef3176c037,
                 0x5793866e1a4148c4u);
    check_paths("island", faceted_island(), 0x6a7665aa5be5e05e);
    check_paths("blocks", rugged_blocks(), 0x706727f626d245c3);
    check_liquids(0x403402fa203b7d91);
    printf("%d passed, %d failed\n", passed, failed);
    return failed > 0;
}
