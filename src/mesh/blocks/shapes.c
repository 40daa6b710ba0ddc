#include "mesh/blocks/shapes.h"

#include "base/bits.h"
#include "mesh/blocks/liquid_surface.h"

enum { P = FWI_PADDED, C = FWI_CHUNK };

/* A neighbour with more faces than this hides only by whole sides, so no search grows long. */
enum { MOST_COMPARED_FACES = 128 };

/* A cell is named by its index `n` among the padded blocks. */
static const ptrdiff_t cell_strides[3] = {1, P, FWI_PADDED_ROWS};

/* `m` is z * 32 + y. */
static ptrdiff_t cell_at(uint32_t m, uint32_t x)
{
    return ((ptrdiff_t)(m / C + 1) * P + (ptrdiff_t)(m % C + 1)) * P + (ptrdiff_t)x + 1;
}

static ptrdiff_t cell_across(ptrdiff_t n, unsigned side)
{
    return side & 1 ? n + cell_strides[side / 2] : n - cell_strides[side / 2];
}

static const fw_block_type *type_at(const fwi_mesh_job *job, ptrdiff_t n)
{
    return &job->shapes->registry->types[job->blocks[n]];
}

static fw_block_look look_at(const fwi_mesh_job *job, ptrdiff_t n)
{
    return job->blocks[n] < job->look_count ? job->looks[job->blocks[n]] : FW_LOOK_OPAQUE;
}

static const fw_block_geometry *geometry_at(const fwi_mesh_job *job, ptrdiff_t n)
{
    return &type_at(job, n)
                ->variants[look_at(job, n) == FWI_LOOK_SHAPED ? job->shapes->variants[n] : 0];
}

/*
 * What lies beyond the padding counts as air. That can give a stair in the padding the wrong
 * corner, but never more of the side that it turns to the chunk than it really has.
 */
static uint8_t choose_variant(const fwi_mesh_job *job, ptrdiff_t n)
{
    const fw_block_type *type = type_at(job, n);
    if (type->variant_count == 1)
        return 0;
    const uint16_t *at = &job->blocks[n];
    const ptrdiff_t x = n % P, z = n / FWI_PADDED_ROWS;
    const uint16_t neighbours[4] = {x > 0 ? at[-1] : FW_AIR, x < P - 1 ? at[1] : FW_AIR,
                                    z > 0 ? at[-FWI_PADDED_ROWS] : FW_AIR,
                                    z < P - 1 ? at[FWI_PADDED_ROWS] : FW_AIR};
    return (uint8_t)(fw_block_variant(job->shapes->registry, *at, neighbours) - type->variants);
}

/* The eighths of a cell whose middles lie in a box. Only those darken corners, and no thin part. */
static uint8_t find_halves(const fw_block_geometry *geometry)
{
    static const uint8_t lower[3] = {0x55, 0x33, 0x0f};
    unsigned halves = 0;
    for (uint32_t i = 0; i < geometry->box_count; i++) {
        const fw_shape_box *box = &geometry->boxes[i];
        unsigned inside = UINT8_MAX;
        for (int k = 0; k < 3; k++)
            inside &= (box->low[k] < 0.25f && box->high[k] > 0.25f ? lower[k] : 0u) |
                      (box->low[k] < 0.75f && box->high[k] > 0.75f ? ~(unsigned)lower[k] : 0u);
        halves |= inside;
    }
    return (uint8_t)halves;
}

static void mark_cell(fwi_shapes *shapes, uint32_t n)
{
    /* One before the chunk wraps round to far beyond it. */
    const uint32_t x = n % P, y = n / P % P - 1, z = n / FWI_PADDED_ROWS - 1;
    if (y < C && z < C)
        shapes->own[z * C + y] |= (uint32_t)((uint64_t)1 << x >> 1);
    for (uint32_t i = 0; i < 9; i++) {
        const uint32_t near_y = y + i % 3 - 1, near_z = z + i / 3 - 1;
        if (near_y < C && near_z < C)
            shapes->near[near_z * C + near_y] |= (uint32_t)((uint64_t)7 << x >> 2);
    }
}

