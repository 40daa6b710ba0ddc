#include "light/flood.h"

#include "base/bits.h"
#include "base/maths.h"

enum { SIDE = FWI_REGION_SIDE, REACH = FWI_LIGHT_STEPS };

/* Cells of a row that join the set at some level. */
typedef struct source {
    uint64_t cells;
    uint32_t row;
    uint32_t next; /* 1 more than the index of the next source of its level, or 0 */
} source;

/* From `first` up to, but without, `end`. */
typedef struct span {
    int32_t first, end;
} span;

/* The flood of one channel. */
typedef struct channel {
    const fwi_region *region;
    const fw_allocator *allocator;
    fwi_flood *flood;
    span layers[SIDE];                        /* by z, the rows that have a cell to light */
    span seed_y;                              /* around all cells that shine by themselves */
    int32_t brightest;                        /* of those cells */
    uint32_t source_count;                    /* in `flood->sources` */
    uint32_t first_sources[FW_MAX_LIGHT + 1]; /* by level, as `next` is */
    bool has_dense;                           /* cells that absorb more than 1 */
} channel;

LANE_INLINE span overlap(span a, span b)
{
    return (span){a.first > b.first ? a.first : b.first, a.end < b.end ? a.end : b.end};
}

LANE_INLINE void include(span *s, int32_t at)
{
    *s = s->first >= s->end ? (span){at, at + 1}
                            : (span){at < s->first ? at : s->first, at >= s->end ? at + 1 : s->end};
}

static bool add_source(channel *c, uint64_t cells, uint32_t row, unsigned level)
{
    if (!fwi_reserve(c->allocator, &c->flood->sources, (c->source_count + 1) * sizeof(source)))
        return false;
    ((source *)c->flood->sources.data)[c->source_count++] =
        (source){cells, row, c->first_sources[level]};
    c->first_sources[level] = c->source_count;
    return true;
}

/* `skipped` has the cells that need no light. It may be NULL. */
static void find_layers(channel *c, const uint64_t *skipped)
{
    const fwi_region *r = c->region;
    for (size_t z = 0; z < r->depth; z++) {
        const uint64_t *clear = &r->clear[z * SIDE], *murky = &r->murky[z * SIDE];
        span *s = &c->layers[z];
        *s = (span){0, (int32_t)r->height};
        while (s->first < s->end && !(clear[s->first] | murky[s->first]))
            s->first++;
        while (s->first < s->end && !murky[s->end - 1] &&
               clear[s->end - 1] == (skipped ? skipped[z * SIDE + (size_t)s->end - 1] : 0))
            s->end--;
    }
    const fwi_region_feature *features = fwi_region_features(r);
    for (uint32_t i = 0; i < r->feature_count; i++) {
        include(&c->layers[features[i].row / SIDE], features[i].row % SIDE);
        c->has_dense |= features[i].absorption != 0;
    }
}

/* The cells of a row that have a neighbour in `set`, with no wall between. */
LANE_INLINE uint64_t neighbours(const fwi_region *region, const uint64_t *set, size_t row,
                                bool has_walls)
{
    if (!has_walls)
        return set[row] << 1 | set[row] >> 1 | set[row - 1] | set[row + 1] | set[row - SIDE] |
               set[row + SIDE];
    const uint64_t *x = region->walls[0], *y = region->walls[1], *z = region->walls[2];
    return (set[row] & ~x[row]) << 1 | (set[row] >> 1 & ~x[row]) | (set[row - 1] & ~y[row - 1]) |
           (set[row + 1] & ~y[row]) | (set[row - SIDE] & ~z[row - SIDE]) |
           (set[row + SIDE] & ~z[row]);
}

/* Light of a level matters only within that many steps of the target, less 1. */
LANE_INLINE span span_for_level(uint32_t size, int32_t level)
{
    const int32_t margin = REACH + 1 - level;
    return (span){margin, (int32_t)size - margin};
}

