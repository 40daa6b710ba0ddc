/*
 * Greedy meshing on bit masks.
 *
 * Everything is bitwise over whole vectors of rows: which faces show, which join into runs along u,
 * and which runs repeat the one before along v. Only writing out a quad is done one by one.
 * A row is `n` in the padded masks of fwi_rows, and `m` = z * 32 + y in those of a side.
 */
#include "mesh/blocks/quads.h"

#include "base/bits.h"
#include "base/shuffles.h"
#include "mesh/blocks/shapes.h"

enum { P = FWI_PADDED, C = FWI_CHUNK, GUARD = FWI_SIDE_GUARD };

/* Of one side, with `m` counted from after the guard. */
#define AT(masks, m) (&s->masks[GUARD + (m)])

LANE_INLINE size_t padded_row(size_t z, size_t y)
{
    return (z + 1) * P + y + 1;
}

/* How many rows a step along each axis moves. Along x it moves between bits instead. */
LANE_INLINE size_t rows_along(unsigned axis)
{
    return axis == 0 ? 0 : axis == 1 ? 1 : P;
}

/* The bits of the blocks in front of each face, and `du`, `dv` to the side. */
LANE_INLINE vu in_front(const fwi_row_masks *masks, unsigned face, size_t n, int du, int dv)
{
    int step[3];
    step[face / 2] = face & 1 ? 1 : -1;
    step[fwi_face_u(face)] = du;
    step[fwi_face_v(face)] = dv;
    return load_u(&masks[1 + step[0]][n] + step[1] + step[2] * P);
}

/* A face may merge along an axis only if its shading does not vary along that axis. */
LANE_INLINE void shade_corners(const fwi_rows *r, bool leafy, unsigned face, size_t n, size_t m,
                               fwi_side *restrict s)
{
    const fwi_row_masks *dark = leafy ? r->leafy : r->opaque;
    vu bits[8]; /* as in fwi_quad's occlusion */
#pragma GCC unroll 4
    for (size_t corner = 0; corner < 4; corner++) {
        const int du = corner & 1 ? 1 : -1, dv = corner & 2 ? 1 : -1;
        const vu a = in_front(dark, face, n, du, 0), b = in_front(dark, face, n, 0, dv);
        const vu c = in_front(dark, face, n, du, dv) | (a & b); /* two walls hide what is between */
        vu low = a ^ b ^ c, high = c & (a | b);
        if (leafy) { /* a leaf in front counts too, so that all faces at a corner agree on it */
            const vu front = in_front(dark, face, n, 0, 0);
            low = (front & (c | ~(a ^ b))) | (~front & low);
            high |= front & (a | b | c);
        }
        bits[2 * corner] = low;
        bits[2 * corner + 1] = high;
    }
    const vu faces = load_u(AT(faces, m));
#define DIFFER(a, b) ((bits[2 * (a)] ^ bits[2 * (b)]) | (bits[2 * (a) + 1] ^ bits[2 * (b) + 1]))
    store_u(AT(flat_u, m), faces & ~(DIFFER(0, 1) | DIFFER(2, 3)));
    store_u(AT(flat_v, m), faces & ~(DIFFER(0, 2) | DIFFER(1, 3)));
#undef DIFFER
    for (size_t k = 0; k < 8; k += LANES)
        store_transposed(&s->occlusion[m][k], 8, &bits[k]);
}

/* False if there are none. */
LANE_INLINE bool find_faces(const fwi_rows *r, unsigned face, bool see_through, size_t y,
                            fwi_side *restrict s)
{
    const uint32_t *same = face == FW_FACE_WEST ? r->same_west : r->same[face / 2];
    const size_t back = face & 1 ? 0 : rows_along(face / 2);
    vu any = {0};
#pragma GCC unroll 4
    for (size_t z = 0; z < C; z++) {
        const size_t n = padded_row(z, y);
        vu faces = load_u(&r->opaque[1][n]);
        if (see_through)
            faces |= load_u(&r->cubes[n]) & ~load_u(&same[n - back]);
        faces &= ~in_front(r->opaque, face, n, 0, 0);
        store_u(AT(faces, z * C + y), faces);
        any |= faces;
    }
    return lanes_not_zero(any);
}

/* The faces that may merge along u and along v. */
typedef struct flats {
    const uint32_t *u, *v;
    vu inner; /* 0 in a lane whose row is the first along y */
} flats;

