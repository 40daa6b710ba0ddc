#include "net/wire/record_keys.h"

/* A coordinate of the last key, scaled to another level. */
static int64_t expected(int32_t last, uint32_t last_level, uint32_t level)
{
    return level >= last_level ? (int64_t)last >> (level - last_level)
                               : last * ((int64_t)1 << (last_level - level));
}

void fwi_key_write(fwi_record_key key, fwi_record_key *last, fwi_writer *out)
{
    fwi_put_count(out, (uint64_t)key.level * FWI_RECORD_KINDS + key.kind);
    fwi_put_signed(out, key.x - expected(last->x, last->level, key.level));
    fwi_put_signed(out, key.y - expected(last->y, last->level, key.level));
    fwi_put_signed(out, key.z - expected(last->z, last->level, key.level));
    *last = key;
}

fwi_record_key fwi_key_read(const fw_world *world, fwi_record_key *last, fwi_reader *in)
{
    const uint64_t head = fwi_get_count(in, (FWI_TOP_LEVEL + 1) * FWI_RECORD_KINDS - 1);
    const fwi_record_kind kind = (fwi_record_kind)(head % FWI_RECORD_KINDS);
    const uint32_t level = (uint32_t)(head / FWI_RECORD_KINDS);
    in->failed |= !fwi_kind_is_sent(world, kind);

    const int32_t from[3] = {last->x, last->y, last->z};
    int64_t at[3];
    for (int k = 0; k < 3; k++) {
        const bool flat = level == FWI_TOP_LEVEL || (k == 1 && !fwi_kind_has_height(kind));
        const int64_t chunks = k == 1                         ? 1 << 17
                               : fwi_kind_is_on_lattice(kind) ? INT32_MAX
                                                              : 1 << 25;
        const int64_t end = fwi_kind_is_data(kind) ? chunks * FWI_CHUNK : chunks;
        at[k] = expected(from[k], last->level, level) + fwi_get_signed(in, INT64_C(1) << 33);
        in->failed |= flat ? at[k] != 0 : at[k] < -end >> level || at[k] > (end - 1) >> level;
    }
    *last = in->failed ? (fwi_record_key){0}
                       : (fwi_record_key){(int32_t)at[0], (int32_t)at[1], (int32_t)at[2],
                                          (uint8_t)kind, (uint8_t)level};
    return *last;
}
