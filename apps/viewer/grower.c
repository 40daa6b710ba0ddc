#include "viewer/grower.h"

#include "common/support.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define WATCH_MS 300

static bool is_world_file(const char *source)
{
    return has_extension(source, ".ini");
}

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

static void put(recipe *r, const char *override)
{
    const size_t key = strcspn(override, "=") + 1;
    uint32_t i = 0;
    while (i < r->count && strncasecmp(r->overrides[i], override, key) != 0)
        i++;
    if (i == MOST_OVERRIDES)
        return;
    (void)snprintf(r->overrides[i], sizeof r->overrides[i], "%s", override);
    r->count += i == r->count;
}

void grower_open(grower *g, const settings *s, const char *source, save_use use)
{
    g->settings = *s;
    g->use = use;
    g->stamp = stamp_of(source);
    (void)snprintf(g->shown.source, sizeof g->shown.source, "%s", source);
    for (uint32_t i = 0; i < s->load.override_count; i++)
        put(&g->shown, s->load.overrides[i]);
    g->wanted = g->shown;
}

void grower_close(grower *g)
{
    if (g->busy)
        pthread_join(g->thread, NULL);
    if (g->grown)
        close_world(g->grown, false);
    free(g->grown);
}

void grower_set(grower *g, bool regrow, const char *key, const char *format, ...)
{
    char override[sizeof *g->wanted.overrides];
    const size_t length = (size_t)snprintf(override, sizeof override, "%s=", key);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(override + length, sizeof override - length, format, arguments);
    va_end(arguments);
    put(&g->wanted, override);
    if (!regrow)
        put(&g->shown, override);
    g->due |= regrow;
}

void grower_take(grower *g, const char *path)
{
    static const char *const models[] = {".glb", ".gltf", ".obj", ".vox"};
    for (size_t i = 0; i < COUNT(models); i++) {
        if (has_extension(path, models[i])) {
            grower_set(g, true, "trees.model", "%s", path);
            return;
        }
    }
    g->wanted.count = 0;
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

static loaded *reap(grower *g, bool *out_same_source)
{
    pthread_join(g->thread, NULL);
    g->busy = false;
    loaded *grown = g->grown;
    g->grown = NULL;
    g->problem = grown ? (fw_error){""} : g->error;
    *out_same_source = strcmp(g->shown.source, g->growing.source) == 0;
    if (grown)
        g->shown = g->growing;
    else if (!g->due)
        g->wanted = g->shown;
    if (!grown && !*out_same_source)
        g->stamp = stamp_of(g->shown.source);
    return grown;
}

loaded *grower_poll(grower *g, bool *out_same_source)
{
    if (g->busy)
        return atomic_load(&g->done) ? reap(g, out_same_source) : NULL;
    if (clock_ms() - g->checked_at > WATCH_MS) {
        g->checked_at = clock_ms();
        g->due |= stamp_of(g->wanted.source) != g->stamp;
    }
    if (!g->due)
        return NULL;
    g->due = false;
    g->growing = g->wanted;
    g->stamp = stamp_of(g->wanted.source);
    atomic_store(&g->done, false);
    g->busy = pthread_create(&g->thread, NULL, grow, g) == 0;
    if (!g->busy)
        explain(&g->problem, "cannot start a thread to make the world");
    return NULL;
}

static bool is_preset(const char *source)
{
    for (uint32_t i = 0; fw_preset_name(i); i++)
        if (strcasecmp(source, fw_preset_name(i)) == 0)
            return true;
    return false;
}

/* A path on a command line starts from the working directory, and one in a file from that file. */
static void write_key(FILE *file, const char *key, int key_length, const char *value)
{
    char *full = strchr(value, '.') ? realpath(value, NULL) : NULL;
    (void)fprintf(file, full ? "%.*s = \"%s\"\n" : "%.*s = %s\n", key_length, key,
                  full ? full : value);
    free(full);
}

bool grower_write(const grower *g, const char *path, fw_error *error)
{
    const recipe *r = &g->shown;
    draft d;
    if (is_world_file(r->source) || has_extension(r->source, ".farwood"))
        return REFUSE(error, "%s: only a preset or a heightmap can be written as a world file",
                      r->source);
    if (!is_world_file(path) || access(path, F_OK) == 0)
        return REFUSE(error, "%s: choose a name that ends in .ini and is free", path);
    if (!draft_open(&d, path, error))
        return false;
    recipe *all = malloc(sizeof *all);
    if (all) {
        char first[sizeof *all->overrides];
        (void)snprintf(first, sizeof first,
                       is_preset(r->source) ? "world.preset=%.480s" : "heightmap.file=%.480s",
                       r->source);
        all->count = 0;
        put(all, first);
        for (uint32_t i = 0; i < r->count; i++)
            put(all, r->overrides[i]);
    }
    for (uint32_t i = 0; all && i < all->count; i++) {
        const size_t length = strcspn(all->overrides[i], "=");
        write_key(d.file, all->overrides[i], (int)length, all->overrides[i] + length + 1);
    }
    d.failed = !all;
    free(all);
    return draft_finish(&d, error);
}
