/* The players' values that the server has sent. */
#ifndef FWI_NET_CLIENT_KNOWN_VALUES_H
#define FWI_NET_CLIENT_KNOWN_VALUES_H

#include "net/wire/value_table.h"

/* Start from the allocator alone. */
typedef struct fwi_known_values {
    const fw_allocator *allocator;
    fwi_buffer players; /* those that have a table, in no order */
    size_t count;
} fwi_known_values;

/* Leaves it empty and usable. */
void fwi_known_values_clear(fwi_known_values *known);

void fwi_known_values_forget(fwi_known_values *known, uint32_t id);

/* NULL if no value of that player has come. */
const fwi_value_table *fwi_known_values_of(const fwi_known_values *known, uint32_t id);

/* Applies FWI_ITEM_VALUE. */
fw_result fwi_known_values_read_item(fwi_known_values *known, uint32_t own_id, fwi_reader *in,
                                     fw_error *error);

#endif
