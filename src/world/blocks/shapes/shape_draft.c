#include "world/blocks/shapes/shape_draft.h"

#include "base/maths.h"

void fwi_draft_add_face(fwi_shape_draft *draft, const fw_shape_face *face)
{
    if (draft->face_count < FW_MAX_SHAPE_FACES)
        draft->faces[draft->face_count] = *face;
    draft->face_count += draft->face_count <= FW_MAX_SHAPE_FACES;
}

fw_shape_face fwi_box_face(const fw_shape_box *box, fw_face side)
{
    const int axis = (int)side / 2, u = (axis + 1) % 3, v = (axis + 2) % 3;
    const bool positive = side % 2;
    fw_shape_face face = {.texture = (uint8_t)side};
    for (int n = 0; n < 4; n++) {
        const int step = positive ? n : 3 - n;
        float *p = face.corners[n];
        p[axis] = positive ? box->high[axis] : box->low[axis];
        p[u] = step == 1 || step == 2 ? box->high[u] : box->low[u];
        p[v] = step >= 2 ? box->high[v] : box->low[v];

        /* These match fw_quad_corners(), so a slab's texture lines up with a cube's. */
        const float across = axis == 0 ? p[2] : p[0];
        face.uv[n][0] = side == FW_FACE_EAST || side == FW_FACE_NORTH ? 1 - across : across;
        face.uv[n][1] = side == FW_FACE_TOP ? p[2] : side == FW_FACE_BOTTOM ? 1 - p[2] : 1 - p[1];
    }
    return face;
}

/* Of two faces in one plane, that of the earlier box is the one that shows. */
static bool box_hides(const fw_shape_box *box, bool earlier, const fw_shape_box *part, fw_face side)
{
    const int axis = (int)side / 2;
    for (int k = 0; k < 3; k++)
        if (k != axis && (box->low[k] >= part->high[k] || box->high[k] <= part->low[k]))
            return false;
    const float low = box->low[axis], high = box->high[axis];
    if (side % 2)
        return low <= part->high[axis] &&
               (part->high[axis] < high || (earlier && part->high[axis] == high));
    return high >= part->low[axis] &&
           (part->low[axis] > low || (earlier && part->low[axis] == low));
}

/* Each box that hides some of a part cuts it into at most four, which only later boxes can cut. */
static void cover_box_side(fwi_shape_draft *draft, uint32_t owner, fw_face side)
{
    struct {
        fw_shape_box part;
        uint32_t next_box;
    } stack[3 * FW_MAX_SHAPE_BOXES + 1] = {{draft->boxes[owner], 0}};
    for (uint32_t depth = 1; depth > 0 && draft->face_count <= FW_MAX_SHAPE_FACES;) {
        fw_shape_box part = stack[--depth].part;
        uint32_t n = stack[depth].next_box;
        while (n < draft->box_count &&
               (n == owner || !box_hides(&draft->boxes[n], n < owner, &part, side)))
            n++;
        if (n == draft->box_count) {
            const fw_shape_face face = fwi_box_face(&part, side);
            fwi_draft_add_face(draft, &face);
            continue;
        }
        const fw_shape_box *cover = &draft->boxes[n];
        for (int k = 0; k < 3; k++) {
            if (k != (int)side / 2 && part.low[k] < cover->low[k]) {
                stack[depth].part = part;
                stack[depth].part.high[k] = part.low[k] = cover->low[k];
                stack[depth++].next_box = n + 1;
            }
            if (k != (int)side / 2 && part.high[k] > cover->high[k]) {
                stack[depth].part = part;
                stack[depth].part.low[k] = part.high[k] = cover->high[k];
                stack[depth++].next_box = n + 1;
            }
        }
    }
}

void fwi_draft_cover_boxes(fwi_shape_draft *draft)
{
    for (int side = FW_FACE_WEST; side <= FW_FACE_SOUTH; side++)
        for (uint32_t n = 0; n < draft->box_count; n++)
            cover_box_side(draft, n, (fw_face)side);
}

static void map_point(fwi_cell_map map, float point[3])
{
    const float old[3] = {point[0], point[1], point[2]};
    for (int k = 0; k < 3; k++)
        point[k] = map.reversed[k] ? 1 - old[map.from[k]] : old[map.from[k]];
}

