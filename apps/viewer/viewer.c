/* The viewer's loop. */
#include "commands.h"

#include "viewer/hud.h"
#include "viewer/panel.h"
#include "viewer/play.h"
#include "viewer/ui.h"
#include "viewer/window.h"

#include <math.h>
#include <stdlib.h>

#define FARTHEST_LABEL 32

enum { MOST_FIGURES = 128 };

typedef struct viewer {
    preferences preferences;
    input input;
    window window;
    hud hud;
    scene scene;
    profile profile;
    panel panel;
    play play;
    grower grower;
    char text[1024];
    bool quitting, shooting;
    bool warned; /* that quitting would lose edits */
} viewer;

static const char *key_for(const viewer *v, action which)
{
    return SDL_GetScancodeName(v->preferences.keys[which]);
}

static void refresh_text(viewer *v)
{
    const fw_view_stats *view = fw_view_statistics(v->scene.stage.view);
    const pose *p = &v->play.controls.pose;
    const fw_vec3 at = p->camera.position;
    const costs c = v->profile.costs;
    char building[100], news[200], title[300];
    builder_describe(&v->play.builder, building, sizeof building);
    play_describe(&v->play, news, sizeof news);
    const char *advice =
        v->warned && v->play.keeper.failing
            ? "Make room and it is saved; or quit again to give up the unsaved edits."
            : v->grower.problem.message;
    (void)snprintf(
        v->text, sizeof v->text,
        "%.1f ms, %.0f draws, %.0f triangles%s\nat %.0f,%.0f,%.0f  look %.0f,%.0f  %.0f m/s\n"
        "%s\n%.20s: help  %.20s: panel\n%s%s%.400s",
        c.ms, c.draws, c.triangles, view->jobs > 32 || v->grower.busy ? "  loading" : "", at.x,
        at.y, at.z, p->yaw, p->pitch, v->play.speed, building, key_for(v, ACTION_HELP),
        key_for(v, ACTION_PANEL), news, *news ? "\n" : "", advice);
    (void)snprintf(title, sizeof title, "Farwood - %.200s - seed %llu%s",
                   v->play.visit.address ? v->play.visit.address : v->grower.shown.source,
                   (unsigned long long)fw_world_description(v->play.world)->seed,
                   *v->grower.problem.message ? " - not reloaded" : "");
    SDL_SetWindowTitle(v->window.sdl, title);
}

static bool is_fixed(const viewer *v)
{
    return v->play.visit.address || v->play.from_save;
}

static void obey(viewer *v, action asked)
{
    switches *on = &v->scene.switches;
    v->panel.helping ^= asked == ACTION_HELP;
    v->preferences.panel ^= asked == ACTION_PANEL;
    on->wireframe ^= asked == ACTION_WIREFRAME;
    on->frozen ^= asked == ACTION_FREEZE;
    v->shooting |= asked == ACTION_SCREENSHOT;
    if (asked == ACTION_NEXT_SEED && !is_fixed(v))
        grower_set(&v->grower, true, "world.seed", "%llu",
                   (unsigned long long)fw_world_description(v->play.world)->seed + 1);
    if (asked == ACTION_FULL_SCREEN) {
        v->preferences.full_screen ^= true;
        window_fill_screen(&v->window, v->preferences.full_screen);
    }
}

static void handle(viewer *v, const SDL_Event *event)
{
    if (panel_handle(&v->panel, event))
        return;
    const press pressed = input_handle(&v->input, event);
    play_press(&v->play, pressed);
    if (!pressed.repeated)
        obey(v, pressed.action);
    v->quitting |= event->type == SDL_QUIT;
    if (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_ESCAPE && !event->key.repeat) {
        v->quitting |= !SDL_GetRelativeMouseMode() && !v->panel.helping;
        v->panel.helping = false;
        SDL_SetRelativeMouseMode(SDL_FALSE);
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        SDL_SetRelativeMouseMode(SDL_TRUE);
    } else if (event->type == SDL_MOUSEWHEEL) {
        controls_scroll(&v->play.controls, event->wheel.y);
    } else if (event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_RESIZED &&
               !v->preferences.full_screen) {
        v->preferences.width = fmax(event->window.data1, 64);
        v->preferences.height = fmax(event->window.data2, 64);
    } else if (event->type == SDL_DROPFILE) {
        if (!v->play.visit.address)
            grower_take(&v->grower, event->drop.file);
        SDL_free(event->drop.file);
    }
}

