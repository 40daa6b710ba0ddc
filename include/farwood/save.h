/* Saves (library farwood_store): a world, its edits and the host's own data in one file.
 *
 * Paths are UTF-8. A NULL save gives FW_ERROR_INVALID_ARGUMENT, or NULL. Threads: any, except that
 * no other call on a save may overlap with fw_save_close(). SQLite and zstd take their memory from
 * the C heap. docs/guide/saves.md has the rules. */
#ifndef FARWOOD_SAVE_H
#define FARWOOD_SAVE_H

#include <farwood/view.h>

/** The format that this release writes. It opens all earlier formats. */
#define FW_SAVE_FORMAT 2
/** The most bytes in a key, and in a value, of the host's data. */
#define FW_MAX_SAVE_KEY 255
#define FW_MAX_SAVE_VALUE 268435456

/** An open save. It owns its world, and loads the world's edits as they are needed. */
typedef struct fw_save fw_save;

typedef struct fw_save_desc {
    /** Shows the save as it was on opening, even while a writer commits. Edits are not saved. */
    bool read_only;
    bool no_threads; /**< Starts no thread, so fw_save_commit() writes before it returns. */

    /**
     * Makes the world from this description instead of the stored one. A world with a terrain
     * callback needs this. Opening fails with FW_ERROR_MISMATCH if the fingerprints differ.
     */
    const fw_world_desc *world;
    /**
     * Accepts `world` even if its fingerprint differs, and stores it. Blocks and species are
     * matched by name. Any that the edits use and `world` lacks become placeholders with the same
     * names.
     */
    bool replace;
    const fw_view_desc *view; /**< Stored with the description, except its workers. May be NULL. */

    /** As in fw_world_desc, for a world that is made from the stored description. */
    fw_allocator allocator;
    fw_logger logger;
    bool no_simd;
    uint32_t undo_mb, edit_mb;
} fw_save_desc;

/**
 * Makes a new file for `world`, whole or not at all. It never overwrites. `desc` may be NULL; only
 * its `no_threads` and `view` have an effect.
 *
 * On success the save owns the world, which may have views and edits already; its first commit
 * takes those edits. On failure `*out_save` is NULL, and the world is as it was.
 */
FW_API fw_result fw_save_create(const char *path, fw_world *world, const fw_save_desc *desc,
                                fw_save **out_save, fw_error *error);

/**
 * Opens a save and makes its world. `desc` may be NULL. On failure `*out_save` is NULL.
 *
 * With no such file it fails with FW_ERROR_NOT_FOUND. A second writer gets FW_ERROR_BUSY, a file of
 * a newer format FW_ERROR_MISMATCH, and a torn copy FW_ERROR_FORMAT. A writer brings a file of an
 * older format up to date.
 */
FW_API fw_result fw_save_open(const char *path, const fw_save_desc *desc, fw_save **out_save,
                              fw_error *error);

/**
 * Waits for commits that were started, releases the file, and destroys the world. It does not
 * commit: changes that are not durable are dropped, and the logger is told. Accepts NULL.
 *
 * Destroy the world's views, colliders and server first. Otherwise the logger is told,
 * fw_view_update() fails, the server disconnects its players, and the memory is freed with the last
 * of them.
 */
FW_API void fw_save_close(fw_save *save);

/** The save owns this world, and fw_save_close() destroys it. */
FW_API fw_world *fw_save_world(const fw_save *save);

/** Valid until the save is closed. A field that is 0 selects its default. */
FW_API const fw_view_desc *fw_save_view_description(const fw_save *save);

/**
 * Starts to write all that has changed, as it is now, and returns without waiting for the disk.
 *
 * Commits are numbered from 1 after each opening; `out_number` may be NULL. Each is in the file
 * wholly or not at all. A commit that fails loses nothing: the next commit includes its changes.
 */
FW_API fw_result fw_save_commit(fw_save *save, uint64_t *out_number, fw_error *error);

/** Waits until all commits that were started are durable. Fails if they could not be written. */
FW_API fw_result fw_save_wait(fw_save *save, fw_error *error);

typedef struct fw_save_status {
    uint64_t started, durable; /**< The numbers of the latest such commits, or 0. */
    bool changed;              /**< Edits or data have changed since the latest commit started. */
} fw_save_status;

/** Sets `*out_status` without waiting for the disk. Returns the result of the latest write. */
FW_API fw_result fw_save_poll(fw_save *save, fw_save_status *out_status, fw_error *error);

