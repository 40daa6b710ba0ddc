/*
 * Edits of every kind are records: the unit that is loaded, saved and sent.
 *
 * Each kind is an octree. A record at level 0 holds the edits themselves, one at a higher level
 * what stands for them from afar, and each knows which of its children exist. So the edits of any
 * region, at any level, can be found without reading any others.
 */
#ifndef FWI_RECORD_H
#define FWI_RECORD_H

#include <farwood/world.h>

#include "base/cells.h"
#include "base/export.h"
#include "base/hash.h"
#include "base/memory.h"

#include <stdatomic.h>

typedef enum fwi_record_kind {
    FWI_BLOCK_RECORD,  /* runs of 32³ cells */
    FWI_GROUND_RECORD, /* runs of 32² corners of the ground's lattice */
    FWI_TREE_RECORD,   /* the fellings and plantings in a plot */
    /* The game's bytes on one block. A server sends no record of the private kind. */
    FWI_PUBLIC_DATA_RECORD,
    FWI_PRIVATE_DATA_RECORD,
    /* A simulation's own, as runs at level 0 alone. No server sends them. */
    FWI_PENDING_RECORD, /* the cells of a chunk that may move: see disturbances.h */
    FWI_FLOW_RECORD,    /* what cells of a chunk remember beyond their blocks: see sim/rules.h */
    FWI_LAKE_RECORD,    /* like ground, with the level of the water that an edit put on a corner */
    FWI_PAINT_RECORD,   /* runs of 32² texels of materials: see paint.h */
    FWI_CANOPY_RECORD,  /* runs of 32² cells that show the trees' records from afar: see
                           canopy_cells.h */
    FWI_RECORD_KINDS
} fwi_record_kind;

/* Metres between the finest texels of paint. */
#define FWI_PAINT_STEP 0.5

/* The side of the finest cells of the canopy, in metres. */
#define FWI_CANOPY_STEP 8.0

/* Its values are the bits of floats, in metres. */
static inline bool fwi_kind_holds_heights(fwi_record_kind kind)
{
    return kind == FWI_GROUND_RECORD || kind == FWI_LAKE_RECORD;
}

/* Its places are 32² points of a lattice on the map, and its values have 32 bits. */
static inline bool fwi_kind_is_on_lattice(fwi_record_kind kind)
{
    return fwi_kind_holds_heights(kind) || kind == FWI_PAINT_RECORD || kind == FWI_CANOPY_RECORD;
}

static inline bool fwi_kind_is_sim(fwi_record_kind kind)
{
    return kind == FWI_PENDING_RECORD || kind == FWI_FLOW_RECORD;
}

static inline bool fwi_kind_is_data(fwi_record_kind kind)
{
    return kind == FWI_PUBLIC_DATA_RECORD || kind == FWI_PRIVATE_DATA_RECORD;
}

/* Records of the other kinds cover all heights, and have a `y` of 0. */
static inline bool fwi_kind_has_height(fwi_record_kind kind)
{
    return kind == FWI_BLOCK_RECORD || fwi_kind_is_data(kind) || fwi_kind_is_sim(kind);
}

/* What its records hold, for messages. */
static inline const char *fwi_kind_name(fwi_record_kind kind)
{
    static const char *const names[FWI_RECORD_KINDS] = {
        "blocks",           "ground",  "trees", "block data", "private block data",
        "disturbed blocks", "liquids", "lakes", "paint",      "canopy"};
    return names[kind];
}

/* Its one record, at 0, 0, 0, has the eight at -1 and 0 as its children. */
enum { FWI_TOP_LEVEL = 32 };

typedef struct fwi_record_key {
    int32_t x, y, z;
    uint8_t kind, level;
} fwi_record_key;

static inline fwi_record_key fwi_key_at(fwi_record_kind kind, int64_t x, int64_t y, int64_t z,
                                        uint32_t level)
{
    return (fwi_record_key){(int32_t)x, (int32_t)y, (int32_t)z, (uint8_t)kind, (uint8_t)level};
}