static void read_cell(const fwi_mesh_job *job, uint32_t n)
{
    const fw_block_type *type = type_at(job, n);
    job->shapes->variants[n] = choose_variant(job, n);
    job->shapes->halves[n] =
        !type->liquid && type->look <= FW_LOOK_CUT_OUT ? find_halves(geometry_at(job, n)) : 0;
    mark_cell(job->shapes, n);
}

void fwi_shapes_find(const fwi_mesh_job *job, const fwi_rows *rows)
{
    fwi_shapes *shapes = job->shapes;
    memset(shapes->own, 0, sizeof shapes->own);
    memset(shapes->near, 0, sizeof shapes->near);
    memset(shapes->hidden, 0, sizeof shapes->hidden);
    shapes->any = true;
    for (uint32_t word = 0; word <= FWI_PADDED_BLOCKS / 32; word++)
        for (uint32_t bits = rows->shaped[word]; bits; bits &= bits - 1)
            read_cell(job, 32 * word + lowest_bit(bits));
}

/* `half` counts half cells from the corner of cell `n`, from -1 to 2. */
static bool darkens(const fwi_mesh_job *job, ptrdiff_t n, const int half[3])
{
    ptrdiff_t at = n;
    unsigned bit = 0;
    for (int k = 0; k < 3; k++) {
        at += ((half[k] + 2) / 2 - 1) * cell_strides[k];
        bit |= (unsigned)(half[k] + 2) % 2 << k;
    }
    const fw_block_look look = look_at(job, at);
    if (look != FWI_LOOK_SHAPED)
        return look <= FW_LOOK_CUT_OUT;

    /* A model lies inside its boxes, which would blacken it. */
    return job->shapes->halves[at] >> bit & 1 &&
           (at != n || type_at(job, n)->shape != FW_BLOCK_CUSTOM);
}

/*
 * The rule for cubes, on a lattice of half cells: it counts the four that lie in front of a point.
 * So shapes and cubes agree wherever they share a corner.
 */
static unsigned occlusion_at(const fwi_mesh_job *job, ptrdiff_t n, unsigned face,
                             const int point[3])
{
    bool walls[4];
    for (int i = 0; i < 4; i++) {
        int half[3] = {point[0], point[1], point[2]};
        half[face / 2] -= !(face & 1);
        half[fwi_face_u(face)] -= i & 1;
        half[fwi_face_v(face)] -= i >> 1;
        walls[i] = darkens(job, n, half);
    }
    const bool shut = (walls[0] && walls[3]) || (walls[1] && walls[2]);
    return shut ? 3 : (unsigned)(walls[0] + walls[1] + walls[2] + walls[3]);
}

static uint8_t shade_side(const fwi_mesh_job *job, ptrdiff_t n, unsigned face)
{
    unsigned occlusion = 0;
    for (int corner = 0; job->occlusion && corner < 4; corner++) {
        int point[3];
        point[face / 2] = face & 1 ? 2 : 0;
        point[fwi_face_u(face)] = 2 * (corner & 1);
        point[fwi_face_v(face)] = corner & 2;
        occlusion |= occlusion_at(job, n, face, point) << 2 * corner;
    }
    return (uint8_t)occlusion;
}

static uint8_t shade_face(const fwi_mesh_job *job, ptrdiff_t n, const fw_shape_face *face)
{
    if (!job->occlusion)
        return 0;
    unsigned axis = 1, occlusion = 0;
    for (unsigned k = 0; k < 3; k += 2)
        axis = fabsf(face->normal[k]) > fabsf(face->normal[axis]) ? k : axis;
    for (unsigned i = 0; i < 4; i++) {
        int point[3];
        for (int k = 0; k < 3; k++)
            point[k] = (face->corners[i][k] >= 0.25f) + (face->corners[i][k] > 0.75f);
        occlusion |= occlusion_at(job, n, 2 * axis + (face->normal[axis] > 0), point)
                     << 2 * fwi_corner_number(face->texture, i);
    }
    return (uint8_t)occlusion;
}

