#include "gen/heightmap/packed_heights.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

enum { SIDE = FWI_SQUARE_SIDE, AREA = SIDE * SIDE };

/* Keys are read two words at a time, even those of no bits. */
enum { SPARE_WORDS = 2 };

_Static_assert((FW_MAX_HEIGHTMAP_SIDE / SIDE - 1) * 32 <= UINT16_MAX, "a square's start must fit");

fw_packed_heights *fwi_packed_create(uint32_t width, uint32_t height, fwi_ladder ladder,
                                     const fw_allocator *allocator)
{
    fw_packed_heights *packed = fwi_alloc_zeroed(
        allocator, sizeof *packed + fwi_squares_along(height) * sizeof *packed->bands);
    if (!packed)
        return NULL;
    const bool usable =
        fabs(ladder.base) < 1e12 && fabs(ladder.step) > 1e-12 && fabs(ladder.step) < 1e12;
    atomic_init(&packed->owners, 1);
    packed->allocator = *allocator;
    packed->width = width;
    packed->height = height;
    packed->ladder = usable ? ladder : (fwi_ladder){0, 1};
    return packed;
}

fw_packed_heights *fwi_packed_share(const fw_packed_heights *packed)
{
    fw_packed_heights *shared = (fw_packed_heights *)packed; /* only its count changes */
    atomic_fetch_add(&shared->owners, 1);
    return shared;
}

void fwi_packed_release(fw_packed_heights *packed)
{
    if (!packed || atomic_fetch_sub(&packed->owners, 1) > 1)
        return;
    for (uint32_t i = 0; i < fwi_squares_along(packed->height); i++)
        fwi_free(packed->allocator, packed->bands[i].squares);
    fwi_free(packed->allocator, packed->draft);
    fwi_free(packed->allocator, packed);
}

/* False unless each height comes back from its rung to the bit. */
static bool find_rungs(fwi_ladder ladder, const float heights[AREA], uint32_t out[AREA])
{
    const double per_step = 1 / ladder.step;
    uint32_t differing = 0;
    for (uint32_t row = 0; row < AREA && !differing; row += SIDE) {
        for (uint32_t i = row; i < row + SIDE; i++) {
            const double at = fwi_clamp((heights[i] - ladder.base) * per_step, -1e9, 1e9);
            const int32_t rung = (int32_t)(at + copysign(0.5, at));
            const float pair[2] = {heights[i], fwi_ladder_height(ladder, rung)};
            uint32_t bits[2];
            memcpy(bits, pair, sizeof bits);
            differing |= bits[0] ^ bits[1];
            out[i] = (uint32_t)rung;
        }
    }
    return !differing;
}

/* Lowers a plane with these slopes until no key is under it. */
static fwi_height_square fit_under(const uint32_t keys[AREA], uint32_t per_column, uint32_t per_row)
{
    int32_t least = 0, most = 0;
    for (uint32_t i = 0; i < AREA; i++) {
        const int32_t excess =
            (int32_t)(keys[i] - keys[0] - i % SIDE * per_column - i / SIDE * per_row);
        least = excess < least ? excess : least;
        most = excess > most ? excess : most;
    }
    fwi_height_square square = {
        .corner = keys[0] + (uint32_t)least, .per_column = per_column, .per_row = per_row};
    for (uint32_t range = (uint32_t)most - (uint32_t)least; range; range >>= 1)
        square.bits++;
    return square;
}

/* A level plane is tried too, so that 16-bit levels never take more than 16 bits. */
static fwi_height_square fit(const uint32_t keys[AREA])
{
    enum { HALF = SIDE / 2, STEPS = HALF * AREA / 2 };
    int64_t east = 0, south = 0;
    for (uint32_t row = 0; row < AREA; row += SIDE)
        for (uint32_t i = row; i < row + HALF; i++)
            east += (int32_t)(keys[i + HALF] - keys[i]);
    for (uint32_t i = 0; i < AREA / 2; i++)
        south += (int32_t)(keys[i + AREA / 2] - keys[i]);
    const fwi_height_square level = fit_under(keys, 0, 0);
    const fwi_height_square sloping =
        fit_under(keys, (uint32_t)(east / STEPS), (uint32_t)(south / STEPS));
    return sloping.bits < level.bits ? sloping : level;
}

static fwi_height_square pack_square(fwi_ladder ladder, const float heights[AREA], uint32_t *words)
{
    uint32_t keys[AREA];
    const bool on_ladder = find_rungs(ladder, heights, keys);
    if (!on_ladder)
        memcpy(keys, heights, sizeof keys);
    fwi_height_square square = fit(keys);
    square.on_ladder = on_ladder;

    uint64_t pending = 0;
    for (uint32_t i = 0, held = 0; i < AREA; i++) {
        const uint32_t plane =
            square.corner + i % SIDE * square.per_column + i / SIDE * square.per_row;
        pending |= (uint64_t)(keys[i] - plane) << held;
        held += square.bits;
        if (held >= 32) {
            *words++ = (uint32_t)pending;
            pending >>= 32;
            held -= 32;
        }
    }
    return square;
}

