/* What the options that every command takes, and the environment, ask for. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include <farwood/io.h>

typedef struct settings {
    fw_load_desc load;
    fw_workers workers;
    bool no_simd;
    bool baseline_gl;
} settings;

/* Loads a preset, a world file or a heightmap. The caller destroys `*world`. */
bool open_world(const settings *s, const char *source, fw_world **world, fw_view_desc *view,
                fw_error *error);

#endif
