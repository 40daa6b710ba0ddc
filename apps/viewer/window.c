#include "viewer/window.h"

#include "common/errors.h"

#include <math.h>
#include <string.h>

bool window_open(window *w, uint32_t width, uint32_t height, fw_error *error)
{
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");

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
    w->sdl = SDL_CreateWindow("Farwood", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, (int)width,
                              (int)height,
                              SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    w->context = w->sdl ? SDL_GL_CreateContext(w->sdl) : NULL;
    if (!w->context)
        return REFUSE(
            error,
            "the viewer needs OpenGL 3.3 core, from a graphics driver or from Mesa's llvmpipe: %s",
            SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    SDL_StopTextInput(); /* or an input method would keep the keys for itself */
    (void)SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); /* the viewer works without gamepads */
    return true;
}

void window_close(window *w)
{
    if (w->context)
        SDL_GL_DeleteContext(w->context);
    if (w->sdl)
        SDL_DestroyWindow(w->sdl);
    SDL_Quit();
}

void window_fill_screen(const window *w, bool full)
{
    SDL_SetWindowFullscreen(w->sdl, full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

double window_refresh_rate(const window *w)
{
    SDL_DisplayMode mode;
    const bool known = SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(w->sdl), &mode) == 0;
    return known && mode.refresh_rate > 0 ? (double)mode.refresh_rate : INFINITY;
}

bool window_size(const window *w, uint32_t *width, uint32_t *height)
{
    int wide, tall;
    SDL_GL_GetDrawableSize(w->sdl, &wide, &tall);
    if (wide < 1 || tall < 1 || SDL_GetWindowFlags(w->sdl) & SDL_WINDOW_MINIMIZED)
        return false;
    *width = (uint32_t)wide;
    *height = (uint32_t)tall;
    return true;
}
