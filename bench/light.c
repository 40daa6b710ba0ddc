/*
 * Lights a volume of whole chunks from its blocks. The queue floods it all at once, so unlike
 * Farwood it does no cell twice. For both, the sky is above the volume and rock is around it.
 */
#include "bench.h"
#include "timings.h"

#include "base/hash.h"
#include "common/terminal.h"
#include "light/solver.h"

#include <math.h>

enum {
    ACROSS = 5, /* chunks */
    UP = 4,
    CHUNKS = ACROSS * ACROSS * UP,
    WIDTH = ACROSS * FWI_CHUNK + 2, /* the queue's arrays have a border of rock */
    HEIGHT = UP * FWI_CHUNK + 2,
    CELLS = WIDTH * HEIGHT * WIDTH,
    LIGHTS_IN_A_CHUNK = 4
};

typedef struct scene {
    const fw_world *world;
    bool is_out_of_memory;

    uint16_t chunks[CHUNKS][FWI_PADDED_BLOCKS];
    const fwi_shared_optics *optics[CHUNKS];
    uint16_t levels[CHUNKS][FWI_CHUNK_ROWS][FWI_CHUNK];
    fwi_light_solver solver;

    uint16_t blocks[CELLS];
    uint8_t losses[FW_NO_BLOCK], emits[FW_NO_BLOCK]; /* by block */
    uint8_t plain[FWI_LIGHT_CHANNELS][CELLS];
    uint32_t queue[CELLS], lights[CELLS];
} scene;

static uint32_t cell_at(int64_t x, int64_t y, int64_t z)
{
    return (uint32_t)(((z + 1) * HEIGHT + y + 1) * WIDTH + x + 1);
}

static size_t chunk_at(int64_t x, int64_t y, int64_t z)
{
    return (size_t)((z * ACROSS + x) * UP + y);
}

static const fwi_cells all_chunks = {{0, 0, 0}, {ACROSS, UP, ACROSS}, 0};

static void gather(scene *s, const fwi_cells *target)
{
    fwi_region *region = &s->solver.region;
    fwi_region_begin(region, target);
    const fwi_cells near =
        fwi_cells_common(fwi_cells_coarser(region->cells, FWI_CHUNK_SHIFT), &all_chunks);
    for (int64_t z = near.low[2]; z < near.high[2]; z++) {
        for (int64_t x = near.low[0]; x < near.high[0]; x++) {
            uint32_t open[FWI_CHUNK];
            memset(open, 0xff, sizeof open);
            for (int64_t y = UP; y >= near.low[1]; y--) {
                static const fwi_optics air = {.all_clear = UINT32_MAX};
                const fwi_optics *optics = y < UP ? &s->optics[chunk_at(x, y, z)]->optics : &air;
                fwi_sky_fall_through(optics, y, region->cells.high[1] - 1, open);
                if (y * FWI_CHUNK < region->cells.high[1])
                    s->is_out_of_memory |= !fwi_region_add_chunk(
                        region, s->world, (fwi_chunk_key){x, y, z, 0}, optics);
            }
            fwi_region_add_sky(region, (fwi_chunk_key){x, 0, z, 0}, open);
        }
    }
}

static void run_farwood(void *data)
{
    scene *s = data;
    fwi_light_solver *solver = &s->solver;
    for (size_t n = 0; n < CHUNKS; n++) {
        FWI_PICK_KERNEL(s->world->simd, fwi_optics_read)
        (s->world, 0, s->chunks[n], &solver->optics);
        fwi_derived_release(s->world->derived, s->optics[n]);
        s->optics[n] = fwi_optics_pack(s->world, (fwi_derived_key){0}, &solver->optics);
        s->is_out_of_memory |= !s->optics[n];
    }
    FWI_EACH_CELL(all_chunks)
    {
        if (s->is_out_of_memory)
            return;
        const fwi_cells target = fwi_chunk_cells(x, y, z, 0, 0);
        gather(s, &target);
        s->is_out_of_memory |= !FWI_PICK_KERNEL(s->world->simd, fwi_flood_run)(
            &solver->region, &s->world->desc->allocator, &solver->flood, &solver->volume);
        for (size_t row = 0; row < FWI_CHUNK_ROWS; row++)
            memcpy(s->levels[chunk_at(x, y, z)][row],
                   solver->volume.levels[row / FWI_CHUNK * FWI_PADDED + row % FWI_CHUNK],
                   sizeof **s->levels);
    }
}