/* `joins` links a face to the next along u, and `starts` marks the first of each run. */
typedef struct runs {
    vu joins, starts;
} runs;

LANE_INLINE runs runs_along_x(const fwi_rows *r, const flats *flat, size_t n, size_t m,
                              const fwi_side *s)
{
    const vu here = load_u(flat->u + GUARD + m);
    const vu joins = here & here >> 1 & load_u(&r->same[0][n]);
    return (runs){joins, load_u(AT(faces, m)) & ~(joins << 1)};
}

/* The faces that agree in everything with the one before along v, which is `back` rows away. */
LANE_INLINE vu find_matches(const flats *flat, size_t m, size_t back, vu same, runs a, runs b)
{
    return load_u(flat->v + GUARD + m) & load_u(flat->v + GUARD + m - back) & same &
           ~((a.joins ^ b.joins) | (a.starts ^ b.starts));
}

/* A run is marked at its last face, where a carry through all its faces ends up. */
LANE_INLINE void merge_along_x(const fwi_rows *r, const flats *flat, bool level, size_t y,
                               fwi_side *restrict s)
{
    runs before = {0};
    for (size_t z = 0; z < C; z++) {
        const size_t n = padded_row(z, y), m = z * C + y;
        const runs here = runs_along_x(r, flat, n, m, s);
        if (!level)
            before = runs_along_x(r, flat, n - 1, m - 1, s);
        const vu same =
            level ? load_u(&r->same[2][n - P]) : load_u(&r->same[1][n - 1]) & flat->inner;
        const vu matches = find_matches(flat, m, level ? C : 1, same, here, before);
        const vu repeats = ((matches & here.joins) + here.starts) & matches & ~here.joins;
        store_u(AT(along_u, m), here.starts);
        store_u(AT(repeats, m), repeats);
        store_u(AT(heads, m), load_u(AT(faces, m)) & ~(here.joins | repeats));
        before = here;
    }
}

/*
 * A run is marked at its first face, so what is known of its later faces is carried back to that.
 */
LANE_INLINE void merge_along_z(const fwi_rows *r, const flats *flat, size_t y, fwi_side *restrict s)
{
    runs rows[2] = {0}; /* this one, and the one below */
    vu to_the_end = {0};
    for (size_t z = C; z-- > 0;) {
        const size_t n = padded_row(z, y), m = z * C + y;
        vu joined[2];
        for (size_t k = 0; k < 2; k++) {
            joined[k] = load_u(flat->u + GUARD + m - k) & load_u(flat->u + GUARD + m - k - C) &
                        load_u(&r->same[2][n - k - P]);
            rows[k].starts = load_u(AT(faces, m - k)) & ~joined[k];
        }
        const vu same = load_u(&r->same[1][n - 1]) & flat->inner;
        to_the_end =
            find_matches(flat, m, 1, same, rows[0], rows[1]) & (~rows[0].joins | to_the_end);
        store_u(AT(along_u, m), joined[0]);
        store_u(AT(repeats, m), rows[0].starts & to_the_end);
        store_u(AT(heads, m), rows[0].starts & ~to_the_end);
        for (size_t k = 0; k < 2; k++)
            rows[k].joins = joined[k];
    }
}

/* So that a quad's length along z can be read from one vector too. */
LANE_INLINE void turn(const uint32_t *masks, size_t y, uint32_t *restrict turned)
{
    for (size_t z = 0; z < C; z += LANES) {
        vu square[LANES];
        for (size_t k = 0; k < LANES; k++)
            square[k] = load_u(&masks[(z + k) * C + y]);
        store_transposed(&turned[y * C + z], C, square);
    }
}