/* Past the map's edges, the last column and row repeat. */
static void gather_square(const fw_packed_heights *packed, uint32_t left, uint32_t rows,
                          float out[AREA])
{
    const uint32_t columns = fwi_minu(SIDE, packed->width - left);
    for (uint32_t z = 0; z < SIDE; z++, out += SIDE) {
        memcpy(out, packed->draft + (size_t)fwi_minu(z, rows - 1) * packed->width + left,
               columns * sizeof *out);
        for (uint32_t x = columns; x < SIDE; x++)
            out[x] = out[columns - 1];
    }
}

/* The draft has room for a band's heights, and after them for the band at its largest. */
static size_t draft_bytes(const fw_packed_heights *packed)
{
    return sizeof(float) * SIDE * packed->width + SPARE_WORDS * sizeof(uint32_t) +
           fwi_squares_along(packed->width) * (sizeof(fwi_height_square) + AREA * sizeof(uint32_t));
}

static bool pack_band(const fw_packed_heights *packed, uint32_t rows, fwi_height_band *band)
{
    const uint32_t count = fwi_squares_along(packed->width);
    fwi_height_square *squares = (void *)(packed->draft + (size_t)SIDE * packed->width);
    uint32_t *words = (void *)(squares + count);
    size_t start = 0;
    for (uint32_t i = 0; i < count; i++) {
        float heights[AREA];
        gather_square(packed, i * SIDE, rows, heights);
        squares[i] = pack_square(packed->ladder, heights, words + start * FWI_WORDS_PER_BIT);
        squares[i].start = (uint16_t)start;
        start += squares[i].bits;
    }
    memset(words + start * FWI_WORDS_PER_BIT, 0, SPARE_WORDS * sizeof *words);

    fwi_free(packed->allocator, band->squares);
    band->bytes =
        count * sizeof *squares + (start * FWI_WORDS_PER_BIT + SPARE_WORDS) * sizeof *words;
    band->squares = fwi_alloc(&packed->allocator, band->bytes);
    if (!band->squares)
        return false;
    memcpy(band->squares, squares, band->bytes);
    band->words = (const void *)(band->squares + count);
    return true;
}

static fw_result finish_band(fw_packed_heights *packed, uint32_t top, uint32_t rows,
                             fw_error *error)
{
    float lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < (size_t)rows * packed->width; i++) {
        const float height = packed->draft[i];
        if (!(fabsf(height) <= (float)FW_MAX_HEIGHT))
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "the heightmap holds %g at row %zu, column %zu; heights must be "
                            "within %.0f m of 0",
                            (double)height, top + i / packed->width, i % packed->width,
                            FW_MAX_HEIGHT);
        lowest = fwi_minf(lowest, height);
        highest = fwi_maxf(highest, height);
    }
    fwi_height_band *band = &packed->bands[top / SIDE];
    band->lowest = lowest;
    band->highest = highest;
    if (!pack_band(packed, rows, band))
        return FWI_NO_MEMORY(error, "the heightmap");
    if (top + rows == packed->height) {
        fwi_free(packed->allocator, packed->draft);
        packed->draft = NULL;
        packed->written = 0;
    }
    return FW_OK;
}

fw_result fwi_packed_write(fw_packed_heights *packed, const float *heights, size_t count,
                           fw_error *error)
{
    fw_result result = FW_OK;
    for (size_t taken; count > 0 && result == FW_OK; heights += taken, count -= taken) {
        if (!packed->draft)
            packed->draft = fwi_alloc(&packed->allocator, draft_bytes(packed));
        if (!packed->draft)
            return FWI_NO_MEMORY(error, "the heightmap");
        const uint32_t top = (uint32_t)(packed->written / packed->width / SIDE * SIDE);
        const uint32_t rows = fwi_minu(SIDE, packed->height - top);
        const size_t held = packed->written - (size_t)top * packed->width;
        const size_t room = (size_t)rows * packed->width - held;
        taken = count < room ? count : room;
        memcpy(packed->draft + held, heights, taken * sizeof *heights);
        packed->written += taken;
        if (taken == room)
            result = finish_band(packed, top, rows, error);
    }
    return result;
}

void fwi_packed_read(const fw_packed_heights *packed, size_t first, size_t count, float *out)
{
    uint32_t x = (uint32_t)(first % packed->width), z = (uint32_t)(first / packed->width);
    while (count > 0) {
        const uint32_t room = fwi_minu(SIDE - x % SIDE, packed->width - x);
        const uint32_t run = count < room ? (uint32_t)count : room;
        fwi_packed_run(packed, x, z, run, out);
        out += run;
        count -= run;
        x += run;
        if (x == packed->width) {
            x = 0;
            z++;
        }
    }
}
