/* Keeps replicas of some of one world's records in another world, as a server does in its clients.
 */
#ifndef FWI_REPLICATION_H
#define FWI_REPLICATION_H

#include <farwood/edit.h>

#include "world/edits/record.h"

/*
 * Records are read and changed between these two calls, and other threads see it all happen at one
 * moment. The first returns the world to edit meanwhile, whose queries see each change at once.
 */
FWI_EXPORT fw_world *fwi_replication_begin(const fw_world *world);
FWI_EXPORT void fwi_replication_end(const fw_world *world);

/* The caller releases the words. False if there is no such record, or it cannot be loaded now. */
FWI_EXPORT bool fwi_replication_read(const fw_world *world, fwi_record_key key, fwi_record *out);

/* The record at level 0 that holds a place. */
FWI_EXPORT fwi_record_key fwi_replication_key_at(const fw_world *world, fwi_record_kind kind,
                                                 fw_vec3 place);

/* Where the records of level 0 lie. Those of ground and trees have no height, and a `size.y` of 0.
 */
typedef struct fwi_record_grid {
    fw_vec3 size;
    double base_y;
} fwi_record_grid;

FWI_EXPORT fwi_record_grid fwi_replication_grid(const fw_world *world, fwi_record_kind kind);

/* The coarsest level of ground or of blocks that shows the records of that kind and level. */
FWI_EXPORT uint32_t fwi_replication_shown_level(const fw_world *world, fwi_record_kind kind,
                                                uint32_t level);

/* On the server. */

/* Where the tree with that id would stand, without sampling the land. False if nowhere. */
FWI_EXPORT bool fwi_replication_locate_tree(const fw_world *world, uint64_t id, fw_region *out);

/* Starts or stops listing the records that change. False if that changes nothing. */
FWI_EXPORT bool fwi_replication_watch(fw_world *world, bool watched);

/* Visits the records that may have changed since the last call, a new one after its parent. */
typedef void (*fwi_revision_visitor)(void *user, const fwi_record *now, const fwi_words *before);
FWI_EXPORT void fwi_replication_revisions(fw_world *world, fwi_revision_visitor visit, void *user);

/* Makes the edits and takes them back, to see whether fw_world_edit() would succeed. */
FWI_EXPORT bool fwi_replication_can_edit(fw_world *world, const fw_edit *edits, uint32_t count);

/* On a client, whose world has no save. These return false when out of memory. */

/* Takes back the edits that the client predicted. The first call makes the world a replica. */
FWI_EXPORT bool fwi_replication_rewind(fw_world *world);

/*
 * Rewind the world before these calls. fwi_replication_put() needs valid words, and takes over the
 * caller's reference even when it fails.
 */
FWI_EXPORT bool fwi_replication_put(fw_world *world, fwi_record_key key, fwi_words *words);
FWI_EXPORT bool fwi_replication_forget(fw_world *world, fwi_record_key key); /* and all below it */

/* Words in one entry. Entries ascend by their first. A record of data has none. */
static inline uint32_t fwi_entry_words(fwi_record_key key)
{
    return key.kind == FWI_TREE_RECORD ? FWI_PLANTING_WORDS : 1;
}

/* The levels that hold more than their children's bits. */
static inline uint32_t fwi_content_levels(fwi_record_key key)
{
    return key.kind == FWI_TREE_RECORD || fwi_kind_is_data(key.kind) ? 1 : FWI_BLOCK_LEVELS;
}

/* Two versions of a record, walked together: the words at `before` and at `after` come next. */
typedef struct fwi_difference {
    const fwi_words *old, *new;
    uint32_t stride;
    uint32_t before, after;
    uint32_t kept, dropped, added; /* words that the last step passed, in that order */
} fwi_difference;

/* False once no more differs. */
FWI_EXPORT bool fwi_difference_next(fwi_difference *d);

#endif