static inline bool fwi_keys_are_equal(fwi_record_key a, fwi_record_key b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.kind == b.kind && a.level == b.level;
}

static inline uint64_t fwi_key_hash(fwi_record_key key)
{
    const uint64_t rest = (uint64_t)(uint32_t)key.y << 32 | (uint32_t)key.level << 8 | key.kind;
    return fwi_hash((uint64_t)(uint32_t)key.x << 32 | (uint32_t)key.z, rest);
}

static inline fwi_record_key fwi_key_top(fwi_record_kind kind)
{
    return (fwi_record_key){0, 0, 0, (uint8_t)kind, FWI_TOP_LEVEL};
}

static inline fwi_record_key fwi_key_parent(fwi_record_key key)
{
    const uint8_t level = (uint8_t)(key.level + 1);
    return level == FWI_TOP_LEVEL
               ? fwi_key_top(key.kind)
               : (fwi_record_key){key.x >> 1, key.y >> 1, key.z >> 1, key.kind, level};
}

/* Its bit in the parent's `children`: x grows with bit 0 of the number, z with 1 and y with 2. */
static inline uint8_t fwi_key_bit(fwi_record_key key)
{
    return (uint8_t)(1 << ((key.x & 1) | (key.z & 1) << 1 | (key.y & 1) << 2));
}

static inline fwi_record_key fwi_key_child(fwi_record_key key, int number)
{
    const int x = number & 1, y = number >> 2, z = number >> 1 & 1;
    const uint8_t level = (uint8_t)(key.level - 1);
    return key.level == FWI_TOP_LEVEL
               ? (fwi_record_key){-x, -y, -z, key.kind, level}
               : (fwi_record_key){(int32_t)(2 * (int64_t)key.x + x),
                                  (int32_t)(2 * (int64_t)key.y + y),
                                  (int32_t)(2 * (int64_t)key.z + z), key.kind, level};
}

/* Whether the record is, or lies above, any of those at level 0 whose coordinates are in `keys`. */
static inline bool fwi_key_overlaps(fwi_record_key key, const fwi_cells *keys)
{
    const fwi_cells c = fwi_cells_coarser(*keys, key.level);
    return key.level == FWI_TOP_LEVEL ||
           (key.x >= c.low[0] && key.x < c.high[0] && key.y >= c.low[1] && key.y < c.high[1] &&
            key.z >= c.low[2] && key.z < c.high[2]);
}

/* The contents of a record. They change only while there is one holder. NULL is an empty record. */
typedef struct fwi_words {
    atomic_uint holders;
    uint32_t count, capacity;
    uint64_t at[];
} fwi_words;

/* With one holder, and a count of 0. NULL when out of memory. */
static inline fwi_words *fwi_words_create(const fw_allocator *allocator, uint32_t capacity)
{
    fwi_words *words = fwi_alloc(allocator, sizeof *words + capacity * sizeof *words->at);
    if (words) {
        atomic_init(&words->holders, 1);
        words->count = 0;
        words->capacity = capacity;
    }
    return words;
}

static inline fwi_words *fwi_words_hold(fwi_words *words)
{
    if (words)
        atomic_fetch_add(&words->holders, 1);
    return words;
}

static inline void fwi_words_release(const fw_allocator *allocator, fwi_words *words)
{
    if (words && atomic_fetch_sub(&words->holders, 1) == 1)
        fwi_free(*allocator, words);
}

static inline uint32_t fwi_words_count(const fwi_words *words)
{
    return words ? words->count : 0;
}

static inline const uint64_t *fwi_words_array(const fwi_words *words)
{
    return words ? words->at : NULL;
}

typedef struct fwi_record {
    fwi_record_key key;
    fwi_words *words;
    uint8_t children;
    bool removed; /* there is no such record, or no longer: its parent does not list it */
} fwi_record;

/* What must be known of all the records without reading them. Its bounds only ever grow. */
typedef struct fwi_summary {
    fwi_cells bounds[FWI_TREE_RECORD]; /* of edited blocks, and of edited corners */
    float lowest, highest;             /* of edited smooth ground */
    bool has_top[FWI_RECORD_KINDS];
    bool planted;
} fwi_summary;

