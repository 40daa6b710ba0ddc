#include "viewer/world_spec.h"

#include "common/errors.h"
#include "common/files.h"
#include "common/settings.h"
#include "io/text/ini_syntax.h"
#include "io/text/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { KEY_BYTES = 256 };

/* Appends a name without its blanks. A heading such as "block granite" gets a dot. */
static void append_name(char key[KEY_BYTES], fwi_span name)
{
    size_t length = strlen(key);
    bool parted = length > 0;
    for (size_t i = 0; i < name.length && length + 2 < KEY_BYTES; i++) {
        if (fwi_is_blank(name.text[i]) || name.text[i] == '.') {
            parted = length > 0;
            continue;
        }
        if (parted)
            key[length++] = '.';
        key[length++] = name.text[i];
        parted = false;
    }
    key[length] = '\0';
}

static fwi_span name_of(const char *override)
{
    return (fwi_span){override, strcspn(override, "=")};
}

/* The index of the key's override, or `r->count` if it has none. */
static uint32_t find(const world_spec *r, const char *key)
{
    for (uint32_t i = 0; i < r->count; i++) {
        char own[KEY_BYTES] = "";
        append_name(own, name_of(r->overrides[i]));
        if (strcasecmp(own, key) == 0)
            return i;
    }
    return r->count;
}

void world_spec_put(world_spec *r, const char *override)
{
    char key[KEY_BYTES] = "";
    append_name(key, name_of(override));
    const uint32_t i = find(r, key);
    if (i == MOST_OVERRIDES)
        return;
    (void)snprintf(r->overrides[i], sizeof r->overrides[i], "%s", override);
    r->count += i == r->count;
}

void world_spec_strip(world_spec *r, const char *kept)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < r->count; i++)
        if (strncasecmp(r->overrides[i], kept, strlen(kept)) == 0)
            memmove(r->overrides[count++], r->overrides[i], sizeof *r->overrides);
    r->count = count;
}

bool is_world_file(const char *source)
{
    return has_extension(source, ".ini");
}

bool is_model_file(const char *path)
{
    return has_extension(path, ".glb") || has_extension(path, ".gltf") ||
           has_extension(path, ".obj") || has_extension(path, ".vox");
}

static bool is_preset(const char *source)
{
    for (uint32_t i = 0; fw_preset_name(i); i++)
        if (strcasecmp(source, fw_preset_name(i)) == 0)
            return true;
    return false;
}

/*
 * A path on a command line is relative to the working directory, but in a world file to that file.
 */
static void write_key(FILE *file, const char *key, const char *value)
{
    char *full = strchr(value, '.') ? realpath(value, NULL) : NULL;
    (void)fprintf(file, full ? "%.*s = \"%s\"\n" : "%.*s = %s\n", (int)strcspn(key, "="), key,
                  full ? full : value);
    free(full);
}

static bool is_overridden(const world_spec *r, const fwi_ini_line *pair)
{
    char key[KEY_BYTES] = "";
    if (!fwi_span_has(pair->key, "."))
        append_name(key, pair->section);
    append_name(key, pair->key);
    return find(r, key) < r->count;
}

/* A key may be given only once, so those that are overridden are left out. The copy is UTF-8. */
static bool copy_source(const world_spec *r, FILE *to, fw_error *error)
{
    char *text;
    if (fwi_text_load(r->source, &(fw_allocator){0}, &text, error) != FW_OK)
        return false;
    for (fwi_ini_line line = fwi_ini_begin(text); fwi_ini_next(&line);)
        if (line.kind != FWI_INI_PAIR || !is_overridden(r, &line))
            (void)fprintf(to, "%.*s\n", (int)line.text.length, line.text.text);
    free(text);
    (void)fputc('\n', to);
    return true;
}

bool world_spec_write(const world_spec *r, const char *name, fw_error *news)
{
    const bool copies = is_world_file(r->source);
    const char *slash = copies ? strrchr(r->source, '/') : NULL;
    char path[SOURCE_BYTES];
    (void)snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - r->source) : 0, r->source,
                   name);
    if (copies && strchr(name, '/'))
        return REFUSE(news, "%s: the copy goes beside the world file, so name no folder", name);
    if (!is_world_file(path) || access(path, F_OK) == 0)
        return REFUSE(news, "%.900s: choose a name that ends in .ini and is free", path);
    atomic_file d;
    if (!atomic_file_open(&d, path, news))
        return false;

    const char *first = is_preset(r->source) ? "world.preset" : "heightmap.file";
    if (copies && !copy_source(r, d.file, news)) {
        d.failed = true;
        return atomic_file_finish(&d, &(fw_error){""});
    }
    if (!copies && find(r, first) == r->count)
        write_key(d.file, first, r->source);
    for (uint32_t i = 0; i < r->count; i++) {
        const char *equals = strchr(r->overrides[i], '=');
        write_key(d.file, r->overrides[i], equals ? equals + 1 : "");
    }
    explain(news, "Wrote %.900s.", path);
    return atomic_file_finish(&d, news);
}
