#include "viewer/level_colors.h"

#include "common/errors.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_IDS = 1 << 16 };

uint32_t level_color(uint32_t level)
{
    static const uint32_t colors[LEVEL_COLORS] = {0xf05858ff, 0xf0d050ff, 0x58d868ff,
                                                  0x50d8e0ff, 0x6080f8ff, 0xe068e8ff};
    return colors[level % LEVEL_COLORS];
}

static bool note_color(void *user, const fw_piece *piece)
{
    uint8_t *colors = user;
    if (piece->has_mesh)
        colors[piece->mesh % MOST_IDS] = (uint8_t)(piece->level % LEVEL_COLORS);
    return true;
}

/* The light is strong, and strongest in blue, or its colour would not show on green grass. */
static fw_vec3 sunlight_of(uint32_t color)
{
    return (fw_vec3){4 * pow((color >> 24) / 255.0, 3), 2 * pow((color >> 16 & 255) / 255.0, 3),
                     10 * pow((color >> 8 & 255) / 255.0, 3)};
}

static bool draw_part(const pipeline *s, const fw_frame *part, const fw_gl_draw_desc *draw,
                      fw_gl_stats *sum, fw_error *error)
{
    const bool drawn = fw_gl_draw(s->gl, part, draw, error) == FW_OK;
    sum->draws += fw_gl_statistics(s->gl).draws;
    sum->triangles += fw_gl_statistics(s->gl).triangles;
    return drawn;
}

bool level_colors_draw(const pipeline *s, const fw_frame *frame, fw_gl_stats *out_stats,
                       fw_error *error)
{
    uint8_t colors[MOST_IDS] = {0};
    fw_view_pieces(s->view, note_color, colors);
    uint32_t solid = 0;
    while (solid < frame->block_count && frame->blocks[solid].look != FW_LOOK_TRANSLUCENT)
        solid++;
    fw_ground_draw *ground = malloc((frame->ground_count + 1) * sizeof *ground);
    fw_block_draw *blocks = malloc((solid + frame->fading_block_count + 1) * sizeof *blocks);
    bool ok = (ground && blocks) || REFUSE(error, "out of memory for the levels of detail");

    *out_stats = (fw_gl_stats){0};
    fw_gl_draw_desc tinted = s->draw;
    tinted.no_sky = tinted.no_sea = true;
    tinted.instance_count = 0;
    fw_frame part = *frame;
    part.ground = ground;
    part.blocks = blocks;
    part.batch_count = part.instance_count = part.billboard_count = part.fading_block_count = 0;
    for (uint32_t color = 0; ok && color < LEVEL_COLORS; color++) {
        part.ground_count = part.block_count = 0;
        for (uint32_t i = 0; i < frame->ground_count; i++)
            if (colors[frame->ground[i].mesh % MOST_IDS] == color)
                ground[part.ground_count++] = frame->ground[i];
        for (uint32_t i = 0; i < solid; i++)
            if (colors[frame->blocks[i].mesh % MOST_IDS] == color)
                blocks[part.block_count++] = frame->blocks[i];
        for (uint32_t i = 0; i < frame->fading_block_count; i++)
            if (colors[frame->fading_blocks[i].mesh % MOST_IDS] == color)
                blocks[part.block_count++] = frame->fading_blocks[i];
        tinted.sunlight = sunlight_of(level_color(color));
        ok = draw_part(s, &part, &tinted, out_stats, error);
    }
    free(ground);
    free(blocks);

    fw_frame rest = *frame;
    rest.ground_count = rest.fading_block_count = 0;
    rest.blocks = solid ? frame->blocks + solid : frame->blocks;
    rest.block_count -= solid;
    return ok && draw_part(s, &rest, &s->draw, out_stats, error);
}
