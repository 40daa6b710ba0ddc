/*
 * Every block is read once, as part of one long row, for its look. Only those in layers where a
 * face shows are then compared with their neighbours.
 */
#include "mesh/blocks/rows.h"

#include <farwood/blocks.h>

#include "base/bits.h"
#include "base/maths.h"
#include "base/shaped_quads.h"
#include "base/shuffles.h"

enum { P = FWI_PADDED, LOOKS = FW_LOOK_INVISIBLE };
enum { WHOLE_WORDS = FWI_PADDED_BLOCKS / 32, LAST_BLOCKS = FWI_PADDED_BLOCKS % 32 };

enum { AHEAD = 64 /* words that are prefetched */ };

static const uint16_t air[32];

/* The last word starts early, so as not to read beyond the blocks. */
LANE_INLINE const uint16_t *last_word(const fwi_mesh_job *job)
{
    return job->blocks + FWI_PADDED_BLOCKS - 32;
}

/* How many blocks there are up to the last that is neither air nor opaque; 0 if there is none. */
static uint32_t count_special(const fwi_mesh_job *job)
{
    uint32_t count = fwi_minu(job->look_count, UINT16_MAX + 1);
    while (count > 1 && job->looks[count - 1] == FW_LOOK_OPAQUE)
        count--;
    return count > 1 ? count : 0;
}

static void stream_solid(const fwi_mesh_job *job, uint32_t *restrict out)
{
    const uint16_t *blocks = job->blocks;
    size_t w = 0;
#pragma GCC unroll 4
    for (; w < WHOLE_WORDS - AHEAD; w++) {
        prefetch(blocks + 32 * (w + AHEAD));
        out[w] = ~equal_bits(blocks + 32 * w, air);
    }
    for (; w < WHOLE_WORDS; w++)
        out[w] = ~equal_bits(blocks + 32 * w, air);
    out[WHOLE_WORDS] = ~equal_bits(last_word(job), air) >> (32 - LAST_BLOCKS);
}

LANE_INLINE fw_block_look look_of(const fwi_mesh_job *job, uint16_t block)
{
    if (block == 0)
        return FW_LOOK_INVISIBLE;
    return block < job->look_count ? job->looks[block] : FW_LOOK_OPAQUE;
}

/*
 * A stream for one more look would slow down every chunk. So a shaped block is first read as both
 * translucent and a cross, and this takes it out of those two streams.
 */
static bool take_shaped(fwi_rows *restrict r)
{
    uint32_t *translucent = r->streams[FW_LOOK_TRANSLUCENT], *crosses = r->streams[FW_LOOK_CROSS];
    uint32_t any = 0;
    for (size_t w = 0; w <= WHOLE_WORDS; w++)
        any |= translucent[w] & crosses[w];
    for (size_t w = 0; any && w <= WHOLE_WORDS; w++) {
        r->shaped[w] = translucent[w] & crosses[w];
        translucent[w] ^= r->shaped[w];
        crosses[w] ^= r->shaped[w];
    }
    return any != 0;
}

/* For any table, with a look-up for each run of equal blocks. */
static void stream_runs(const fwi_mesh_job *job, size_t first, size_t end,
                        fwi_bit_stream *restrict out)
{
    for (size_t w = first; w < end; w++) {
        const uint16_t *blocks = w < WHOLE_WORDS ? job->blocks + 32 * w : last_word(job);
        const unsigned early = w < WHOLE_WORDS ? 0 : 32 - LAST_BLOCKS;
        uint32_t bits[FWI_LOOK_SHAPED + 1] = {0}, done = 0;
        uint32_t ends = w < WHOLE_WORDS ? ~equal_bits(blocks, blocks + 1) | 1u << 31 : UINT32_MAX;
        for (; ends; ends &= ends - 1) {
            const uint32_t so_far = ends ^ (ends - 1);
            bits[look_of(job, blocks[lowest_bit(ends)])] |= so_far & ~done;
            done = so_far;
        }
        bits[FW_LOOK_TRANSLUCENT] |= bits[FWI_LOOK_SHAPED];
        bits[FW_LOOK_CROSS] |= bits[FWI_LOOK_SHAPED];
        for (int look = 0; look < LOOKS; look++)
            out[look][w] = bits[look] >> early;
    }
}

