/* The public calls. A search's points are traced, then straightened, and then given to follow. */
#include "base/error.h"
#include "sim/paths/follower.h"
#include "sim/paths/search.h"
#include "sim/paths/straighten.h"

/* All that a path needs only while it searches. */
typedef struct path_job {
    fwi_path_search search;
    fwi_straightening line; /* without points until the search has ended */
    fwi_revisions began;
} path_job;

struct fw_path {
    fw_collider *collider;
    fw_path_status status;
    path_job *job;
    fwi_follower follower;
};

fw_result fw_path_create(fw_collider *collider, fw_path **out_path, fw_error *error)
{
    *out_path = NULL;
    if (!collider)
        return FWI_NULL_HANDLE(error, "the collider");
    *out_path = fwi_alloc_zeroed(&collider->allocator, sizeof **out_path);
    if (!*out_path)
        return FWI_NO_MEMORY(error, "a path");
    (*out_path)->collider = collider;
    return FW_OK;
}

static void end_path_job(fw_path *path)
{
    const fw_allocator allocator = path->collider->allocator;
    if (path->job) {
        fwi_search_free(&path->job->search, allocator);
        fwi_free(allocator, path->job->line.points);
    }
    fwi_free(allocator, path->job);
    path->job = NULL;
}

void fw_path_destroy(fw_path *path)
{
    if (!path)
        return;
    end_path_job(path);
    fwi_free(path->collider->allocator, path->follower.points);
    fwi_free(path->collider->allocator, path);
}

fw_result fw_path_start(fw_path *path, const fw_path_desc *desc, fw_error *error)
{
    if (!path || !desc)
        return FWI_NULL_HANDLE(error, path ? "a path's description" : "the path");
    fw_collider *c = path->collider;
    fwi_path_search search;
    const fw_result result = fwi_search_start(&search, c, desc, error);
    if (result != FW_OK)
        return result;
    path_job *job = fwi_alloc(&c->allocator, sizeof *job);
    if (!job)
        return FWI_NO_MEMORY(error, "a path");
    *job = (path_job){.search = search};
    end_path_job(path);
    path->job = job;
    path->status = FW_PATH_SEARCHING;
    return FW_OK;
}

static void trace_points(path_job *job, fw_collider *c)
{
    const size_t count = fwi_search_trace(&job->search, NULL), first = count > 0;
    fw_path_point *points = fwi_alloc(&c->allocator, count * sizeof *points);
    if (!points) {
        fwi_collider_lacks_memory(c);
        return;
    }
    job->line = (fwi_straightening){points, fwi_search_trace(&job->search, points), first, first};
    fwi_search_free(&job->search, c->allocator);
}

/* Returns the work that it did, with the sampling. */
static uint64_t advance_path_job(fw_path *path)
{
    fw_collider *c = path->collider;
    path_job *job = path->job;
    fwi_path_search *search = &job->search;
    const uint64_t before = fwi_search_work(search) + c->sampling_work;
    if (!search->begun)
        job->began = (fwi_revisions){c->revision, c->props_revision};
    if (search->status == FW_PATH_SEARCHING) {
        fwi_search_step(search);
    } else if (!job->line.points) {
        trace_points(job, c);
    } else if (job->line.next < job->line.count) {
        fwi_straighten_step(&job->line, &search->agent);
    } else if (fwi_follower_take(&path->follower, &search->agent, job->line.points, job->line.kept,
                                 job->began)) {
        path->status = search->status;
        end_path_job(path);
        return 0;
    } else {
        fwi_collider_lacks_memory(c);
    }
    return fwi_search_work(search) + c->sampling_work - before;
}

fw_result fw_path_search(fw_path *path, uint32_t *budget, fw_error *error)
{
    if (!path)
        return FWI_NULL_HANDLE(error, "the path");
    fw_collider *c = path->collider;
    fwi_collider_begin(c, error);
    while (path->job && c->result == FW_OK && (!budget || *budget > 0)) {
        const uint64_t work = advance_path_job(path);
        if (budget)
            *budget = work < *budget ? *budget - (uint32_t)work : 0;
    }
    return c->result;
}

fw_path_status fw_path_state(const fw_path *path)
{
    return path ? path->status : FW_PATH_NONE;
}

const fw_path_point *fw_path_points(const fw_path *path, size_t *out_count)
{
    *out_count = path ? path->follower.count - path->follower.is_lone : 0;
    return *out_count ? path->follower.points : NULL;
}

double fw_path_length(const fw_path *path)
{
    size_t count;
    const fw_path_point *points = fw_path_points(path, &count);
    double length = 0;
    for (size_t n = 1; n < count; n++)
        length += fwi_distance(points[n - 1].position, points[n].position);
    return length;
}

fw_result fw_path_follow(fw_path *path, const fw_mover *mover, double seconds,
                         fw_mover_input *out_input, fw_path_progress *out_progress, fw_error *error)
{
    *out_input = (fw_mover_input){0};
    *out_progress = path ? path->follower.progress : FW_PROGRESS_IDLE;
    if (!path || !mover)
        return FWI_NULL_HANDLE(error, path ? "the mover" : "the path");
    fw_result result = fwi_check_seconds(seconds, error);
    if (result == FW_OK)
        result = fwi_check_motion("a mover", mover->position, mover->velocity, error);
    if (result != FW_OK || seconds == 0)
        return result;
    fwi_collider_begin(path->collider, error);
    const fw_mover_input input = fwi_follower_step(&path->follower, mover, seconds);
    if (path->collider->result == FW_OK)
        *out_input = input;
    *out_progress = path->follower.progress;
    return path->collider->result;
}
