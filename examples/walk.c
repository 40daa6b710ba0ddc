/* A forest to walk in: the mouse, W, A, S, D and Space. An argument limits the frames. */
#include <farwood/farwood.h>
#include <farwood/gl.h>
#include <farwood/io.h>

#include <SDL.h>
#include <epoxy/gl.h>

static fw_error error;

static void check(fw_result result)
{
    if (result != FW_OK) {
        SDL_Log("%s", error.message);
        exit(1);
    }
}

static void steer(fw_collider *collider, fw_mover *player, fw_camera *camera, double seconds)
{
    static double yaw, pitch;
    int dx, dy;
    SDL_GetRelativeMouseState(&dx, &dy);
    yaw += dx * 0.1;
    pitch = SDL_clamp(pitch - dy * 0.1, -89, 89);

    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    const int on = keys[SDL_SCANCODE_W] - keys[SDL_SCANCODE_S];
    const int right = keys[SDL_SCANCODE_D] - keys[SDL_SCANCODE_A];
    fw_camera_look(camera, yaw, 0);
    const fw_vec3 f = camera->forward, move = {f.x * on - f.z * right, 0, f.z * on + f.x * right};
    const fw_mover_input input = {move, .jump = keys[SDL_SCANCODE_SPACE]};
    check(fw_mover_step(collider, NULL, &input, seconds, player, &error));
    camera->position = (fw_vec3){player->position.x, player->position.y + 1.7, player->position.z};
    fw_camera_look(camera, yaw, pitch);
}

int main(int argc, char **argv)
{
    SDL_Init(SDL_INIT_VIDEO);
    SDL_StopTextInput(); /* or an input method would keep the keys for itself */
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Window *window = SDL_CreateWindow("Walk", 100, 100, 1280, 720, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window)) {
        SDL_Log("no window with OpenGL 3.3: %s", SDL_GetError());
        return 1;
    }

    fw_world_file *file;
    fw_world *world;
    fw_view *view;
    fw_gl *gl;
    fw_collider *collider;
    check(fw_world_file_load("forest", NULL, &file, &error));
    check(fw_world_create(&file->world, &world, &error));
    check(fw_collider_create(world, NULL, &collider, &error));
    check(fw_gl_create(NULL, &gl, &error));
    file->view.quality = fw_gl_quality(gl);
    check(fw_view_create(world, &file->view, &view, &error));
    fw_world_file_destroy(file);

    fw_mover player;
    const fw_vec3 start = fw_world_spawn(world).position;
    check(fw_mover_place(collider, NULL, start.x, start.z, &player, &error));
    fw_camera camera = {.width = 1280, .height = 720};
    SDL_SetRelativeMouseMode(SDL_TRUE);
    Uint64 last = SDL_GetTicks64();
    for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : -1; left; left--) {
        if (SDL_QuitRequested() || SDL_GetKeyboardState(NULL)[SDL_SCANCODE_ESCAPE])
            break;
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
        const Uint64 now = SDL_GetTicks64();
        const double seconds = (double)SDL_min(now - last, 250) / 1000;
        last = now;
        steer(collider, &player, &camera, seconds);

        const fw_changes *changes;
        const fw_frame *frame;
        check(fw_view_update(view, &camera, seconds, &changes, &error));
        check(fw_gl_apply(gl, changes, &error));
        check(fw_gl_prepare(gl, view, &camera, NULL, &error));
        check(fw_view_cull(view, &camera, NULL, &frame, &error));
        glClear(GL_DEPTH_BUFFER_BIT);
        check(fw_gl_draw(gl, frame, NULL, &error));
        SDL_GL_SwapWindow(window);
    }

    fw_gl_destroy(gl);
    fw_view_destroy(view);
    fw_collider_destroy(collider);
    fw_world_destroy(world);
    SDL_Quit();
    return 0;
}
