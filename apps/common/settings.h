/* What the options that every command takes, and the environment, ask for. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include <farwood/io.h>
#include <farwood/save.h>

#include <stdatomic.h>

/* Everyone who walks in the programs, and the share of that speed at which they do not run. */
#define PLAYER_BODY                                                                                \
    {                                                                                              \
        .speed = 7.5, .swims = true                                                                \
    }
#define STROLL 0.6

typedef struct settings {
    fw_load_desc load;
    fw_workers workers;
    bool no_simd;
    bool baseline_gl;
} settings;

/* Loads a preset, a world file or a heightmap. The caller destroys `*world`. */
bool make_world_from(const settings *s, const char *source, fw_world **world, fw_view_desc *view,
                     fw_error *error);

/* By its extension, or under another by its first bytes. */
bool is_save(const char *source);

/* It must stay where it is while it is open. */
typedef struct loaded_world {
    fw_world *world;
    fw_save *save;       /* NULL unless the world has one */
    fw_world_file *file; /* that a world opened TO_WRITE came from, until it is dropped */
    fw_view_desc view;
    fw_error damage; /* the first that the save told of, once the flag is set */
    atomic_bool damaged;
} loaded_world;

typedef enum save_use { TO_READ, TO_WRITE } save_use;

/* Any of those, or a save. */
bool open_world(const settings *s, const char *source, save_use use, loaded_world *out,
                fw_error *error);

/* The same for what must be a save, whatever its name. */
bool open_save(const settings *s, const char *path, save_use use, loaded_world *out,
               fw_error *error);

/* Gives a world that still has its file the edits of a save, and stores its description there. */
bool resume_save(loaded_world *w, const char *path, fw_error *error);
void drop_world_file(loaded_world *w);

/* Makes a save of any world, and closes it. */
bool create_save(const settings *s, const char *path, const char *source, uint64_t *out_fingerprint,
                 fw_error *error);

/* A few numbers, as text under a key of a save. They come back only if each is a coordinate. */
bool keep_numbers(fw_save *save, const char *key, const double *numbers, size_t count,
                  fw_error *error);
bool recall_numbers(fw_save *save, const char *key, double *out, size_t count);

/* After success it mentions any damage, which a failure would have named itself. Returns `ok`. */
bool close_world(loaded_world *w, bool ok);

#endif