/* False if the side has no face. */
LANE_INLINE bool merge_side(const fwi_mesh_job *job, const fwi_rows *r, unsigned face,
                            bool occlusion, fwi_side *restrict s)
{
    bool any = false;
    for (size_t y = r->first_y; y < r->end_y; y += LANES)
        any |= fwi_rows_see_through(r) ? find_faces(r, face, true, y, s)
                                       : find_faces(r, face, false, y, s);
    if (!any)
        return false;
    for (size_t z = 0; occlusion && z < C; z++) {
        for (size_t y = r->first_y; y < r->end_y; y += LANES) {
            if (r->present & 1 << FW_LOOK_CUT_OUT)
                shade_corners(r, true, face, padded_row(z, y), z * C + y, s);
            else
                shade_corners(r, false, face, padded_row(z, y), z * C + y, s);
        }
    }
    if (r->has_shaped)
        fwi_shapes_amend(job, r, face, s);
    for (uint32_t y = r->first_y; y < r->end_y; y += LANES) {
        const flats flat = {occlusion ? s->flat_u : s->faces, occlusion ? s->flat_v : s->faces,
                            lanes_above(lane_numbers() + y, r->first_y)};
        if (face <= FW_FACE_EAST)
            merge_along_z(r, &flat, y, s);
        else
            merge_along_x(r, &flat, face <= FW_FACE_TOP, y, s);
        if (face <= FW_FACE_TOP)
            turn(face <= FW_FACE_EAST ? AT(along_u, 0) : AT(repeats, 0), y, s->turned);
    }

    /* Beyond the bands lies what another chunk left. */
    s->turned[r->end_y * C] = 0;
    for (size_t z = 0; z < C; z++)
        *AT(repeats, z * C + r->end_y) = 0;
    return true;
}

/* The next steps are functions of their own: inlined, their loops run out of registers. */

/* Lists the rows that have quads of a look, and returns how many. */
OUT_OF_LINE uint32_t list_rows(const fwi_rows *r, int look, fwi_side *restrict s)
{
    const uint32_t *wanted = r->present > 1 ? r->looks[look] : r->opaque[1];
    uint32_t count = 0;
    for (uint32_t z = 0; z < C; z++) {
        const uint32_t slab = z * C | (uint32_t)(padded_row(z, 0) * P + 1) << 16;
        for (uint32_t y = r->first_y; y < r->end_y; y += LANES) {
            const vu heads = load_u(AT(heads, z * C + y)) & load_u(&wanted[padded_row(z, y)]);
            const unsigned busy = lanes_not_zero(heads);
            store_u(&s->busy_heads[count], pack_lanes(heads, busy));
            store_u(&s->busy_rows[count],
                    pack_lanes((lane_numbers() + y) * (1 | P << 16) + slab, busy));
            count += count_bits(busy);
        }
    }
    return count;
}

/* Counts the consecutive rows in which bit x is set. */
LANE_INLINE size_t streak(const uint32_t *rows, size_t x)
{
    unsigned ended = lanes_without_bit(rows, x);
    if (LIKELY(ended))
        return lowest_bit(ended);
    size_t length = LANES;
    while (!(ended = lanes_without_bit(rows + length, x)))
        length += LANES;
    return length + lowest_bit(ended);
}

/* Three things that are constant in each loop, and what it reads. */
typedef struct writer {
    unsigned like; /* a face with the same axes */
    bool occlusion, single;
    const uint16_t *blocks;
    const fwi_side *side;
    fwi_quad blank;
} writer;

LANE_INLINE void write_quad(writer w, uint32_t row, size_t x, fwi_quad *restrict out)
{
    const fwi_side *s = w.side;
    const size_t m = row & UINT16_MAX;
    size_t shape = m * C + x;
    if (!w.single) {
        const uint32_t *along_z = &s->turned[m % C * C + m / C + 1];
        if (w.like == FW_FACE_EAST)
            shape += streak(along_z, x) << 15;
        else /* the run reaches back from x */
            shape += (size_t)leading_zeros(*AT(along_u, m) << (~x & 31)) * ((1 << 15) - 1);
        shape += streak(w.like == FW_FACE_TOP ? along_z : AT(repeats, m + 1), x) << 20;
    }
    *out = w.blank;
    out->shape = (uint32_t)shape;
    out->block = w.blocks[(row >> 16) + x];
    if (w.occlusion) {
        unsigned light = 0;
        for (size_t k = 0; k < 8; k += LANES)
            light |= lanes_without_bit(&s->occlusion[m][k], x) << k;
        out->occlusion = (uint8_t)~light;
    }
}

/* One loop serves all rows, since a branch between them would be mispredicted at most quads. */
LANE_INLINE void write_sparse(writer w, fwi_quad *restrict out, const fwi_quad *end)
{
    const fwi_side *s = w.side;
    uint32_t heads = s->busy_heads[0];
    for (size_t i = 0; out < end; out++) {
        const uint32_t next = s->busy_heads[i + 1];
        write_quad(w, s->busy_rows[i], lowest_bit(heads), out);
        heads &= heads - 1;
        const size_t done = 0 - (size_t)(heads == 0);
        i -= done;
        heads |= next & (uint32_t)done;
    }
}

