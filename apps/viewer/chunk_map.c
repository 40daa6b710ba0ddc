#include "viewer/chunk_map.h"

#include "viewer/levels.h"
#include "viewer/ui.h"

#include <math.h>

/* In the order in which they are painted. Among blocks many lie over one place. */
enum { CULLED, DRAWN, READY, MISSING, QUEUED, BUILDING, STATES };
enum { MOST_RECTANGLES = 12000 /* Dear ImGui's indices have 16 bits */, MOST_IDS = 1 << 17 };

static const struct {
    const char *name;
    uint32_t color;
} states[STATES] = {{"culled", 0x4a5866ff},  {"drawn", 0x5cb87cff},  {"ready", 0x5898e070},
                    {"missing", 0xe05050ff}, {"queued", 0xf09840ff}, {"building", 0xffff60ff}};

typedef struct painter {
    double radius;
    bool by_level;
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
    return (float)fmin(fmax(0.5 + metres / (2 * p->radius), -1), 2);
}

static uint32_t color_of(const painter *p, const fw_piece *piece)
{
    if (!p->by_level)
        return states[p->state].color;
    const uint32_t color = level_color(piece->level);
    return p->state == DRAWN ? color : (color >> 1 & 0x7f7f7f00) | 255;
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
    ui_rectangle(corners, color_of(p, piece));
    return ++p->painted < MOST_RECTANGLES;
}

/* Seen from above, it opens wider the more steeply it looks. */
static void paint_frustum(const fw_camera *camera)
{
    const double tall = tan(camera->fov * M_PI / 360), wide = tall * camera->width / camera->height;
    const fw_vec3 f = camera->forward, u = camera->up;
    const double ahead = hypot(f.x, f.z) - tall * fabs(f.y);
    const double half = atan2(wide, ahead);
    const double heading = atan2(f.x * u.y - u.x * f.y, u.z * f.y - f.z * u.y);
    for (int side = -1; side <= 1; side += 2)
        ui_stroke((float[]){0.5f, 0.5f, (float)(0.5 + sin(heading + side * half)),
                            (float)(0.5 - cos(heading + side * half))},
                  0xffffffff);
}

static void draw_legend(bool by_level)
{
    static const char *const levels[LEVEL_COLORS] = {"0, 6", "1, 7",  "2, 8",
                                                     "3, 9", "4, 10", "5, 11"};
    static const int order[STATES] = {MISSING, QUEUED, BUILDING, READY, DRAWN, CULLED};
    for (uint32_t n = 0; n < STATES; n++) {
        if (n % 3)
            ui_beside((float)(n % 3) / 3);
        ui_swatch(by_level ? levels[n] : states[order[n]].name,
                  by_level ? level_color(n) : states[order[n]].color | 255);
    }
}

void chunk_map_draw(const scene *s, double *radius)
{
    const fw_frame *frame = s->stage.frame;
    painter p = {*radius, s->switches.by_level, frame->camera.position, {0}, 0, 0};
    for (uint32_t i = 0; i < frame->ground_count; i++)
        note_mesh(&p, frame->ground[i].mesh);
    for (uint32_t i = 0; i < frame->block_count; i++)
        note_mesh(&p, frame->blocks[i].mesh);
    ui_begin_square();
    for (; p.state < (p.by_level ? READY : STATES) && p.painted < MOST_RECTANGLES; p.state++)
        fw_view_pieces(s->stage.view, paint, &p);
    paint_frustum(&frame->camera);
    const fw_vec3 eye = s->eye.position;
    ui_dot((float[]){across(&p, eye.x - p.middle.x), across(&p, eye.z - p.middle.z)}, 0xffffffff);
    ui_end_square();
    draw_legend(p.by_level);
    ui_slider("Radius", radius, 100, FW_MAX_DISTANCE, true, "%.0f m");
}