/**
 * Makes a new file of all that is durable, whole or not at all. It never overwrites. Damaged
 * records are copied as they are, and the logger is told.
 */
FW_API fw_result fw_save_copy(fw_save *save, const char *path, fw_error *error);

/**
 * Makes a new file of the world and your data as they are now, committed or not. Call it when
 * commits fail: it works after the file was deleted or overwritten too. It never overwrites.
 * `*out_whole` (optional) is false if the old file was overwritten or damaged, so that what was
 * not in memory may be older or missing.
 */
FW_API fw_result fw_save_rescue(fw_save *save, const char *path, bool *out_whole, fw_error *error);

/**
 * Copies the host's bytes under a key. The next commit saves them with the edits. Keys that start
 * with `farwood.` are reserved for Farwood's programs. NULL `bytes` removes the key.
 */
FW_API fw_result fw_save_put(fw_save *save, const char *key, const void *bytes, size_t size,
                             fw_error *error);

/**
 * Gets a key's latest value, committed or not. With NULL `out_bytes` it only sets `*out_size`.
 *
 * Fails with FW_ERROR_NOT_FOUND if the key has no value, and FW_ERROR_LIMIT if the value exceeds
 * `capacity`.
 */
FW_API fw_result fw_save_get(fw_save *save, const char *key, void *out_bytes, size_t capacity,
                             size_t *out_size, fw_error *error);

/** `key` is valid during the call, which may use the save. Return false to stop. */
typedef bool (*fw_key_visitor)(void *user, const char *key);

/** Visits each key that starts with `prefix`, in no particular order. */
FW_API fw_result fw_save_keys(fw_save *save, const char *prefix, fw_key_visitor visit, void *user,
                              fw_error *error);

typedef struct fw_save_report {
    uint32_t format;   /**< The file's format, or 0 if that cannot be read. */
    uint64_t records;  /**< Counts records of edits, values and description parts. */
    uint64_t problems; /**< 0 means that the file is sound, or that a repair lost nothing. */
} fw_save_report;

/**
 * Verifies every record of a file, and tells `desc->logger` of each problem. `desc` may be NULL.
 * It fails only if it cannot read the file. A damaged file gives FW_OK, with problems.
 */
FW_API fw_result fw_save_check(const char *path, const fw_save_desc *desc,
                               fw_save_report *out_report, fw_error *error);

typedef struct fw_save_identity {
    uint64_t fingerprint;
    uint64_t terrain_fingerprint; /**< 0 until a writer has brought format 1 up to date. */
} fw_save_identity;

/** Tells which world a save holds, without the time and the memory of making that world. */
FW_API fw_result fw_save_identify(const char *path, fw_save_identity *out_identity,
                                  fw_error *error);

typedef enum fw_loss_kind {
    FW_LOSS_BLOCKS = 0,
    FW_LOSS_GROUND = 1,
    FW_LOSS_TREES = 2,
    FW_LOSS_VALUE = 3,
    FW_LOSS_UNKNOWN = 4, /**< More may be missing or out of date, as in a torn copy. */
    FW_LOSS_BLOCK_DATA = 5,
    FW_LOSS_FLOW = 6, /**< What was moving there stays as it is until it is disturbed. */
    FW_LOSS_LAKES = 7,
    FW_LOSS_PAINT = 8
} fw_loss_kind;

typedef struct fw_save_loss {
    fw_loss_kind kind;
    fw_vec3 low, high; /**< The corners of a box around the lost edits. Zero for a value. */
    const char *key;   /**< The key of a lost value, and otherwise NULL. */
} fw_save_loss;

typedef struct fw_repair_desc {
    /**
     * Supplies the description if both stored copies are lost. Its terrain must match the save's
     * fingerprint, if that has survived. May be NULL.
     */
    const fw_world *world;
    const fw_view_desc *view; /**< Stored with that world. May be NULL. */

    /** Called for each loss. `loss` is valid during the call. May be NULL. */
    void (*lost)(void *user, const fw_save_loss *loss);
    void *user;

    fw_allocator allocator;
    fw_logger logger;
} fw_repair_desc;

/**
 * Makes a sound save at `new_path` of all that can be recovered from `path`, which it does not
 * change. It never overwrites. `desc` may be NULL. The report's `problems` are the losses.
 */
FW_API fw_result fw_save_repair(const char *path, const char *new_path, const fw_repair_desc *desc,
                                fw_save_report *out_report, fw_error *error);

#endif