/* Widens the summary to hold those words of a record. */
void fwi_summary_take_in(fwi_summary *summary, fwi_record_key key, const uint64_t *words,
                         uint32_t count);

/* A tree record is an array of these, in the order of their ids. A felling has only the id. */
typedef struct fwi_planting {
    uint64_t id;
    double x, z, yaw, scale;
    uint32_t species;
    int32_t foot; /* among blocks */
} fwi_planting;

enum { FWI_PLANTING_WORDS = sizeof(fwi_planting) / sizeof(uint64_t) };

static inline fwi_planting fwi_planting_at(const fwi_words *words, uint32_t word)
{
    fwi_planting planting;
    memcpy(&planting, &words->at[word], sizeof planting);
    return planting;
}

/* A data record is its size in bytes, and then those bytes, filled up with zeros to a whole word.
 */
static inline uint32_t fwi_data_size(const fwi_words *words)
{
    return fwi_words_count(words) ? (uint32_t)words->at[0] : 0;
}

static inline const void *fwi_data_bytes(const fwi_words *words)
{
    return fwi_words_count(words) ? &words->at[1] : NULL;
}

/* `size` is from 1 to FW_MAX_BLOCK_DATA. NULL when out of memory. */
fwi_words *fwi_data_create(const fw_allocator *allocator, const void *bytes, uint32_t size);

bool fwi_words_are_equal(const fwi_words *a, const fwi_words *b);

/* Where the records that are not in memory are kept. */
typedef struct fwi_record_source {
    /*
     * Fills in the record of that key, from the world's allocator. FW_ERROR_FORMAT means that it is
     * damaged for good. Any thread calls this, several at once.
     */
    fw_result (*read)(void *user, fwi_record *record, bool *out_found, fw_error *error);
    void *user;
    const char *name; /* for messages */
} fwi_record_source;

/* With a summary, the world must have no edits yet. `source` must outlive it. */
FWI_EXPORT void fwi_records_attach(fw_world *world, const fwi_record_source *source,
                                   const fwi_summary *summary);

/* The records that changed since the batch before, as they were at one moment between edits. */
typedef struct fwi_batch {
    fwi_record *records;
    size_t count;
    fwi_summary summary;
    uint32_t number;
} fwi_batch;

/* False when out of memory. */
FWI_EXPORT bool fwi_batch_take(fw_world *world, fwi_batch *out_batch);

/* The same for every sound record in memory, changed or not. End it with `kept` false. */
FWI_EXPORT bool fwi_batch_of_resident(const fw_world *world, fwi_batch *out_batch);

/* `kept` says that the source now has it, and all before it, so that those may leave memory. */
FWI_EXPORT void fwi_batch_end(fw_world *world, fwi_batch *batch, bool kept);

/* Whether a batch would hold anything. */
FWI_EXPORT bool fwi_records_have_changed(const fw_world *world);

/* Whether the records in memory show that there is no such record. It loads none. */
FWI_EXPORT bool fwi_record_is_known_absent(const fw_world *world, fwi_record_key key);

/* Makes the edits of a record at level 0, which the world lacks, and the coarser levels of them. */
FWI_EXPORT fw_result fwi_records_import(fw_world *world, const fwi_record *record, fw_error *error);

/*
 * Makes the records of the canopy afresh from those of trees. They go
 * into the next batch, but by themselves do not count as changes. If it fails in a world that
 * has no canopy, edits leave the canopy alone until it succeeds.
 */
FWI_EXPORT fw_result fwi_records_derive(fw_world *world, fw_error *error);

/* Metres between the places of a kind that is on a lattice. */
fw_vec3 fwi_lattice_cell(const fw_world *world, fwi_record_kind kind);

/* The lowest and the highest corner, in metres, of the space that a record covers. */
FWI_EXPORT void fwi_record_box(const fw_world *world, fwi_record_key key, fw_vec3 *out_low,
                               fw_vec3 *out_high);

#endif
