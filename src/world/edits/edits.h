/*
 * The sparse layer of edits over what is generated, as the rest of the core reads it.
 *
 * Any thread may make any call, and none waits for a writer. A call may load records from a save.
 * A record that cannot be loaded reads as unedited, and fwi_edits_fault() then says so. To make
 * several calls agree with each other, take a snapshot first (snapshot.h).
 */
#ifndef FWI_EDITS_H
#define FWI_EDITS_H

#include <farwood/world.h>

#include "base/cells.h"

typedef struct fwi_edits fwi_edits;

/* NULL when out of memory. It reads the world's description, which must stay where it is. */
fwi_edits *fwi_edits_create(const fw_world *world);
void fwi_edits_destroy(fwi_edits *edits);

/* Ask after reading. Fails if any edits in the region could not be had. */
fw_result fwi_edits_fault(fwi_edits *edits, fw_region region, fw_error *error);

/* Whether `to` overlaps a damaged record that `from` does not, among those that were read. */
bool fwi_edits_enters_damage(fwi_edits *edits, fw_region from, fw_region to);

/* What changed within one record. */
typedef struct fwi_change {
    fwi_cells cells; /* in whole metres; on smooth ground its heights mean nothing */
    /* The levels whose blocks or ground changed. On smooth ground a tree changes none of them. */
    uint32_t first_level, end_level;
    bool is_only_seen; /* the canopy has changed, but nothing that stands or collides */
} fwi_change;

typedef void (*fwi_change_visitor)(void *user, const fwi_change *change);

/* Visits what has changed since `*revision`, and brings that up to date. Start from 0. */
void fwi_edits_since(fwi_edits *edits, uint64_t *revision, fwi_change_visitor visit, void *user);

/* Blocks. */

/*
 * Lays the edits over an array of those cells. `ground` may have a height at level 0 for each
 * column; what lies buried under that is then left out of the coarse cells at the surface.
 */
void fwi_edits_apply(fwi_edits *edits, const fwi_cells *cells, const int32_t *ground,
                     uint16_t *blocks);

/* A glow has no sky light, so one of those bits says that it is known to be above the ground. */
enum { FWI_GLOWS_ABOVE_GROUND = 1 };

/* The same for the glows of coarse cells, as in light_levels.h. */
void fwi_edits_glows(fwi_edits *edits, const fwi_cells *cells, const int32_t *ground,
                     uint16_t *glows);

/* Whether there are any in or near those cells, at any level. */
bool fwi_edits_touch(fwi_edits *edits, const fwi_cells *cells);

/* A box at level 0 around every edited block. */
fwi_cells fwi_edits_bounds(fwi_edits *edits);

/* The highest cell of a column, up to `y`, that may be edited; INT64_MIN if there is none. */
int64_t fwi_edits_below(fwi_edits *edits, int64_t x, int64_t y, int64_t z, uint32_t level);

/* Smooth ground. */

/* Whether any of it in the region may have been raised or lowered. */
bool fwi_relief_touches(const fw_world *world, fw_region region);

/* Lays the edits over a grid of generated heights. False if the host's terrain callback failed. */
bool fwi_relief_apply(const fw_world *world, const fw_axis *x, const fw_axis *z, float *heights);

typedef struct fwi_range {
    double low, high;
} fwi_range;

/* Of all ground, generated or edited. */
fwi_range fwi_relief_range(const fw_world *world);

/* Lakes. */

/* Whether an edit may have put water on smooth ground in the region. */
bool fwi_lakes_touch(const fw_world *world, fw_region region);

/*
 * Raises each level to that of the lake that an edit has put there, and stills its flow. A place
 * between corners takes the highest around it. The flows may be NULL. False if nothing changed.
 */
bool fwi_lakes_apply(const fw_world *world, const fw_axis *x, const fw_axis *z, float *levels,
                     float *flow_x, float *flow_z);

/* Trees. */

/* Grows with each planting and felling. */
uint32_t fwi_plantings_revision(fwi_edits *edits);

/* Whether a tree was ever planted. */
bool fwi_plantings_any(fwi_edits *edits);

/* What fellings and plantings do to the canopy at one place. */
typedef struct fwi_canopy_edit {
    float cleared;    /* the share of the generated and listed trees that was felled */
    float planted;    /* the squared heights of the planted trees, summed for a square metre */
    uint32_t species; /* the most prominent of those */
} fwi_canopy_edit;

/* Visits the samples of a grid that have any. A sample may come twice, with its fellings first. */
typedef void (*fwi_canopy_visitor)(void *user, uint32_t index, const fwi_canopy_edit *edit);
void fwi_canopy_edits_visit(const fw_world *world, const fw_axis *x, const fw_axis *z,
                            fwi_canopy_visitor visit, void *user);

/* Spares a look-up for each tree of a neighbourhood. Start from {0}, and end with the next call. */
typedef struct fwi_fellings {
    struct fwi_words *words;
    int64_t x, z;
    bool known;
} fwi_fellings;

void fwi_fellings_end(fwi_edits *edits, fwi_fellings *near);
bool fwi_fellings_have(fwi_edits *edits, fwi_fellings *near, const fw_tree *tree);

/*
 * Visits at least those planted in `region`. Return false to stop. Among blocks `tree->y` is the
 * height of its foot. No lock is held meanwhile.
 */
typedef bool (*fwi_planting_visitor)(void *user, uint64_t id, const fw_listed_tree *tree);
bool fwi_plantings_visit(fwi_edits *edits, fw_region region, fwi_planting_visitor visit,
                         void *user);

/* False unless a planted tree of that id stands. */
bool fwi_plantings_find(fwi_edits *edits, uint64_t id, fw_listed_tree *out);

/* Ask if that finds none. Fails if the record that would hold it could not be had. */
fw_result fwi_plantings_fault(fwi_edits *edits, uint64_t id, fw_error *error);

#endif