/* The old world stays if its edits cannot be kept. */
static bool change_worlds(viewer *v, fw_error *error)
{
    bool same_source;
    loaded *grown = grower_poll(&v->grower, &same_source);
    if (grown && !play_finish(&v->play, &v->grower.problem)) {
        close_world(grown, false);
        free(grown);
    } else if (grown) {
        scene_leave(&v->scene);
        play_change(&v->play, grown, v->grower.shown.source, same_source);
        v->scene.view = v->play.view;
        v->scene.switches.frozen &= same_source;
        panel_adopt(&v->panel, v->play.world);
        v->panel.restart = true;
    }
    const bool restart = v->panel.restart;
    v->panel.restart = false;
    return !restart || scene_restart(&v->scene, v->play.world, error);
}

static void draw_overlays(viewer *v, const figure *all, size_t count)
{
    const fw_camera *camera = &v->scene.eye;
    hud_begin(&v->hud, camera->height, v->text);
    for (const figure *one = all; one < all + count; one++) {
        const fw_vec3 over = {one->feet.x, one->feet.y + 2, one->feet.z}, eye = camera->position;
        float at[2];
        if (one->name && hypot(over.x - eye.x, over.z - eye.z) < FARTHEST_LABEL &&
            place_in_picture(camera, over, at))
            hud_add_label(&v->hud, one->name, at[0], at[1]);
    }
    hud_draw(&v->hud, camera->width, camera->height,
             v->play.rig.boom < SHORTEST_BOOM || !v->play.was_walking);
    panel_draw(&v->panel, v->play.world, is_fixed(v), v->play.visit.address);
}

static bool run_frame(viewer *v, double seconds, fw_error *error)
{
    v->input.typing = ui_is_typing();
    for (SDL_Event event; SDL_PollEvent(&event);)
        handle(v, &event);
    if (!change_worlds(v, error))
        return false;
    play_step(&v->play, input_read(&v->input, seconds), seconds);

    fw_camera *camera = &v->play.controls.pose.camera;
    camera->fov = v->preferences.fov;
    if (!window_size(&v->window, &camera->width, &camera->height)) {
        SDL_Delay(50);
        return true;
    }
    figure all[MOST_FIGURES];
    const size_t count = play_figures(&v->play, all, COUNT(all));
    if (!scene_draw(&v->scene, camera, seconds, all, count, error))
        return false;
    if (v->shooting) {
        fw_error news;
        (void)canvas_keep(&v->scene.stage.canvas, &news);
        play_tell(&v->play, &news);
        v->shooting = false;
    }
    const uint64_t zone = tracer_begin(&v->scene.tracer, "present");
    canvas_show(&v->scene.stage.canvas);
    if (profile_frame(&v->profile, &v->scene))
        refresh_text(v);
    draw_overlays(v, all, count);
    SDL_GL_SwapWindow(v->window.sdl);
    tracer_end(&v->scene.tracer, "present", zone);
    return true;
}

/* The first try to quit fails if the edits cannot be kept. */
static bool is_over(viewer *v)
{
    if (v->quitting && !v->warned && !play_finish(&v->play, &(fw_error){""})) {
        v->quitting = false;
        v->warned = true;
    }
    return v->quitting || stop_was_asked();
}

