/*
 * Greedy meshing on bit masks.
 *
 * Blocks are compared once, a row at a time, into masks of which equal their neighbours. From then
 * on everything is bitwise over whole vectors of rows: which faces show, which join into runs along
 * u, and which runs lie exactly under another along v. Only writing out a quad is done one by one.
 */
#include "mesh/quads.h"

#include "base/bits.h"

enum { P = FWI_PADDED };

/* Sets `n` to the first row of each vector of the chunk's own rows. */
#define EACH_VECTOR                                                                                \
    for (int slab = P + 1; slab < P * (FWI_CHUNK + 1); slab += P)                                  \
        for (int n = slab; n < slab + FWI_CHUNK; (n) += LANES)

LANE_INLINE const uint16_t *row_of(const fwi_mesh_job *job, int n)
{
    return job->blocks + (size_t)n * P + 1;
}

LANE_INLINE fw_block_look look_of(const fwi_mesh_job *job, uint16_t block)
{
    if (block == 0)
        return FW_LOOK_INVISIBLE;
    return block < job->look_count ? job->looks[block] : FW_LOOK_OPAQUE;
}

LANE_INLINE bool is_opaque(const fwi_mesh_job *job, uint16_t block)
{
    return (block != 0) & (block >= job->look_count || job->looks[block] == FW_LOOK_OPAQUE);
}

/* The usual case: the looks that are not opaque belong to so few blocks that each can be sought. */
enum { MOST_SOUGHT = 6, LONGEST_SEARCHED_TABLE = 256 };

typedef struct sought {
    uint16_t rows[MOST_SOUGHT][FWI_CHUNK];
    int count; /* above MOST_SOUGHT if there are too many */
} sought;

static void list_sought(const fwi_mesh_job *job, sought *list)
{
    list->count = job->look_count > LONGEST_SEARCHED_TABLE ? MOST_SOUGHT + 1 : 0;
    for (uint16_t block = 1; block < job->look_count && list->count <= MOST_SOUGHT; block++) {
        if (job->looks[block] == FW_LOOK_OPAQUE)
            continue;
        for (int x = 0; list->count < MOST_SOUGHT && x < FWI_CHUNK; x++)
            list->rows[list->count][x] = block;
        list->count++;
    }
}

/* Sorts each row's blocks by look, given the air in `cubes`. Returns a mask of the looks found. */
static unsigned seek_looks(const fwi_mesh_job *job, const sought *list,
                           fwi_mesh_scratch *restrict s)
{
    unsigned present = 1 << FW_LOOK_OPAQUE;
    for (int n = 0; n < FWI_PADDED_ROWS; n++)
        s->looks[FW_LOOK_OPAQUE][n] = s->cubes[n];
    for (int k = 0; k < list->count; k++) {
        const fw_block_look look = job->looks[list->rows[k][0]];
        uint32_t found = 0;
        for (int n = 0; n < FWI_PADDED_ROWS; n++) {
            const uint32_t bits = equal_bits(row_of(job, n), list->rows[k]);
            s->looks[FW_LOOK_OPAQUE][n] &= ~bits;
            s->looks[look][n] |= bits;
            found |= bits;
        }
        present |= (unsigned)(found != 0) << look;
    }
    return present;
}

/* The same for any table, with a look-up for each run of equal blocks. */
static unsigned look_up_runs(const fwi_mesh_job *job, fwi_mesh_scratch *restrict s)
{
    unsigned present = 1 << FW_LOOK_OPAQUE;
    for (int n = 0; n < FWI_PADDED_ROWS; n++) {
        uint32_t done = s->looks[FW_LOOK_OPAQUE][n] = 0;
        for (uint32_t ends = ~s->same[0][n] | 1u << 31; ends; ends &= ends - 1) {
            const uint32_t so_far = ends ^ (ends - 1);
            const fw_block_look look = look_of(job, row_of(job, n)[lowest_bit(ends)]);
            s->looks[look][n] |= so_far & ~done;
            present |= 1u << look;
            done = so_far;
        }
    }
    return present;
}

