/* The host's own terrain, allocator and job system. Farwood starts no thread here. */
#include <farwood/farwood.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A place must get the same height whatever the step between samples. */
static void dunes(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    (void)user;
    for (uint32_t j = 0; j < z->count; j++)
        for (uint32_t i = 0; i < x->count; i++)
            *out++ = (float)(12 * fabs(sin(fw_axis_at(x, i) / 90 + sin(fw_axis_at(z, j) / 140))));
}

/* With threads, this count would have to be atomic. */
static void *allocate(void *blocks, size_t size)
{
    void *block = malloc(size);
    *(long *)blocks += block != NULL;
    return block;
}

static void release(void *blocks, void *block)
{
    --*(long *)blocks;
    free(block);
}

typedef struct queue {
    struct {
        void (*run)(void *task);
        void *task;
    } jobs[1024];
    size_t count;
} queue;

static void run_all(queue *q)
{
    for (; q->count > 0; q->count--)
        q->jobs[q->count - 1].run(q->jobs[q->count - 1].task);
}

static void submit(void *user, void (*run)(void *task), void *task)
{
    queue *q = user;
    if (q->count == sizeof q->jobs / sizeof *q->jobs)
        run_all(q);
    q->jobs[q->count].run = run;
    q->jobs[q->count++].task = task;
}

int main(void)
{
    static queue jobs;
    long blocks = 0;
    const fw_world_desc desc = {.source = {dunes, .min_height = 0, .max_height = 12},
                                .allocator = {allocate, release, &blocks}};
    const fw_view_desc sight = {.distance = 4000, .workers = {.submit = submit, .user = &jobs}};
    const fw_camera camera = {.position = {0, 30, 0}};
    fw_error error;
    fw_world *world;
    fw_view *view = NULL;
    bool ok = fw_world_create(&desc, &world, &error) == FW_OK &&
              fw_view_create(world, &sight, &view, &error) == FW_OK;

    for (int frame = 1; ok && !fw_view_statistics(view).complete; frame++) {
        const fw_changes *changes;
        ok = fw_view_update(view, &camera, 0, &changes, &error) == FW_OK;
        printf("Frame %d: %u new meshes, in %ld blocks of memory.\n", frame, changes->added_count,
               blocks);
        run_all(&jobs); /* a game would hand the jobs to its own workers */
    }
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.message);
    fw_view_destroy(view);
    fw_world_destroy(world);
    return ok && blocks == 0 ? 0 : 1;
}
