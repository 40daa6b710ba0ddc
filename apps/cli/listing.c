#include "listing.h"

#include "common/errors.h"
#include "common/terminal.h"

#include <farwood/geography.h>

#include <math.h>

enum { MOST_LISTED = 2000000 };

/* The sample that shows a region to be far too full: see is_surely_too_full(). */
enum { PLOTS = 4096, MOST_PER_PLOT = 128, WORTH_SAMPLING = 10000 };

/* One pass over a region, which counts and may print. */
typedef struct pass {
    const fw_world *world;
    fw_region region;
    uint64_t count, stop_at;
    report_list *list; /* NULL to count only */
    bool shows_progress;
} pass;

typedef struct subject {
    const char *key, *advice;
    fw_result (*run)(pass *p, fw_error *error);
} subject;

static bool take_tree(void *user, const fw_tree *tree)
{
    pass *p = user;
    if (++p->count % 65536 == 0 && p->shows_progress) /* they come roughly from north to south */
        show_progress("trees", (tree->position.z - p->region.z0) / (p->region.z1 - p->region.z0));
    if (!p->list)
        return p->count < p->stop_at;
    cJSON *entry = cJSON_CreateObject();
    report_id(entry, "id", tree->id);
    cJSON_AddStringToObject(entry, "species", tree->species);
    if (tree->look != tree->species)
        cJSON_AddStringToObject(entry, "look", tree->look);
    cJSON_AddNumberToObject(entry, "x", tree->position.x);
    cJSON_AddNumberToObject(entry, "y", tree->position.y);
    cJSON_AddNumberToObject(entry, "z", tree->position.z);
    cJSON_AddNumberToObject(entry, "yaw", tree->yaw);
    cJSON_AddNumberToObject(entry, "scale", tree->scale);
    return report_list_add(p->list, entry);
}

static bool take_site(void *user, const fw_site *site)
{
    pass *p = user;
    if (!p->list)
        return ++p->count < p->stop_at;
    cJSON *entry = cJSON_CreateObject();
    report_id(entry, "id", site->id);
    cJSON_AddStringToObject(entry, "kind", site->kind);
    report_vector(entry, "position", site->position);
    cJSON_AddNumberToObject(entry, "radius", site->radius);
    return report_list_add(p->list, entry);
}

static fw_result run_over_trees(pass *p, fw_error *error)
{
    const fw_result result = fw_world_trees(p->world, p->region, take_tree, p, error);
    if (p->shows_progress)
        show_progress("trees", 1);
    return result;
}

static fw_result run_over_sites(pass *p, fw_error *error)
{
    return fw_world_sites(p->world, p->region, take_site, p, error);
}

static const subject trees = {"trees", "use --count or a smaller region", run_over_trees};
static const subject sites = {"sites", "use a smaller region", run_over_sites};

/*
 * Counting up to the limit takes seconds, so this estimates from sample plots. In a region at the
 * limit, a plot holds one entry on average. Twice that is over five standard deviations away, even
 * for clumped entries, since no plot counts for more than MOST_PER_PLOT.
 */
static bool is_surely_too_full(const subject *s, const fw_world *world, fw_region region)
{
    fw_region bounds;
    if (fw_world_bounds(world, &bounds))
        region = (fw_region){fmax(region.x0, bounds.x0), fmax(region.z0, bounds.z0),
                             fmin(region.x1, bounds.x1), fmin(region.z1, bounds.z1)};
    if (fw_world_description(world)->generator == 2) {
        /* Plots all over a wide region would each solve a continent, so a part stands for it. */
        const double half = FW_MAX_PREPARED_REGION / 2;
        const double x = fmin(fmax(0, region.x0), region.x1),
                     z = fmin(fmax(0, region.z0), region.z1);
        region = (fw_region){fmax(region.x0, x - half), fmax(region.z0, z - half),
                             fmin(region.x1, x + half), fmin(region.z1, z + half)};
    }
    const double width = region.x1 - region.x0, depth = region.z1 - region.z0;
    if (width <= 0 || depth <= 0)
        return false;

    /* Irrational steps (Roberts's R2 sequence) never line up with a plantation's rows. */
    const double side = 1 / sqrt(MOST_LISTED);
    uint64_t found = 0;
    for (uint32_t i = 0; i < PLOTS && found < 2 * PLOTS; i++) {
        const double x = region.x0 + width * (1 - side) * fmod(i * 0.7548776662466927, 1);
        const double z = region.z0 + depth * (1 - side) * fmod(i * 0.5698402909980532, 1);
        pass plot = {world, {x, z, x + width * side, z + depth * side}, .stop_at = MOST_PER_PLOT};
        if (s->run(&plot, NULL) != FW_OK)
            return false; /* The full count meets the same fault, and reports it. */
        found += plot.count;
    }
    return found >= 2 * PLOTS;
}

static bool count_within_limit(const subject *s, const fw_world *world, fw_region region,
                               uint64_t *out_count, fw_error *error)
{
    pass p = {world, region, .stop_at = WORTH_SAMPLING};
    if (s->run(&p, error) != FW_OK)
        return false;
    const bool too_full = p.count == WORTH_SAMPLING && is_surely_too_full(s, world, region);
    if (p.count == WORTH_SAMPLING && !too_full) {
        p = (pass){world, region, .stop_at = MOST_LISTED + 1, .shows_progress = true};
        if (s->run(&p, error) != FW_OK)
            return false;
    }
    *out_count = p.count;
    return (!too_full && p.count <= MOST_LISTED) ||
           REFUSE(error, "the region holds over %d %s, too many to list; %s", MOST_LISTED, s->key,
                  s->advice);
}

static bool list(const subject *s, const fw_world *world, fw_region region, bool json,
                 cJSON *report, fw_error *error)
{
    uint64_t count;
    if (!count_within_limit(s, world, region, &count, error))
        return false;
    if (s == &trees)
        cJSON_AddNumberToObject(report, "count", (double)count);
    if (count == 0) {
        cJSON_AddArrayToObject(report, s->key);
        return true;
    }
    report_list entries = report_list_begin(report, s->key, json);
    if (s->run(&(pass){world, region, .list = &entries}, error) != FW_OK)
        return false;
    report_list_end(&entries);
    return true;
}

bool count_trees(const fw_world *world, fw_region region, cJSON *report, fw_error *error)
{
    pass p = {world, region, .stop_at = UINT64_MAX, .shows_progress = true};
    if (run_over_trees(&p, error) != FW_OK)
        return false;
    cJSON_AddNumberToObject(report, "count", (double)p.count);
    return true;
}

bool list_trees(const fw_world *world, fw_region region, bool json, cJSON *report, fw_error *error)
{
    return list(&trees, world, region, json, report, error);
}

bool list_sites(const fw_world *world, fw_region region, bool json, cJSON *report, fw_error *error)
{
    return list(&sites, world, region, json, report, error);
}
