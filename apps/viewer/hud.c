#include "viewer/hud.h"

#include "viewer/ground_outline.h"
#include "viewer/play_edits.h"
#include "viewer/ui.h"

#include <math.h>
#include <string.h>

#define FARTHEST_LABEL 32

static bool is_loading(const viewer *v)
{
    return v->world_loader.busy || scene_is_loading(&v->scene);
}

static void draw_figures(const viewer *v)
{
    const pose *p = &v->play.controls.pose;
    const fw_vec3 at = p->camera.position;
    const costs c = v->profile.costs;
    ui_text(UI_PLAIN, "%.1f ms, %.0f draws, %s triangles", c.ms, c.draws,
            short_count(c.triangles).text);
    ui_text(UI_QUIET, "At %.0f,%.0f,%.0f  look %.0f,%.0f  %.0f m/s", at.x, at.y, at.z, p->yaw,
            p->pitch, v->play.speed);
}

static void draw_hints(const viewer *v)
{
    const struct {
        action action;
        const char *meaning;
        bool applies;
    } hints[] = {{ACTION_HELP, "help", true},
                 {ACTION_PANEL, "panel", true},
                 {ACTION_WALK, v->play.was_walking ? "fly" : "walk", !play_is_online(&v->play)},
                 {ACTION_PICKER, "blocks", play_has_blocks(&v->play)}};
    char line[200] = "";
    for (size_t i = 0; i < COUNT(hints); i++)
        if (hints[i].applies)
            (void)snprintf(
                line + strlen(line), sizeof line - strlen(line), "%s%s %s", *line ? "   " : "",
                SDL_GetScancodeName(v->preferences.keys[hints[i].action]), hints[i].meaning);
    ui_text(UI_QUIET, "%s%s", line, is_loading(v) ? "   Loading" : "");
}

static void draw_corner(const viewer *v)
{
    char news[1100];
    play_describe(&v->play, news, sizeof news);
    ui_begin_pane(UI_TOP_LEFT, 0);
    if (v->preferences.panel)
        draw_figures(v);
    draw_hints(v);
    const bool well =
        !v->play.autosave.failing && connection_is_healthy(&v->play.connection, &(fw_error){""});
    ui_text(well ? UI_PLAIN : UI_WARNING, "%s", news);
    ui_text(UI_WARNING, "%s",
            v->warned && v->play.autosave.failing
                ? "Make room and it is saved; or quit again, and a rescue copy is written."
                : v->world_loader.problem.message);
    ui_end_pane();
}

static void draw_blocks(viewer *v)
{
    ui_begin_pane(UI_BOTTOM, 0);
    const hotbar *h = &v->play.block_tool.hotbar;
    for (int slot = 0; slot < HOTBAR_SLOTS; slot++)
        (void)ui_tile(slot, HOTBAR_SLOTS, icon_cache_get(&v->icons, h->registry, h->blocks[slot]),
                      slot == hotbar_slot(h), (char[]){(char)('1' + slot), '\0'});
    ui_end_pane();
    ui_label_bottom_pane(h->registry->types[hotbar_block(h)].name);
}

static bool find_place(const fw_camera *eye, fw_vec3 place, float out[2])
{
    double x, y;
    const bool ahead = fw_camera_project(eye, place, &x, &y);
    out[0] = (float)(x / eye->width);
    out[1] = (float)(y / eye->height);
    return ahead;
}

static fw_vec3 moved(fw_vec3 from, fw_vec3 way, double far)
{
    return (fw_vec3){from.x + way.x * far, from.y + way.y * far, from.z + way.z * far};
}

/* Draws the edge in short strokes, so that the strokes behind the eye can simply be left out. */
static void draw_edge(const fw_camera *eye, fw_vec3 from, fw_vec3 way, double length)
{
    for (int n = 0; n < 32; n++) {
        const double far = length * pow(0.7, n);
        float ends[4];
        if (find_place(eye, moved(from, way, far), ends) &&
            find_place(eye, moved(from, way, 0.7 * far), ends + 2))
            ui_stroke(ends, 0xffe070ff);
    }
}

static void draw_frustum(const fw_camera *eye, const fw_frame *frame)
{
    const fw_camera *c = &frame->camera;
    const fw_vec3 f = c->forward, u = c->up;
    const fw_vec3 right = {f.y * u.z - f.z * u.y, f.z * u.x - f.x * u.z, f.x * u.y - f.y * u.x};
    const double tall = tan(c->fov * M_PI / 360), wide = tall * c->width / c->height;
    for (int n = 0; n < 4; n++)
        draw_edge(eye, c->position,
                  moved(moved(f, right, n & 1 ? wide : -wide), u, n & 2 ? tall : -tall),
                  frame->distance);
}

typedef struct outline_pen {
    const fw_camera *eye;
    uint32_t color;
} outline_pen;

/* The dark line beside it shows on snow and sand. */
static void stroke_outline(void *user, fw_vec3 from, fw_vec3 to)
{
    const outline_pen *pen = user;
    float ends[4];
    if (!find_place(pen->eye, from, ends) || !find_place(pen->eye, to, ends + 2))
        return;
    const float drop = 1.5f / (float)pen->eye->height;
    ui_stroke((float[]){ends[0], ends[1] + drop, ends[2], ends[3] + drop}, 0x00000080);
    ui_stroke(ends, pen->color);
}

