/* The rows of a save's tables. docs/formats/save.md specifies them. */
#ifndef FWI_ROW_H
#define FWI_ROW_H

#include "codec/records.h"

typedef enum fwi_row_table {
    FWI_PARTS,
    FWI_SECOND_PARTS, /* the second copy of the description */
    FWI_RECORDS,
    FWI_VALUES,
    FWI_ROW_TABLES
} fwi_row_table;

/* A row's key: a text in every table but that of records, and then the numbers that it has. */
typedef struct fwi_row {
    fwi_row_table table;
    const char *text;
    int64_t numbers[5];
} fwi_row;

static inline int fwi_row_numbers(fwi_row_table table)
{
    return table == FWI_RECORDS ? 5 : table == FWI_VALUES ? 0 : 1;
}

/* A row's contents as its table holds them: packed, and under a checksum. */
typedef struct fwi_stored_row {
    int64_t checksum;
    const uint8_t *data;
    size_t size;
} fwi_stored_row;

static inline fwi_row fwi_record_row(fwi_record_key key)
{
    return (fwi_row){FWI_RECORDS, NULL, {key.kind, key.level, key.x, key.z, key.y}};
}

/* False if no record can have the row's key. */
bool fwi_record_key_of(const fwi_row *row, fwi_record_key *out);

/* A list of the keys of one table. */
void fwi_key_list_add(fwi_writer *keys, const fwi_row *row);
bool fwi_key_list_next(fwi_reader *keys, fwi_row_table table, fwi_row *out);

#endif
