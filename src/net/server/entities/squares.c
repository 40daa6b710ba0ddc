#include "net/server/entities/squares.h"

enum { PRUNED_PER_TICK = 256 };

static uint64_t key_of(int32_t x, int32_t z)
{
    return (uint64_t)(uint32_t)x << 32 | (uint32_t)z;
}

fwi_square_range fwi_squares_around(fw_vec3 a, fw_vec3 b, double margin)
{
    return (fwi_square_range){fwi_square_number(fwi_min(a.x, b.x) - margin),
                              fwi_square_number(fwi_min(a.z, b.z) - margin),
                              fwi_square_number(fwi_max(a.x, b.x) + margin),
                              fwi_square_number(fwi_max(a.z, b.z) + margin)};
}

bool fwi_square_is_near(int32_t x, int32_t z, fw_vec3 place, double radius)
{
    const double side = FWI_SQUARE_METRES;
    const double dx = fwi_outside(place.x, x * side, (x + 1) * side);
    const double dz = fwi_outside(place.z, z * side, (z + 1) * side);
    return dx * dx + dz * dz <= radius * radius;
}

static void free_square(const fwi_squares *squares, fwi_square *square)
{
    fwi_free(*squares->allocator, square->members);
    fwi_free(*squares->allocator, square);
}

void fwi_squares_destroy(fwi_squares *squares)
{
    for (size_t i = 0; i < squares->by_place.capacity; i++)
        if (squares->by_place.entries[i].value)
            free_square(squares, squares->by_place.entries[i].value);
    fwi_free(*squares->allocator, squares->by_place.entries);
}

fwi_square *fwi_squares_find(const fwi_squares *squares, int32_t x, int32_t z)
{
    return fwi_pointer_map_find(&squares->by_place, key_of(x, z));
}

fwi_square *fwi_squares_make(fwi_squares *squares, int32_t x, int32_t z)
{
    fwi_square *square = fwi_squares_find(squares, x, z);
    if (square)
        return square;
    square = fwi_alloc(squares->allocator, sizeof *square);
    if (square &&
        fwi_pointer_map_add(&squares->by_place, squares->allocator, key_of(x, z), square)) {
        *square = (fwi_square){.x = x, .z = z};
        return square;
    }
    fwi_free(*squares->allocator, square);
    return NULL;
}

bool fwi_square_reserve(const fwi_squares *squares, fwi_square *square)
{
    fwi_buffer room = {square->members, square->capacity * sizeof *square->members};
    if (!fwi_reserve(squares->allocator, &room, (square->count + 1) * sizeof *square->members))
        return false;
    square->members = room.data;
    square->capacity = (uint32_t)(room.size / sizeof *square->members);
    return true;
}

void fwi_squares_prune(fwi_squares *squares, uint64_t tick)
{
    fwi_pointer_map *map = &squares->by_place;
    for (int n = 0; n < PRUNED_PER_TICK && map->count > 0; n++) {
        squares->pruned = (squares->pruned + 1) % map->capacity;
        fwi_square *square = map->entries[squares->pruned].value;
        if (square && square->count == 0 && !square->store_tick && square->watched_until < tick) {
            fwi_pointer_map_remove(map, key_of(square->x, square->z));
            free_square(squares, square);
        }
    }
}
