#include "net/client/known_values.h"

#include "base/error.h"

typedef struct player_table {
    uint32_t id;
    fwi_value_table *table;
} player_table;

static player_table *find_table(const fwi_known_values *known, uint32_t id)
{
    player_table *players = known->players.data;
    for (size_t i = 0; i < known->count; i++)
        if (players[i].id == id)
            return &players[i];
    return NULL;
}

static void remove_table(fwi_known_values *known, player_table *player)
{
    fwi_value_table_destroy(player->table, known->allocator);
    fwi_free(*known->allocator, player->table);
    *player = ((player_table *)known->players.data)[--known->count];
}

void fwi_known_values_clear(fwi_known_values *known)
{
    while (known->count > 0)
        remove_table(known, known->players.data);
    fwi_free(*known->allocator, known->players.data);
    known->players = (fwi_buffer){0};
}

void fwi_known_values_forget(fwi_known_values *known, uint32_t id)
{
    player_table *player = find_table(known, id);
    if (player)
        remove_table(known, player);
}

const fwi_value_table *fwi_known_values_of(const fwi_known_values *known, uint32_t id)
{
    const player_table *player = find_table(known, id);
    return player ? player->table : NULL;
}

/* NULL when out of memory. */
static fwi_value_table *add_table(fwi_known_values *known, uint32_t id)
{
    if (!fwi_reserve(known->allocator, &known->players, (known->count + 1) * sizeof(player_table)))
        return NULL;
    fwi_value_table *table = fwi_alloc_zeroed(known->allocator, sizeof *table);
    if (table)
        ((player_table *)known->players.data)[known->count++] = (player_table){id, table};
    return table;
}

fw_result fwi_known_values_read_item(fwi_known_values *known, uint32_t own_id, fwi_reader *in,
                                     fw_error *error)
{
    const uint32_t id = (uint32_t)fwi_get_count(in, UINT32_MAX);
    const uint64_t slot = fwi_get_count(in, FW_MAX_VALUES - 1);
    const player_table *player = find_table(known, id);
    in->failed |= !player && known->count == FW_MAX_PEERS;
    if (in->failed)
        return FW_OK;
    fwi_value_table *table = player ? player->table : add_table(known, id);
    if (!table || !fwi_value_read(&table->slots[slot], known->allocator, in))
        return FWI_NO_MEMORY(error, "the players' values");
    /* In the middle of an update, some slots hold old values and some hold new ones. */
    const size_t most = id == own_id ? FW_MAX_VALUE_TOTAL : FW_MAX_PUBLIC_VALUE_TOTAL;
    in->failed |= fwi_value_table_total(table, FW_FOR_SERVER) > 2 * most;
    return FW_OK;
}
