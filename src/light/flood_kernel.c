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
    uint64_t touched;                         /* a bit for each z at which the set has grown */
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

/* Narrows `layers` to the rows that have a cell which light can enter, and which is not `lit`. */
static void narrow_layers(channel *c, const uint64_t *lit)
{
    const fwi_region *r = c->region;
    for (size_t z = 0; z < r->depth; z++) {
        const uint64_t *clear = &r->clear[z * SIDE], *murky = &r->murky[z * SIDE];
        int32_t first = c->layers[z].first, end = c->layers[z].end;
        while (first < end && !(clear[first] | murky[first]))
            first++;
        while (first < end && !murky[end - 1] &&
               clear[end - 1] == (lit ? lit[z * SIDE + (size_t)end - 1] : 0))
            end--;
        c->layers[z] = (span){first, end};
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
        c->touched |= growing;
        uint64_t *const newest = to;
        to = from;
        from = newest;
    }
    for (size_t i = 0; i < 2; i++) /* each has the outer rows of every second level */
        c->flood->entered |= FWI_KERNEL(fwi_region_find_skipped)(r, c->flood->reached[i]);
    return true;
}

/* By channel, how much weaker it is than the one that was flooded. FW_MAX_LIGHT leaves it out. */
typedef struct followers {
    uint16_t losses[FWI_LIGHT_CHANNELS];
} followers;

LANE_INLINE uint16_t weakened(uint16_t level, uint16_t loss)
{
    return (uint16_t)((level > loss ? level : loss) - loss);
}

/* Adds to the levels of 16 cells. Written like this, it becomes a few vectors. */
LANE_INLINE void add_levels(const uint64_t bits[FWI_LIGHT_BITS], size_t first, followers f,
                            uint16_t *restrict out)
{
    static const uint16_t cell[16] = {1 << 0,  1 << 1,  1 << 2,  1 << 3, 1 << 4,  1 << 5,
                                      1 << 6,  1 << 7,  1 << 8,  1 << 9, 1 << 10, 1 << 11,
                                      1 << 12, 1 << 13, 1 << 14, 1 << 15};
    const uint16_t a = (uint16_t)(bits[0] >> first), b = (uint16_t)(bits[1] >> first),
                   c = (uint16_t)(bits[2] >> first), d = (uint16_t)(bits[3] >> first);
    uint16_t levels[16];
#pragma GCC unroll 1
    for (size_t i = 0; i < 16; i++)
        levels[i] = (uint16_t)((a & cell[i] ? 1 : 0) | (b & cell[i] ? 2 : 0) |
                               (c & cell[i] ? 4 : 0) | (d & cell[i] ? 8 : 0));
    for (unsigned k = 0; k < FWI_LIGHT_CHANNELS; k++) {
        const uint16_t loss = f.losses[k];
        if (loss == FW_MAX_LIGHT)
            continue;
#pragma GCC unroll 1
        for (size_t i = 0; i < 16; i++)
            out[first + i] |= (uint16_t)(weakened(levels[i], loss) << FWI_LIGHT_BITS * k);
    }
}

