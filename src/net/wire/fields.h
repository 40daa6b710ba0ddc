/* The compound fields of messages as bytes. Each reader fails on a value that is out of range. */
#ifndef FWI_NET_WIRE_FIELDS_H
#define FWI_NET_WIRE_FIELDS_H

#include <farwood/edit.h>

#include "net/wire/protocol.h"
#include "world/areas.h"

void fwi_mover_write(const fw_mover *mover, fwi_writer *out);
fw_mover fwi_mover_read(fwi_reader *in);

/* Whether fwi_mover_read() would accept it. */
bool fwi_mover_is_valid(const fw_mover *mover);

void fwi_mover_desc_write(const fw_mover_desc *desc, fwi_writer *out);
fw_mover_desc fwi_mover_desc_read(fwi_reader *in);

/* A stamp cannot be written. The species name of an edit that was read belongs to `world`. */
void fwi_edit_write(const fw_edit *edit, fwi_writer *out);
fw_edit fwi_edit_read(const fw_world *world, fwi_reader *in);

void fwi_area_write(const fwi_area *area, fwi_writer *out);
fwi_area fwi_area_read(fwi_reader *in);

#endif
