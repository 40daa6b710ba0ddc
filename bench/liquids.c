/* Liquids and falling blocks in a hall beside the sea, against a plain queue of cells. */
#include "bench.h"
#include "plain_liquids.h"
#include "timings.h"

#include "common/clock.h"
#include "common/terminal.h"

#include <farwood/farwood.h>

#include <stdlib.h>

/* The sea lies west of x = 0. The hall starts a little east of it, and its roof is at sea level. */
enum { HALL_X = 8, SPRING_GAP = 16, SEA_DEPTH = 24, RESTING_STEPS = 1000000 };

typedef enum moving_kind { SPRINGS, FLOOD, SAND } moving_kind;

typedef struct hall_case {
    const char *name;
    moving_kind kind;
    int32_t width, height, length;
} hall_case;

static const hall_case halls[] = {{"springs", SPRINGS, 10 * SPRING_GAP, 2, 10 * SPRING_GAP},
                                  {"springs_x10", SPRINGS, 25 * SPRING_GAP, 2, 40 * SPRING_GAP},
                                  {"flood", FLOOD, 96, 16, 96},
                                  {"sand", SAND, 64, 20, 64}};

/* One run of a case, by Farwood or by the baseline. */
typedef struct hall_run {
    const hall_case *hall;
    fw_world *world;
    fw_sim *sim;
    plain_liquids *plain; /* the baseline's own cells */
    double ms, worst_ms;
    uint64_t steps, changes;
} hall_run;

static void coast(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    (void)user;
    for (uint32_t j = 0; j < z->count; j++)
        for (uint32_t i = 0; i < x->count; i++)
            *out++ = fw_axis_at(x, i) < 0 ? -SEA_DEPTH : 8;
}

static bool fill(const hall_run *r, fw_block_box box, const char *block, fw_error *error)
{
    fw_edit edit = {FW_EDIT_FILL, .fill.box = box, .no_undo = true};
    return !fw_world_parse_block(r->world, block, &edit.fill.block, error) &&
           !fw_world_edit(r->world, &edit, 1, error);
}

static fw_block_box hall_box(const hall_case *hall, int32_t margin)
{
    return (fw_block_box){
        {HALL_X - margin, -hall->height - margin, -margin},
        {HALL_X + hall->width - 1 + margin, margin - 1, hall->length - 1 + margin}};
}

static bool build_hall(hall_run *r, bool is_plain, fw_error *error)
{
    const fw_world_desc desc = {.ground = FW_GROUND_BLOCKS,
                                .sea_level = {true, 0},
                                .source = {coast, .min_height = -SEA_DEPTH, .max_height = 8},
                                .blocks.caves = 1};
    if (fw_world_create(&desc, &r->world, error) != FW_OK)
        return false;
    fw_block_box around = hall_box(r->hall, 3);
    around.low.x = -4;
    r->plain = is_plain ? plain_liquids_create(r->world, around) : NULL;
    around.low.x = 0;
    if (!fill(r, around, "stone", error) || !fill(r, hall_box(r->hall, 0), "air", error))
        return false;
    if (is_plain)
        plain_liquids_read(r->plain, r->world, false);
    return is_plain ||
           !fw_sim_create(r->world, &(fw_sim_desc){.budget = UINT32_MAX}, &r->sim, error);
}

static bool run_to_rest(hall_run *r, fw_error *error)
{
    if (r->plain)
        plain_liquids_read(r->plain, r->world, true);
    for (bool moves = true; moves; r->steps++) {
        const fw_edit *edits;
        uint32_t count = 0;
        const double start = clock_ms();
        if (r->plain)
            moves = plain_liquids_step(r->plain, false, &edits, &count);
        if (r->plain ? fw_world_edit(r->world, edits, count, error) : fw_sim_step(r->sim, error))
            return false;
        const double ms = clock_ms() - start;
        r->ms += ms;
        r->worst_ms = ms > r->worst_ms ? ms : r->worst_ms;
        r->changes = r->plain ? r->changes + count : fw_sim_statistics(r->sim).changes;
        moves = r->plain ? moves : !fw_sim_statistics(r->sim).at_rest;
    }
    return true;
}

static bool set_springs(const hall_run *r, const char *block, fw_error *error)
{
    for (int32_t z = SPRING_GAP / 2; z < r->hall->length; z += SPRING_GAP) {
        for (int32_t x = SPRING_GAP / 2; x < r->hall->width; x += SPRING_GAP) {
            const fw_block_place at = {HALL_X + x, -r->hall->height, z};
            if (!fill(r, (fw_block_box){at, at}, block, error))
                return false;
        }
    }
    return true;
}

