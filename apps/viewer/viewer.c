#include "viewer/viewer.h"

#include "common/terminal.h"
#include "viewer/hud.h"
#include "viewer/play_edits.h"
#include "viewer/ui.h"

#include <math.h>

static void obey(viewer *v, press pressed)
{
    const action asked = pressed.action;
    switches *on = &v->scene.switches;
    v->helping ^= asked == ACTION_HELP;
    v->preferences.panel ^= asked == ACTION_PANEL;
    on->wireframe ^= asked == ACTION_WIREFRAME;
    on->frozen ^= asked == ACTION_FREEZE;
    v->shooting |= asked == ACTION_SCREENSHOT && !pressed.shifted;
    v->shooting_panel |= asked == ACTION_SCREENSHOT && pressed.shifted;
    if (asked == ACTION_PICKER && play_has_blocks(&v->play)) {
        v->helping = false;
        picker_open(&v->picker, &v->play.block_tool.hotbar);
    }
    if (asked == ACTION_NEXT_SEED)
        panel_next_seed(&v->panel);
    if (asked == ACTION_FULL_SCREEN) {
        v->preferences.full_screen ^= true;
        window_fill_screen(&v->window, v->preferences.full_screen);
    }
}

static void take_file(viewer *v, const char *path)
{
    if (v->play.connection.address)
        play_tell(&v->play, &(fw_error){"The server chooses the world."});
    else if (v->play.from_save && is_model_file(path))
        play_tell(&v->play, &(fw_error){"A save's world is fixed, and so are its trees."});
    else
        world_loader_request(&v->world_loader, path);
}

/* In flight the wheel sets the speed, and behind the player the camera's distance. */
static void scroll(play *p, int notches)
{
    ground_tool *tool = &p->ground_tool;
    if (!p->controls.walking || p->controls.following)
        controls_scroll(&p->controls, notches);
    else if (play_has_blocks(p))
        hotbar_move(&p->block_tool.hotbar, -notches);
    else
        ground_tool_choose(
            tool, (tool_kind)(((int)tool->kind - notches % TOOL_KINDS + TOOL_KINDS) % TOOL_KINDS));
}

static void handle(viewer *v, const SDL_Event *event)
{
    if (picker_handle(&v->picker, event) || panel_handle(&v->panel, event))
        return;
    const press pressed = input_handle(&v->input, event);
    play_edits_press(&v->play, pressed);
    controls_press(&v->play.controls, pressed);
    if (!pressed.repeated)
        obey(v, pressed);
    v->quitting |= event->type == SDL_QUIT;
    if (event->type == SDL_WINDOWEVENT && (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST ||
                                           event->window.event == SDL_WINDOWEVENT_FOCUS_GAINED))
        v->unattended = event->window.event == SDL_WINDOWEVENT_FOCUS_LOST;
    if (event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_ESCAPE && !event->key.repeat) {
        if (!v->helping && ground_tool_cancel(&v->play.ground_tool))
            return;
        v->quitting |= !SDL_GetRelativeMouseMode() && !v->helping;
        v->helping = false;
        SDL_SetRelativeMouseMode(SDL_FALSE);
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        picker_close(&v->picker);
        SDL_SetRelativeMouseMode(SDL_TRUE);
    } else if (event->type == SDL_MOUSEWHEEL) {
        scroll(&v->play, event->wheel.y);
    } else if (event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_RESIZED &&
               !v->preferences.full_screen) {
        v->preferences.width = fmax(event->window.data1, 64);
        v->preferences.height = fmax(event->window.data2, 64);
    } else if (event->type == SDL_DROPFILE) {
        take_file(v, event->drop.file);
        SDL_free(event->drop.file);
    } else if (event->type == SDL_DROPTEXT) {
        SDL_free(event->drop.file);
    }
}

