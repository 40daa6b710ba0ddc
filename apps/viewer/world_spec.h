/* A world as a command line would ask for it, and the world file that says the same. */
#ifndef VIEWER_WORLD_SPEC_H
#define VIEWER_WORLD_SPEC_H

#include <farwood/base.h>

enum { MOST_OVERRIDES = 96, OVERRIDE_BYTES = 1024, SOURCE_BYTES = 4096 };

typedef struct world_spec {
    char source[SOURCE_BYTES];
    char overrides[MOST_OVERRIDES][OVERRIDE_BYTES];
    uint32_t count;
} world_spec;

/* Takes "section.key=value", in place of any other value for that key. */
void world_spec_put(world_spec *r, const char *override);

/* Drops the overrides, but for those that start with `kept`. */
void world_spec_strip(world_spec *r, const char *kept);

bool is_world_file(const char *source);
bool is_model_file(const char *path);

/*
 * Never overwrites. The copy of a world file goes beside that, where its paths still hold.
 * `news` says where it went, or why not.
 */
bool world_spec_write(const world_spec *r, const char *name, fw_error *news);

#endif