enum { STRETCH = 4 /* words */, SHORT_TABLE = 32, TOP_BIT = 0x8000 };
_Static_assert(WHOLE_WORDS % STRETCH == 0, "the words are whole stretches");

/*
 * Whether a stretch has only ids below `limit`, which is at most 2^15. Each lane holds two.
 * `*out_bits` gets every bit that is set in any of them.
 */
LANE_INLINE bool all_below(const uint16_t *blocks, uint32_t limit, vu *out_bits)
{
    vu bits = {0}, over = {0};
    for (size_t i = 0; i < 32 * STRETCH; i += 2 * LANES) {
        vu ids;
        memcpy(&ids, blocks + i, sizeof ids);
        bits |= ids;
        over |= ids + (TOP_BIT - limit) * 0x10001;
    }
    *out_bits = bits;
    return !lanes_not_zero((bits | over) & TOP_BIT * 0x10001u);
}

/* False only if a stretch has no id from `low` up to, but without, `high`. */
LANE_INLINE bool may_have(const uint16_t *blocks, uint32_t low, uint32_t high)
{
    vu within = {0};
    for (size_t i = 0; high <= TOP_BIT && i < 32 * STRETCH; i += 2 * LANES) {
        vu ids;
        memcpy(&ids, blocks + i, sizeof ids);
        ids &= (TOP_BIT - 1) * 0x10001;
        within |= (ids + (TOP_BIT - low) * 0x10001) & ~(ids + (TOP_BIT - high) * 0x10001);
    }
    return high > TOP_BIT || lanes_not_zero(within & TOP_BIT * 0x10001u);
}

/* False only if all the blocks of a stretch that lie beyond the table of codes are opaque. */
LANE_INLINE bool may_have_late(const fwi_mesh_job *job, const uint16_t *blocks, uint32_t count)
{
    if (!may_have(blocks, LONGEST_CODE_TABLE, count))
        return false;
    return job->first_late_look <= FW_FIRST_OWN_BLOCK ||
           may_have(blocks, LONGEST_CODE_TABLE, FW_FIRST_OWN_BLOCK) ||
           may_have(blocks, job->first_late_look, count);
}

/* Bit 7 of a code is clear for an opaque block, and those below are the other looks. */
static void write_codes(const fwi_mesh_job *job, uint32_t first, uint32_t end, uint8_t *codes)
{
    for (uint32_t block = first; block < end; block++) {
        const fw_block_look look = look_of(job, (uint16_t)block);
        const unsigned both = 0x80 >> FW_LOOK_TRANSLUCENT | 0x80 >> FW_LOOK_CROSS;
        const unsigned others = look == FWI_LOOK_SHAPED ? both : 0x80u >> look;
        codes[block] = (uint8_t)(look == FW_LOOK_OPAQUE ? 0 : 0x80 | others);
    }
}

LANE_INLINE void stream_codes(const uint16_t *blocks, size_t first, const uint8_t *codes,
                              uint32_t count, fwi_bit_stream *restrict out)
{
    for (size_t w = first; w < first + STRETCH; w++) {
        uint32_t bits[LOOKS];
        code_bits(blocks + 32 * w, codes, count, bits);
        for (int look = 0; look < LOOKS; look++)
            out[look][w] = look ? bits[look] : ~bits[look];
    }
}

/*
 * Each stretch takes the fastest way that its ids allow. Most of a chunk is air and rock, whose ids
 * come first and need no look-up, and most of the rest has ids in a short table. Returns false if
 * the chunk has only air and opaque blocks.
 */
