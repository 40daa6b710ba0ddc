/* Keeps a copy of some of one world's records in another, as a server does in its clients. */
#ifndef FWI_MIRROR_H
#define FWI_MIRROR_H

#include "world/edits/record.h"

/* The rest is called between these two, and other threads see it happen at one moment. */
FWI_EXPORT void fwi_mirror_begin(const fw_world *world);
FWI_EXPORT void fwi_mirror_end(const fw_world *world);

/* The caller releases the words. False if there is no such record, or it cannot be had now. */
FWI_EXPORT bool fwi_mirror_read(const fw_world *world, fwi_record_key key, fwi_record *out);

/* The record at level 0 that holds a place. */
FWI_EXPORT fwi_record_key fwi_mirror_key_at(const fw_world *world, fwi_record_kind kind,
                                            fw_vec3 place);

/* Where the records of level 0 lie. Those of ground and trees have no height, and a `size.y` of 0.
 */
typedef struct fwi_record_grid {
    fw_vec3 size;
    double base_y;
} fwi_record_grid;

FWI_EXPORT fwi_record_grid fwi_mirror_grid(const fw_world *world, fwi_record_kind kind);

/* In the original. */

/* False if it is so already. */
FWI_EXPORT bool fwi_mirror_watch(fw_world *world, bool watched);

/* Visits the records that may have changed since the last call, a new one after its parent. */
typedef void (*fwi_revision_visitor)(void *user, const fwi_record *now, const fwi_words *before);
FWI_EXPORT void fwi_mirror_revisions(fw_world *world, fwi_revision_visitor visit, void *user);

/* In the copy, which has no save. */

/* Undoes all that was edited in it. False when out of memory. */
FWI_EXPORT bool fwi_mirror_rewind(fw_world *world);

/* These need it rewound. The first takes the words, which must be sound, even when it fails. */
FWI_EXPORT bool fwi_mirror_put(fw_world *world, fwi_record_key key, fwi_words *words);
FWI_EXPORT void fwi_mirror_forget(fw_world *world, fwi_record_key key); /* and all below it */

/* Words in one entry. Entries ascend by their first. */
static inline uint32_t fwi_entry_words(fwi_record_key key)
{
    return key.kind == FWI_TREE_RECORD ? FWI_PLANTING_WORDS : 1;
}

/* The levels that hold more than their children's bits. */
static inline uint32_t fwi_content_levels(fwi_record_key key)
{
    return key.kind == FWI_TREE_RECORD ? 1 : FWI_BLOCK_LEVELS;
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