/* The queue is a ring, which is far longer than it ever gets. */
static void flood(scene *s, uint8_t *light, uint32_t tail)
{
    static const int32_t steps[6] = {-1, 1, -WIDTH, WIDTH, -WIDTH * HEIGHT, WIDTH * HEIGHT};
    for (uint32_t head = 0; head != tail; head = head + 1 < CELLS ? head + 1 : 0) {
        const uint32_t cell = s->queue[head];
        for (size_t i = 0; i < COUNT(steps); i++) {
            const uint32_t next = cell + (uint32_t)steps[i];
            const int level = light[cell] - s->losses[s->blocks[next]];
            if (level <= light[next])
                continue;
            light[next] = (uint8_t)level;
            s->queue[tail] = next;
            tail = tail + 1 < CELLS ? tail + 1 : 0;
        }
    }
}

static void run_queue(void *data)
{
    scene *s = data;
    memset(s->plain, 0, sizeof s->plain);
    uint32_t tail = 0, light_count = 0;
    for (int64_t z = 0; z < WIDTH - 2; z++) {
        for (int64_t x = 0; x < WIDTH - 2; x++) {
            for (uint32_t cell = cell_at(x, HEIGHT - 3, z); s->losses[s->blocks[cell]] == 1;
                 cell -= WIDTH) {
                s->plain[0][cell] = FW_MAX_LIGHT;
                s->queue[tail++] = cell;
            }
        }
    }
    flood(s, s->plain[0], tail);
    for (uint32_t cell = 0; cell < CELLS; cell++)
        if (s->emits[s->blocks[cell]])
            s->lights[light_count++] = cell;
    const fw_block_type *types = fw_world_registry(s->world)->types;
    for (size_t k = 0; k < 3; k++) {
        for (uint32_t i = 0; i < light_count; i++) {
            s->plain[1 + k][s->lights[i]] = types[s->blocks[s->lights[i]]].light[k];
            s->queue[i] = s->lights[i];
        }
        flood(s, s->plain[1 + k], light_count);
    }
}

static bool agree(const scene *s)
{
    const fwi_cells cells = {{0, 0, 0}, {WIDTH - 2, HEIGHT - 2, WIDTH - 2}, 0};
    FWI_EACH_CELL(cells)
    {
        const uint16_t light = s->levels[chunk_at(x / FWI_CHUNK, y / FWI_CHUNK, z / FWI_CHUNK)]
                                        [z % FWI_CHUNK * FWI_CHUNK + y % FWI_CHUNK][x % FWI_CHUNK];
        for (unsigned k = 0; k < FWI_LIGHT_CHANNELS; k++)
            if (fwi_light_level(light, k) != s->plain[k][cell_at(x, y, z)])
                return false;
    }
    return true;
}

/* The land under the spawn, from just above its highest tree down. Its top layer is all air. */
static bool read_land(scene *s, fw_error *error)
{
    const fw_vec3 spawn = fw_world_spawn(s->world).position;
    fw_block_box box = {{(int32_t)spawn.x, 0, (int32_t)spawn.z}, {0}};
    double top = 0;
    for (int32_t n = 0; n < WIDTH * WIDTH; n += 7)
        top = fmax(top, fw_world_height(s->world, box.low.x + n % WIDTH,
                                        box.low.z + (int32_t)(n / WIDTH)));
    box.high = (fw_block_place){box.low.x + WIDTH - 1, (int32_t)top + 20, box.low.z + WIDTH - 1};
    box.low.y = box.high.y - HEIGHT + 1;
    uint16_t stone;
    if (fw_world_blocks(s->world, box, s->blocks, error) != FW_OK ||
        fw_world_parse_block(s->world, "stone", &stone, error) != FW_OK)
        return false;
    for (uint32_t n = 0; n < CELLS; n++) {
        const uint32_t x = n % WIDTH, y = n / WIDTH % HEIGHT, z = n / (WIDTH * HEIGHT);
        if (x % (WIDTH - 1) == 0 || y % (HEIGHT - 1) == 0 || z % (WIDTH - 1) == 0)
            s->blocks[n] = stone;
        else if (y == HEIGHT - 2)
            s->blocks[n] = FW_AIR;
    }
    const fw_registry *registry = fw_world_registry(s->world);
    for (uint32_t id = 0; id < registry->type_count; id++) {
        s->losses[id] = (uint8_t)(1 + registry->types[id].absorption);
        s->emits[id] = fwi_light_of_color(registry->types[id].light) != 0;
    }
    return true;
}

