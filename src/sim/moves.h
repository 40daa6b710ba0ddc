/* All that one step is going to change. Nothing is applied until every chunk has been visited. */
#ifndef FWI_MOVES_H
#define FWI_MOVES_H

#include "world/edits/editor.h"

/* The new contents of a cell. */
typedef struct fwi_move {
    uint16_t place, block, note;
    bool sets_block : 1, sets_note : 1;
    bool is_generated : 1; /* the block takes no room */
} fwi_move;

/* Each kind is applied after all those of the kind before. */
typedef enum fwi_group_kind {
    FWI_OWN_MOVES, /* of the cells that were visited; it also takes the chunk's old marks */
    FWI_LANDINGS,  /* of the cells that blocks fell into, which override the cells' own moves */
    FWI_NEW_MARKS, /* runs for a pending record */
    FWI_GROUP_KINDS
} fwi_group_kind;

/* Some moves or runs of one chunk, in the order of their places. */
typedef struct fwi_move_group {
    fwi_record_key chunk;
    size_t first;
    uint32_t count;
    uint32_t age, cause; /* of marks */
} fwi_move_group;

typedef struct fwi_move_list {
    fwi_buffer items, groups;
    size_t item_count, group_count;
} fwi_move_list;

/* Starts zeroed. */
typedef struct fwi_moves {
    fwi_move_list lists[FWI_GROUP_KINDS];
} fwi_moves;

void fwi_moves_clear(fwi_moves *moves);

/* Frees all its memory. */
void fwi_moves_release(fwi_moves *moves, const fw_allocator *allocator);

/* Gives room for that many more items of a kind, in any number of groups. NULL when out of memory.
 */
void *fwi_moves_reserve(fwi_moves *moves, const fw_allocator *allocator, fwi_group_kind kind,
                        size_t count);

/* Makes a group of the next `group.count` items, and sets its `first`. False when out of memory. */
bool fwi_moves_add_group(fwi_moves *moves, const fw_allocator *allocator, fwi_group_kind kind,
                         fwi_move_group group);

/* Within a step of the table, which the caller ends. Adds the changed blocks to `*changes`. */
fw_result fwi_moves_apply(const fwi_moves *moves, fwi_editor *editor, uint64_t *changes,
                          fw_error *error);

#endif
