#include "sim/visit.h"

#include "base/bits.h"
#include "base/maths.h"

enum { MARKS_PER_WORK = 4 };

/* The marked cells of a chunk. */
typedef struct extent {
    uint32_t used[3]; /* along each axis, a bit for each coordinate that a mark has */
    uint32_t count;   /* at least the number of marks */
} extent;

static extent read_marks(fwi_visit_scratch *scratch, const fwi_words *marked)
{
    extent e = {0};
    memset(scratch->flows, 0, sizeof scratch->flows);
    memset(scratch->falls, 0, sizeof scratch->falls);
    for (const uint64_t *run = marked->at; run < marked->at + marked->count; run++) {
        const uint32_t cells = ~(uint32_t)*run;
        for (uint32_t place = fwi_maxu(fwi_run_first(*run), FWI_PENDING_FLOWS);
             cells && place <= fwi_run_last(*run); place++) {
            const uint32_t row = place % FWI_PENDING_ROWS;
            e.count += count_bits(cells & ~scratch->flows[row]);
            scratch->flows[row] |= cells;
            scratch->falls[row] |= place >= FWI_PENDING_FALLS ? cells : 0;
            e.used[0] |= cells;
            e.used[1] |= 1u << row / FWI_CHUNK;
            e.used[2] |= 1u << row % FWI_CHUNK;
        }
    }
    return e;
}

static fw_result fill_window(fwi_chunk_visit *visit, const uint32_t *rows, const extent *e,
                             fw_error *error)
{
    fwi_window *window = &visit->scratch->window;
    return fwi_window_fill(window, visit->editor, visit->cache, rows,
                           fwi_chunk_part(window->chunk, e->used), visit->materials, &visit->work,
                           error);
}

static int32_t index_of_place(uint32_t place)
{
    return fwi_window_index((int32_t)(place & 31), (int32_t)(place >> 10),
                            (int32_t)(place >> 5 & 31));
}

/* Lists the marked cells that have lost their supplier, and returns their number. */
static uint32_t list_broken_links(const fwi_chunk_visit *visit)
{
    fwi_visit_scratch *scratch = visit->scratch;
    const fwi_window *window = &scratch->window;
    uint32_t count = 0;
    for (uint32_t row = 0; row < FWI_PENDING_ROWS; row++) {
        for (uint32_t cells = scratch->flows[row]; cells; cells &= cells - 1) {
            const uint32_t place = row * FWI_CHUNK + lowest_bit(cells);
            const int32_t at = index_of_place(place);
            if (window->notes[at] & FWI_NOTE_LINK &&
                fwi_link_is_broken(visit->materials, window, at,
                                   (int64_t)window->chunk.y * FWI_CHUNK + row / FWI_CHUNK))
                scratch->cut[count++] = (uint16_t)place;
        }
    }
    return count;
}

/*
 * All that those cells supply within the chunk is cut off with them. The loss thus runs a chunk a
 * step, and soon overtakes a flood. Returns the number of cells that were cut off.
 */
static uint32_t cut_links(fwi_visit_scratch *scratch, uint32_t count)
{
    static const uint32_t shifts[3] = {0, 10, 5};
    uint16_t *notes = scratch->window.notes;
    for (uint32_t i = 0; i < count; i++)
        notes[index_of_place(scratch->cut[i])] |= FWI_LINK_IS_CUT;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = scratch->cut[i];
        scratch->flows[place / FWI_CHUNK] |= 1u << place % FWI_CHUNK;
        for (uint32_t face = 0; face < 6; face++) {
            const uint32_t shift = shifts[face / 2];
            uint16_t *note = &notes[index_of_place(place) + fwi_towards(face)];
            if ((place >> shift & 31) == (face & 1 ? 31 : 0) ||
                (*note & FWI_NOTE_LINK) != (face ^ 1) + 1)
                continue;
            *note |= FWI_LINK_IS_CUT;
            scratch->cut[count++] =
                (uint16_t)(face & 1 ? place + (1u << shift) : place - (1u << shift));
        }
    }
    return count;
}

/* Where the next moves go. */
typedef struct cursor {
    fwi_move *own, *landings;
} cursor;

static fwi_move move_to(const fwi_window *window, int32_t at, uint32_t place, fwi_outcome next)
{
    return (fwi_move){(uint16_t)place,
                      next.block,
                      next.note,
                      .sets_block = next.block != window->blocks[at],
                      .sets_note = next.note != window->notes[at],
                      .is_generated = next.block == window->generated[at]};
}

/* A flow spreads or not by what is under it, so a new floor matters to the cells beside that flow.
 */
static void mark_around(fwi_marks *marks, uint32_t cells, uint32_t floors, int32_t y, int32_t z)
{
    fwi_marks_add(marks, cells, y - 1, z);
    fwi_marks_add_beside(marks, cells, y, z);
    fwi_marks_add(marks, cells, y + 1, z);
    if (floors)
        fwi_marks_add_beside(marks, floors, y + 1, z);
}

/* Only the block above a fall may fall next, so no fall spreads through a sheet of sand. */
static void mark_falls(fwi_marks *marks, uint32_t cells, int32_t y, int32_t z)
{
    mark_around(marks, cells, cells, y, z);
    mark_around(marks, cells, cells, y - 1, z);
    fwi_marks_add_falls(marks, cells, y + 1, z);
    fwi_marks_add_falls(marks, cells, y - 1, z);
}

