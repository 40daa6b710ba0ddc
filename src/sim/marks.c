#include "sim/marks.h"

/* Along one axis, the coordinates of the marks that lie in the chunk before, this one or the next.
 */
typedef struct stretch {
    int32_t low, high;
} stretch;

static stretch stretch_of(int32_t side, int32_t before)
{
    return side < 0    ? (stretch){-before, 0}
           : side == 0 ? (stretch){0, FWI_CHUNK}
                       : (stretch){FWI_CHUNK, FWI_CHUNK + 1};
}

static uint32_t cells_in(uint64_t row, int32_t side)
{
    return (uint32_t)(side < 0 ? row << (FWI_CHUNK - 1) & 1u << 31 : row >> (side * FWI_CHUNK + 1));
}

static uint32_t add_runs(const fwi_marks *marks, const uint64_t *rows, uint32_t first_place,
                         const int32_t side[3], uint64_t *runs, uint32_t count)
{
    const stretch ys = stretch_of(side[1], FWI_MARKS_BELOW), zs = stretch_of(side[2], 1);
    for (int32_t y = ys.low; y < ys.high; y++) {
        if (!(marks->layers >> (y + FWI_MARKS_BELOW) & 1))
            continue;
        for (int32_t z = zs.low; z < zs.high; z++) {
            const uint32_t cells = cells_in(rows[fwi_mark_row(y, z)], side[0]);
            const uint32_t place = first_place + (fwi_place(0, y, z) >> FWI_CHUNK_SHIFT);
            if (cells)
                runs[count++] = fwi_run(place, place, ~cells);
        }
    }
    return count;
}

static bool take_chunk(const fwi_marks *marks, const int32_t side[3], fwi_move_group group,
                       fwi_moves *moves, const fw_allocator *allocator)
{
    uint64_t *runs =
        fwi_moves_reserve(moves, allocator, FWI_NEW_MARKS, (size_t)2 * FWI_PENDING_ROWS);
    if (!runs)
        return false;
    group.count = add_runs(marks, marks->flows, FWI_PENDING_FLOWS, side, runs, 0);
    if (marks->has_falls)
        group.count = add_runs(marks, marks->falls, FWI_PENDING_FALLS, side, runs, group.count);
    group.chunk.x += side[0];
    group.chunk.y += side[1];
    group.chunk.z += side[2];
    return group.count == 0 || fwi_moves_add_group(moves, allocator, FWI_NEW_MARKS, group);
}

bool fwi_marks_take(fwi_marks *marks, fwi_move_group group, fwi_moves *moves,
                    const fw_allocator *allocator)
{
    bool ok = true;
    for (int32_t n = 0; n < 27 && ok; n++) {
        const int32_t side[3] = {n % 3 - 1, n / 9 - 1, n / 3 % 3 - 1};
        const stretch ys = stretch_of(side[1], FWI_MARKS_BELOW);
        const uint64_t layers = ((UINT64_C(1) << (ys.high - ys.low)) - 1)
                                << (ys.low + FWI_MARKS_BELOW);
        if (cells_in(marks->columns, side[0]) && marks->layers & layers)
            ok = take_chunk(marks, side, group, moves, allocator);
    }
    for (size_t layer = 0; layer < FWI_MARK_LAYERS; layer++) {
        if (marks->layers >> layer & 1) {
            memset(&marks->flows[layer * FWI_PADDED], 0, FWI_PADDED * sizeof *marks->flows);
            memset(&marks->falls[layer * FWI_PADDED], 0, FWI_PADDED * sizeof *marks->falls);
        }
    }
    marks->columns = marks->layers = 0;
    marks->has_falls = false;
    return ok;
}