/* Where quads are many they are small, and in some rows none needs measuring. */
LANE_INLINE void write_dense(writer w, fwi_quad *restrict out, const fwi_quad *end)
{
    const fwi_side *s = w.side;
    writer single = w;
    single.single = true;
    for (size_t i = 0; out < end; i++) {
        const uint32_t row = s->busy_rows[i];
        const size_t m = row & UINT16_MAX;
        const uint32_t along_z = s->turned[m % C * C + m / C + 1];
        const uint32_t longer = (w.like == FW_FACE_EAST ? along_z : ~*AT(along_u, m)) |
                                (w.like == FW_FACE_TOP ? along_z : *AT(repeats, m + 1));
        uint32_t heads = s->busy_heads[i];
        if (heads & longer)
            for (; heads; heads &= heads - 1)
                write_quad(w, row, lowest_bit(heads), out++);
        for (; heads; heads &= heads - 1)
            write_quad(single, row, lowest_bit(heads), out++);
    }
}

LANE_INLINE fwi_quad *write_facing(writer w, size_t busy, fwi_quad *restrict out)
{
    enum { DENSE = 6 }; /* quads in a row */
    size_t count = 0;
    for (size_t i = 0; i < busy; i++)
        count += count_bits(w.side->busy_heads[i]);
    if (count > DENSE * busy)
        write_dense(w, out, out + count);
    else
        write_sparse(w, out, out + count);
    return out + count;
}

OUT_OF_LINE fwi_quad *write_quads(const fwi_mesh_job *job, const fwi_side *s, unsigned face,
                                  size_t busy, fwi_quad *out)
{
    const fwi_quad blank = {.face = (uint8_t)face};
#define WRITE_WITH(like, occlusion)                                                                \
    write_facing((writer){like, occlusion, false, job->blocks, s, blank}, busy, out)
#define WRITE(like) (job->occlusion ? WRITE_WITH(like, true) : WRITE_WITH(like, false))
    if (face <= FW_FACE_EAST)
        return WRITE(FW_FACE_EAST);
    return face <= FW_FACE_TOP ? WRITE(FW_FACE_TOP) : WRITE(FW_FACE_SOUTH);
#undef WRITE
#undef WRITE_WITH
}

static fwi_quad *add_crosses(const fwi_mesh_job *job, const fwi_rows *r, fwi_quad *out)
{
    for (uint32_t m = 0; m < C * C; m++) {
        const size_t n = padded_row(m / C, m % C);
        for (uint32_t plants = r->looks[FW_LOOK_CROSS][n]; plants; plants &= plants - 1) {
            const uint32_t x = lowest_bit(plants);
            const uint16_t block = job->blocks[n * P + 1 + x];
            *out++ = (fwi_quad){m * C + x, block, 0, FW_FACE_CROSS_A};
            *out++ = (fwi_quad){m * C + x, block, 0, FW_FACE_CROSS_B};
        }
    }
    return out;
}

void FWI_KERNEL(fwi_quads_build)(const fwi_mesh_job *job, fwi_mesh_scratch *scratch,
                                 fwi_quad *quads, fwi_quad_groups *groups)
{
    const fwi_rows *r = &scratch->rows;
    fwi_side *s = &scratch->side;
    fwi_quad *next = quads;
    FWI_KERNEL(fwi_rows_read)(job, &scratch->rows);
    if (r->has_shaped)
        fwi_shapes_find(job, r);

        /* Unrolled, so that each direction gets code of its own, with its steps as constants. */
#pragma GCC unroll 6
    for (unsigned face = 0; face < FWI_SIDES; face++) {
        const bool any =
            job->occlusion ? merge_side(job, r, face, true, s) : merge_side(job, r, face, false, s);
        for (int look = 0; look < FWI_CUBE_LOOKS; look++) {
            if (any && r->present & 1u << look)
                next = write_quads(job, s, face, list_rows(r, look, s), next);
            groups->ends[face][look] = (uint32_t)(next - quads);
        }
    }
    if (r->present & 1 << FW_LOOK_CROSS)
        next = add_crosses(job, r, next);
    groups->count = (uint32_t)(next - quads);
}
