/* Generates and meshes a cube of full-detail chunks around the spawn, with a view's own jobs. */
#include "bench.h"
#include "timings.h"

#include "base/hash.h"
#include "common/clock.h"
#include "common/terminal.h"
#include "view/layers/blocks/chunks.h"

enum { SIDE = 11, CHUNKS = SIDE * SIDE * SIDE, SETUPS = 4 };

static const struct {
    const char *name;
    uint32_t workers;
} setups[SETUPS] = {{"farwood", 2}, {"one_worker", 1}, {"no_workers", 0}, {"sixteen_workers", 16}};

typedef struct task {
    fwi_job job; /* first, so that a pointer to it can be cast to its task */
    const fwi_layer *layer;
    fwi_node_key key;
    fwi_piece piece;
    bool built;
} task;

typedef struct totals {
    uint64_t quads, hash;
    uint32_t meshed; /* chunks with any quads */
} totals;

typedef struct scene {
    fw_world *world;
    fw_view_desc view;
    task tasks[CHUNKS];
    fwi_job *list[CHUNKS];
    fwi_jobs *jobs[SETUPS];
    timings times[SETUPS];
    totals harvests[SETUPS];
} scene;

static void build(fwi_job *job)
{
    task *t = (task *)job;
    t->built = t->layer->build(t->layer->context, t->key, NULL, &t->piece);
}

/* The queue's size is limited, so the jobs run in waves, as they do in fw_view_load(). */
static void run_jobs(scene *s, int setup)
{
    fwi_jobs *jobs = s->jobs[setup];
    for (uint32_t first = 0; first < CHUNKS; first += FWI_QUEUE_SIZE) {
        const uint32_t count = fwi_minu(CHUNKS - first, FWI_QUEUE_SIZE);
        fwi_jobs_publish(jobs, s->list + first, count);
        while (setups[setup].workers == 0 && fwi_jobs_run_one(jobs))
            continue;
        for (uint32_t n = count; n-- > 0;)
            fwi_jobs_wait(jobs, s->list[first + n]);
        fwi_jobs_withdraw(jobs);
    }
}

static uint64_t hash_quad(uint64_t hash, const fw_quad *q)
{
    for (int k = 0; k < 3; k++)
        hash = fwi_hash(hash, (uint64_t)q->position[k] << 8 | q->size[k]);
    return fwi_hash(hash, (uint64_t)q->block << 32 | (uint64_t)q->dimness << 16 |
                              (uint64_t)q->occlusion << 8 | q->face);
}

/* Frees the pieces. False if one ran out of memory. */
static bool gather(scene *s, totals *out)
{
    const fw_allocator *allocator = &fw_world_description(s->world)->allocator;
    bool built = true;
    *out = (totals){0};
    for (task *t = s->tasks; t < s->tasks + CHUNKS; t++) {
        built &= t->built;
        if (!t->built)
            continue;
        out->meshed += t->piece.mesh != NULL;
        for (const fw_mesh *mesh = t->piece.mesh; mesh; mesh = mesh->next) {
            out->quads += mesh->info.quad_count;
            for (uint32_t n = 0; n < mesh->info.quad_count; n++)
                out->hash = hash_quad(out->hash, &mesh->info.quads[n]);
        }
        fwi_free(*allocator, t->piece.data);
        fwi_mesh_destroy(allocator, t->piece.mesh);
    }
    return built;
}

static bool run_round(scene *s, int setup, fw_vec3 centre, bool measured, fw_error *error)
{
    fwi_chunks chunks;
    fwi_chunks_init(&chunks, s->world, &s->view);
    const fwi_node_key first = {fwi_floor(centre.x / FWI_CHUNK) - SIDE / 2,
                                fwi_floor((centre.y - chunks.layer.base_y) / FWI_CHUNK) - SIDE / 2,
                                fwi_floor(centre.z / FWI_CHUNK) - SIDE / 2, 0};
    for (int n = 0; n < CHUNKS; n++) {
        const fwi_node_key key = {first.x + n / SIDE % SIDE, first.y + n % SIDE,
                                  first.z + n / (SIDE * SIDE), 0};
        s->tasks[n] = (task){.job.run = build, .layer = &chunks.layer, .key = key};
        s->list[n] = &s->tasks[n].job;
    }
    const double start = clock_ms();
    run_jobs(s, setup);
    if (measured)
        timings_add(&s->times[setup], clock_ms() - start);
    fwi_chunks_destroy(&chunks, &fw_world_description(s->world)->allocator);

    if (!gather(s, &s->harvests[setup]))
        return REFUSE(error, "bench chunks: out of memory");
    return s->harvests[setup].hash == s->harvests[0].hash ||
           REFUSE(error, "bench chunks: %s and %s give different quads", setups[0].name,
                  setups[setup].name);
}

static void report_setups(scene *s, cJSON *report)
{
    cJSON_AddNumberToObject(report, "chunks", CHUNKS);
    cJSON_AddNumberToObject(report, "chunks_with_quads", s->harvests[0].meshed);
    cJSON *results = cJSON_AddObjectToObject(report, "results");
    cJSON *speedup = cJSON_AddObjectToObject(report, "speedup");
    for (int setup = 0; setup < SETUPS; setup++) {
        const double median = timings_at(&s->times[setup], 0.5);
        cJSON *result = cJSON_AddObjectToObject(results, setups[setup].name);
        report_figure(result, "p50_ms", median);
        report_figure(result, "us_each", median * 1e3 / CHUNKS);
        cJSON_AddNumberToObject(result, "quads", (double)s->harvests[setup].quads);
        if (setup > 0)
            report_figure(speedup, setups[setup].name, median / timings_at(&s->times[0], 0.5));
    }
}

static bool run_rounds(scene *s, uint32_t rounds, fw_error *error)
{
    fw_vec3 centre = fw_world_spawn(s->world).position;
    centre.y = fw_world_height(s->world, centre.x, centre.z);
    bool ok = true;
    for (int setup = 0; ok && setup < SETUPS; setup++) {
        const fw_workers workers = {.thread_count = setups[setup].workers,
                                    .no_threads = setups[setup].workers == 0};
        ok = fwi_jobs_create(&workers, &(fw_allocator){0}, &s->jobs[setup], error) == FW_OK;
    }
    for (uint32_t round = 0; ok && round <= rounds; round++) { /* the first faults its pages in */
        show_progress("chunks", round / (rounds + 1.0));
        for (int setup = 0; ok && setup < SETUPS; setup++)
            ok = run_round(s, setup, centre, round > 0, error);
    }
    show_progress("chunks", 1);
    return ok;
}

bool bench_chunks(const settings *options, uint32_t rounds, cJSON *report, fw_error *error)
{
    scene *s = must_allocate(sizeof *s);
    const bool ok =
        bench_open_blocks(options, &s->world, &s->view, error) && run_rounds(s, rounds, error);
    if (ok)
        report_setups(s, report);
    for (int setup = 0; setup < SETUPS; setup++) {
        fwi_jobs_destroy(s->jobs[setup]);
        timings_free(&s->times[setup]);
    }
    fw_world_destroy(s->world);
    free(s);
    return ok;
}