static void report_visit(const viewer *v, cJSON *report)
{
    const play *p = &v->play;
    const pose *last = &p->controls.pose;
    cJSON_AddNumberToObject(report, "frames", (double)v->profile.frames);
    cJSON_AddNumberToObject(report, "edits", p->edits);
    report_vector(report, "position", last->camera.position);
    report_numbers(report, "look", (double[]){last->yaw, last->pitch}, 2);
    report_numbers(report, "size", (double[]){last->camera.width, last->camera.height}, 2);
    cJSON_AddBoolToObject(report, "walking", p->was_walking);
    cJSON_AddNumberToObject(report, "players_seen", p->visit.most_others);
    cJSON_AddItemToObject(
        report, "save", *p->keeper.path ? cJSON_CreateString(p->keeper.path) : cJSON_CreateNull());
}

/* What the command line asks for beats the preferences, and is not remembered. */
static bool open_all(viewer *v, const arguments *args, fw_error *error)
{
    preferences *own = &v->preferences;
    const fw_camera *asked = &v->play.controls.pose.camera;
    const bool sized = args->values[OPTION_SIZE];
    own->fov = args->values[OPTION_FOV] ? asked->fov : own->fov;
    v->input.preferences = own;
    if (is_save(world_name(args)))
        catch_stop_signals(); /* other worlds may take long to load */
    if (!play_open(&v->play, args, error))
        return false;
    catch_stop_signals();
    grower_open(&v->grower, &args->settings, world_name(args),
                args->values[OPTION_NO_SAVE] ? TO_READ : TO_WRITE);
    v->panel = panel_open(&v->scene, &v->grower, own, &v->profile);
    panel_adopt(&v->panel, v->play.world);
    if (!window_open(&v->window, sized ? asked->width : (uint32_t)own->width,
                     sized ? asked->height : (uint32_t)own->height, error))
        return false;
    window_fill_screen(&v->window, own->full_screen && !sized);
    return tracer_open(&v->scene.tracer, args->values[OPTION_TRACE], error) &&
           scene_open(&v->scene, v->play.world, v->play.view, args->settings.baseline_gl, error) &&
           hud_open(&v->hud, error) &&
           (ui_open(v->window.sdl, v->window.context) || REFUSE(error, "cannot start the panel"));
}

static bool run(viewer *v, const arguments *args, cJSON *report, fw_error *error)
{
    preferences_load(&v->preferences, &args->settings.load.logger);
    const double own_fov = v->preferences.fov, asked_fov = v->play.controls.pose.camera.fov;
    bool ok = open_all(v, args, error);
    double last = clock_ms();
    while (ok && !is_over(v)) {
        const double now = clock_ms();
        ok = run_frame(v, fmin((now - last) / 1000, v->play.visit.address ? 1 : 0.25), error);
        last = now;
    }
    if (ok || v->profile.frames > 0) /* also after a failure to draw */
        ok &= play_finish(&v->play, error);
    if (ok && v->play.visit.lost)
        ok = REFUSE(error, "%s: %s", v->play.visit.address, v->play.visit.error.message);
    if (args->values[OPTION_JSON])
        report_visit(v, report);
    fw_error note;
    if (args->values[OPTION_FOV] && v->preferences.fov == asked_fov)
        v->preferences.fov = own_fov;
    if (v->profile.frames > 0 && !preferences_save(&v->preferences, &note))
        (void)fprintf(stderr, "farwood: note: %s\n", note.message);

    ui_close();
    hud_close(&v->hud);
    scene_close(&v->scene);
    window_close(&v->window);
    grower_close(&v->grower);
    ok &= tracer_close(&v->scene.tracer, ok ? error : &note);
    play_close(&v->play, ok);
    return ok;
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
    viewer *v = calloc(1, sizeof *v);
    if (!v)
        return FAILED(error, "out of memory for the viewer");
    v->play.controls = (controls){.throttle = 1, .boom = 5};
    status result = pose_parse(args, &v->play.controls.pose, error);
    if (!result && !run(v, args, report, error))
        result = STATUS_FAILED;
    free(v);
    return result;
}
