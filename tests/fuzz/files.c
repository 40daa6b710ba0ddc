/* The targets that read files. */
#include "fuzz.h"

#include <farwood/model_files.h>

#include <stdio.h>

static bool read_heights(const char *path, const char *const *overrides, uint32_t count)
{
    const fw_load_desc load = {overrides, count, .allocator = fuzz_allocator()};
    fw_heightmap_file *file;
    fw_error error = {""};
    if (!accepted(fw_heightmap_file_load(path, &load, &file, &error), &error))
        return false;
    assert_true(file->min_height <= file->max_height && file->map.cell_x > 0 &&
                file->map.cell_z > 0);
    fw_world *world;
    if (accepted(
            fw_world_create(&(fw_world_desc){.heightmap = file->map, .allocator = load.allocator},
                            &world, &error),
            &error)) {
        question(world);
        assert_near(fw_world_height(world, 0, 0), (file->min_height + file->max_height) / 2,
                    (file->max_height - file->min_height) / 2 + 0.01);
    }
    fw_world_destroy(world);
    fw_heightmap_file_destroy(file);
    return true;
}

/* A name of 8 bytes, how many bytes the tile lacks, and samples to repeat. */
static bool run_hgt(const uint8_t *bytes, size_t size)
{
    static uint8_t tile[2 * 1201 * 1201];
    if (size < 10)
        return false;
    char name[] = "12345678.hgt";
    for (int i = 0; i < 8; i++)
        name[i] = (char)(bytes[i] && bytes[i] != '/' ? bytes[i] : '_');
    for (size_t done = 0, length = size - 9; done < sizeof tile; done += length)
        memcpy(tile + done, bytes + 9, length < sizeof tile - done ? length : sizeof tile - done);
    write_bytes(name, tile, sizeof tile - (bytes[8] > 200 ? bytes[8] : 0));
    const bool taken = read_heights(name, NULL, 0);
    assert_int_equal(remove(name), 0);
    return taken;
}

static void seed_hgt(seed_sink add)
{
    add("N44W072_\0\0\1\2\3\377\377", 15);
    add("_s03e120\0\200\0\0\11\0\12\0\13", 17);
}

/* A byte for the width, one for the other keys, and the file. */
static bool run_raw(const uint8_t *bytes, size_t size)
{
    if (size < 2)
        return false;
    char width[32];
    (void)snprintf(width, sizeof width, "heightmap.width=%u", bytes[0]);
    const char *keys[] = {bytes[1] & 1 ? "heightmap.byte_order=big" : "world.seed=1",
                          bytes[1] & 2 ? "heightmap.height_range=-9000,9000" : "world.seed=1",
                          bytes[1] & 4 ? "heightmap.cell_size=0.01,900" : "world.seed=1", width};
    write_bytes("f.raw", bytes + 2, size - 2);
    return read_heights("f.raw", keys, bytes[0] ? 4 : 3);
}

static void seed_raw(seed_sink add)
{
    add("\0\0abcdefghijklmnopqr", 20);
    add("\2\7abcdefghijklmnop", 18);
}

static bool run_vox(const uint8_t *bytes, size_t size)
{
    write_bytes("f.vox", bytes, size);
    fw_vox_file *file;
    fw_error error = {""};
    if (!accepted(fw_vox_file_load("f.vox", &(fw_load_desc){.allocator = fuzz_allocator()}, &file,
                                   &error),
                  &error))
        return false;
    const fw_voxels *all = &file->voxels;
    for (const fw_voxel *v = all->voxels; v < all->voxels + all->count; v++)
        assert_true((uint32_t)v->x < all->size[0] && (uint32_t)v->y < all->size[1] &&
                    (uint32_t)v->z < all->size[2]);
    fw_vox_file_destroy(file);
    return true;
}

#define WORD(low) low "\0\0\0"
#define CHUNK(name, size, rest) name WORD(size) WORD("\0") rest
#define NONE "\377\377\377\377"
#define MODEL                                                                                      \
    CHUNK("SIZE", "\14", WORD("\4") WORD("\4") WORD("\4"))                                         \
    CHUNK("XYZI", "\14", WORD("\2") "\0\1\2\3\3\3\3\11")

