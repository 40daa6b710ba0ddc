/* Each shape is made facing north, in sixteenths of a block, and then turned. */
#include "world/blocks/shapes/block_shapes.h"

#include "world/blocks/shapes/block_model.h"

static fw_shape_box sixteenths(float x0, float y0, float z0, float x1, float y1, float z1)
{
    return (fw_shape_box){{x0 / 16, y0 / 16, z0 / 16}, {x1 / 16, y1 / 16, z1 / 16}};
}

static void add_shape_box(fwi_shape_draft *draft, fw_shape_box box)
{
    draft->boxes[draft->box_count++] = box;
}

static void draft_slab(fwi_shape_draft *draft, fwi_block_state state)
{
    const float bottom = state.half == FWI_TOP_HALF ? 8 : 0;
    add_shape_box(draft, sixteenths(0, bottom, 0, 16, bottom + 8, 16));
}

static void draft_stairs(fwi_shape_draft *draft, fwi_block_state state, uint32_t variant)
{
    add_shape_box(draft, sixteenths(0, 0, 0, 16, 8, 16));
    add_shape_box(draft, sixteenths(variant == FWI_OUTER_RIGHT_STAIRS ? 8 : 0, 8, 0,
                                    variant == FWI_OUTER_LEFT_STAIRS ? 8 : 16, 16, 8));
    if (variant == FWI_INNER_LEFT_STAIRS)
        add_shape_box(draft, sixteenths(0, 8, 8, 8, 16, 16));
    if (variant == FWI_INNER_RIGHT_STAIRS)
        add_shape_box(draft, sixteenths(8, 8, 8, 16, 16, 16));
    fwi_draft_map(draft, (fwi_cell_map){{0, 1, 2}, {false, state.half == FWI_TOP_HALF, false}});
    fwi_draft_turn(draft, state.facing);
}

/* After four quarter turns, each arm points the way that its bit says. */
static void draft_fence(fwi_shape_draft *draft, uint32_t arms)
{
    add_shape_box(draft, sixteenths(6, 0, 6, 10, 16, 10));
    draft->barriers[draft->barrier_count++] = sixteenths(6, 0, 6, 10, 24, 10);
    for (unsigned facing = FWI_FACING_NORTH; facing <= FWI_FACING_WEST; facing++) {
        if (arms >> facing & 1) {
            add_shape_box(draft, sixteenths(7, 5, 0, 9, 8, 6));
            add_shape_box(draft, sixteenths(7, 11, 0, 9, 14, 6));
            draft->barriers[draft->barrier_count++] = sixteenths(6, 0, 0, 10, 24, 6);
        }
        fwi_draft_turn(draft, 3);
    }
}

/* Opposite arms are one box, so that a straight pane has one face on each side. */
static void draft_pane(fwi_shape_draft *draft, uint32_t arms)
{
    const float north = arms >> FWI_FACING_NORTH & 1 ? 0 : 7,
                south = arms >> FWI_FACING_SOUTH & 1 ? 16 : 9;
    const float west = arms >> FWI_FACING_WEST & 1 ? 0 : 7,
                east = arms >> FWI_FACING_EAST & 1 ? 16 : 9;
    if (south - north > 2 || arms == 0)
        add_shape_box(draft, sixteenths(7, 0, north, 9, 16, south));
    if (east - west > 2)
        add_shape_box(draft, sixteenths(west, 0, 7, east, 16, 9));
}

/* A closed door is on the side that it was placed from. Its texture has the hinge on the left. */
static void draft_door(fwi_shape_draft *draft, fwi_block_state state)
{
    add_shape_box(draft, sixteenths(0, 0, 13, 16, 16, 16));
    fwi_draft_cover_boxes(draft);
    for (int corner = 0; corner < 4; corner++) {
        float *back = draft->faces[FW_FACE_NORTH].uv[corner];
        back[0] = 1 - back[0];
        for (int side = FW_FACE_BOTTOM; side <= FW_FACE_TOP; side++) { /* these show the stile */
            const float *at = draft->faces[side].corners[corner];
            draft->faces[side].uv[corner][0] = 1 - at[2];
            draft->faces[side].uv[corner][1] = at[0];
        }
    }
    if (state.open)
        fwi_draft_map(draft, (fwi_cell_map){{2, 1, 0}, {true, false, true}});
    fwi_draft_map(draft, (fwi_cell_map){{0, 1, 2}, {state.hinge_right, false, false}});
    fwi_draft_turn(draft, state.facing);
}

static void draft_ladder(fwi_shape_draft *draft, fwi_block_state state)
{
    add_shape_box(draft, sixteenths(0, 0, 14, 16, 16, 16));
    const fw_shape_box sheet = sixteenths(0, 0, 15, 16, 16, 15);
    for (int side = FW_FACE_NORTH; side <= FW_FACE_SOUTH; side++) {
        const fw_shape_face face = fwi_box_face(&sheet, (fw_face)side);
        fwi_draft_add_face(draft, &face);
    }
    fwi_draft_turn(draft, state.facing);
}

/* The stick is the two middle columns of the texture's lowest ten rows, as texture packs have it.
 */
