#include "motion/body_grid.h"

#include "base/cells.h"
#include "base/maths.h"

/* An item in more cells than this is listed apart, and every search finds it. */
enum { MOST_CELLS = 1024 };

#define PADDING 1e-3 /* for rounding */

typedef struct entry {
    uint32_t item, next;
} entry;

typedef struct mark {
    uint32_t search; /* the last that found it */
    bool member, wide;
} mark;

void fwi_body_grid_free(fwi_body_grid *grid)
{
    const fwi_buffer all[] = {grid->heads,   grid->entries, grid->marks,
                              grid->members, grid->wide,    grid->found};
    for (size_t i = 0; i < FWI_COUNT(all); i++)
        fwi_free(grid->allocator, all[i].data);
}

bool fwi_body_grid_reset(fwi_body_grid *grid, uint32_t items, double cell_size)
{
    uint32_t bits = 4;
    while (UINT32_C(1) << bits < 8 * items)
        bits++;
    const size_t heads = sizeof(uint32_t) << bits, list = (items + 1) * sizeof(uint32_t);
    const fw_allocator *allocator = &grid->allocator;
    if (!fwi_reserve(allocator, &grid->heads, heads) ||
        !fwi_reserve(allocator, &grid->marks, (items + 1) * sizeof(mark)) ||
        !fwi_reserve(allocator, &grid->members, list) ||
        !fwi_reserve(allocator, &grid->wide, list) || !fwi_reserve(allocator, &grid->found, list))
        return false;
    memset(grid->heads.data, 0, heads);
    memset(grid->marks.data, 0, items * sizeof(mark));
    grid->per_cell = 1 / cell_size;
    grid->shift = 64 - bits;
    grid->entry_count = 1;
    grid->member_count = grid->wide_count = grid->search = 0;
    return true;
}

static uint32_t *head_of(const fwi_body_grid *grid, int64_t x, int64_t y, int64_t z)
{
    const uint64_t hash = (uint64_t)x * 0x9e3779b97f4a7c15u + (uint64_t)y * 0xbf58476d1ce4e5b9u +
                          (uint64_t)z * 0x94d049bb133111ebu;
    return (uint32_t *)grid->heads.data + (hash >> grid->shift);
}

/* A capsule in cells, cut into pieces no longer than one: the box of a long one is mostly empty. */
typedef struct cover {
    fw_vec3 from, by;
    double radius;
    int64_t pieces;
    double cells; /* about how many it touches */
} cover;

static cover cover_of(const fwi_body_grid *grid, const fwi_capsule *capsule)
{
    const fw_vec3 d = capsule->by;
    const double scale = grid->per_cell, radius = (capsule->radius + PADDING) * scale;
    const int64_t pieces = (int64_t)(fwi_max(fwi_max(fabs(d.x), fabs(d.y)), fabs(d.z)) * scale) + 1;
    const fw_vec3 by = fwi_along((fw_vec3){0}, d, pieces > 1 ? scale / (double)pieces : scale);
    const double side = 2 * radius + 1;
    return (cover){fwi_along((fw_vec3){0}, capsule->from, scale), by, radius, pieces,
                   (double)pieces * (side + fabs(by.x)) * (side + fabs(by.y)) *
                       (side + fabs(by.z))};
}

static inline fwi_cells piece_of(const cover *c, int64_t piece)
{
    const fw_vec3 a = fwi_along(c->from, c->by, (double)piece), b = fwi_along(a, c->by, 1);
    const double r = c->radius;
    return (fwi_cells){{fwi_floor(fwi_min(a.x, b.x) - r), fwi_floor(fwi_min(a.y, b.y) - r),
                        fwi_floor(fwi_min(a.z, b.z) - r)},
                       {fwi_floor(fwi_max(a.x, b.x) + r) + 1, fwi_floor(fwi_max(a.y, b.y) + r) + 1,
                        fwi_floor(fwi_max(a.z, b.z) + r) + 1},
                       0};
}

bool fwi_body_grid_add(fwi_body_grid *grid, uint32_t item, const fwi_capsule *capsule)
{
    mark *m = (mark *)grid->marks.data + item;
    if (!m->member)
        ((uint32_t *)grid->members.data)[grid->member_count++] = item;
    m->member = true;
    const cover c = cover_of(grid, capsule);
    if (!m->wide && c.cells > MOST_CELLS) {
        ((uint32_t *)grid->wide.data)[grid->wide_count++] = item;
        m->wide = true;
    }
    for (int64_t piece = 0; !m->wide && piece < c.pieces; piece++) {
        const fwi_cells cells = piece_of(&c, piece);
        const size_t most = grid->entry_count + fwi_cells_count(&cells);
        if (most > UINT32_MAX / 16 ||
            !fwi_reserve(&grid->allocator, &grid->entries, most * sizeof(entry)))
            return false;
        entry *entries = grid->entries.data;
        FWI_EACH_CELL(cells)
        {
            uint32_t *head = head_of(grid, x, y, z);
            if (piece && *head && entries[*head].item == item)
                continue;
            entries[grid->entry_count] = (entry){item, *head};
            *head = grid->entry_count++;
        }
    }
    return true;
}

uint32_t fwi_body_grid_find(fwi_body_grid *grid, const fwi_capsule *capsule,
                            const uint32_t **out_items)
{
    const cover c = cover_of(grid, capsule);
    if (c.cells > grid->member_count) {
        *out_items = grid->members.data;
        return grid->member_count;
    }
    mark *marks = grid->marks.data;
    if (++grid->search == 0) { /* it has wrapped */
        for (uint32_t i = 0; i < grid->member_count; i++)
            marks[((const uint32_t *)grid->members.data)[i]].search = 0;
        grid->search = 1;
    }
    const uint32_t search = grid->search;
    const entry *entries = grid->entries.data;
    uint32_t *found = grid->found.data, count = 0;
    for (; count < grid->wide_count; count++) {
        found[count] = ((const uint32_t *)grid->wide.data)[count];
        marks[found[count]].search = search;
    }
    for (int64_t piece = 0; piece < c.pieces; piece++) {
        const fwi_cells cells = piece_of(&c, piece);
        FWI_EACH_CELL(cells)
        {
            for (uint32_t n = *head_of(grid, x, y, z); n; n = entries[n].next) {
                const uint32_t item = entries[n].item;
                found[count] = item;
                count += marks[item].search != search;
                marks[item].search = search;
            }
        }
    }
    *out_items = found;
    return count;
}