/* Whether the neighbour hides all that lies on one side of a cell. */
static bool is_side_hidden(const fw_block_type *own, const fw_block_type *front, unsigned side)
{
    if (front->covers >> (side ^ 1) & 1)
        return true;
    if (own->liquid)
        return front->fluid == own->fluid;
    if (own->shape == FW_BLOCK_CUBE && front->shape == FW_BLOCK_CUBE)
        return false; /* the mesher of cubes has decided */
    return front->base == own->base && front->variant_count == 1 &&
           front->variants->full_sides >> (side ^ 1) & 1;
}

/* On the border an opaque face joins the cap, since a coarser neighbour may lack the shape. */
static void hide_cube_face(const fwi_mesh_job *job, unsigned face, uint32_t m, uint32_t x,
                           fwi_side *s)
{
    s->faces[FWI_SIDE_GUARD + m] &= ~(1u << x);
    const uint32_t at[3] = {x, m % C, m / C};
    if (at[face / 2] == (face & 1 ? C - 1 : 0) && look_at(job, cell_at(m, x)) == FW_LOOK_OPAQUE)
        job->shapes->hidden[face][at[fwi_face_v(face)]] |= 1u << at[fwi_face_u(face)];
}

/* Returns whether the shading has changed. */
static bool shade_cube_face(const fwi_mesh_job *job, unsigned face, uint32_t m, uint32_t x,
                            fwi_side *s)
{
    const unsigned occlusion = shade_side(job, cell_at(m, x), face);
    uint32_t changed = 0;
    for (unsigned k = 0; job->occlusion && k < 8; k++) {
        const uint32_t wrong = (s->occlusion[m][k] ^ occlusion >> k << x) & 1u << x;
        s->occlusion[m][k] ^= wrong;
        changed |= wrong;
    }
    return changed != 0;
}

void fwi_shapes_amend(const fwi_mesh_job *job, const fwi_rows *rows, unsigned face, fwi_side *s)
{
    for (uint32_t m = 0; m < C * C; m++) {
        if (m % C < rows->first_y || m % C >= rows->end_y)
            continue;
        for (uint32_t left = s->faces[FWI_SIDE_GUARD + m] & job->shapes->near[m]; left;
             left &= left - 1) {
            const uint32_t x = lowest_bit(left);
            const ptrdiff_t n = cell_at(m, x);
            if (is_side_hidden(type_at(job, n), type_at(job, cell_across(n, face)), face))
                hide_cube_face(job, face, m, x, s);
            else if (!shade_cube_face(job, face, m, x, s))
                continue;
            s->flat_u[FWI_SIDE_GUARD + m] &= ~(1u << x);
            s->flat_v[FWI_SIDE_GUARD + m] &= ~(1u << x);
        }
    }
}

/* Whether `outer` is an upright rectangle that holds all of `inner`. Both lie on sides. */
static bool contains(const fw_shape_face *outer, const fw_shape_face *inner)
{
    const int u = fwi_face_u(inner->side), v = fwi_face_v(inner->side);
    const float(*c)[3] = outer->corners;
    const int first = c[0][u] == c[1][u] ? u : v, second = u + v - first;
    if (c[0][first] != c[1][first] || c[1][second] != c[2][second] || c[2][first] != c[3][first] ||
        c[3][second] != c[0][second])
        return false;
    for (int i = 0; i < 8; i++) {
        const int k = i & 1 ? u : v;
        const float at = inner->corners[i / 2][k];
        if (at < fwi_minf(c[0][k], c[2][k]) || at > fwi_maxf(c[0][k], c[2][k]))
            return false;
    }
    return true;
}