/* Returns whether the set has grown, or soon will. */
LANE_INLINE bool spread_rows(const fwi_region *r, const uint64_t *restrict from,
                             uint64_t *restrict to, uint64_t *restrict pending, size_t first,
                             size_t end, bool has_walls)
{
    uint64_t news = 0;
    for (size_t row = first; row < end; row++) {
        const uint64_t beside = neighbours(r, from, row, has_walls);
        const uint64_t entered = beside & r->murky[row];
        const uint64_t set = from[row] | (beside & r->clear[row]) | pending[row];
        news |= (set | entered) ^ from[row];
        to[row] = set;
        pending[row] = entered;
    }
    return news != 0;
}

/* Takes and returns a bit for each z at which the set is growing. Elsewhere both sets are equal. */
static uint64_t spread(const channel *c, const uint64_t *from, uint64_t *to, span ys, span zs,
                       uint64_t growing)
{
    const fwi_region *r = c->region;
    const uint64_t due = growing | growing << 1 | growing >> 1;
    growing = 0;
    for (int32_t z = zs.first; z < zs.end; z++) {
        const span s = overlap(ys, c->layers[z]);
        if (!(due >> z & 1) || s.first >= s.end)
            continue;
        const size_t first = (size_t)z * SIDE + (size_t)s.first,
                     end = (size_t)z * SIDE + (size_t)s.end;
        const bool grew = r->has_walls
                              ? spread_rows(r, from, to, c->flood->pending, first, end, true)
                              : spread_rows(r, from, to, c->flood->pending, first, end, false);
        growing |= (uint64_t)grew << z;
    }
    return growing;
}

/* A dense cell that light comes to joins the set some levels later. */
static bool enter_dense(channel *c, const uint64_t *from, int32_t level, span ys, span zs)
{
    const fwi_region *r = c->region;
    const fwi_region_feature *features = fwi_region_features(r);
    for (const fwi_region_feature *f = features; f < features + r->feature_count; f++) {
        const int32_t y = f->row % SIDE, z = f->row / SIDE;
        if (!f->absorption || f->absorption >= level || y < ys.first || y >= ys.end ||
            z < zs.first || z >= zs.end)
            continue;
        const uint64_t cells = neighbours(r, from, f->row, r->has_walls) & f->cells & ~from[f->row];
        if (cells && !add_source(c, cells, f->row, (unsigned)(level - f->absorption)))
            return false;
    }
    return true;
}

/* Gives the level to the target's cells that have just joined the set. */
static void note_level(const channel *c, const uint64_t *from, const uint64_t *to, int32_t level,
                       span ys, uint64_t growing)
{
    const fwi_region *r = c->region;
    ys = overlap(ys, (span){REACH, (int32_t)r->height - REACH});
    for (int32_t z = REACH; z < (int32_t)r->depth - REACH; z++) {
        const span s = overlap(ys, c->layers[z]);
        const uint64_t *restrict old = &from[z * SIDE + REACH], *restrict new =
                                                                    &to[z * SIDE + REACH];
        for (uint32_t bits = growing >> z & 1 ? (uint32_t)level : 0; bits; bits &= bits - 1) {
            uint64_t *restrict out =
                &c->flood->level_bits[lowest_bit(bits)][(z - REACH) * FWI_PADDED];
            for (int64_t y = s.first - REACH; y < s.end - REACH; y++)
                out[y] |= old[y] ^ new[y];
        }
    }
}

