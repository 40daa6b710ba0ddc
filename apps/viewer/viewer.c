/* The viewer's loop. */
#include "commands.h"

#include "stage/stage.h"
#include "viewer/hud.h"
#include "viewer/play.h"
#include "viewer/window.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define FARTHEST_LABEL 32

enum { MOST_FIGURES = 128 };

typedef struct viewer {
    const char *name;
    window window;
    stage stage;
    hud hud;
    figures figures;
    play play;
    bool warned; /* that quitting would lose edits */

    char text[768];
    uint64_t frames, frames_shown;
    double shown_at; /* when the text was last refreshed */
} viewer;

static const char *help_line(const viewer *v)
{
    if (v->warned && v->play.keeper.failing)
        return "Make room and it is saved; or quit again to give up the unsaved edits.";
    if (SDL_GetRelativeMouseMode())
        return "";
    if (v->play.visit.address)
        return "Click to look. WASD walks, Shift runs, Space jumps; V follows.";
    return v->play.controls.walking ? "Click to look. WASD walks, Shift runs, Space jumps; V "
                                      "follows, F flies; Esc leaves."
                                    : "Click to look. WASD, Space and C fly; Shift and wheel set "
                                      "speed; F walks.";
}

static void refresh_text(viewer *v, double now)
{
    if (v->frames_shown && now - v->shown_at < 400)
        return;
    const double ms = (now - v->shown_at) / (double)(v->frames - v->frames_shown);
    v->shown_at = now;
    v->frames_shown = v->frames;

    const fw_gl_stats *gl = fw_gl_statistics(v->stage.gl);
    const fw_view_stats *view = fw_view_statistics(v->stage.view);
    const pose *p = &v->play.controls.pose;
    const fw_vec3 at = p->camera.position;
    char costs[96], building[160], news[200], text[sizeof v->text];
    builder_describe(&v->play.builder, building, sizeof building);
    play_describe(&v->play, news, sizeof news);
    (void)snprintf(costs, sizeof costs, "%.1f ms, %u draws, %llu triangles", ms, gl->draws,
                   (unsigned long long)gl->triangles);
    (void)snprintf(
        text, sizeof text,
        "%s\nat %.0f,%.0f,%.0f  look %.0f,%.0f  %.0f m/s  %.0f MB%s\n%s Tab changes it.\n%s%s%s",
        costs, at.x, at.y, at.z, p->yaw, p->pitch, v->play.speed,
        (double)view->resident_bytes / 1e6, view->jobs > 32 ? "  loading" : "", building, news,
        *news ? "\n" : "", help_line(v));
    memcpy(v->text, text, sizeof text);
    (void)snprintf(text, sizeof text, "Farwood - %s - %s", v->name, costs);
    SDL_SetWindowTitle(v->window.sdl, text);
}

static void label(viewer *v, const fw_camera *camera, const figure *one)
{
    const fw_vec3 over = {one->feet.x, one->feet.y + 2, one->feet.z}, eye = camera->position;
    float at[2];
    if (one->name && hypot(over.x - eye.x, over.z - eye.z) < FARTHEST_LABEL &&
        place_in_picture(camera, over, at))
        hud_add_label(&v->hud, one->name, at[0], at[1]);
}

/* Figures come before the water, which is translucent. */
static bool draw(viewer *v, const fw_camera *camera, fw_error *error)
{
    stage *s = &v->stage;
    figure all[MOST_FIGURES];
    const size_t count = play_figures(&v->play, all, COUNT(all));
    if (!stage_begin(s, camera, false, error))
        return false;
    figures_draw(&v->figures, &s->frame->camera, s->draw.reversed_depth, all, count);
    if (fw_gl_draw(s->gl, s->frame, &s->draw, error) != FW_OK)
        return false;
    v->frames++;
    canvas_show(&s->canvas);
    refresh_text(v, clock_ms());
    hud_begin(&v->hud, camera->height, v->text);
    for (size_t i = 0; i < count; i++)
        label(v, &s->frame->camera, &all[i]);
    hud_draw(&v->hud, camera->width, camera->height,
             v->play.rig.boom < SHORTEST_BOOM || !v->play.was_walking);
    SDL_GL_SwapWindow(v->window.sdl);
    return true;
}