/* Leaves what is not air in `cubes`. */
OUT_OF_LINE void compare_rows(const uint16_t *blocks, fwi_mesh_scratch *restrict s)
{
    static const uint16_t air[FWI_CHUNK];
    const uint16_t *row = blocks + 1;
    for (int n = 0; n < FWI_PADDED_ROWS; n++, row += P) {
        if (n + 2 * P < FWI_PADDED_ROWS)
            prefetch(row + 2 * P * P);
        s->cubes[n] = ~equal_bits(row, air);
        s->same[0][n] = equal_bits(row, row + 1);
        if (n + P < FWI_PADDED_ROWS) {
            s->same[1][n] = equal_bits(row, row + P);
            s->same[2][n] = equal_bits(row, row + P * P);
        }
    }
}

/* The blocks at each row's ends belong to the neighbours, and have no bit of their own. */
OUT_OF_LINE void read_row_ends(const fwi_mesh_job *shared, unsigned present,
                               fwi_mesh_scratch *restrict s)
{
    const fwi_mesh_job job = *shared;
    for (int n = 0; n < FWI_PADDED_ROWS; n++) {
        const uint16_t west = row_of(&job, n)[-1], east = row_of(&job, n)[FWI_CHUNK];
        s->opaque[0][n] = is_opaque(&job, west);
        s->opaque[2][n] = is_opaque(&job, east);
    }
    for (int n = 0; n < FWI_PADDED_ROWS; n += LANES) {
        const vu opaque = load_u(&s->looks[FW_LOOK_OPAQUE][n]);
        store_u(&s->opaque[0][n], opaque << 1 | load_u(&s->opaque[0][n]));
        store_u(&s->opaque[1][n], opaque);
        store_u(&s->opaque[2][n], opaque >> 1 | load_u(&s->opaque[2][n]) << 31);
        store_u(&s->cubes[n], opaque | load_u(&s->looks[FW_LOOK_CUT_OUT][n]) |
                                  load_u(&s->looks[FW_LOOK_TRANSLUCENT][n]));
    }
    const unsigned see_through = 1 << FW_LOOK_CUT_OUT | 1 << FW_LOOK_TRANSLUCENT;
    for (int n = 0; present & see_through && n < FWI_PADDED_ROWS; n++)
        s->same_west[n] = s->same[0][n] << 1 | (row_of(&job, n)[0] == row_of(&job, n)[-1]);
}

/* Leaves darken corners too, or a crown would look flat. False if there are none. */
static bool add_leaves(const fwi_mesh_job *job, fwi_mesh_scratch *restrict s)
{
    uint32_t any = 0;
    for (int n = 0; n < FWI_PADDED_ROWS; n++) {
        const uint32_t leaves = s->looks[FW_LOOK_CUT_OUT][n];
        const uint32_t west = look_of(job, row_of(job, n)[-1]) == FW_LOOK_CUT_OUT;
        const uint32_t east = look_of(job, row_of(job, n)[FWI_CHUNK]) == FW_LOOK_CUT_OUT;
        s->leafy[0][n] = s->opaque[0][n] | leaves << 1 | west;
        s->leafy[1][n] = s->opaque[1][n] | leaves;
        s->leafy[2][n] = s->opaque[2][n] | leaves >> 1 | east << 31;
        any |= leaves | west | east;
    }
    return any != 0;
}

/* Returns a mask of the looks that occur, in the chunk or around it. */
static unsigned read_rows(const fwi_mesh_job *job, fwi_mesh_scratch *s)
{
    for (int look = FW_LOOK_CUT_OUT; look <= FW_LOOK_INVISIBLE; look++)
        if (s->present & 1u << look)
            memset(s->looks[look], 0, sizeof s->looks[look]);
    sought list;
    list_sought(job, &list);
    compare_rows(job->blocks, s);
    s->present = list.count <= MOST_SOUGHT ? seek_looks(job, &list, s) : look_up_runs(job, s);
    read_row_ends(job, s->present, s);
    s->has_leaves = job->occlusion && list.count > 0 && add_leaves(job, s);
    return s->present;
}