/* Both sets must hold the cells that are lit from the start, and `growing` has their z. */
static bool run_channel(channel *c, uint64_t growing)
{
    const fwi_region *r = c->region;
    uint64_t *from = c->flood->reached[0], *to = c->flood->reached[1];
    memset(c->flood->pending, 0, (size_t)r->depth * SIDE * sizeof(uint64_t));
    for (int32_t level = c->brightest; level > 0; level--) {
        const int32_t steps = c->brightest - level;
        const span ys = overlap((span){c->seed_y.first - steps, c->seed_y.end + steps},
                                span_for_level(r->height, level));
        const span zs = span_for_level(r->depth, level);
        if (steps > 0)
            growing = spread(c, from, to, ys, zs, growing);
        if (steps > 0 && c->has_dense && !enter_dense(c, from, level, ys, zs))
            return false;
        const source *sources = c->flood->sources.data;
        for (uint32_t n = c->first_sources[level]; n; n = sources[n - 1].next) {
            to[sources[n - 1].row] |= sources[n - 1].cells;
            growing |= UINT64_C(1) << sources[n - 1].row / SIDE;
        }
        note_level(c, from, to, level, ys, growing);
        uint64_t *const newest = to;
        to = from;
        from = newest;
    }
    for (size_t i = 0; i < 2; i++) /* each has the outer rows of every second level */
        c->flood->entered |= FWI_KERNEL(fwi_region_find_skipped)(r, c->flood->reached[i]);
    return true;
}

/* Adds one channel of 16 cells to their levels. Written like this, it becomes a few vectors. */
LANE_INLINE void add_levels(const uint64_t bits[FWI_LIGHT_BITS], size_t first, unsigned shift,
                            uint16_t *restrict out)
{
    static const uint16_t cell[16] = {1 << 0,  1 << 1,  1 << 2,  1 << 3, 1 << 4,  1 << 5,
                                      1 << 6,  1 << 7,  1 << 8,  1 << 9, 1 << 10, 1 << 11,
                                      1 << 12, 1 << 13, 1 << 14, 1 << 15};
    const uint16_t a = (uint16_t)(bits[0] >> first), b = (uint16_t)(bits[1] >> first),
                   c = (uint16_t)(bits[2] >> first), d = (uint16_t)(bits[3] >> first);
    const uint16_t one = (uint16_t)(1 << shift), two = (uint16_t)(2 << shift),
                   four = (uint16_t)(4 << shift), eight = (uint16_t)(8 << shift);
#pragma GCC unroll 1
    for (size_t i = 0; i < 16; i++)
        out[first + i] |= (uint16_t)((a & cell[i] ? one : 0) | (b & cell[i] ? two : 0) |
                                     (c & cell[i] ? four : 0) | (d & cell[i] ? eight : 0));
}

/* `whole` has the cells that were at the full level from the start. It may be NULL. */
static void write_channel(fwi_flood *flood, const uint64_t *whole, unsigned number,
                          fwi_light_volume *out)
{
    const size_t height = fwi_cells_size(&out->cells, 1), depth = fwi_cells_size(&out->cells, 2);
    const size_t width = fwi_cells_size(&out->cells, 0);
    const uint64_t inside = (UINT64_C(1) << width) - 1;
    for (size_t z = 0; z < depth; z++) {
        for (size_t y = 0, row = z * FWI_PADDED; y < height; y++, row++) {
            const uint64_t full = whole ? whole[(z + REACH) * SIDE + y + REACH] : 0;
            uint64_t bits[FWI_LIGHT_BITS], any = 0;
            for (size_t k = 0; k < FWI_LIGHT_BITS; k++) {
                any |= bits[k] = (flood->level_bits[k][row] | full) >> REACH & inside;
                flood->level_bits[k][row] = 0;
            }
            if (!any)
                continue;
            out->lit[row] |= any;
            out->daylit[row] = number ? out->daylit[row] & ~any : full >> REACH & inside;
            out->has_block_light |= number != 0;
            for (size_t first = 0; first < width; first += 16)
                add_levels(bits, first, FWI_LIGHT_BITS * number, out->levels[row]);
        }
    }
}

/* Returns the lowest layer that has any of the whole sky, or the region's height. */
static uint32_t find_direct(const fwi_region *region, fwi_flood *flood)
{
    uint32_t lowest = region->height;
    memset(flood->direct, 0, (size_t)region->depth * SIDE * sizeof *flood->direct);
    for (size_t z = 0; z < region->depth; z++) {
        uint64_t columns = region->sky[z];
        uint32_t y = region->height;
        for (size_t row = z * SIDE + y - 1; y > 0; y--, row--) {
            columns &=
                region->clear[row] & (region->has_walls ? ~region->walls[1][row] : UINT64_MAX);
            if (!columns)
                break;
            flood->direct[row] = columns;
        }
        lowest = y < lowest ? y : lowest;
    }
    return lowest;
}