/* Springs spread in phase 0, and drain in phase 1. */
static bool run_phase(hall_run *r, int phase, fw_error *error)
{
    fw_block_box box = hall_box(r->hall, 0);
    if (r->hall->kind == SPRINGS)
        return set_springs(r, phase ? "air" : "water", error) && run_to_rest(r, error);
    if (r->hall->kind == FLOOD)
        box = (fw_block_box){{0, -6, 40}, {HALL_X - 1, -3, 43}};
    else
        box.low.y = box.high.y - 3;
    return fill(r, box, r->hall->kind == FLOOD ? "air" : "sand", error) && run_to_rest(r, error);
}

static bool run_both(hall_run runs[2], fw_error *error)
{
    if (!build_hall(&runs[0], false, error) || !build_hall(&runs[1], true, error))
        return false;
    for (int phase = 0; phase < (runs->hall->kind == SPRINGS ? 2 : 1); phase++) {
        if (!run_phase(&runs[0], phase, error) || !run_phase(&runs[1], phase, error))
            return false;
        fw_block_place at;
        if (plain_liquids_compare(runs[1].plain, runs[0].world, &at) > 0)
            return REFUSE(error, "bench liquids: in %s, block %d,%d,%d differs from the baseline's",
                          runs->hall->name, at.x, at.y, at.z);
    }
    return true;
}

static double time_resting_step(fw_sim *sim)
{
    const double start = clock_ms();
    for (int i = 0; i < RESTING_STEPS; i++)
        (void)fw_sim_step(sim, NULL);
    return (clock_ms() - start) * 1e6 / RESTING_STEPS;
}

static void report_case(const hall_run runs[2], timings times[2], double resting_ns, cJSON *to)
{
    static const char *const names[] = {"farwood", "plain_queue"};
    cJSON_AddNumberToObject(to, "steps", (double)runs[0].steps);
    cJSON_AddNumberToObject(to, "changes", (double)runs[0].changes);
    cJSON *results = cJSON_AddObjectToObject(to, "results");
    for (int side = 0; side < 2; side++) {
        cJSON *result = cJSON_AddObjectToObject(results, names[side]);
        const double ms = timings_at(&times[side], 0.5);
        report_figure(result, "p50_ms", ms);
        report_figure(result, "ns_per_change", ms * 1e6 / (double)runs[side].changes);
        report_figure(result, "worst_step_ms", runs[side].worst_ms);
        if (side == 0)
            report_figure(result, "step_at_rest_ns", resting_ns);
    }
    report_figure(cJSON_AddObjectToObject(to, "speedup"), names[1],
                  timings_at(&times[1], 0.5) / timings_at(&times[0], 0.5));
}

static bool run_case(const hall_case *hall, uint32_t rounds, cJSON *cases, fw_error *error)
{
    timings times[2] = {0};
    bool ok = true;
    for (uint32_t round = 1; ok && round <= rounds; round++) {
        hall_run runs[2] = {{.hall = hall}, {.hall = hall}};
        ok = run_both(runs, error);
        show_progress(hall->name, (double)round / rounds);
        for (int side = 0; side < 2; side++)
            timings_add(&times[side], runs[side].ms);
        if (ok && round == rounds)
            report_case(runs, times, time_resting_step(runs[0].sim),
                        cJSON_AddObjectToObject(cases, hall->name));
        for (int side = 0; side < 2; side++) {
            fw_sim_destroy(runs[side].sim);
            plain_liquids_destroy(runs[side].plain);
            fw_world_destroy(runs[side].world);
        }
    }
    timings_free(&times[0]);
    timings_free(&times[1]);
    return ok;
}

/* The larger case of springs also stands for the whole scene. */
bool bench_liquids(const settings *options, uint32_t rounds, cJSON *report, fw_error *error)
{
    (void)options;
    cJSON *cases = cJSON_AddObjectToObject(report, "cases");
    for (size_t n = 0; n < COUNT(halls); n++)
        if (!run_case(&halls[n], rounds, cases, error))
            return false;
    const cJSON *most = cJSON_GetObjectItem(cases, "springs_x10");
    static const char *const keys[] = {"results", "speedup"};
    for (size_t i = 0; i < COUNT(keys); i++)
        cJSON_AddItemToObject(report, keys[i],
                              cJSON_Duplicate(cJSON_GetObjectItem(most, keys[i]), true));
    return true;
}