static void seed_vox(seed_sink add)
{
    static const char plain[] = "VOX " WORD("\226") "MAIN" WORD("\0") WORD("\60") MODEL;
    /* clang-format off */
    static const char scene[] = "VOX " WORD("\310") "MAIN" WORD("\0") "\5\1\0\0" MODEL
        CHUNK("nTRN", "\34", WORD("\0") WORD("\0") WORD("\1") NONE NONE WORD("\1") WORD("\0"))
        CHUNK("nGRP", "\24", WORD("\1") WORD("\0") WORD("\2") WORD("\2") WORD("\2"))
        CHUNK("nTRN", "\70", WORD("\2") WORD("\0") WORD("\3") NONE WORD("\0") WORD("\1") WORD("\2")
              WORD("\2") "_t" WORD("\6") "1 -2 3" WORD("\2") "_r" WORD("\2") "17")
        CHUNK("nSHP", "\24", WORD("\3") WORD("\0") WORD("\1") WORD("\0") WORD("\0"))
        CHUNK("LAYR", "\35", WORD("\0") WORD("\1") WORD("\7") "_hidden" WORD("\2") "0 " NONE);
    /* clang-format on */
    add(plain, sizeof plain - 1);
    add(scene, sizeof scene - 1);

    /* Two cells, in a zlib stream that stores them as they are. */
    static const char compressed[] = "VOX " WORD("\226") "MAIN" WORD("\0") WORD("\45")
        CHUNK("TDCZ", "\31", WORD("\2") WORD("\1") WORD("\1") "\170\1\1\2\0\375\377\1\2\0\6\0\4");
    add(compressed, sizeof compressed - 1);
}

static bool load_and_question(const char *source, const char *const *overrides, uint32_t count)
{
    const fw_load_desc load = {overrides, count, .allocator = fuzz_allocator()};
    fw_world_file *file;
    fw_world *world = NULL;
    fw_error error = {""};
    const bool taken = accepted(fw_world_file_load(source, &load, &file, &error), &error) &&
                       accepted(fw_world_create(&file->world, &world, &error), &error);
    if (taken)
        question(world);
    fw_world_destroy(world);
    fw_world_file_destroy(file);
    return taken;
}

static bool run_csv(const uint8_t *bytes, size_t size)
{
    write_bytes("f.csv", bytes, size);
    return load_and_question("island", SET("trees.list=f.csv", "trees.species=oak"), 2);
}

static void seed_csv(seed_sink add)
{
    seed_text(add, "x,z,species,yaw,scale,y\n1.5,-4,oak,90,1.2,\n3,2e0,\"oak\",,NA,12\n");
    seed_text(
        add,
        "\357\273\277Plot 7\r\n\r\nZ (m);Note;X [m]\r\n1.234,5;\"a;\"\"b\r\n\";0,5\r\n# c\r\n");
    add("\377\376x\0\t\0z\0\n\0001\0\t\0002\0", 16);
}

static bool run_world(const uint8_t *bytes, size_t size)
{
    write_bytes("f.ini", bytes, size);
    return load_and_question("f.ini", NULL, 0);
}

static void seed_world(seed_sink add)
{
    seed_text(add, "[world]\npreset = none\nseed = 5 ; five\nsize = 900\nsea_level = -2.5e0\n"
                   "[terrain]\nshape = \"Hills\"\nisland = yes\noctaves = 3\ncell_size = 4\n"
                   "amplitude = 30\nwavelength = 90\ncliffs = 3\nsnow_line = none\n"
                   "[materials]\nsand = #102030\nrock = 1,2,3\n[view]\nquality = low\n");
    seed_text(add, "\357\273\277world.preset = none\r\n[trees]\r\ndensity = 1\r\nspacing = 5\r\n"
                   "height = 7\r\nspecies = rock\r\n[species.rock]\r\nspacing = 3\r\n"
                   "max_scale = 2\r\nlowest = -9\r\n[site.camp]\r\nspacing = 200\r\nradius = 9\r\n"
                   "centre = rock\r\nring = rock\r\n");
    seed_text(add, "[world]\npreset = none\nground = blocks\n[blocks]\ncaves = 1\noverhangs = 4\n"
                   "plants = 0.5\nbiome_size = 300\n[block.ice]\nlook = translucent\n"
                   "color = 1,2,250,77\nsolid = off\n");
    seed_text(add, "[world]\npreset = none\ngenerator = 2\n[material.moss]\ncolor = #204010\n"
                   "cover = 0.5\ntexture = none\n[biome heath]\ntemperature = 4\nrain = 900\n"
                   "species = birch 2, pine\n[ore.flint]\nblock = gravel\nshare = 0\n"
                   "[land]\nbiomes = heath\nores = none\n");
}

const fuzz_target hgt_target = {"hgt", run_hgt, seed_hgt, 3},
                  raw_target = {"raw", run_raw, seed_raw, 200},
                  vox_target = {"vox", run_vox, seed_vox, 1000},
                  csv_target = {"csv", run_csv, seed_csv, 150},
                  world_target = {"world", run_world, seed_world, 150};