static bool stream_table(const fwi_mesh_job *job, uint32_t count, fwi_bit_stream *restrict out)
{
    uint8_t codes[LONGEST_CODE_TABLE] = {0};
    const uint32_t longest = fwi_minu(count, LONGEST_CODE_TABLE);
    uint32_t coded = fwi_minu(count, SHORT_TABLE), plain = 1;
    write_codes(job, 0, coded, codes);
    while (plain < longest && job->looks[plain] == FW_LOOK_OPAQUE)
        plain++;
    const uint16_t *blocks = job->blocks;
    bool mixed = false;
    for (size_t first = 0; first < WHOLE_WORDS; first += STRETCH) {
        for (size_t w = first; w < first + STRETCH && first < WHOLE_WORDS - AHEAD; w++)
            prefetch(blocks + 32 * (w + AHEAD));
        vu id_bits;
        if (all_below(blocks + 32 * first, plain, &id_bits)) {
            for (size_t w = first; w < first + STRETCH; w++)
                out[FW_LOOK_OPAQUE][w] = ~equal_bits(blocks + 32 * w, air);
            for (int look = FW_LOOK_CUT_OUT; look < LOOKS; look++)
                memset(&out[look][first], 0, STRETCH * sizeof(uint32_t));
            continue;
        }
        mixed = true;
        if (count <= SHORT_TABLE || !lanes_not_zero(id_bits & ~((SHORT_TABLE - 1) * 0x10001u))) {
            stream_codes(blocks, first, codes, SHORT_TABLE, out);
        } else if (count == longest || !may_have_late(job, blocks + 32 * first, count)) {
            write_codes(job, coded, longest, codes);
            coded = longest;
            stream_codes(blocks, first, codes, longest, out);
        } else {
            stream_runs(job, first, first + STRETCH, out);
        }
    }
    stream_runs(job, WHOLE_WORDS, WHOLE_WORDS + 1, out);
    for (int look = FW_LOOK_CUT_OUT; look < LOOKS; look++)
        mixed |= out[look][WHOLE_WORDS] != 0;
    return mixed;
}

static unsigned read_streams(const fwi_mesh_job *job, fwi_rows *rows)
{
    fwi_bit_stream *streams = rows->streams;
    rows->has_shaped = false;
    const uint32_t special = count_special(job);
    unsigned present = 1 << FW_LOOK_OPAQUE;
    if (special == 0) {
        stream_solid(job, streams[FW_LOOK_OPAQUE]);
        return present;
    }
    if (LANES == 1)
        stream_runs(job, 0, WHOLE_WORDS + 1, streams);
    else if (!stream_table(job, special, streams))
        return present;
    rows->has_shaped = take_shaped(rows);
    for (int look = FW_LOOK_CUT_OUT; look < LOOKS; look++) {
        uint32_t any = 0;
        for (size_t w = 0; w <= WHOLE_WORDS; w++)
            any |= streams[look][w];
        present |= (unsigned)(any != 0) << look;
    }
    return present;
}

/* Rows from `n` on, each without its first `skip` blocks. */
LANE_INLINE vu cut_rows(const uint32_t *stream, size_t n, uint32_t skip)
{
#if LANES == 1
    const uint32_t *at = stream + n * P / 32;
    return (uint32_t)((at[0] | (uint64_t)at[1] << 32) >> (n * P % 32 + skip));
#else
    /* Four rows are 17 bytes, and each starts two bits later in its word than the one before. */
    const uint8_t *at = (const uint8_t *)stream + n / 4 * (P / 2);
    const vu shift = (lane_numbers() & 3) * (P - 32) + skip;
    return load_fours(at, P / 2) >> shift | load_fours(at + 4, P / 2) << 1 << (31 - shift);
#endif
}