/* Cells with the whole sky were lit from the start, so they were never given a level. */
LANE_INLINE void write_channel(const channel *c, bool is_sky, followers f, fwi_light_volume *out)
{
    const size_t height = fwi_cells_size(&out->cells, 1), depth = fwi_cells_size(&out->cells, 2);
    const size_t width = fwi_cells_size(&out->cells, 0);
    fwi_flood *flood = c->flood;
    const uint64_t inside = (UINT64_C(1) << width) - 1;
    for (size_t z = 0; z < depth; z++) {
        const span s = c->layers[z + REACH];
        if (!is_sky && !(c->touched >> (z + REACH) & 1))
            continue;
        const size_t end = is_sky ? height : (size_t)fwi_clamp(s.end - REACH, 0, (double)height);
        for (size_t y = s.first > REACH && !is_sky ? (size_t)s.first - REACH : 0; y < end; y++) {
            const size_t row = z * FWI_PADDED + y;
            const uint64_t full = is_sky ? flood->direct[(z + REACH) * SIDE + y + REACH] : 0;
            uint64_t bits[FWI_LIGHT_BITS], any = 0;
            for (size_t k = 0; k < FWI_LIGHT_BITS; k++) {
                any |= bits[k] = (flood->level_bits[k][row] | full) >> REACH & inside;
                flood->level_bits[k][row] = 0;
            }
            if (!any)
                continue;
            out->lit[row] |= any;
            out->daylit[row] = is_sky ? full >> REACH & inside : out->daylit[row] & ~any;
            out->has_block_light |= !is_sky;
            for (size_t first = 0; first < width; first += 16)
                add_levels(bits, first, f, out->levels[row]);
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
    narrow_layers(&c, c.flood->direct);
    c.seed_y = (span){(int32_t)lowest, (int32_t)r->height};
    c.brightest = FW_MAX_LIGHT;
    for (size_t i = 0; i < 2; i++)
        memcpy(c.flood->reached[i], c.flood->direct, (size_t)r->depth * SIDE * sizeof(uint64_t));
    memset(c.flood->pending, 0, (size_t)r->depth * SIDE * sizeof(uint64_t));
    if (!run_channel(&c, UINT64_MAX))
        return false;
    write_channel(&c, true, (followers){{0, FW_MAX_LIGHT, FW_MAX_LIGHT, FW_MAX_LIGHT}}, out);
    return true;
}

/* A colour reaches only a part of the region, so only that needs clearing for the next. */
static void clear_sets(const channel *c)
{
    uint64_t *const sets[] = {c->flood->reached[0], c->flood->reached[1], c->flood->pending};
    const span ys = {c->seed_y.first - c->brightest, c->seed_y.end + c->brightest};
    for (size_t z = 0; z < c->region->depth; z++) {
        const span s = overlap(ys, c->layers[z]);
        for (size_t i = 0; c->touched >> z & 1 && s.first < s.end && i < FWI_COUNT(sets); i++)
            memset(&sets[i][z * SIDE + (size_t)s.first], 0,
                   (size_t)(s.end - s.first) * sizeof(uint64_t));
    }
}

static bool flood_color(channel c, unsigned number, followers f, fwi_light_volume *out)
{
    const fwi_region *r = c.region;
    const fwi_region_feature *features = fwi_region_features(r);
    for (const fwi_region_feature *lamp = features; lamp < features + r->feature_count; lamp++) {
        const unsigned level = fwi_light_level(lamp->light, number);
        if (level == 0)
            continue;
        if (!add_source(&c, lamp->cells, lamp->row, level))
            return false;
        include(&c.seed_y, lamp->row % SIDE);
        c.brightest = (int32_t)fwi_maxu((uint32_t)c.brightest, level);
    }
    if (c.brightest == 0)
        return true;
    if (!run_channel(&c, 0))
        return false;
    write_channel(&c, false, f, out);
    clear_sets(&c);
    return true;
}

/* How much weaker a colour is than the leader in every light, or FW_MAX_LIGHT if that varies. */
static uint16_t find_loss(const fwi_region *r, unsigned leader, unsigned follower)
{
    const fwi_region_feature *features = fwi_region_features(r);
    int loss = 0;
    for (uint32_t i = 0; i < r->feature_count; i++) {
        const int gap = (int)fwi_light_level(features[i].light, leader) -
                        (int)fwi_light_level(features[i].light, follower);
        loss = gap > loss ? gap : loss;
    }
    for (uint32_t i = 0; i < r->feature_count; i++)
        if (weakened((uint16_t)fwi_light_level(features[i].light, leader), (uint16_t)loss) !=
            fwi_light_level(features[i].light, follower))
            return FW_MAX_LIGHT;
    return (uint16_t)loss;
}

/* Most places have one kind of light. Its other colours then need no flood of their own. */
static bool flood_colors(const channel *c, fwi_light_volume *out)
{
    const size_t bytes = (size_t)c->region->depth * SIDE * sizeof(uint64_t);
    memset(c->flood->reached[0], 0, bytes);
    memset(c->flood->reached[1], 0, bytes);
    memset(c->flood->pending, 0, bytes);
    bool is_done[FWI_LIGHT_CHANNELS] = {false};
    for (unsigned leader = 1; leader < FWI_LIGHT_CHANNELS; leader++) {
        if (is_done[leader])
            continue;
        followers f = {{FW_MAX_LIGHT, FW_MAX_LIGHT, FW_MAX_LIGHT, FW_MAX_LIGHT}};
        for (unsigned k = leader; k < FWI_LIGHT_CHANNELS; k++) {
            f.losses[k] = is_done[k] ? FW_MAX_LIGHT : find_loss(c->region, leader, k);
            is_done[k] |= f.losses[k] < FW_MAX_LIGHT;
        }
        if (!flood_color(*c, leader, f, out))
            return false;
    }
    return true;
}

static void sum_up(const fwi_region *r, fwi_light_volume *out)
{
    const size_t height = fwi_cells_size(&out->cells, 1), depth = fwi_cells_size(&out->cells, 2);
    const uint64_t inside = (UINT64_C(1) << fwi_cells_size(&out->cells, 0)) - 1;
    uint64_t lit = 0, other = r->feature_count;
    for (size_t z = 0; z < depth; z++) {
        const size_t row = z * FWI_PADDED, at = (z + REACH) * SIDE + REACH;
        const uint64_t *restrict clear = &r->clear[at], *restrict murky = &r->murky[at];
        uint64_t *restrict shaded = &out->shaded[row];
        for (size_t y = 0; y < height; y++) {
            shaded[y] = clear[y] >> REACH & inside & ~out->daylit[row + y];
            other |= shaded[y] | (murky[y] >> REACH & inside);
            lit |= out->lit[row + y];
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
    for (size_t z = 0; z < region->depth; z++)
        c.layers[z] = (span){0, (int32_t)region->height};
    const bool has_colors = region->feature_count > 0 && region->cells.level == 0;
    if (has_colors)
        narrow_layers(&c, NULL);
    const bool ok = flood_sky(c, out) && (!has_colors || flood_colors(&c, out));
    sum_up(region, out);
    return ok;
}
