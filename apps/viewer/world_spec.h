/* A world's source with its --set overrides, which can be written out as one world file. */
#ifndef VIEWER_WORLD_SPEC_H
#define VIEWER_WORLD_SPEC_H

#include <farwood/base.h>

enum { MOST_OVERRIDES = 96, OVERRIDE_BYTES = 1024, SOURCE_BYTES = 4096 };

typedef struct world_spec {
    char source[SOURCE_BYTES];
    char overrides[MOST_OVERRIDES][OVERRIDE_BYTES];
    uint32_t count;
} world_spec;

/* Adds "section.key=value", in place of any other value for that key. */
void world_spec_put(world_spec *r, const char *override);

/* Drops every override that does not start with `kept`. */
void world_spec_strip(world_spec *r, const char *kept);

bool is_world_file(const char *source);
bool is_model_file(const char *path);

/*
 * Writes a world file, and never overwrites one. The copy of a world file goes beside the original,
 * where its relative paths still hold. `news` says where it went, or why it failed.
 */
bool world_spec_write(const world_spec *r, const char *name, fw_error *news);

#endif