static bool run_frame(viewer *v, double seconds, fw_error *error)
{
    for (SDL_Event event; SDL_PollEvent(&event);)
        play_handle(&v->play, &event);
    play_step(&v->play, seconds);

    int width, height;
    SDL_GL_GetDrawableSize(v->window.sdl, &width, &height);
    if (width < 1 || height < 1 || SDL_GetWindowFlags(v->window.sdl) & SDL_WINDOW_MINIMIZED) {
        SDL_Delay(50);
        return true;
    }
    fw_camera *camera = &v->play.controls.pose.camera;
    camera->width = (uint32_t)width;
    camera->height = (uint32_t)height;
    return stage_update(&v->stage, camera, seconds, error) && draw(v, camera, error);
}

/* The first try to quit fails if the edits cannot be kept. */
static bool is_over(viewer *v)
{
    if (v->play.controls.quit && !v->warned && !play_finish(&v->play, &(fw_error){""})) {
        v->play.controls.quit = false;
        v->warned = true;
    }
    return v->play.controls.quit || stop_was_asked();
}

static void report_visit(const viewer *v, cJSON *report)
{
    const play *p = &v->play;
    const pose *last = &p->controls.pose;
    cJSON_AddNumberToObject(report, "frames", (double)v->frames);
    cJSON_AddNumberToObject(report, "edits", p->edits);
    report_vector(report, "position", last->camera.position);
    report_numbers(report, "look", (double[]){last->yaw, last->pitch}, 2);
    cJSON_AddBoolToObject(report, "walking", p->was_walking);
    cJSON_AddNumberToObject(report, "players_seen", p->visit.most_others);
    cJSON_AddItemToObject(
        report, "save", *p->keeper.path ? cJSON_CreateString(p->keeper.path) : cJSON_CreateNull());
}

status command_view(const arguments *args, cJSON *report, fw_error *error)
{
    const char *address = args->values[OPTION_CONNECT];
    if (address && (args->word_count || args->values[OPTION_AT] || args->values[OPTION_NO_SAVE]))
        return MISUSED(
            error,
            "with --connect the server chooses the world and the place, and keeps the edits");
    if (!address && (args->values[OPTION_NAME] || args->values[OPTION_PASSWORD_FILE]))
        return MISUSED(error, "--name and --password-file go with --connect");
    viewer v = {.name = address ? address : world_name(args),
                .play.controls = {.throttle = 1, .boom = 5}};
    const fw_camera *camera = &v.play.controls.pose.camera;
    const status parsed = pose_parse(args, &v.play.controls.pose, error);
    if (parsed)
        return parsed;

    if (is_save(v.name))
        catch_stop_signals(); /* other worlds may take long to load */
    bool ok = play_open(&v.play, args, error);
    catch_stop_signals();
    ok = ok && window_open(&v.window, camera->width, camera->height, error) &&
         stage_open(&v.stage, v.play.world, v.play.view, args->settings.baseline_gl, error) &&
         hud_open(&v.hud, error) && figures_open(&v.figures, error);
    double last = v.shown_at = clock_ms();
    while (ok && !is_over(&v)) {
        const double now = clock_ms();
        ok = run_frame(&v, fmin((now - last) / 1000, address ? 1 : 0.25), error);
        last = now;
    }
    if (ok || v.frames > 0) /* also after a failure to draw */
        ok &= play_finish(&v.play, error);
    if (ok && v.play.visit.lost)
        ok = REFUSE(error, "%s: %s", address, v.play.visit.error.message);
    if (args->values[OPTION_JSON])
        report_visit(&v, report);

    figures_close(&v.figures);
    hud_close(&v.hud);
    stage_close(&v.stage);
    window_close(&v.window);
    play_close(&v.play, ok);
    return ok ? STATUS_DONE : STATUS_FAILED;
}