static void map_boxes(fwi_cell_map map, fw_shape_box *boxes, uint32_t count)
{
    for (fw_shape_box *box = boxes; box < boxes + count; box++) {
        fw_shape_box moved = *box;
        map_point(map, moved.low);
        map_point(map, moved.high);
        for (int k = 0; k < 3; k++) {
            box->low[k] = fwi_minf(moved.low[k], moved.high[k]);
            box->high[k] = fwi_maxf(moved.low[k], moved.high[k]);
        }
    }
}

void fwi_draft_map(fwi_shape_draft *draft, fwi_cell_map map)
{
    map_boxes(map, draft->boxes, draft->box_count);
    map_boxes(map, draft->barriers, draft->barrier_count);
    const bool swaps_axes = map.from[1] != (map.from[0] + 1) % 3;
    const bool reflects = swaps_axes ^ map.reversed[0] ^ map.reversed[1] ^ map.reversed[2];
    for (uint32_t n = 0; n < fwi_minu(draft->face_count, FW_MAX_SHAPE_FACES); n++) {
        const fw_shape_face old = draft->faces[n];
        for (int corner = 0; corner < 4; corner++) {
            const int source = reflects ? corner ^ 1 : corner; /* to stay anticlockwise */
            memcpy(draft->faces[n].corners[corner], old.corners[source], sizeof *old.corners);
            memcpy(draft->faces[n].uv[corner], old.uv[source], sizeof *old.uv);
            map_point(map, draft->faces[n].corners[corner]);
        }
    }
}

void fwi_draft_turn(fwi_shape_draft *draft, unsigned quarters)
{
    static const fwi_cell_map turns[4] = {{{0, 1, 2}, {false, false, false}},
                                          {{2, 1, 0}, {true, false, false}},
                                          {{0, 1, 2}, {true, false, true}},
                                          {{2, 1, 0}, {false, false, true}}};
    fwi_draft_map(draft, turns[quarters % 4]);
}

static fw_vec3 face_diagonal(const fw_shape_face *face, int from)
{
    const float *a = face->corners[from], *b = face->corners[from + 2];
    return (fw_vec3){(double)b[0] - a[0], (double)b[1] - a[1], (double)b[2] - a[2]};
}

/* Returns its area. */
static double orient_face(fw_shape_face *face)
{
    const fw_vec3 across = fwi_cross(face_diagonal(face, 0), face_diagonal(face, 1));
    const fw_vec3 normal = fwi_is_zero(across) ? (fw_vec3){0, 1, 0} : fwi_unit(across);
    face->normal[0] = (float)normal.x;
    face->normal[1] = (float)normal.y;
    face->normal[2] = (float)normal.z;
    face->side = FW_NO_SIDE;
    for (int k = 0; k < 3; k++) {
        const bool positive = face->normal[k] > 0;
        bool on_side = face->normal[k] != 0;
        for (int corner = 0; corner < 4; corner++)
            on_side &= face->corners[corner][k] == (positive ? 1.f : 0.f);
        face->side = on_side ? (uint8_t)(2 * k + positive) : face->side;
    }
    return fwi_dot(across, normal) / 2;
}

bool fwi_draft_finish(fwi_shape_draft *draft, fwi_arena *arena, fw_block_geometry *out)
{
    *out = (fw_block_geometry){.box_count = draft->box_count,
                               .barrier_count =
                                   draft->barrier_count ? draft->barrier_count : draft->box_count,
                               .face_count = draft->face_count};
    double areas[FW_NO_SIDE + 1] = {0};
    for (fw_shape_face *face = draft->faces; face < draft->faces + draft->face_count; face++) {
        const double area = orient_face(face);
        areas[face->side] += area;
    }
    for (int side = 0; side < FW_NO_SIDE; side++)
        out->full_sides |= (uint8_t)((fabs(areas[side] - 1) < 1e-5) << side);

    out->faces = fwi_arena_copy(arena, draft->faces, out->face_count * sizeof *out->faces);
    out->boxes = fwi_arena_copy(arena, draft->boxes, out->box_count * sizeof *out->boxes);
    out->barriers =
        draft->barrier_count
            ? fwi_arena_copy(arena, draft->barriers, out->barrier_count * sizeof *out->barriers)
            : out->boxes;
    return out->faces && out->boxes && out->barriers;
}
