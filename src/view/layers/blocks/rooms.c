#include "view/layers/blocks/rooms.h"

#include "base/maths.h"

#define EACH_BYTE UINT64_C(0x0101010101010101)

enum { LAST = FWI_ROOMS - 1, ROOM_ROW = (1 << FWI_ROOM) - 1 };

/* Along which axes the bits of a side's doors run, within a byte and from byte to byte. */
static const unsigned door_axes[3][2] = {{1, 2}, {0, 2}, {0, 1}};

/* Row `n` of the 16 that run along x through the rooms at `y` and `z`. */
static uint32_t row_of(const fwi_block_mesher *mesher, uint32_t y, uint32_t z, uint32_t n)
{
    return mesher->opaque[(z * FWI_ROOM + n / FWI_ROOM) * FWI_CHUNK + y * FWI_ROOM + n % FWI_ROOM];
}

/* A bit for each room in which the row has a bit. */
static uint64_t rooms_along(uint32_t row)
{
    row |= row >> 2;
    row = (row | row >> 1) & 0x11111111;
    row = (row | row >> 3) & 0x03030303;
    row = (row | row >> 6) & 0x000f000f;
    return (row | row >> 12) & 0xff;
}

void fwi_rooms_find(const fwi_block_mesher *mesher, fwi_rooms *out_open, fwi_rooms *out_mixed)
{
    *out_open = *out_mixed = (fwi_rooms){0};
    for (uint32_t y = 0; y < FWI_ROOMS; y++) {
        for (uint32_t z = 0; z < FWI_ROOMS; z++) {
            uint32_t all = UINT32_MAX, any = 0;
            for (uint32_t n = 0; n < FWI_ROOM * FWI_ROOM; n++) {
                all &= row_of(mesher, y, z, n);
                any |= row_of(mesher, y, z, n);
            }
            out_open->floors[y] |= rooms_along(~all) << 8 * z;
            out_mixed->floors[y] |= (rooms_along(~all) & rooms_along(any)) << 8 * z;
        }
    }
}

