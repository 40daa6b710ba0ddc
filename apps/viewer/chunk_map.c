#include "viewer/chunk_map.h"

#include "viewer/level_colors.h"
#include "viewer/ui.h"

#include <math.h>
#include <stdlib.h>

/* The states in the order that they are painted, since many chunks may lie over one place. */
enum { CULLED, DRAWN, READY, MISSING, QUEUED, BUILDING, STATES };
enum { MOST_TILES = 7000 /* Dear ImGui's indices have 16 bits */, MOST_IDS = 1 << 17 };

static const struct {
    const char *name;
    uint32_t color;
} states[STATES] = {{"culled", 0x4a5866ff},  {"drawn", 0x5cb87cff},  {"ready", 0x5898e060},
                    {"missing", 0xe05050ff}, {"queued", 0xf09840ff}, {"building", 0xffff60ff}};

typedef struct tile {
    float corners[4];
    int state;
    uint32_t level;
} tile;

typedef struct painter {
    double radius;
    bool by_level;
    fw_vec3 middle;
    uint8_t in_frame[MOST_IDS / 8];
    tile tiles[MOST_TILES];
    size_t count;
} painter;

static void note_mesh(painter *p, uint32_t id)
{
    if (id < MOST_IDS)
        p->in_frame[id / 8] |= (uint8_t)(1 << id % 8);
}

/* Returns STATES for a piece that is not to be painted. */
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

static uint32_t color_of(const tile *t, bool by_level)
{
    if (!by_level)
        return states[t->state].color;
    const uint32_t color = level_color(t->level);
    return t->state == DRAWN ? color : (color >> 1 & 0x7f7f7f00) | 255;
}

static bool gather(void *user, const fw_piece *piece)
{
    painter *p = user;
    const fw_region r = piece->region;
    const tile t = {{across(p, r.x0 - p->middle.x), across(p, r.z0 - p->middle.z),
                     across(p, r.x1 - p->middle.x), across(p, r.z1 - p->middle.z)},
                    state_of(p, piece),
                    piece->level};
    const bool on_map =
        t.corners[2] > 0 && t.corners[3] > 0 && t.corners[0] < 1 && t.corners[1] < 1;
    const bool is_speck = t.corners[2] - t.corners[0] < 0.002f;
    if (on_map && !is_speck && t.state < (p->by_level ? READY : STATES))
        p->tiles[p->count++] = t;
    return p->count < MOST_TILES;
}

/* Finer tiles go on top. */
static int compare_tiles(const void *a, const void *b)
{
    const tile *first = a, *second = b;
    return first->state != second->state ? first->state - second->state
                                         : (int)second->level - (int)first->level;
}

/* Seen from above, the frustum opens wider the more steeply the camera looks. */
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
    static const int order[STATES] = {MISSING, QUEUED, BUILDING, READY, DRAWN, CULLED};
    for (uint32_t n = 0; n < STATES; n++) {
        char level[16];
        (void)snprintf(level, sizeof level, "level %u", n);
        if (n % 3)
            ui_beside((float)(n % 3) / 3);
        ui_swatch(by_level ? level : states[order[n]].name,
                  by_level ? level_color(n) : states[order[n]].color | 255);
    }
}

void chunk_map_draw(const scene *s, double *radius)
{
    const fw_frame *frame = s->pipeline.frame;
    painter p = {*radius, s->switches.by_level, frame->camera.position, .count = 0};
    for (uint32_t i = 0; i < frame->ground_count; i++)
        note_mesh(&p, frame->ground[i].mesh);
    for (uint32_t i = 0; i < frame->block_count; i++)
        note_mesh(&p, frame->blocks[i].mesh);
    fw_view_pieces(s->pipeline.view, gather, &p);
    qsort(p.tiles, p.count, sizeof *p.tiles, compare_tiles);
    ui_begin_square();
    for (const tile *t = p.tiles; t < p.tiles + p.count; t++)
        ui_rectangle(t->corners, color_of(t, p.by_level));
    paint_frustum(&frame->camera);
    const fw_vec3 eye = s->eye.position;
    ui_dot((float[]){across(&p, eye.x - p.middle.x), across(&p, eye.z - p.middle.z)}, 0xffffffff);
    ui_end_square();
    draw_legend(p.by_level);
    ui_slider("Radius", radius, 100, FW_MAX_DISTANCE, true, "%.0f m");
}
