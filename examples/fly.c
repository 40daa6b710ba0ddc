/* A first program: glides over the highlands in an SDL window. An argument limits the frames. */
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

/* It takes every event: SDL's queue has a limit, and once full it would lose the last one. */
static bool quits(void)
{
    for (SDL_Event event; SDL_PollEvent(&event);)
        if (event.type == SDL_QUIT)
            return true;
    return false;
}

int main(int argc, char **argv)
{
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Window *window = SDL_CreateWindow("Fly", 100, 100, 1280, 720, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window)) {
        SDL_Log("no window with OpenGL 3.3: %s", SDL_GetError());
        return 1;
    }

    fw_world_file *file;
    fw_world *world;
    fw_view *view;
    fw_gl *gl;
    check(fw_world_file_load("highlands", NULL, &file, &error));
    check(fw_world_create(&file->world, &world, &error));
    check(fw_gl_create(NULL, &gl, &error));
    file->view.quality = fw_gl_quality(gl);
    check(fw_view_create(world, &file->view, &view, &error));
    fw_world_file_destroy(file);

    const fw_spawn spawn = fw_world_spawn(world);
    fw_camera camera = {.position = spawn.position, .width = 1280, .height = 720};
    fw_camera_look(&camera, spawn.yaw, spawn.pitch);

    for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : -1; left && !quits(); left--) {
        fw_vec3 *at = &camera.position;
        at->x += camera.forward.x;
        at->z += camera.forward.z;
        at->y = SDL_max(at->y, fw_world_height(world, at->x, at->z) + 40);

        const fw_changes *changes;
        const fw_frame *frame;
        check(fw_view_update(view, &camera, 1.0 / 60, &changes, &error));
        check(fw_gl_apply(gl, changes, &error));
        check(fw_gl_prepare(gl, view, &camera, NULL, &error));
        check(fw_view_cull(view, &camera, NULL, &frame, &error));
        glClear(GL_DEPTH_BUFFER_BIT);
        check(fw_gl_draw(gl, frame, NULL, &error));
        SDL_GL_SwapWindow(window);
    }

    fw_gl_destroy(gl);
    fw_view_destroy(view);
    fw_world_destroy(world);
    SDL_Quit();
    return 0;
}