/* How many rows a step along each axis moves. Along x it moves between bits instead. */
LANE_INLINE int rows_along(int axis)
{
    return axis == 0 ? 0 : axis == 1 ? 1 : P;
}

/* The bits of the blocks in front of each face, and `du`, `dv` to the side. */
LANE_INLINE vu in_front(fwi_row_masks *masks, unsigned face, int n, int du, int dv)
{
    int step[3];
    step[face / 2] = face & 1 ? 1 : -1;
    step[fwi_face_u(face)] = du;
    step[fwi_face_v(face)] = dv;
    return load_u(&masks[1 + step[0]][n + step[1] + step[2] * P]);
}

/* A face may merge along an axis only if its shading does not vary along that axis. */
LANE_INLINE void shade_corners(fwi_mesh_scratch *s, bool leafy, unsigned face, int n, vu faces)
{
    fwi_row_masks *dark = leafy ? s->leafy : s->opaque;
    vu low[4], high[4];
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) {
        const int du = corner & 1 ? 1 : -1, dv = corner & 2 ? 1 : -1;
        const vu a = in_front(dark, face, n, du, 0), b = in_front(dark, face, n, 0, dv);
        const vu c = in_front(dark, face, n, du, dv) | (a & b); /* two walls hide what is between */
        low[corner] = a ^ b ^ c;
        high[corner] = c & (a | b);
        if (leafy) { /* a leaf in front counts too, so that all faces at a corner agree on it */
            const vu front = in_front(dark, face, n, 0, 0);
            low[corner] = (front & (c | ~(a ^ b))) | (~front & low[corner]);
            high[corner] |= front & (a | b | c);
        }
        store_u(&s->occlusion[2 * corner][n], low[corner]);
        store_u(&s->occlusion[2 * corner + 1][n], high[corner]);
    }
#define DIFFER(a, b) ((low[a] ^ low[b]) | (high[a] ^ high[b]))
    store_u(&s->flat_u[n], faces & ~(DIFFER(0, 1) | DIFFER(2, 3)));
    store_u(&s->flat_v[n], faces & ~(DIFFER(0, 2) | DIFFER(1, 3)));
#undef DIFFER
}

LANE_INLINE void find_faces(fwi_mesh_scratch *s, unsigned face, bool occlusion)
{
    const int axis = (int)face / 2, back = face & 1 ? 0 : rows_along(axis);
    const bool leafy = s->has_leaves;
    const uint32_t *same = face == FW_FACE_WEST ? s->same_west : s->same[axis];
    EACH_VECTOR
    {
        const vu inside = ~load_u(&s->opaque[1][n]) & load_u(&same[n - back]);
        const vu faces = load_u(&s->cubes[n]) & ~(in_front(s->opaque, face, n, 0, 0) | inside);
        store_u(&s->faces[n], faces);
        if (occlusion && leafy)
            shade_corners(s, true, face, n, faces);
        else if (occlusion)
            shade_corners(s, false, face, n, faces);
    }
}

/* `joins` links a face to the next along u, and `starts` marks the first of each run. */
LANE_INLINE void find_runs(fwi_mesh_scratch *s, unsigned face, const uint32_t *flat)
{
    const int u = fwi_face_u(face);
    EACH_VECTOR
    {
        const vu here = load_u(&flat[n]), next = u == 0 ? here >> 1 : load_u(&flat[n + P]);
        const vu joins = here & next & load_u(&s->same[u][n]);
        const vu joined = u == 0 ? joins << 1 : load_u(&s->joins[n - P]);
        store_u(&s->joins[n], joins);
        store_u(&s->starts[n], load_u(&s->faces[n]) & ~joined);
    }
}

/*
 * One face stands for each run: along x the last, where a carry ends up, and along z the first.
 * `grows` marks it for each run that the next row along v repeats exactly.
 */