static void draft_torch(fwi_shape_draft *draft, fwi_block_state state)
{
    const bool on_wall = state.facing != FWI_FACING_UP;
    const fw_shape_box stick = sixteenths(7, 0, 7, 9, 10, 9);
    for (int side = FW_FACE_WEST; side <= FW_FACE_SOUTH; side++) {
        fw_shape_face face = fwi_box_face(&stick, (fw_face)side);
        for (int corner = 0; corner < 4; corner++) {
            float *at = face.corners[corner];
            face.uv[corner][1] += side == FW_FACE_TOP      ? -1.f / 16
                                  : side == FW_FACE_BOTTOM ? 7.f / 16
                                                           : 0;
            at[2] += on_wall ? 15.f / 32 - at[1] * 0.375f : 0;
            at[1] += on_wall ? 3.f / 16 : 0;
        }
        fwi_draft_add_face(draft, &face);
    }
    add_shape_box(draft,
                  on_wall ? sixteenths(6, 3, 10, 10, 13, 16) : sixteenths(6, 0, 6, 10, 10, 10));
    fwi_draft_turn(draft, on_wall ? state.facing : 0);
}

/* The row of a lying log has its tiles by the sides that they are seen on. */
static void draft_log(fwi_shape_draft *draft, fwi_block_state state)
{
    add_shape_box(draft, sixteenths(0, 0, 0, 16, 16, 16));
    fwi_draft_cover_boxes(draft);
    const fwi_cell_map map = state.axis == FWI_ALONG_X
                                 ? (fwi_cell_map){{1, 0, 2}, {false, true, false}}
                                 : (fwi_cell_map){{0, 2, 1}, {false, true, false}};
    fwi_draft_map(draft, map);
    for (int side = FW_FACE_WEST; side <= FW_FACE_SOUTH; side++)
        draft->faces[2 * map.from[side / 2] + (side % 2 ^ map.reversed[side / 2])].texture =
            (uint8_t)side;
}

/* Each sheet has a face to either side. The box is too thin to darken the corners around it. */
static void draft_plant(fwi_shape_draft *draft)
{
    const fw_shape_box sheet = sixteenths(0, 0, 0, 16, 16, 0);
    for (int n = 0; n < 4; n++) {
        fw_shape_face face = fwi_box_face(&sheet, n % 2 ? FW_FACE_SOUTH : FW_FACE_NORTH);
        for (int corner = 0; corner < 4; corner++)
            face.corners[corner][2] = n < 2 ? face.corners[corner][0] : 1 - face.corners[corner][0];
        fwi_draft_add_face(draft, &face);
    }
    add_shape_box(draft, sixteenths(4, 0, 4, 12, 16, 12));
}

static void draft_custom(fwi_shape_draft *draft, const fw_block_desc *type, fwi_block_state state)
{
    for (uint32_t n = 0; n < type->box_count; n++)
        add_shape_box(draft, type->boxes[n]);
    if (type->model)
        fwi_draft_model(draft, type);
    else
        fwi_draft_cover_boxes(draft);
    fwi_draft_turn(draft, state.facing);
}

uint8_t fwi_shape_variant_count(fw_block_shape shape)
{
    return shape == FW_BLOCK_STAIRS                            ? FWI_STAIRS_VARIANTS
           : shape == FW_BLOCK_FENCE || shape == FW_BLOCK_PANE ? 16
                                                               : 1;
}

void fwi_shape_draft_variant(const fw_block_desc *type, fwi_block_state state, uint32_t variant,
                             fwi_shape_draft *out)
{
    out->box_count = out->barrier_count = out->face_count = 0;
    switch (type->shape) {
    case FW_BLOCK_CUBE:
        return;
    case FW_BLOCK_SLAB:
        draft_slab(out, state);
        break;
    case FW_BLOCK_STAIRS:
        draft_stairs(out, state, variant);
        break;
    case FW_BLOCK_FENCE:
        draft_fence(out, variant);
        break;
    case FW_BLOCK_PANE:
        draft_pane(out, variant);
        break;
    case FW_BLOCK_DOOR:
        draft_door(out, state);
        break;
    case FW_BLOCK_LADDER:
        draft_ladder(out, state);
        break;
    case FW_BLOCK_TORCH:
        draft_torch(out, state);
        break;
    case FW_BLOCK_LOG:
        draft_log(out, state);
        break;
    case FW_BLOCK_CUSTOM:
        draft_custom(out, type, state);
        break;
    case FW_BLOCK_PLANT:
        draft_plant(out);
        break;
    }

    /* Boxes that get their faces after turning have textures that line up with those of cubes. */
    if (out->face_count == 0)
        fwi_draft_cover_boxes(out);
}

const fw_block_geometry *fwi_plain_geometry(const fw_block_type *type)
{
    static const fw_shape_box whole = {{0, 0, 0}, {1, 1, 1}},
                              tuft = {{0.125f, 0, 0.125f}, {0.875f, 0.875f, 0.875f}};
    static const fw_block_geometry cube = {&whole, &whole, NULL, 1, 1, 0, 63},
                                   plant = {&tuft, &tuft, NULL, 1, 1, 0, 0}, nothing = {0};
    if (type->solid)
        return &cube;
    return type->look == FW_LOOK_INVISIBLE ? &nothing
           : type->look == FW_LOOK_CROSS   ? &plant
                                           : &cube;
}
