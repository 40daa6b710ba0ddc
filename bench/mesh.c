/*
 * Meshes many distinct chunks. Each mesher reads a plain padded array, in the layout that suits it.
 */
#include "bench.h"
#include "timings.h"

#include "common/files.h"
#include "common/terminal.h"
#include "mesh/blocks/quads.h"
#include "world/blocks/registry.h"

#include <stdio.h>
#include <stdlib.h>

#define STBVOX_CONFIG_MODE 1
#define STB_VOXEL_RENDER_IMPLEMENTATION
#define STB_VOXEL_RENDER_STATIC
#include <stb_voxel_render.h>

/* Meshing one chunk again and again trains the branch predictor, and looks twice as fast. */
enum { VOLUMES = 16, CHUNKS = 8 * VOLUMES, P = FWI_PADDED };

/* Eight chunks and a border, so that a mesher with larger chunks can be given the same blocks. */
enum { SIDE = 2 * FWI_CHUNK + 2, VOLUME_BLOCKS = SIDE * SIDE * SIDE };

typedef enum shape { TERRAIN, CAVES, CHECKER, SHAPES } shape;
static const char *const names[SHAPES] = {"terrain", "caves", "checker"};

typedef struct chunk {
    uint16_t blocks[FWI_PADDED_BLOCKS];
    uint8_t columns[FWI_PADDED_BLOCKS], lighting[FWI_PADDED_BLOCKS]; /* stb's: upwards is fastest */
} chunk;

typedef struct scene {
    chunk chunks[CHUNKS];
    bool occlusion, simd;
    const fwi_registry *registry; /* of the built-in blocks, as in a view */
    fwi_mesh_scratch scratch;
    fwi_quad quads[FWI_MOST_QUADS];
    stbvox_mesh_maker maker;
    uint32_t vertices[4 * FWI_MOST_QUADS], faces[FWI_MOST_QUADS];
    uint64_t quad_counts[2];
} scene;

static uint32_t mesh_chunk(scene *s, const chunk *c)
{
    fwi_quad_groups groups;
    const fwi_mesh_job job = {c->blocks, s->registry->looks[0], s->registry->look_count,
                              .occlusion = s->occlusion};
    FWI_PICK_KERNEL(s->simd, fwi_quads_build)(&job, &s->scratch, s->quads, &groups);
    return groups.count;
}

static void run_farwood(void *data)
{
    scene *s = data;
    s->quad_counts[0] = 0;
    for (const chunk *c = s->chunks; c < s->chunks + CHUNKS; c++)
        s->quad_counts[0] += mesh_chunk(s, c);
}

static void run_stb(void *data)
{
    scene *s = data;
    s->quad_counts[1] = 0;
    for (chunk *c = s->chunks; c < s->chunks + CHUNKS; c++) {
        stbvox_input_description *input = stbvox_get_input_description(&s->maker);
        const size_t first = P * P + P + 1;
        input->blocktype = c->columns + first;
        input->lighting = s->occlusion ? c->lighting + first : NULL;
        stbvox_set_buffer(&s->maker, 0, 0, s->vertices, sizeof s->vertices);
        stbvox_set_buffer(&s->maker, 0, 1, s->faces, sizeof s->faces);
        stbvox_set_input_stride(&s->maker, P * P, P);
        stbvox_set_input_range(&s->maker, 0, 0, 0, FWI_CHUNK, FWI_CHUNK, FWI_CHUNK);
        stbvox_make_mesh(&s->maker);
        s->quad_counts[1] += (uint64_t)stbvox_get_quad_count(&s->maker, 0);
    }
}

/* Four octaves of height with four kinds of block, half solid; caves add two octaves in 3D. */
static const uint8_t *make_volume(shape kind, uint32_t number)
{
    static uint8_t blocks[VOLUME_BLOCKS];
    static float heights[SIDE * SIDE], caves[VOLUME_BLOCKS];
    const fw_axis across = {.step = 1, .first = 97 * (int64_t)number, .count = SIDE};
    const fw_axis up = {.step = 1, .count = SIDE};
    fw_noise_grid2(&(fw_noise){.frequency = 0.02, .octaves = 4}, &across, &across, heights);
    fw_noise_grid3(&(fw_noise){.seed = 1, .frequency = 0.06, .octaves = 2}, &across, &up, &across,
                   caves);
    for (uint32_t n = 0; n < VOLUME_BLOCKS; n++) {
        const uint32_t x = n % SIDE, y = n / SIDE % SIDE, z = n / (SIDE * SIDE);
        const float depth = 0.5f * SIDE + 40 * heights[z * SIDE + x] - (float)y;
        blocks[n] = depth < 0 ? 0 : depth < 1 ? 1 : depth < 4 ? 2 : depth < 12 ? 3 : 4;
        if (kind == CAVES && caves[n] > 0.04f)
            blocks[n] = 0;
        if (kind == CHECKER)
            blocks[n] = (x + y + z + number) & 1;
    }
    return blocks;
}

