/* The viewer's window and its loop. */
#include "commands.h"

#include "stage/stage.h"
#include "viewer/builder.h"
#include "viewer/flight.h"
#include "viewer/hud.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct viewer {
    SDL_Window *window;
    SDL_GLContext context;
    const char *name;
    const fw_world *world;
    stage stage;
    hud hud;
    flight flight;
    builder builder;

    uint64_t frames, frames_shown;
    double shown_at; /* when the figures were last refreshed */
} viewer;

static bool open_window(viewer *v, fw_error *error)
{
    /* With no display SDL falls back on drivers that show nothing, and the viewer would hang. */
    const bool chosen = SDL_getenv("SDL_VIDEODRIVER") != NULL;
#ifdef __linux__
    const bool likely = chosen || SDL_getenv("DISPLAY") || SDL_getenv("WAYLAND_DISPLAY");
#else
    const bool likely = true;
#endif
    const char *driver =
        likely && SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : NULL;
    if (!driver || (!chosen && (!strcmp(driver, "offscreen") || !strcmp(driver, "dummy"))))
        return REFUSE(error, "the viewer needs a display, and found none; farwood shot draws "
                             "without one");

    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    const fw_camera *camera = &v->flight.pose.camera;
    v->window = SDL_CreateWindow(
        "Farwood", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, (int)camera->width,
        (int)camera->height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    v->context = v->window ? SDL_GL_CreateContext(v->window) : NULL;
    if (!v->context)
        return REFUSE(error, "the viewer needs OpenGL 3.3: %s", SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    return true;
}

static void refresh_figures(viewer *v, double now)
{
    if (v->frames_shown && now - v->shown_at < 400)
        return;
    const double ms = (now - v->shown_at) / (double)(v->frames - v->frames_shown);
    v->shown_at = now;
    v->frames_shown = v->frames;

    const fw_gl_stats *gl = fw_gl_statistics(v->stage.gl);
    const fw_view_stats *view = fw_view_statistics(v->stage.view);
    const fw_vec3 at = v->flight.pose.camera.position;
    char figures[96], building[192] = "", text[512];
    if (v->builder.world)
        (void)snprintf(building, sizeof building,
                       "Left click or Q breaks, right click or E places %s; Tab changes it.\n",
                       builder_block_name(&v->builder));
    (void)snprintf(figures, sizeof figures, "%.1f ms, %u draws, %llu triangles", ms, gl->draws,
                   (unsigned long long)gl->triangles);
    (void)snprintf(
        text, sizeof text, "%s\nat %.0f,%.0f,%.0f  look %.0f,%.0f  %.0f m/s  %.0f MB%s\n%s%s",
        figures, at.x, at.y, at.z, v->flight.pose.yaw, v->flight.pose.pitch, v->flight.speed,
        (double)view->resident_bytes / 1e6, view->jobs > 32 ? "  loading" : "", building,
        SDL_GetRelativeMouseMode()
            ? ""
            : "Click to look. WASD, Space and C fly; Shift and wheel set speed; Esc leaves.");
    hud_set_text(&v->hud, text);
    (void)snprintf(text, sizeof text, "Farwood - %s - %s", v->name, figures);
    SDL_SetWindowTitle(v->window, text);
}

static bool run_frame(viewer *v, double seconds, fw_error *error)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (!builder_handle(&v->builder, &event, &v->flight.pose.camera, error))
            (void)fprintf(stderr, "farwood: %s\n", error->message); /* the world is as it was */
        flight_handle(&v->flight, &event);
    }
    flight_step(&v->flight, v->world, seconds);

    int width, height;
    SDL_GL_GetDrawableSize(v->window, &width, &height);
    if (width < 1 || height < 1 || SDL_GetWindowFlags(v->window) & SDL_WINDOW_MINIMIZED) {
        SDL_Delay(50);
        return true;
    }
    fw_camera *camera = &v->flight.pose.camera;
    camera->width = (uint32_t)width;
    camera->height = (uint32_t)height;
    if (!stage_update(&v->stage, camera, seconds, error) || !stage_draw(&v->stage, camera, error))
        return false;
    v->frames++;
    canvas_show(&v->stage.canvas);
    refresh_figures(v, clock_ms());
    hud_draw(&v->hud, camera->width, camera->height, v->builder.world != NULL);
    SDL_GL_SwapWindow(v->window);
    return true;
}

status command_view(const arguments *args, cJSON *report, fw_error *error)
{
    viewer v = {.name = world_name(args), .flight.throttle = 1};
    const status parsed = pose_parse(args, &v.flight.pose, error);
    if (parsed)
        return parsed;
    loaded w;
    if (!open_world(&args->settings, v.name, TO_READ, &w, error))
        return STATUS_FAILED;
    v.world = w.world;
    v.builder = builder_open(w.world);
    pose_settle(&v.flight.pose, w.world, &w.view);

    bool ok = open_window(&v, error) &&
              stage_open(&v.stage, w.world, w.view, args->settings.baseline_gl, error) &&
              hud_open(&v.hud, error);
    double last = v.shown_at = clock_ms();
    while (ok && !v.flight.quit) {
        const double now = clock_ms();
        ok = run_frame(&v, fmin((now - last) / 1000, 0.25), error);
        last = now;
    }
    if (args->values[OPTION_JSON]) {
        cJSON_AddNumberToObject(report, "frames", (double)v.frames);
        cJSON_AddNumberToObject(report, "edits", v.builder.edits);
        report_vector(report, "position", v.flight.pose.camera.position);
        report_numbers(report, "look", (double[]){v.flight.pose.yaw, v.flight.pose.pitch}, 2);
    }

    hud_close(&v.hud);
    stage_close(&v.stage);
    if (v.context)
        SDL_GL_DeleteContext(v.context);
    if (v.window)
        SDL_DestroyWindow(v.window);
    SDL_Quit();
    close_world(&w, ok);
    return ok ? STATUS_DONE : STATUS_FAILED;
}