static void visit_row(const fwi_chunk_visit *visit, int32_t y, int32_t z, cursor *out)
{
    const fwi_materials *materials = visit->materials;
    const fwi_material *by_id = materials->by_id;
    fwi_visit_scratch *scratch = visit->scratch;
    const fwi_window *window = &scratch->window;
    const uint32_t row = (uint32_t)(y * FWI_CHUNK + z);
    const int64_t height = (int64_t)window->chunk.y * FWI_CHUNK + y;
    uint32_t changed = 0, floors = 0, waiting = 0, fallen = 0, hardened = 0;
    for (uint32_t cells = scratch->flows[row]; cells; cells &= cells - 1) {
        const uint32_t x = lowest_bit(cells), bit = 1u << x, place = row * FWI_CHUNK + x;
        const int32_t at = fwi_window_index((int32_t)x, y, z);
        const uint16_t *block = &window->blocks[at];
        const fwi_material material = by_id[*block];
        fwi_outcome next = {*block, 0};
        if (material.falls && scratch->falls[row] & bit && by_id[block[-FWI_Y_STRIDE]].yields) {
            fwi_outcome below;
            next = fwi_rule_fall(materials, window, at, &below);
            *out->landings = move_to(window, at - FWI_Y_STRIDE, fwi_place(x, y - 1, z), below);
            out->landings++->sets_note = true;
            fallen |= bit;
        } else if (material.liquid || (material.yields && fwi_may_get_wet(by_id, block))) {
            next = fwi_rule_flow(materials, window, at, height);
        }
        const uint16_t note = window->notes[at];
        if (next.block == *block && next.note == note)
            continue;
        *out->own++ = move_to(window, at, place, next);
        waiting |= fwi_note_wait(next.note) ? bit : 0;
        if (next.block == *block && fwi_note_without_wait(next.note) == fwi_note_without_wait(note))
            continue;
        changed |= bit;
        hardened |= by_id[next.block].falls && !material.falls ? bit : 0;
        const uint16_t above = by_id[block[FWI_Y_STRIDE]].liquid, now = by_id[next.block].liquid;
        if (above && ((material.liquid && material.liquid != above) || (now && now != above) ||
                      by_id[next.block].closed != material.closed))
            floors |= bit;
    }
    if (changed)
        mark_around(&scratch->marks, changed, floors, y, z);
    if (waiting)
        fwi_marks_add(&scratch->marks, waiting, y, z);
    if (hardened)
        fwi_marks_add_falls(&scratch->marks, hardened, y, z);
    if (fallen)
        mark_falls(&scratch->marks, fallen, y, z);
}

/* False when out of memory. */
static bool apply_rules(fwi_chunk_visit *visit, const extent *e, fwi_move_group group)
{
    const fw_allocator *allocator = visit->editor->allocator;
    const cursor start = {fwi_moves_reserve(visit->moves, allocator, FWI_OWN_MOVES, e->count),
                          fwi_moves_reserve(visit->moves, allocator, FWI_LANDINGS, e->count)};
    if (!start.own || !start.landings)
        return false;
    cursor out = start;
    fwi_move_group below = group, within = group, own = group;
    for (uint32_t ys = e->used[1]; ys; ys &= ys - 1) {
        const uint32_t y = lowest_bit(ys);
        for (uint32_t zs = e->used[2]; zs; zs &= zs - 1)
            if (visit->scratch->flows[y * FWI_CHUNK + lowest_bit(zs)])
                visit_row(visit, (int32_t)y, (int32_t)lowest_bit(zs), &out);
        if (y == 0)
            below.count = (uint32_t)(out.landings - start.landings);
    }
    below.chunk.y--;
    within.count = (uint32_t)(out.landings - start.landings) - below.count;
    own.count = (uint32_t)(out.own - start.own);
    visit->work += e->count / MARKS_PER_WORK + own.count + below.count + within.count;
    return fwi_marks_take(&visit->scratch->marks, group, visit->moves, allocator) &&
           fwi_moves_add_group(visit->moves, allocator, FWI_OWN_MOVES, own) &&
           (!below.count || fwi_moves_add_group(visit->moves, allocator, FWI_LANDINGS, below)) &&
           (!within.count || fwi_moves_add_group(visit->moves, allocator, FWI_LANDINGS, within));
}

fw_result fwi_visit_chunk(fwi_chunk_visit *visit, const fwi_words *marked, fwi_move_group group,
                          fw_error *error)
{
    fwi_visit_scratch *scratch = visit->scratch;
    scratch->window.chunk = group.chunk;
    extent e = read_marks(scratch, marked);
    fw_result result = e.count > 0 ? fill_window(visit, scratch->flows, &e, error) : FW_OK;
    const uint32_t broken =
        result == FW_OK && e.count > 0 && scratch->window.has_notes ? list_broken_links(visit) : 0;
    if (broken > 0) {
        e.used[0] = e.used[1] = e.used[2] = UINT32_MAX;
        uint32_t all[FWI_PENDING_ROWS];
        memset(all, 0xff, sizeof all);
        result = fill_window(visit, all, &e, error);
        e.count += result == FW_OK ? cut_links(scratch, broken) : 0;
    }
    if (result != FW_OK)
        return result;
    return apply_rules(visit, &e, group) ? FW_OK : FWI_NO_MEMORY(error, "the simulation");
}