/* On any floor, outdoors or in a cave. */
static bool place_torches(scene *s, fw_error *error)
{
    uint16_t torch;
    if (fw_world_parse_block(s->world, "torch", &torch, error) != FW_OK)
        return false;
    for (uint64_t n = 0, placed = 0; placed < CHUNKS * LIGHTS_IN_A_CHUNK && n < CELLS; n++) {
        const uint64_t cell = (uint64_t)WIDTH + fwi_mix(n) % (CELLS - WIDTH);
        if (s->blocks[cell] == FW_AIR && s->losses[s->blocks[cell - WIDTH]] > FW_MAX_LIGHT) {
            s->blocks[cell] = torch;
            placed++;
        }
    }
    return true;
}

/* Every second torch becomes a lamp, so that each colour needs a flood of its own. */
static bool mix_colors(scene *s, fw_error *error)
{
    static const char *const names[] = {"red_lamp", "green_lamp", "blue_lamp"};
    for (uint32_t cell = 0, count = 0; cell < CELLS; cell++)
        if (s->emits[s->blocks[cell]] && count++ % 2 &&
            fw_world_parse_block(s->world, names[count % COUNT(names)], &s->blocks[cell], error) !=
                FW_OK)
            return false;
    return true;
}

static void cut_chunks(scene *s)
{
    FWI_EACH_CELL(all_chunks)
    {
        for (int64_t row = 0; row < FWI_PADDED_ROWS; row++)
            memcpy(&s->chunks[chunk_at(x, y, z)][row * FWI_PADDED],
                   &s->blocks[cell_at(x * FWI_CHUNK - 1, y * FWI_CHUNK + row % FWI_PADDED - 1,
                                      z * FWI_CHUNK + row / FWI_PADDED - 1)],
                   FWI_PADDED * sizeof *s->blocks);
    }
}

static bool time_case(scene *s, const char *name, uint32_t rounds, cJSON *to, fw_error *error)
{
    static const timed_case sides[2] = {{"farwood", run_farwood}, {"queue", run_queue}};
    cut_chunks(s);
    time_by_turns(sides, s, rounds, (double)CHUNKS * FWI_CHUNK_BLOCKS, to);
    if (s->is_out_of_memory)
        return REFUSE(error, "bench light: out of memory");
    return agree(s) || REFUSE(error, "bench light: %s, Farwood and the queue differ", name);
}

bool bench_light(const settings *options, uint32_t rounds, cJSON *report, fw_error *error)
{
    fw_world *world;
    fw_view_desc view;
    if (!bench_open_blocks(options, &world, &view, error))
        return false;
    scene *s = must_allocate(sizeof *s);
    s->world = world;
    cJSON_AddNumberToObject(report, "chunks", CHUNKS);
    cJSON *cases = cJSON_AddObjectToObject(report, "cases");
    const bool ok =
        read_land(s, error) &&
        time_case(s, "under the sky", rounds, cJSON_AddObjectToObject(cases, "sky_alone"), error) &&
        place_torches(s, error) && time_case(s, "with torches", rounds, report, error) &&
        mix_colors(s, error) &&
        time_case(s, "with mixed colours", rounds, cJSON_AddObjectToObject(cases, "mixed_colors"),
                  error);
    for (size_t n = 0; n < CHUNKS; n++)
        fwi_derived_release(world->derived, s->optics[n]);
    fwi_light_solver_trim(&s->solver, &world->desc->allocator);
    free(s);
    fw_world_destroy(world);
    return ok;
}