static uint32_t count_set(uint64_t bits)
{
    uint32_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

uint32_t fwi_rooms_count(const fwi_rooms *rooms)
{
    uint32_t count = 0;
    for (int y = 0; y < FWI_ROOMS; y++)
        count += count_set(rooms->floors[y]);
    return count;
}

void fwi_rooms_pack_cells(const fwi_block_mesher *mesher, const fwi_rooms *mixed, uint64_t *out)
{
    for (uint32_t y = 0; y < FWI_ROOMS; y++) {
        for (uint32_t room = 0; room < 64 && mixed->floors[y] >> room; room++) {
            if (!(mixed->floors[y] >> room & 1))
                continue;
            uint64_t cells = 0;
            for (uint32_t n = 0; n < FWI_ROOM * FWI_ROOM; n++)
                cells |=
                    (uint64_t)(row_of(mesher, y, room / 8, n) >> room % 8 * FWI_ROOM & ROOM_ROW)
                    << n * FWI_ROOM;
            *out++ = cells;
        }
    }
}

bool fwi_rooms_read_cell(const fwi_rooms *mixed, const uint64_t *packed, const uint32_t cell[3])
{
    const uint32_t floor = cell[1] / FWI_ROOM;
    const uint64_t room = UINT64_C(1) << (cell[2] / FWI_ROOM * 8 + cell[0] / FWI_ROOM);
    if (!(mixed->floors[floor] & room))
        return false;
    uint32_t before = count_set(mixed->floors[floor] & (room - 1));
    for (uint32_t y = 0; y < floor; y++)
        before += count_set(mixed->floors[y]);
    const uint32_t row = cell[2] % FWI_ROOM * FWI_ROOM + cell[1] % FWI_ROOM;
    return packed[before] >> (row * FWI_ROOM + cell[0] % FWI_ROOM) & 1;
}

/* Without columns, a chunk whose top is mostly open is taken to lie under the sky. */
static fwi_rooms under_open_top(const fwi_rooms *open)
{
    fwi_rooms rooms = {0};
    uint64_t falling = count_set(open->floors[LAST]) >= 32 ? UINT64_MAX : 0;
    for (int y = LAST; y >= 0; y--)
        rooms.floors[y] = falling &= open->floors[y];
    return rooms;
}

fwi_rooms fwi_rooms_outdoors(const fwi_rooms *open, const fwi_footprint *footprint,
                             const fwi_cells *padded)
{
    if (!footprint || !footprint->has_columns)
        return under_open_top(open);
    fwi_rooms rooms = {0};
    for (uint32_t room = 0; room < 64; room++) {
        const fwi_column *first =
            &footprint->columns[(room / 8 * FWI_ROOM + 1) * FWI_PADDED + room % 8 * FWI_ROOM + 1];
        float ground = INFINITY;
        for (uint32_t n = 0; n < FWI_ROOM * FWI_ROOM; n++) {
            const fwi_column *column = &first[n / FWI_ROOM * FWI_PADDED + n % FWI_ROOM];
            ground = fwi_minf(ground, column->height - column->overhang);
        }
        const int64_t lowest = (fwi_floor(ground) - padded->low[1] - 1) >> FWI_ROOM_SHIFT;
        for (int y = LAST; y >= 0 && y >= lowest; y--)
            rooms.floors[y] |= open->floors[y] & UINT64_C(1) << room;
    }
    return rooms;
}

uint64_t fwi_rooms_awash(const fwi_block_mesher *mesher, const fw_registry *registry)
{
    uint64_t rooms = 0;
    for (uint32_t z = 0; z < FWI_CHUNK; z++) {
        const uint16_t *row = &mesher->blocks[((z + 1) * FWI_PADDED + FWI_CHUNK) * FWI_PADDED + 1];
        for (uint32_t x = 0; x < FWI_CHUNK; x++)
            rooms |= (uint64_t)(registry->types[row[x]].look == FW_LOOK_TRANSLUCENT)
                     << (z / FWI_ROOM * 8 + x / FWI_ROOM);
    }
    return rooms;
}

/* The rooms of a floor that are one step on from these, along x or z. */
static uint64_t step(uint64_t rooms, bool east, bool south)
{
    return (east ? (rooms & 0x7f * EACH_BYTE) << 1 : (rooms & 0xfe * EACH_BYTE) >> 1) |
           (south ? rooms << 8 : rooms >> 8);
}

fwi_spread fwi_rooms_spread(unsigned direction, const fwi_rooms *open, const fwi_rooms *starts,
                            const fwi_doors entries[3])
{
    const bool east = direction & fwi_octant_bit(0), up = direction & fwi_octant_bit(1),
               south = direction & fwi_octant_bit(2);
    fwi_spread spread;
    uint64_t seen = entries[1];
    for (int n = 0; n < FWI_ROOMS; n++) {
        const int y = up ? n : LAST - n;
        uint64_t touched = seen | starts->floors[y] |
                           (entries[0] >> y & EACH_BYTE) << (east ? 0 : LAST) |
                           (entries[2] >> 8 * y & 0xff) << (south ? 0 : 8 * LAST);
        do {
            seen = touched & open->floors[y];
            touched |= step(seen, east, south);
        } while (seen != (touched & open->floors[y]));
        spread.seen.floors[y] = seen;
        spread.touched.floors[y] = touched;
    }
    return spread;
}

fwi_doors fwi_rooms_doors(const fwi_rooms *rooms, unsigned side)
{
    const unsigned depth = side & 1 ? LAST : 0;
    if (side / 2 == 1)
        return rooms->floors[depth];
    fwi_doors doors = 0;
    for (unsigned y = 0; y < FWI_ROOMS; y++)
        doors |= side / 2 == 0 ? (rooms->floors[y] >> depth & EACH_BYTE) << y
                               : (rooms->floors[y] >> 8 * depth & 0xff) << 8 * y;
    return doors;
}

static bool reach_into(const fwi_quad_bounds *bounds, const fwi_rooms *rooms)
{
    uint32_t first[3], end[3];
    for (int k = 0; k < 3; k++) {
        first[k] = bounds->low[k] / FWI_ROOM;
        end[k] = (bounds->high[k] + FWI_ROOM - 1u) / FWI_ROOM;
    }
    uint64_t any = 0;
    for (uint32_t y = first[1]; y < end[1]; y++)
        any |= rooms->floors[y];
    return any && (any & ((1u << end[0]) - (1u << first[0])) * EACH_BYTE &
                   UINT64_MAX << 8 * first[2] & UINT64_MAX >> 8 * (FWI_ROOMS - end[2]));
}

uint8_t fwi_rooms_octants(const fwi_rooms *rooms, const fwi_block_groups *groups)
{
    unsigned octants = 0;
    for (unsigned i = 0; i < FWI_OCTANTS; i++)
        octants |= (unsigned)reach_into(&groups->octants[i], rooms) << i;
    return (uint8_t)octants;
}

bool fwi_chunks_touch(fwi_node_key a, fwi_node_key b, unsigned axis)
{
    const uint32_t level = fwi_maxu(a.level, b.level);
    bool touch = true;
    for (int i = 0; i < 2; i++)
        touch &= fwi_key_along(a, door_axes[axis][i]) >> (level - a.level) ==
                 fwi_key_along(b, door_axes[axis][i]) >> (level - b.level);
    return touch;
}

/* The first bit of the quarter of a side in which a chunk lies, `above` levels above its parent. */
static unsigned quarter_of(fwi_node_key key, unsigned axis, uint32_t above)
{
    return 4 * (unsigned)(fwi_key_along(key, door_axes[axis][0]) >> above & 1) +
           32 * (unsigned)(fwi_key_along(key, door_axes[axis][1]) >> above & 1);
}

/* Doubles the lowest quarter in both directions. */
static fwi_doors enlarge(fwi_doors doors)
{
    doors &= 0x0f0f0f0f;
    doors = (doors | doors << 16) & 0x0000ffff0000ffff;
    doors = (doors | doors << 8) & 0x00ff00ff00ff00ff;
    doors = (doors | doors << 2) & 0x0033003300330033;
    doors = (doors | doors << 1) & 0x0055005500550055;
    return doors * 0x0303;
}

/* Halves them in both directions, into the lowest quarter. */
static fwi_doors shrink(fwi_doors doors)
{
    doors |= doors >> 8;
    doors = (doors | doors >> 1) & 0x0055005500550055;
    doors = (doors | doors >> 1) & 0x0033003300330033;
    doors = (doors | doors >> 2) & 0x000f000f000f000f;
    doors = (doors | doors >> 8) & 0x00000f0f00000f0f;
    return (doors | doors >> 16) & 0x0f0f0f0f;
}

fwi_doors fwi_doors_carry(fwi_doors doors, fwi_node_key from, fwi_node_key to, unsigned axis)
{
    for (uint32_t level = from.level; level > to.level && doors; level--)
        doors = enlarge(doors >> quarter_of(to, axis, level - 1 - to.level));
    for (uint32_t level = from.level; level < to.level && doors; level++)
        doors = shrink(doors) << quarter_of(from, axis, level - from.level);
    return doors;
}