LANE_INLINE void stack_runs(fwi_mesh_scratch *s, unsigned face, const uint32_t *flat)
{
    const int v = fwi_face_v(face), up = rows_along(v);
    for (int slab = P * FWI_CHUNK + 1; slab > P; slab -= P) {
        for (int n = slab; n < slab + FWI_CHUNK; n += LANES) {
            const vu joins = load_u(&s->joins[n]), starts = load_u(&s->starts[n]);
            const vu matches =
                load_u(&flat[n]) & load_u(&flat[n + up]) & load_u(&s->same[v][n]) &
                ~((joins ^ load_u(&s->joins[n + up])) | (starts ^ load_u(&s->starts[n + up])));
            if (fwi_face_u(face) == 0) {
                store_u(&s->grows[n], ((matches & joins) + starts) & matches & ~joins);
            } else {
                const vu to_the_end = matches & (~joins | load_u(&s->heads[n + P]));
                store_u(&s->heads[n], to_the_end); /* it is free until the next step */
                store_u(&s->grows[n], to_the_end & starts);
            }
        }
    }
}

/*
 * Lists set bits a batch at a time, writing past the last if need be: a loop that ends after a
 * varying number costs a misprediction.
 */
LANE_INLINE uint32_t list_bits(uint32_t bits, uint32_t base, int batch, uint16_t *out)
{
    const uint32_t count = count_bits(bits);
    do {
#pragma GCC unroll 8
        for (int k = 0; k < batch; k++, bits &= bits - 1)
            *out++ = (uint16_t)(base + lowest_bit(bits | 1u << 31));
    } while (bits);
    return count;
}

/* `heads` marks the face that stands for each quad's first run. Lists the rows that have any. */
LANE_INLINE uint32_t find_heads(fwi_mesh_scratch *s, unsigned face)
{
    const int up = rows_along(fwi_face_v(face));
    uint32_t count = 0;
    for (int slab = P + 1; slab < P * (FWI_CHUNK + 1); slab += P) {
        uint32_t busy = 0;
        for (int y = 0; y < FWI_CHUNK; y += LANES) {
            const int n = slab + y;
            const vu runs = fwi_face_u(face) == 0 ? load_u(&s->faces[n]) & ~load_u(&s->joins[n])
                                                  : load_u(&s->starts[n]);
            const vu heads = runs & ~load_u(&s->grows[n - up]);
            store_u(&s->heads[n], heads);
            busy |= lanes_not_zero(heads) << y;
        }
        count += list_bits(busy, (uint32_t)(slab / P - 1) * FWI_CHUNK, 8, &s->busy_rows[count]);
    }
    return count;
}

/* In how many rows on end, `step` apart, bit x is set. */
LANE_INLINE uint32_t streak(const uint32_t *rows, size_t step, uint32_t x)
{
    for (uint32_t length = 0;;) {
        const uint32_t batch = step == 1 && LANES > 1 ? LANES : FWI_LOOK_AHEAD;
        uint32_t set = 0;
        if (step == 1 && LANES > 1)
            set = lanes_not_zero(load_u(&rows[length]) & 1u << x);
        else
            for (uint32_t k = 0; k < batch; k++)
                set |= (rows[(length + k) * step] >> x & 1) << k;
        const uint32_t more = lowest_bit(~set);
        length += more;
        if (more < batch)
            return length;
    }
}

/* Where row z << 5 | y of the chunk is in the masks. */
LANE_INLINE size_t padded_row(uint32_t row)
{
    return row + (row >> 5) * (P - FWI_CHUNK) + P + 1;
}

/* The next steps are functions of their own: inlined, their loops run out of registers. */

OUT_OF_LINE uint32_t list_quads(fwi_mesh_scratch *restrict s, int look, uint32_t busy)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < busy; i++) {
        const uint32_t row = s->busy_rows[i];
        const size_t n = padded_row(row);
        count += list_bits(s->heads[n] & s->looks[look][n], row << 5, 4, &s->places[count]);
    }
    return count;
}

