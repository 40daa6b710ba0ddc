/* One player's values. A value keeps its slot, so the slot's number stands for it on the wire. */
#ifndef FWI_NET_WIRE_VALUE_TABLE_H
#define FWI_NET_WIRE_VALUE_TABLE_H

#include <farwood/events.h>

#include "codec/bytes.h"

typedef struct fwi_player_value {
    char key[FW_MAX_VALUE_KEY + 1];
    void *bytes;
    size_t size; /* 0 in a free slot */
    fw_audience audience;
} fwi_player_value;

/* Start from {0}. */
typedef struct fwi_value_table {
    fwi_player_value slots[FW_MAX_VALUES];
} fwi_value_table;

void fwi_value_table_destroy(fwi_value_table *table, const fw_allocator *allocator);

/* The slot that has the key, or FW_MAX_VALUES if none has. */
uint32_t fwi_value_table_find(const fwi_value_table *table, const char *key);

/* As fw_server_value(). `table` and `key` may be NULL. */
size_t fwi_value_table_get(const fwi_value_table *table, const char *key, void *out_bytes,
                           size_t capacity);

/* The bytes of all the values that `least` and any wider audience can read. */
size_t fwi_value_table_total(const fwi_value_table *table, fw_audience least);

/* Copies a value into a slot, which a `size` of 0 frees. False when out of memory. */
bool fwi_value_assign(fwi_player_value *slot, const fw_allocator *allocator, const char *key,
                      const void *bytes, size_t size);

/* A NULL `value` is written as a free slot. The reader returns false when out of memory. */
void fwi_value_write(const fwi_player_value *value, fwi_writer *out);
bool fwi_value_read(fwi_player_value *slot, const fw_allocator *allocator, fwi_reader *in);

#endif
