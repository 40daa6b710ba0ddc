/* The viewer's window, with its GL context. */
#ifndef WINDOW_H
#define WINDOW_H

#include <farwood/base.h>

#include <SDL.h>

typedef struct window {
    SDL_Window *sdl;
    SDL_GLContext context;
} window;

/* Close it even if this fails. */
bool window_open(window *w, uint32_t width, uint32_t height, fw_error *error);
void window_close(window *w);

void window_fill_screen(const window *w, bool full);

/* Of the display that shows the window, in hertz. Infinite if it is not known. */
double window_refresh_rate(const window *w);

/* In pixels. False while there is nothing to draw on. */
bool window_size(const window *w, uint32_t *width, uint32_t *height);

#endif