/* `like` is a constant with the same axes as `face`. */
LANE_INLINE void write_facing(const uint16_t *blocks, const fwi_mesh_scratch *s, unsigned face,
                              unsigned like, uint32_t count, fwi_quad *restrict out)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = s->places[i], x = place & 31;
        const size_t n = padded_row(place >> 5);
        const bool along_x = fwi_face_u(like) == 0;
        const uint32_t more_u = along_x ? x - highest_bit(s->starts[n] & (UINT32_MAX >> (31 - x)))
                                        : streak(&s->joins[n], P, x);
        const uint32_t more_v = streak(&s->grows[n], (size_t)rows_along(fwi_face_v(like)), x);
        out[i] = (fwi_quad){(along_x ? place - more_u : place) | more_u << 15 | more_v << 20,
                            blocks[n * P + 1 + x], 0, (uint8_t)face};
    }
}

OUT_OF_LINE void write_quads(const fwi_mesh_job *job, const fwi_mesh_scratch *s, unsigned face,
                             uint32_t count, fwi_quad *restrict out)
{
    if (face <= FW_FACE_EAST)
        write_facing(job->blocks, s, face, FW_FACE_EAST, count, out);
    else if (face <= FW_FACE_TOP)
        write_facing(job->blocks, s, face, FW_FACE_TOP, count, out);
    else
        write_facing(job->blocks, s, face, FW_FACE_SOUTH, count, out);

    for (uint32_t i = 0; job->occlusion && i < count; i++) {
        const uint32_t place = s->places[i];
        uint32_t shade = 0;
#pragma GCC unroll 8
        for (int bit = 7; bit >= 0; bit--)
            shade = shade * 2 + (s->occlusion[bit][padded_row(place >> 5)] >> (place & 31) & 1);
        out[i].occlusion = (uint8_t)shade;
    }
}

LANE_INLINE uint32_t mesh_side(const fwi_mesh_job *job, fwi_mesh_scratch *restrict s, unsigned face,
                               bool occlusion, unsigned present, fwi_quad *restrict quads,
                               uint32_t count, uint32_t *ends)
{
    find_faces(s, face, occlusion);
    find_runs(s, face, occlusion ? s->flat_u : s->faces);
    stack_runs(s, face, occlusion ? s->flat_v : s->faces);
    const uint32_t busy = find_heads(s, face);
    for (int look = 0; look < FWI_CUBE_LOOKS; look++) {
        const uint32_t found = list_quads(s, look, present & 1u << look ? busy : 0);
        write_quads(job, s, face, found, quads + count);
        ends[look] = count += found;
    }
    return count;
}

static uint32_t add_crosses(const fwi_mesh_job *job, const fwi_mesh_scratch *s, fwi_quad *quads,
                            uint32_t count)
{
    for (uint32_t i = 0; i < FWI_CHUNK * FWI_CHUNK; i++) {
        const uint32_t n = (i / FWI_CHUNK + 1) * P + i % FWI_CHUNK + 1;
        for (uint32_t plants = s->looks[FW_LOOK_CROSS][n]; plants; plants &= plants - 1) {
            const uint32_t x = lowest_bit(plants);
            const uint16_t block = row_of(job, (int)n)[x];
            quads[count++] = (fwi_quad){i << 5 | x, block, 0, FW_FACE_CROSS_A};
            quads[count++] = (fwi_quad){i << 5 | x, block, 0, FW_FACE_CROSS_B};
        }
    }
    return count;
}

void FWI_KERNEL(fwi_quads_build)(const fwi_mesh_job *job, fwi_mesh_scratch *scratch,
                                 fwi_quad *quads, fwi_quad_groups *groups)
{
    const unsigned present = read_rows(job, scratch);
    uint32_t count = 0;

    /* Unrolled, so that each direction gets code of its own, with its steps as constants. */
#pragma GCC unroll 6
    for (unsigned face = 0; face < FWI_SIDES; face++)
        count =
            job->occlusion
                ? mesh_side(job, scratch, face, true, present, quads, count, groups->ends[face])
                : mesh_side(job, scratch, face, false, present, quads, count, groups->ends[face]);
    groups->count = present & 1u << FW_LOOK_CROSS ? add_crosses(job, scratch, quads, count) : count;
}