/* Switches to the world that has loaded. The old world stays if its edits cannot be saved. */
static void change_worlds(viewer *v)
{
    world_loader *loader = &v->world_loader;
    fw_error why = loader->error;
    if (loader->result && play_finish(&v->play, &why)) {
        bool same_source;
        loaded_world *result = world_loader_accept(loader, &same_source);
        scene_leave(&v->scene);
        picker_close(&v->picker);
        icon_cache_clear(&v->icons);
        play_change(&v->play, result, loader->shown.source, same_source);
        switches *on = &v->scene.switches;
        if (v->play.view.no_ambient_occlusion != v->scene.view.no_ambient_occlusion)
            on->ambient_occlusion = !v->play.view.no_ambient_occlusion;
        on->frozen &= same_source;
        v->scene.view = v->play.view;
        v->panel.restart = true;
    } else {
        world_loader_refuse(loader, &why);
    }
    panel_adopt(&v->panel);
}

static void shoot(viewer *v, bool *asked)
{
    if (!*asked)
        return;
    fw_error news;
    (void)canvas_keep(&v->scene.pipeline.canvas, &news);
    play_tell(&v->play, &news);
    *asked = false;
}

static void present(viewer *v, const avatar *all, size_t count)
{
    const canvas *picture = &v->scene.pipeline.canvas;
    const fw_camera *camera = &v->play.controls.pose.camera;
    const bool into_picture = v->shooting_panel;
    shoot(v, &v->shooting);
    if (into_picture)
        glBindFramebuffer(GL_FRAMEBUFFER, picture->framebuffers[0]);
    else
        canvas_show(picture, camera->width, camera->height);
    ui_begin_frame();
    hud_draw(v, all, count);
    if (v->preferences.panel)
        panel_draw(&v->panel);
    if (v->picker.is_open)
        picker_draw(&v->picker, &v->icons);
    else if (v->helping)
        hud_draw_help(&v->preferences);
    ui_end_frame();
    icon_cache_trim(&v->icons);
    shoot(v, &v->shooting_panel);
    if (into_picture)
        canvas_show(picture, camera->width, camera->height);
    SDL_GL_SwapWindow(v->window.sdl);
}

static bool hold_frame_rate(viewer *v, double elapsed, fw_error *error)
{
    const double rate = fmin(v->preferences.frame_rate, window_refresh_rate(&v->window));
    if (!scene_hold_frame_rate(&v->scene, rate, v->unattended ? 0 : 1000 * elapsed, error))
        return false;
    if (v->shooting || v->shooting_panel)
        v->scene.savings.resolution = 1; /* a screenshot has the size of the window */
    return true;
}

/* The hour goes by whole minutes, since each move of the sun has the shadow maps drawn again. */
static void follow_clock(viewer *v)
{
    fw_clock clock;
    v->follows_clock &= v->scene.hour == v->followed_hour; /* the panel's slider takes over */
    if (v->follows_clock && fw_client_clock(v->play.connection.remote.client, &clock))
        v->scene.hour = v->followed_hour = floor(clock.hour * 60) / 60;
}

bool viewer_frame(viewer *v, double elapsed, fw_error *error)
{
    const double seconds = fmin(elapsed, v->play.connection.address ? 1 : 0.25);
    v->input.typing = ui_is_typing();
    for (SDL_Event event; SDL_PollEvent(&event);)
        handle(v, &event);
    if (world_loader_poll(&v->world_loader, v->play.controls.pose.camera.position))
        change_worlds(v);
    if (v->panel.restart && !scene_restart(&v->scene, v->play.world, error))
        return false;
    v->panel.restart = false;
    v->input.typing |= v->picker.is_open;
    play_step(&v->play, input_read(&v->input, seconds), seconds);
    follow_clock(v);
    play_edits_repeat(&v->play, &v->input, seconds);
    play_edits_outline(&v->play, &v->scene.outline);
    if (v->shooting) /* a plain screenshot shows only the world */
        v->scene.outline.count = 0;
    v->scene.lantern = controls_have_lantern(&v->play.controls);
    v->scene.carried_light = play_carried_light(&v->play);

    fw_camera *camera = &v->play.controls.pose.camera;
    camera->fov = v->preferences.fov;
    if (!window_size(&v->window, &camera->width, &camera->height)) {
        SDL_Delay(50);
        return hold_frame_rate(v, 0, error);
    }
    avatar all[MOST_AVATARS];
    const size_t count = play_avatars(&v->play, all, COUNT(all));
    if (!hold_frame_rate(v, elapsed, error) ||
        !scene_draw(&v->scene, camera, seconds, all, count, error))
        return false;
    if (*v->scene.failure.message)
        play_tell(&v->play, &v->scene.failure);
    *v->scene.failure.message = '\0';

    const bool measured = profile_frame(&v->profile, &v->scene);
    const uint64_t zone = tracer_begin(&v->scene.tracer, "present");
    present(v, all, count);
    tracer_end(&v->scene.tracer, "present", zone);
    if (measured)
        hud_set_title(v);
    return true;
}

