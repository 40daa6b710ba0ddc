#include "viewer/grower.h"

#include "common/support.h"

#include <math.h>
#include <stdarg.h>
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

static void put_command_line(grower *g)
{
    for (uint32_t i = 0; g->own_file && i < g->settings.load.override_count; i++)
        recipe_put(&g->wanted, g->settings.load.overrides[i]);
}

void grower_open(grower *g, const settings *s, const char *source, save_use use)
{
    g->settings = *s;
    g->use = use;
    g->stamp = stamp_of(source);
    g->own_file = true;
    (void)snprintf(g->wanted.source, sizeof g->wanted.source, "%s", source);
    put_command_line(g);
    g->shown = g->wanted;
}

static void drop_grown(grower *g)
{
    if (g->grown)
        close_world(g->grown, false);
    free(g->grown);
    g->grown = NULL;
}

void grower_close(grower *g)
{
    if (g->busy)
        pthread_join(g->thread, NULL);
    drop_grown(g);
}

void grower_set(grower *g, bool regrow, const char *key, const char *format, ...)
{
    char override[sizeof *g->wanted.overrides];
    const size_t length = (size_t)snprintf(override, sizeof override, "%s=", key);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(override + length, sizeof override - length, format, arguments);
    va_end(arguments);
    recipe_put(&g->wanted, override);
    if (!regrow)
        recipe_put(&g->shown, override);
    g->due |= regrow || g->busy; /* the world on its way does not have it */
}

void grower_take(grower *g, const char *path)
{
    if (is_model_file(path)) {
        grower_set(g, true, "trees.model", "%s", path);
        return;
    }
    recipe_strip(&g->wanted, "view.quality"); /* that suits the machine, whatever the world */
    (void)snprintf(g->wanted.source, sizeof g->wanted.source, "%s", path);
    g->due = true;
}

static void *grow(void *user)
{
    grower *g = user;
    const char *overrides[MOST_OVERRIDES];
    settings s = g->settings;
    for (uint32_t i = 0; i < g->growing.count; i++)
        overrides[i] = g->growing.overrides[i];
    s.load.overrides = overrides;
    s.load.override_count = g->growing.count;
    g->grown = malloc(sizeof *g->grown);
    explain(&g->error, "out of memory for the world");
    if (g->grown && !open_world(&s, g->growing.source, g->use, g->grown, &g->error)) {
        free(g->grown);
        g->grown = NULL;
    }
    atomic_store(&g->done, true);
    return NULL;
}

loaded *grower_accept(grower *g, bool *out_same_source)
{
    loaded *grown = g->grown;
    g->grown = NULL;
    g->problem = (fw_error){""};
    *out_same_source = strcmp(g->shown.source, g->growing.source) == 0;
    g->own_file &= *out_same_source;
    g->shown = g->growing;
    return grown;
}

void grower_refuse(grower *g, const fw_error *why)
{
    drop_grown(g);
    g->problem = *why;
    g->problem_until = g->reloading ? INFINITY : clock_ms() + PROBLEM_MS;
    if (strcmp(g->shown.source, g->growing.source) != 0)
        g->stamp = stamp_of(g->shown.source);
    if (!g->due)
        g->wanted = g->shown;
}

/* What the panel set gives way, or it would hide the change to the file. */
static void watch(grower *g)
{
    if (clock_ms() - g->checked_at < WATCH_MS)
        return;
    g->checked_at = clock_ms();
    if (stamp_of(g->wanted.source) == g->stamp)
        return;
    recipe_strip(&g->wanted, "view.quality");
    put_command_line(g);
    g->due = g->reloading = true;
}

bool grower_poll(grower *g)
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
    g->growing = g->wanted;
    g->stamp = stamp_of(g->wanted.source);
    atomic_store(&g->done, false);
    explain(&g->error, "cannot start a thread to make the world");
    g->busy = pthread_create(&g->thread, NULL, grow, g) == 0;
    return !g->busy;
}