static void dot_outline(void *user, fw_vec3 at)
{
    const outline_pen *pen = user;
    float place[2];
    if (find_place(pen->eye, at, place))
        ui_dot(place, pen->color);
}

static void draw_ground_outline(const viewer *v)
{
    const ground_tool *tool = &v->play.ground_tool;
    fw_vec3 place;
    const fw_vec3 *aimed = play_edits_aim(&v->play, &place) ? &place : NULL;
    const course_figures course = course_measure(tool, aimed);
    outline_pen pen = {&v->scene.eye, course.is_too_steep ? 0xff7060ff : 0xffffffe0};
    ground_outline_trace(tool, aimed, &(ground_outline){stroke_outline, dot_outline, &pen});
    if (course.length < 0.5)
        return;
    char text[100];
    (void)snprintf(text, sizeof text, "%.0f m long, %.1f m %s: %.0f%%%s", course.length,
                   fabs(course.rise), course.rise < 0 ? "down" : "up",
                   100 * fabs(course.rise) / course.length,
                   course.is_too_steep ? ", too steep" : "");
    ui_label((float[]){0.5f, 0.45f}, text);
}

static void add_hint(const viewer *v, action which, const char *meaning, char *line,
                     size_t capacity)
{
    const size_t used = strlen(line);
    if (meaning)
        (void)snprintf(line + used, capacity - used, "   %s %s",
                       SDL_GetScancodeName(v->preferences.keys[which]), meaning);
}

static void draw_tools(viewer *v)
{
    const ground_tool *tool = &v->play.ground_tool;
    if (tool->was_used)
        draw_ground_outline(v);
    ui_begin_pane(UI_BOTTOM, 0);
    for (tool_kind kind = 0; kind < TOOL_KINDS; kind++)
        (void)ui_tile((int)kind, TOOL_KINDS, icon_cache_get_tool(&v->icons, tool, kind),
                      kind == tool->kind, (char[]){(char)('1' + kind), '\0'});
    ui_end_pane();

    char line[300];
    ground_tool_describe(tool, line, sizeof line);
    const bool has_course = tool->kind == TOOL_RAMP || tool->kind == TOOL_ROAD;
    add_hint(v, ACTION_ADD, tool_infos[tool->kind].adds, line, sizeof line);
    if (!has_course || tool->course_count > 0)
        add_hint(v, ACTION_TAKE, tool_infos[tool->kind].takes, line, sizeof line);
    if (tool->kind == TOOL_ROAD && tool->course_count > 1)
        add_hint(v, ACTION_BUILD, "build", line, sizeof line);
    if (tool->kind == TOOL_PAINT || tool->kind == TOOL_TREE)
        add_hint(v, ACTION_NEXT, "next", line, sizeof line);
    ui_label_bottom_pane(line);
}

void hud_draw(viewer *v, const avatar *all, size_t count)
{
    const fw_camera *eye = &v->scene.eye;
    if (v->scene.pipeline.draw.observer)
        draw_frustum(eye, v->scene.pipeline.frame);
    for (const avatar *one = all; one < all + count; one++) {
        const fw_vec3 feet = one->mover.position;
        const fw_vec3 over = {feet.x, feet.y + 2, feet.z};
        float at[2];
        if (one->name &&
            hypot(over.x - eye->position.x, over.z - eye->position.z) < FARTHEST_LABEL &&
            find_place(eye, over, at))
            ui_label(at, one->name);
    }
    if (v->play.camera_rig.boom < SHORTEST_BOOM || !v->play.was_walking)
        ui_crosshair();
    draw_corner(v);
    if (play_has_blocks(&v->play))
        draw_blocks(v);
    else
        draw_tools(v);
}

void hud_draw_help(const preferences *own)
{
    ui_begin_pane(UI_MIDDLE, 30);
    ui_row(UI_QUIET, "\tKey\tGamepad");
    for (action which = 0; which < ACTIONS; which++)
        ui_row(UI_PLAIN, "%s\t%s\t%s", action_infos[which].meaning,
               SDL_GetScancodeName(own->keys[which]), input_pad_name(which));
    ui_text(UI_QUIET, "\nClick to look with the mouse; its buttons then break, take and place. 1 "
                      "to 9 choose a slot. So does the wheel on foot; else it sets the speed, or "
                      "the camera's distance. Escape drops a road's points, frees the mouse, and "
                      "then quits. Drop a world "
                      "file, heightmap, save or tree model on the window to open it.");
    ui_end_pane();
}

void hud_set_title(const viewer *v)
{
    const fw_vec3 at = v->play.controls.pose.camera.position;
    const switches *on = &v->scene.switches;
    const char *source =
        v->play.connection.address ? v->play.connection.address : v->world_loader.shown.source;
    const char *slash = strrchr(source, '/');
    char title[400];
    (void)snprintf(title, sizeof title, "Farwood - %.200s, seed %llu, at %.0f,%.0f,%.0f%s%s%s%s%s",
                   slash ? slash + 1 : source,
                   (unsigned long long)fw_world_description(v->play.world)->seed, at.x, at.y, at.z,
                   on->frustum ? "" : ", not culled", on->frozen ? ", frozen" : "",
                   v->picker.is_open ? ", picking" : "", is_loading(v) ? ", loading" : "",
                   *v->world_loader.problem.message ? ", not reloaded" : "");
    SDL_SetWindowTitle(v->window.sdl, title);
}
