/* The settings that every command shares, and the functions that open a world with them. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include <farwood/io.h>
#include <farwood/save.h>

#include <stdatomic.h>

/* The body of every player in the programs. */
#define PLAYER_BODY                                                                                \
    {                                                                                              \
        .swim_speed = 3, .sprint_speed = 7.5, .swims = true                                        \
    }

typedef struct settings {
    fw_load_desc load;
    fw_workers workers;
    bool no_simd;
    bool baseline_gl;
} settings;

/* Loads a preset, a world file or a heightmap. The caller destroys `*world`. */
bool make_world_from(const settings *s, const char *source, fw_world **world, fw_view_desc *view,
                     fw_error *error);

/* Recognises a save by its extension, or else by its first bytes. */
bool is_save(const char *source);

/* A world with its save or world file. It must not move in memory while it is open. */
typedef struct loaded_world {
    fw_world *world;
    fw_save *save;       /* NULL unless the world has one */
    fw_world_file *file; /* the source of a world opened TO_WRITE, until drop_world_file() */
    fw_view_desc view;
    fw_error damage; /* the save's first warning, once `damaged` is set */
    atomic_bool damaged;
} loaded_world;

typedef enum save_use { TO_READ, TO_WRITE } save_use;

/* Opens a preset, a world file, a heightmap or a save. */
bool open_world(const settings *s, const char *source, save_use use, loaded_world *out,
                fw_error *error);

/* Opens a file that must be a save, whatever its name. */
bool open_save(const settings *s, const char *path, save_use use, loaded_world *out,
               fw_error *error);

/*
 * Attaches the save at `path` to a world that still has its `file`. The world gets the save's
 * edits, and the save gets the world's description.
 */
bool resume_save(loaded_world *w, const char *path, fw_error *error);
void drop_world_file(loaded_world *w);

/* Makes a save of any world, and closes it. */
bool create_save(const settings *s, const char *path, const char *source, uint64_t *out_fingerprint,
                 fw_error *error);

/*
 * Store and read a few numbers, as text under a key of a save. Reading fails unless each is a valid
 * coordinate.
 */
bool keep_numbers(fw_save *save, const char *key, const double *numbers, size_t count,
                  fw_error *error);
bool recall_numbers(fw_save *save, const char *key, double *out, size_t count);

/*
 * If `ok`, prints a note of any damage; a failure would have named the damage itself. Returns `ok`.
 */
bool close_world(loaded_world *w, bool ok);

#endif
