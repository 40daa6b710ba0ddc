#include "viewer/world_loader.h"

#include <farwood/geography.h>

#include "common/clock.h"
#include "common/errors.h"
#include "render/pose.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define WATCH_MS 300
#define PROBLEM_MS 10000

/*
 * A value that changes with the file, even if an editor replaces it or writes it twice in a second.
 */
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

static void put_command_line(world_loader *loader)
{
    for (uint32_t i = 0; loader->own_file && i < loader->settings.load.override_count; i++)
        world_spec_put(&loader->wanted, loader->settings.load.overrides[i]);
}

void world_loader_open(world_loader *loader, const settings *s, const char *source, save_use use)
{
    loader->settings = *s;
    loader->use = use;
    loader->stamp = stamp_of(source);
    loader->own_file = true;
    (void)snprintf(loader->wanted.source, sizeof loader->wanted.source, "%s", source);
    put_command_line(loader);
    loader->shown = loader->wanted;
}

static void drop_result(world_loader *loader)
{
    if (loader->result)
        close_world(loader->result, false);
    free(loader->result);
    loader->result = NULL;
}

void world_loader_close(world_loader *loader)
{
    if (loader->busy)
        pthread_join(loader->thread, NULL);
    drop_result(loader);
}

void world_loader_set(world_loader *loader, bool reload, const char *key, const char *format, ...)
{
    char override[sizeof *loader->wanted.overrides];
    const size_t length = (size_t)snprintf(override, sizeof override, "%s=", key);
    va_list values;
    va_start(values, format);
    (void)vsnprintf(override + length, sizeof override - length, format, values);
    va_end(values);
    world_spec_put(&loader->wanted, override);
    if (!reload)
        world_spec_put(&loader->shown, override);
    loader->due |= reload || loader->busy; /* a world that is still loading lacks this override */
}

void world_loader_request(world_loader *loader, const char *path)
{
    if (is_model_file(path)) {
        world_loader_set(loader, true, "trees.model", "%s", path);
        return;
    }
    /* The quality suits the machine, whatever the world. */
    world_spec_strip(&loader->wanted, "view.quality");
    (void)snprintf(loader->wanted.source, sizeof loader->wanted.source, "%s", path);
    loader->due = true;
}

static void *load_in_background(void *user)
{
    world_loader *loader = user;
    const char *overrides[MOST_OVERRIDES];
    settings s = loader->settings;
    for (uint32_t i = 0; i < loader->loading.count; i++)
        overrides[i] = loader->loading.overrides[i];
    s.load.overrides = overrides;
    s.load.override_count = loader->loading.count;
    loader->result = malloc(sizeof *loader->result);
    explain(&loader->error, "out of memory for the world");
    if (loader->result &&
        !open_world(&s, loader->loading.source, loader->use, loader->result, &loader->error)) {
        free(loader->result);
        loader->result = NULL;
    }
    if (loader->result) { /* the change of worlds samples both places, between two frames */
        (void)fw_world_prepare(loader->result->world, land_around(loader->eye), NULL);
        (void)fw_world_prepare(loader->result->world, land_around((fw_vec3){0}), NULL);
    }
    atomic_store(&loader->done, true);
    return NULL;
}

loaded_world *world_loader_accept(world_loader *loader, bool *out_same_source)
{
    loaded_world *result = loader->result;
    loader->result = NULL;
    loader->problem = (fw_error){""};
    *out_same_source = strcmp(loader->shown.source, loader->loading.source) == 0;
    loader->own_file &= *out_same_source;
    loader->shown = loader->loading;
    return result;
}

void world_loader_refuse(world_loader *loader, const fw_error *why)
{
    drop_result(loader);
    loader->problem = *why;
    loader->problem_until = loader->reloading ? INFINITY : clock_ms() + PROBLEM_MS;
    if (strcmp(loader->shown.source, loader->loading.source) != 0)
        loader->stamp = stamp_of(loader->shown.source);
    if (!loader->due)
        loader->wanted = loader->shown;
}

/*
 * Reloads a changed world file. The panel's overrides are dropped, or they would hide the change.
 */
static void watch(world_loader *loader)
{
    if (clock_ms() - loader->checked_at < WATCH_MS)
        return;
    loader->checked_at = clock_ms();
    if (stamp_of(loader->wanted.source) == loader->stamp)
        return;
    world_spec_strip(&loader->wanted, "view.quality");
    put_command_line(loader);
    loader->due = loader->reloading = true;
}

bool world_loader_poll(world_loader *loader, fw_vec3 eye)
{
    if (loader->busy) {
        loader->busy = !atomic_load(&loader->done);
        if (!loader->busy)
            pthread_join(loader->thread, NULL);
        return !loader->busy;
    }
    if (clock_ms() > loader->problem_until)
        *loader->problem.message = '\0';
    loader->reloading = false;
    if (!loader->due)
        watch(loader);
    if (!loader->due)
        return false;
    loader->due = false;
    loader->loading = loader->wanted;
    loader->eye = eye;
    loader->stamp = stamp_of(loader->wanted.source);
    atomic_store(&loader->done, false);
    explain(&loader->error, "cannot start a thread to make the world");
    loader->busy = pthread_create(&loader->thread, NULL, load_in_background, loader) == 0;
    return !loader->busy;
}
