#include "viewer/world_loader.h"

#include "common/clock.h"
#include "common/errors.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define WATCH_MS 300
#define PROBLEM_MS 10000

/* An editor may replace the file, or write it twice in a second. */
static uint64_t stamp_of(const char *source)
{
    struct stat s;
    if (!is_world_file(source) || stat(source, &s) != 0)
        return 0;
#ifdef __APPLE__
    const struct timespec time = s.st_mtimespec;
#else
    const struct timespec time = s.st_mtim;
#endif
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec + s.st_ino +
           (uint64_t)s.st_size;
}

static void put_command_line(world_loader *g)
{
    for (uint32_t i = 0; g->own_file && i < g->settings.load.override_count; i++)
        world_spec_put(&g->wanted, g->settings.load.overrides[i]);
}

void world_loader_open(world_loader *g, const settings *s, const char *source, save_use use)
{
    g->settings = *s;
    g->use = use;
    g->stamp = stamp_of(source);
    g->own_file = true;
    (void)snprintf(g->wanted.source, sizeof g->wanted.source, "%s", source);
    put_command_line(g);
    g->shown = g->wanted;
}

static void drop_grown(world_loader *g)
{
    if (g->result)
        close_world(g->result, false);
    free(g->result);
    g->result = NULL;
}

void world_loader_close(world_loader *g)
{
    if (g->busy)
        pthread_join(g->thread, NULL);
    drop_grown(g);
}

void world_loader_set(world_loader *g, bool reload, const char *key, const char *format, ...)
{
    char override[sizeof *g->wanted.overrides];
    const size_t length = (size_t)snprintf(override, sizeof override, "%s=", key);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(override + length, sizeof override - length, format, arguments);
    va_end(arguments);
    world_spec_put(&g->wanted, override);
    if (!reload)
        world_spec_put(&g->shown, override);
    g->due |= reload || g->busy; /* the world on its way does not have it */
}

void world_loader_request(world_loader *g, const char *path)
{
    if (is_model_file(path)) {
        world_loader_set(g, true, "trees.model", "%s", path);
        return;
    }
    world_spec_strip(&g->wanted, "view.quality"); /* that suits the machine, whatever the world */
    (void)snprintf(g->wanted.source, sizeof g->wanted.source, "%s", path);
    g->due = true;
}

static void *load_in_background(void *user)
{
    world_loader *g = user;
    const char *overrides[MOST_OVERRIDES];
    settings s = g->settings;
    for (uint32_t i = 0; i < g->loading.count; i++)
        overrides[i] = g->loading.overrides[i];
    s.load.overrides = overrides;
    s.load.override_count = g->loading.count;
    g->result = malloc(sizeof *g->result);
    explain(&g->error, "out of memory for the world");
    if (g->result && !open_world(&s, g->loading.source, g->use, g->result, &g->error)) {
        free(g->result);
        g->result = NULL;
    }
    atomic_store(&g->done, true);
    return NULL;
}

loaded_world *world_loader_accept(world_loader *g, bool *out_same_source)
{
    loaded_world *result = g->result;
    g->result = NULL;
    g->problem = (fw_error){""};
    *out_same_source = strcmp(g->shown.source, g->loading.source) == 0;
    g->own_file &= *out_same_source;
    g->shown = g->loading;
    return result;
}

void world_loader_refuse(world_loader *g, const fw_error *why)
{
    drop_grown(g);
    g->problem = *why;
    g->problem_until = g->reloading ? INFINITY : clock_ms() + PROBLEM_MS;
    if (strcmp(g->shown.source, g->loading.source) != 0)
        g->stamp = stamp_of(g->shown.source);
    if (!g->due)
        g->wanted = g->shown;
}

/* What the panel set gives way, or it would hide the change to the file. */
static void watch(world_loader *g)
{
    if (clock_ms() - g->checked_at < WATCH_MS)
        return;
    g->checked_at = clock_ms();
    if (stamp_of(g->wanted.source) == g->stamp)
        return;
    world_spec_strip(&g->wanted, "view.quality");
    put_command_line(g);
    g->due = g->reloading = true;
}

bool world_loader_poll(world_loader *g)
{
    if (g->busy) {
        g->busy = !atomic_load(&g->done);
        if (!g->busy)
            pthread_join(g->thread, NULL);
        return !g->busy;
    }
    if (clock_ms() > g->problem_until)
        *g->problem.message = '\0';
    g->reloading = false;
    if (!g->due)
        watch(g);
    if (!g->due)
        return false;
    g->due = false;
    g->loading = g->wanted;
    g->stamp = stamp_of(g->wanted.source);
    atomic_store(&g->done, false);
    explain(&g->error, "cannot start a thread to make the world");
    g->busy = pthread_create(&g->thread, NULL, load_in_background, g) == 0;
    return !g->busy;
}