static bool is_face_hidden(const fwi_mesh_job *job, ptrdiff_t n, const fw_shape_face *face)
{
    if (face->side == FW_NO_SIDE)
        return false;
    const ptrdiff_t across = cell_across(n, face->side);
    const fw_block_type *own = type_at(job, n), *front = type_at(job, across);
    if (is_side_hidden(own, front, face->side))
        return true;
    if (front->shape == FW_BLOCK_CUBE ||
        (front->look != FW_LOOK_OPAQUE && front->base != own->base))
        return false;
    const fw_block_geometry *other = geometry_at(job, across);
    for (uint32_t i = 0; other->face_count <= MOST_COMPARED_FACES && i < other->face_count; i++)
        if (other->faces[i].side == (face->side ^ 1) && contains(&other->faces[i], face))
            return true;
    return false;
}

static fwi_shaped_quad *add_shape(const fwi_mesh_job *job, ptrdiff_t n, uint16_t cell,
                                  fwi_shaped_quad *out)
{
    const fw_block_geometry *geometry = geometry_at(job, n);
    uint32_t first = 0;
    for (const fw_block_geometry *before = type_at(job, n)->variants; before < geometry; before++)
        first += before->face_count;
    for (uint32_t i = 0; i < geometry->face_count; i++) {
        const fw_shape_face *face = &geometry->faces[i];
        if (!is_face_hidden(job, n, face))
            *out++ = (fwi_shaped_quad){cell, job->blocks[n], (uint16_t)(first + i),
                                       shade_face(job, n, face), FWI_SHAPE_QUAD | face->texture};
    }
    return out;
}

static fwi_shaped_quad *add_liquid(const fwi_mesh_job *job, ptrdiff_t n, uint16_t cell,
                                   fwi_shaped_quad *out)
{
    const fw_block_type *types = job->shapes->registry->types, *own = type_at(job, n);
    const uint16_t heights = fwi_liquid_heights(types, &job->blocks[n], P, FWI_PADDED_ROWS);
    for (unsigned face = 0; face < FWI_SIDES; face++) {
        const bool is_on_side = face != FW_FACE_TOP || heights == FWI_FULL_HEIGHTS;
        if ((!own->liquid && own->covers >> face & 1) ||
            (is_on_side &&
             is_side_hidden(&types[own->fluid], type_at(job, cell_across(n, face)), face)))
            continue;
        *out++ = (fwi_shaped_quad){
            cell, own->liquid ? job->blocks[n] : own->fluid, heights, shade_side(job, n, face),
            (uint8_t)((own->liquid ? FWI_FLOWING_QUAD : FWI_STILL_QUAD) | face)};
    }
    return out;
}

bool fwi_shapes_mesh(const fwi_mesh_job *job, const fw_allocator *allocator)
{
    fwi_shapes *shapes = job->shapes;
    for (uint32_t m = 0; shapes->any && m < C * C; m++) {
        for (uint32_t left = shapes->own[m]; left; left &= left - 1) {
            const uint32_t x = lowest_bit(left);
            const ptrdiff_t n = cell_at(m, x);
            const size_t most = (size_t)shapes->count + geometry_at(job, n)->face_count + FWI_SIDES;
            if (!fwi_reserve(allocator, &shapes->memory, most * sizeof(fwi_shaped_quad)))
                return false;
            fwi_shaped_quad *quads = shapes->memory.data, *next = quads + shapes->count;
            if (type_at(job, n)->look != FW_LOOK_INVISIBLE)
                next = add_shape(job, n, (uint16_t)(m * C + x), next);
            if (type_at(job, n)->fluid)
                next = add_liquid(job, n, (uint16_t)(m * C + x), next);
            shapes->count = (uint32_t)(next - quads);
        }
    }
    return true;
}

void fwi_shapes_trim(fwi_shapes *shapes, const fw_allocator *allocator)
{
    if (shapes->memory.size <= FWI_MOST_QUADS * sizeof(fwi_shaped_quad))
        return;
    fwi_free(*allocator, shapes->memory.data);
    shapes->memory = (fwi_buffer){0};
    shapes->count = 0;
}
