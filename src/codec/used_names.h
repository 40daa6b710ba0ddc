/*
 * The names of the blocks, species and materials that a save's records use. A description that
 * lacks one of them gets a placeholder of that name, so the records stay readable and keep it.
 */
#ifndef FWI_USED_NAMES_H
#define FWI_USED_NAMES_H

#include <farwood/world.h>

#include "codec/bytes.h"
#include "world/edits/record.h"

typedef enum fwi_name_kind { FWI_BLOCK_NAME, FWI_SPECIES_NAME, FWI_MATERIAL_NAME } fwi_name_kind;

/* Initialise only the list's allocator, and free `list.buffer.data`. */
typedef struct fwi_used_names {
    fwi_writer list;                            /* for each name a byte of its kind, and its text */
    uint8_t listed_blocks[FW_NO_BLOCK / 8 + 1]; /* a bit for each id, which spares a search */
} fwi_used_names;

/* Skips a name that is listed already, or that no description could have. */
void fwi_used_names_add(fwi_used_names *names, fwi_name_kind kind, const char *name);

/* Adds the names in the bytes of another list. */
FWI_EXPORT void fwi_used_names_add_list(fwi_used_names *names, fwi_reader in);

/* Adds a record's names, except those that every world has. Every call must give the same world. */
FWI_EXPORT void fwi_used_names_add_record(fwi_used_names *names, const fw_world *world,
                                          const fwi_record *record);

/*
 * If `*world` lacks any of the names, replaces it by one that has placeholders for them, as far as
 * the limits on kinds allow. The world must have no edits yet. After a failure, destroy it.
 */
FWI_EXPORT fw_result fwi_used_names_provide(fwi_used_names *names, fw_world **world,
                                            fw_error *error);

/* Lists in order the placeholders of a world, and all its own materials. There may be none. */
FWI_EXPORT void fwi_placeholders_write(const fw_world *world, fwi_writer *out);

/* fwi_used_names_provide() for such a list, which may be damaged. */
FWI_EXPORT fw_result fwi_placeholders_read(fwi_reader in, fw_world **world, fw_error *error);

#endif
