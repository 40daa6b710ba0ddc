/* The compound fields of messages as bytes. Each reader fails on a value that is out of range. */
#ifndef FWI_NET_WIRE_FIELDS_H
#define FWI_NET_WIRE_FIELDS_H

#include <farwood/client.h>

#include "net/wire/protocol.h"
#include "world/areas.h"

void fwi_doubles_write(const double *numbers, size_t count, fwi_writer *out);
void fwi_doubles_read(fwi_reader *in, double *out, size_t count);

void fwi_mover_write(const fw_mover *mover, fwi_writer *out);
fw_mover fwi_mover_read(fwi_reader *in);

/* Whether fwi_mover_read() would accept it. */
bool fwi_mover_is_valid(const fw_mover *mover);

void fwi_mover_desc_write(const fw_mover_desc *desc, fwi_writer *out);
fw_mover_desc fwi_mover_desc_read(fwi_reader *in);
bool fwi_mover_descs_are_equal(const fw_mover_desc *a, const fw_mover_desc *b);

void fwi_area_write(const fwi_area *area, fwi_writer *out);
fwi_area fwi_area_read(fwi_reader *in);

#endif