static bool flood_sky(channel c, fwi_light_volume *out)
{
    const fwi_region *r = c.region;
    const uint32_t lowest = find_direct(r, c.flood);
    if (lowest == r->height)
        return true;
    find_layers(&c, c.flood->direct);
    c.seed_y = (span){(int32_t)lowest, (int32_t)r->height};
    c.brightest = FW_MAX_LIGHT;
    for (size_t i = 0; i < 2; i++)
        memcpy(c.flood->reached[i], c.flood->direct, (size_t)r->depth * SIDE * sizeof(uint64_t));
    if (!run_channel(&c, UINT64_MAX))
        return false;
    write_channel(c.flood, c.flood->direct, 0, out);
    return true;
}

static bool flood_color(channel c, unsigned number, fwi_light_volume *out)
{
    const fwi_region *r = c.region;
    const fwi_region_feature *features = fwi_region_features(r);
    for (const fwi_region_feature *f = features; f < features + r->feature_count; f++) {
        const unsigned level = fwi_light_level(f->light, number);
        if (level == 0)
            continue;
        if (!add_source(&c, f->cells, f->row, level))
            return false;
        include(&c.seed_y, f->row % SIDE);
        c.brightest = (int32_t)fwi_maxu((uint32_t)c.brightest, level);
    }
    if (c.brightest == 0)
        return true;
    for (size_t i = 0; i < 2; i++)
        memset(c.flood->reached[i], 0, (size_t)r->depth * SIDE * sizeof(uint64_t));
    if (!run_channel(&c, 0))
        return false;
    write_channel(c.flood, NULL, number, out);
    return true;
}

static void sum_up(const fwi_region *r, fwi_light_volume *out)
{
    const size_t height = fwi_cells_size(&out->cells, 1), depth = fwi_cells_size(&out->cells, 2);
    const uint64_t inside = (UINT64_C(1) << fwi_cells_size(&out->cells, 0)) - 1;
    uint64_t lit = 0, other = r->feature_count;
    for (size_t z = 0; z < depth; z++) {
        for (size_t y = 0, row = z * FWI_PADDED; y < height; y++, row++) {
            const size_t at = (z + REACH) * SIDE + y + REACH;
            out->shaded[row] = r->clear[at] >> REACH & inside & ~out->daylit[row];
            other |= out->shaded[row] | (r->murky[at] >> REACH & inside);
            lit |= out->lit[row];
        }
    }
    out->is_dark = !lit;
    out->is_daylit = lit && !other;
}

bool FWI_KERNEL(fwi_flood_run)(const fwi_region *region, const fw_allocator *allocator,
                               fwi_flood *flood, fwi_light_volume *out)
{
    out->cells = fwi_cells_wider(region->cells, -REACH);
    out->has_walls = region->has_walls;
    out->has_block_light = false;
    const size_t height = fwi_cells_size(&out->cells, 1), depth = fwi_cells_size(&out->cells, 2);
    memset(out->lit, 0, depth * FWI_PADDED * sizeof *out->lit);
    memset(out->daylit, 0, depth * FWI_PADDED * sizeof *out->daylit);
    for (size_t z = 0; z < depth; z++)
        memset(out->levels[z * FWI_PADDED], 0, height * sizeof *out->levels);

    memset(flood->level_bits, 0, sizeof flood->level_bits);

    flood->entered = 0;
    channel c = {.region = region, .allocator = allocator, .flood = flood};
    bool ok = flood_sky(c, out);
    if (region->feature_count > 0 && region->cells.level == 0) {
        find_layers(&c, NULL);
        for (unsigned number = 1; ok && number < FWI_LIGHT_CHANNELS; number++)
            ok = flood_color(c, number, out);
    }
    sum_up(region, out);
    return ok;
}