bool viewer_is_over(viewer *v)
{
    if (v->quitting && !v->warned && !play_finish(&v->play, &(fw_error){""})) {
        v->quitting = false;
        v->warned = true;
    }
    return v->quitting || stop_was_asked();
}

/* Options on the command line override the preferences, and are not remembered. */
bool viewer_open(viewer *v, const arguments *args, const pose *start,
                 const cube_renderers *baselines, fw_error *error)
{
    preferences *own = &v->preferences;
    const bool sized = args->values[OPTION_SIZE];
    preferences_load(own, &args->settings.load.logger);
    v->own_fov = own->fov;
    v->first_fov = own->fov = args->values[OPTION_FOV] ? start->camera.fov : own->fov;
    v->input.preferences = v->play.preferences = own;
    v->play.controls = (controls){*start, .throttle = 1, .boom = 5};
    v->scene.hour = v->followed_hour = start->hour;
    v->follows_clock = !args->values[OPTION_HOUR];
    v->scene.baseline.renderers = baselines;

    /*
     * The loader opens first, so that it notices if the world file changes during the first load.
     */
    world_loader_open(&v->world_loader, &args->settings, world_name(args),
                      args->values[OPTION_NO_SAVE] ? TO_READ : TO_WRITE);
    if (is_save(world_name(args)))
        catch_stop_signals(); /* other worlds may load slowly, so a signal still kills those */
    if (!play_open(&v->play, args, error))
        return false;
    catch_stop_signals();
    v->panel = panel_open(&v->scene, &v->world_loader, &v->play, own, &v->profile);
    if (!window_open(&v->window, sized ? start->camera.width : (uint32_t)own->width,
                     sized ? start->camera.height : (uint32_t)own->height, error))
        return false;
    window_fill_screen(&v->window, own->full_screen && !sized);
    return tracer_open(&v->scene.tracer, args->values[OPTION_TRACE], error) &&
           scene_open(&v->scene, v->play.world, v->play.view, args->settings.baseline_gl, error) &&
           (ui_open(v->window.sdl, v->window.context) || REFUSE(error, "cannot start the panel"));
}

bool viewer_finish(viewer *v, bool ok, fw_error *error)
{
    fw_error cause;
    if ((!ok && v->profile.frames == 0) || play_finish(&v->play, &cause))
        return ok;
    autosave_rescue(&v->play.autosave, &cause);
    if (ok)
        *error = cause;
    else
        (void)fprintf(stderr, "farwood: %s\n", cause.message);
    return false;
}

bool viewer_close(viewer *v, bool ok, fw_error *error)
{
    fw_error note;
    if (ok && v->play.connection.lost)
        ok = REFUSE(error, "%s: %s", v->play.connection.address, v->play.connection.error.message);
    if (v->preferences.fov == v->first_fov)
        v->preferences.fov = v->own_fov;
    if (v->profile.frames > 0 && !preferences_save(&v->preferences, &note))
        (void)fprintf(stderr, "farwood: note: %s\n", note.message);

    ui_close();
    icon_cache_clear(&v->icons);
    scene_close(&v->scene);
    window_close(&v->window);
    world_loader_close(&v->world_loader);
    ok &= tracer_close(&v->scene.tracer, ok ? error : &note);
    play_close(&v->play, ok);
    return ok;
}
