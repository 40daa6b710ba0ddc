/* The compound fields of messages as bytes. Each reader fails on a value that is out of range. */
#ifndef FWI_NET_WIRE_FIELDS_H
#define FWI_NET_WIRE_FIELDS_H

#include <farwood/client.h>

#include "net/wire/protocol.h"
#include "world/areas.h"

void fwi_mover_write(const fw_mover *mover, fwi_writer *out);
fw_mover fwi_mover_read(fwi_reader *in);

/* Whether fwi_mover_read() would accept it. */
bool fwi_mover_is_valid(const fw_mover *mover);

void fwi_mover_desc_write(const fw_mover_desc *desc, fwi_writer *out);
fw_mover_desc fwi_mover_desc_read(fwi_reader *in);
bool fwi_mover_descs_are_equal(const fw_mover_desc *a, const fw_mover_desc *b);

/* A stamp cannot be written. The species name of an edit that was read belongs to `world`, and the
 * bytes of its data to `in`. */
void fwi_edit_write(const fw_edit *edit, fwi_writer *out);
fw_edit fwi_edit_read(const fw_world *world, fwi_reader *in);

static inline bool fwi_edit_can_be_grouped(const fw_edit *edit)
{
    return edit->kind == FW_EDIT_SET || edit->kind == FW_EDIT_FILL || edit->kind == FW_EDIT_DATA;
}

/* An edit that was read, with its own copy of the bytes that lay in the message. It must not move.
 */
typedef struct fwi_kept_edit {
    fw_edit edit;
    uint8_t bytes[FW_MAX_CLIENT_DATA];
} fwi_kept_edit;

void fwi_edit_keep(fwi_kept_edit *kept, const fw_edit *edit);

void fwi_area_write(const fwi_area *area, fwi_writer *out);
fwi_area fwi_area_read(fwi_reader *in);

#endif
