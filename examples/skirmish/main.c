/* Skirmish: clear every camp on the island. Usage: skirmish [SAVE [LEVEL]]
 *
 * W, A, S, D and Space move. The mouse aims and fires, and 1, 2 and 3 choose the shot. */
#include "draw.h"

#include <farwood/gl.h>

#include <SDL.h>
#include <epoxy/gl.h>

#ifndef LEVEL
#define LEVEL "island.level"
#endif

typedef struct controls {
    double yaw, pitch;
    orders orders;
} controls;

static bool read_controls(controls *c, fw_camera *camera)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        const SDL_Scancode key = event.type == SDL_KEYDOWN ? event.key.keysym.scancode : 0;
        if (event.type == SDL_QUIT || key == SDL_SCANCODE_ESCAPE)
            return false;
        if (key >= SDL_SCANCODE_1 && key <= SDL_SCANCODE_3)
            c->orders.shot = key - SDL_SCANCODE_1;
        c->orders.fire |= event.type == SDL_MOUSEBUTTONDOWN;
    }
    int dx, dy;
    c->orders.fire |= SDL_GetRelativeMouseState(&dx, &dy) != 0;
    c->yaw += dx * 0.1;
    c->pitch = SDL_clamp(c->pitch - dy * 0.1, -89, 89);

    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    const int on = keys[SDL_SCANCODE_W] - keys[SDL_SCANCODE_S];
    const int right = keys[SDL_SCANCODE_D] - keys[SDL_SCANCODE_A];
    fw_camera_look(camera, c->yaw, 0);
    const fw_vec3 f = camera->forward;
    c->orders.walk = (fw_mover_input){.move = {f.x * on - f.z * right, 0, f.z * on + f.x * right},
                                      .jump = keys[SDL_SCANCODE_SPACE]};
    fw_camera_look(camera, c->yaw, c->pitch);
    c->orders.aim = camera->forward;
    return true;
}

static void show_score(SDL_Window *window, const game *g)
{
    int left = 0;
    for (size_t i = 0; i < g->camp_count; i++)
        left += g->camps[i].foes > 0;
    char title[64] = "Skirmish: the island is yours";
    if (left > 0)
        (void)SDL_snprintf(title, sizeof title, "Skirmish: %d of %d camps left", left,
                           (int)g->camp_count);
    SDL_SetWindowTitle(window, title);
}

static bool play(game *g, SDL_Window *window, fw_view *view, fw_gl *gl, uint32_t program)
{
    controls c = {0};
    double owed = 0;
    Uint64 last = SDL_GetTicks64();
    for (fw_camera camera = {0}; read_controls(&c, &camera);) {
        const Uint64 now = SDL_GetTicks64();
        const double seconds = (double)SDL_min(now - last, 250) / 1000;
        last = now;
        owed += seconds;
        while (owed >= TICK) {
            if (!game_tick(g, &c.orders))
                return false;
            c.orders.fire = false;
            owed -= TICK;
        }
        show_score(window, g);

        /* Between ticks, the eye's position is extrapolated. */
        const fw_vec3 p = g->fighters->mover.position, v = g->fighters->mover.velocity;
        camera.position =
            (fw_vec3){p.x + v.x * owed, p.y + v.y * owed + EYE_HEIGHT, p.z + v.z * owed};
        int width, height;
        SDL_GL_GetDrawableSize(window, &width, &height);
        camera.width = (uint32_t)SDL_max(width, 1);
        camera.height = (uint32_t)SDL_max(height, 1);

        const fw_changes *changes;
        const fw_frame *frame;
        if (fw_view_update(view, &camera, seconds, &changes, &g->error) ||
            fw_gl_apply(gl, changes, &g->error) ||
            fw_gl_prepare(gl, view, &camera, NULL, &g->error) ||
            fw_view_cull(view, &camera, NULL, &frame, &g->error))
            return false;
        glViewport(0, 0, width, height);
        glClear(GL_DEPTH_BUFFER_BIT);
        draw_things(program, g, frame);
        if (fw_gl_draw(gl, frame, NULL, &g->error))
            return false;
        draw_gauges(g, &frame->camera, c.orders.shot);
        SDL_GL_SwapWindow(window);
    }
    return game_save(g) && fw_save_wait(g->save, &g->error) == FW_OK;
}

int main(int argc, char **argv)
{
    if (argc > 3 || (argc > 1 && *argv[1] == '-')) {
        SDL_Log("usage: skirmish [SAVE [LEVEL]]");
        return 2;
    }
    SDL_Init(SDL_INIT_VIDEO);
    SDL_StopTextInput(); /* or an input method would keep the keys for itself */
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Window *window =
        SDL_CreateWindow("Skirmish", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 1280, 720,
                         SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    const uint32_t program = window && SDL_GL_CreateContext(window) ? draw_open() : 0;
    if (!program) {
        SDL_Log("no window with OpenGL 3.3: %s", SDL_GetError());
        return 1;
    }
    SDL_SetRelativeMouseMode(SDL_TRUE);

    static game g;
    fw_gl *gl = NULL;
    fw_view *view = NULL;
    bool ok = game_open(&g, argc > 2 ? argv[2] : LEVEL, argc > 1 ? argv[1] : "skirmish.farwood") &&
              fw_gl_create(NULL, &gl, &g.error) == FW_OK;
    if (ok) {
        fw_view_desc sight = *fw_save_view_description(g.save);
        sight.quality = fw_gl_quality(gl);
        ok = fw_view_create(g.world, &sight, &view, &g.error) == FW_OK &&
             play(&g, window, view, gl, program);
    }
    if (!ok)
        SDL_Log("%s", g.error.message);
    fw_view_destroy(view);
    fw_gl_destroy(gl);
    game_close(&g);
    SDL_Quit();
    return ok ? 0 : 1;
}