static void cut_streams(const fwi_mesh_job *job, fwi_rows *restrict r)
{
    for (size_t n = 0; n < FWI_PADDED_ROWS; n += LANES)
        for (uint32_t skip = 0; skip < 3; skip++)
            store_u(&r->opaque[skip][n], cut_rows(r->streams[FW_LOOK_OPAQUE], n, skip));
    for (size_t n = 0; r->present > 1 && n < FWI_PADDED_ROWS; n += LANES) {
        vu cubes = {0};
        for (int look = 0; look < LOOKS; look++) {
            const vu bits = cut_rows(r->streams[look], n, 1);
            store_u(&r->looks[look][n], bits);
            if (look < FWI_CUBE_LOOKS)
                cubes |= bits;
        }
        store_u(&r->cubes[n], cubes);
    }

    /* Leaves darken corners too, or a crown would look flat. */
    const bool leafy = job->occlusion && r->present & 1 << FW_LOOK_CUT_OUT;
    for (size_t n = 0; leafy && n < FWI_PADDED_ROWS; n += LANES)
        for (uint32_t skip = 0; skip < 3; skip++)
            store_u(&r->leafy[skip][n],
                    load_u(&r->opaque[skip][n]) | cut_rows(r->streams[FW_LOOK_CUT_OUT], n, skip));
}

static bool band_shows(const fwi_rows *r, uint32_t first_y)
{
    const uint32_t *cubes = r->present > 1 ? r->cubes : r->opaque[1], *opaque = r->opaque[1];
    for (size_t slab = P + 1 + first_y; slab < P * (FWI_CHUNK + 1); slab += P) {
        for (size_t n = slab; n < slab + FWI_BAND; n += LANES) {
            const vu buried = load_u(&r->opaque[0][n]) & load_u(&r->opaque[2][n]) &
                              load_u(&opaque[n - 1]) & load_u(&opaque[n + 1]) &
                              load_u(&opaque[n - P]) & load_u(&opaque[n + P]);
            if (lanes_not_zero(load_u(&cubes[n]) & ~buried))
                return true;
        }
    }
    return false;
}

LANE_INLINE const uint16_t *row_of(const uint16_t *blocks, size_t n)
{
    return blocks + n * P + 1;
}

static void compare_rows(const uint16_t *blocks, fwi_rows *restrict r)
{
    const size_t count = r->end_y - r->first_y;
    for (size_t slab = P + 1 + r->first_y; slab < P * (FWI_CHUNK + 1); slab += P) {
        for (size_t n = slab; n < slab + count; n++) {
            const uint16_t *row = row_of(blocks, n);
            const uint32_t x = equal_bits(row, row + 1), y = equal_bits(row, row + P);
            r->same[2][n] = equal_bits(row, row + P * P);
            r->same[1][n] = y;
            r->same[0][n] = x;
        }
    }
}

/* Water hides the faces of water, so it must be compared with what lies before it too. */
static void compare_backwards(const uint16_t *blocks, fwi_rows *restrict r)
{
    const size_t count = r->end_y - r->first_y, first = 1 + r->first_y;
    for (size_t n = first; n < first + count; n++)
        r->same[2][n] = equal_bits(row_of(blocks, n), row_of(blocks, n + P));
    for (size_t slab = P + first; slab < P * (FWI_CHUNK + 1); slab += P) {
        r->same[1][slab - 1] = equal_bits(row_of(blocks, slab - 1), row_of(blocks, slab));
        for (size_t n = slab; n < slab + count; n++)
            r->same_west[n] = r->same[0][n] << 1 | (row_of(blocks, n)[0] == row_of(blocks, n)[-1]);
    }
}

void FWI_KERNEL(fwi_rows_read)(const fwi_mesh_job *job, fwi_rows *rows)
{
    rows->present = read_streams(job, rows);
    cut_streams(job, rows);
    rows->first_y = 0;
    rows->end_y = FWI_CHUNK;
    while (rows->first_y < rows->end_y && !band_shows(rows, rows->first_y))
        rows->first_y += FWI_BAND;
    while (rows->first_y + FWI_BAND < rows->end_y && !band_shows(rows, rows->end_y - FWI_BAND))
        rows->end_y -= FWI_BAND;
    if (rows->first_y == rows->end_y)
        return;
    compare_rows(job->blocks, rows);
    if (fwi_rows_see_through(rows))
        compare_backwards(job->blocks, rows);
}
