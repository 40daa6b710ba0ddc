#include "viewer/chunk_map.h"

#include "viewer/ui.h"

#include <math.h>

/* In the order in which they are painted. Among blocks many lie over one place. */
enum { CULLED, DRAWN, READY, MISSING, QUEUED, BUILDING, STATES };
enum { MOST_RECTANGLES = 12000 /* Dear ImGui's indices have 16 bits */, MOST_IDS = 1 << 17 };

static const struct {
    const char *name;
    uint32_t color;
} states[STATES] = {{"culled", 0x66788aff},  {"drawn", 0x58c060ff},  {"ready", 0x50a8e8a0},
                    {"missing", 0xe05050ff}, {"queued", 0xf09840ff}, {"building", 0xffff60ff}};

typedef struct painter {
    const chunk_map *map;
    fw_vec3 middle;
    uint8_t in_frame[MOST_IDS / 8];
    int state, painted;
} painter;

static void note_mesh(painter *p, uint32_t id)
{
    if (id < MOST_IDS)
        p->in_frame[id / 8] |= (uint8_t)(1 << id % 8);
}

/* STATES for a piece that shows nothing. */
static int state_of(const painter *p, const fw_piece *piece)
{
    if (piece->state < FW_PIECE_READY)
        return piece->state == FW_PIECE_MISSING  ? MISSING
               : piece->state == FW_PIECE_QUEUED ? QUEUED
                                                 : BUILDING;
    if (!piece->has_mesh || piece->state == FW_PIECE_REPLACED)
        return STATES;
    if (piece->state == FW_PIECE_READY)
        return READY;
    return piece->mesh < MOST_IDS && p->in_frame[piece->mesh / 8] >> piece->mesh % 8 & 1 ? DRAWN
                                                                                         : CULLED;
}

static float across(const painter *p, double metres)
{
    return (float)fmin(fmax(0.5 + metres / (2 * p->map->radius), -1), 2);
}

static uint32_t color_of_level(uint32_t level, bool dim)
{
    uint32_t color = 255;
    for (int k = 0; k < 3; k++)
        color |= (uint32_t)((dim ? 0.45 : 1) * (160 + 90 * cos(level * 1.1 - k * 2.1)))
                 << (24 - 8 * k);
    return color;
}

static bool paint(void *user, const fw_piece *piece)
{
    painter *p = user;
    const fw_region r = piece->region;
    const float corners[4] = {across(p, r.x0 - p->middle.x), across(p, r.z0 - p->middle.z),
                              across(p, r.x1 - p->middle.x), across(p, r.z1 - p->middle.z)};
    if (state_of(p, piece) != p->state || corners[2] < 0 || corners[3] < 0 || corners[0] > 1 ||
        corners[1] > 1)
        return true;
    ui_square_rectangle(corners, p->map->by_level ? color_of_level(piece->level, p->state == CULLED)
                                                  : states[p->state].color);
    return ++p->painted < MOST_RECTANGLES;
}

static void paint_frustum(const fw_camera *camera)
{
    const double half = atan(tan(camera->fov * M_PI / 360) * camera->width / camera->height);
    const double heading = atan2(camera->forward.x, -camera->forward.z);
    for (int side = -1; side <= 1; side += 2)
        ui_square_line((float[]){0.5f, 0.5f, (float)(0.5 + sin(heading + side * half)),
                                 (float)(0.5 - cos(heading + side * half))},
                       0xffffffff);
}

void chunk_map_draw(chunk_map *map, const scene *s)
{
    const fw_frame *frame = s->stage.frame;
    ui_slider("Radius, m", &map->radius, 100, FW_MAX_DISTANCE, true);
    ui_checkbox("Colour by level of detail", &map->by_level);
    if (!frame)
        return;
    painter p = {map, frame->camera.position, {0}, 0, 0};
    for (uint32_t i = 0; i < frame->ground_count; i++)
        note_mesh(&p, frame->ground[i].mesh);
    for (uint32_t i = 0; i < frame->block_count; i++)
        note_mesh(&p, frame->blocks[i].mesh);
    ui_begin_square();
    for (; p.state < (map->by_level ? READY : STATES) && p.painted < MOST_RECTANGLES; p.state++)
        fw_view_pieces(s->stage.view, paint, &p);
    paint_frustum(&frame->camera);
    ui_end_square();
    for (int state = 0; !map->by_level && state < STATES; state++) {
        if (state > 0)
            ui_same_line(0);
        ui_swatch(states[state].name, states[state].color | 255);
    }
}