static void cut_volume(const uint8_t *volume, chunk out[8])
{
    for (uint32_t i = 0; i < 8; i++) {
        const uint8_t *corner = volume + ((i / 4 * SIDE + i / 2 % 2) * SIDE + i % 2) * FWI_CHUNK;
        for (uint32_t n = 0; n < FWI_PADDED_BLOCKS; n++) {
            const uint32_t x = n % P, y = n / P % P, z = n / (P * P);
            const uint8_t block = corner[(z * SIDE + y) * SIDE + x];
            out[i].blocks[n] = out[i].columns[(x * P + z) * P + y] = block;
            out[i].lighting[(x * P + z) * P + y] = block ? 0 : 255;
        }
    }
}

bool bench_mesh_dump(const char *folder, fw_error *error)
{
    for (shape kind = 0; kind < SHAPES; kind++) {
        char path[4096];
        if ((size_t)snprintf(path, sizeof path, "%s/%s.u8", folder, names[kind]) >= sizeof path)
            return REFUSE(error, "--dump: the folder's path is too long");
        make_folders_for(path);
        atomic_file file;
        if (!atomic_file_open(&file, path, error))
            return false;
        for (uint32_t i = 0; i < VOLUMES; i++)
            file.failed |= fwrite(make_volume(kind, i), VOLUME_BLOCKS, 1, file.file) != 1;
        if (!atomic_file_finish(&file, error))
            return false;
    }
    return true;
}

/* stb does not merge, so its quads are the faces that Farwood's must cover. */
static uint64_t covered_faces(scene *s)
{
    uint64_t faces = 0;
    for (const chunk *c = s->chunks; c < s->chunks + CHUNKS; c++)
        for (uint32_t n = mesh_chunk(s, c); n-- > 0;)
            faces += ((s->quads[n].shape >> 15 & 31) + 1) * ((s->quads[n].shape >> 20 & 31) + 1);
    return faces;
}

bool bench_mesh(const settings *options, uint32_t rounds, cJSON *report, fw_error *error)
{
    static const timed_case sides[2] = {{"farwood", run_farwood}, {"stb", run_stb}};
    fw_world *world;
    if (fw_world_create(&(fw_world_desc){.ground = FW_GROUND_BLOCKS}, &world, error) != FW_OK)
        return false;
    scene *s = must_allocate(sizeof *s);
    s->simd = !options->no_simd && fwi_cpu_has_simd();
    s->registry = fwi_registry_of(fw_world_registry(world));
    stbvox_init_mesh_maker(&s->maker);

    cJSON *cases = cJSON_AddObjectToObject(report, "cases");
    bool ok = true;
    for (int n = 0; ok && n < 2 * SHAPES; n++) {
        char name[32];
        s->occlusion = n >= SHAPES;
        (void)snprintf(name, sizeof name, "%s%s", names[n % SHAPES], s->occlusion ? "_ao" : "");
        show_progress("mesh", n / (2.0 * SHAPES));
        for (uint32_t i = 0; i < VOLUMES; i++)
            cut_volume(make_volume((shape)(n % SHAPES), i), &s->chunks[8 * i]);

        cJSON *result = cJSON_AddObjectToObject(cases, name);
        time_by_turns(sides, s, rounds, (double)CHUNKS * FWI_CHUNK_BLOCKS, result);
        for (int side = 0; side < 2; side++)
            cJSON_AddNumberToObject(
                cJSON_GetArrayItem(cJSON_GetObjectItem(result, "results"), side), "quads",
                (double)s->quad_counts[side]);
        ok = covered_faces(s) == s->quad_counts[1] ||
             REFUSE(error, "bench mesh: in %s, Farwood and stb find different faces", name);
    }
    show_progress("mesh", 1);
    free(s);
    fw_world_destroy(world);
    return ok;
}
