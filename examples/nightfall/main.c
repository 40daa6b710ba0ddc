/* Nightfall: gather by day, and hold out together at night. README.md says how to play. */
#include "host.h"
#include "hud.h"
#include "scene.h"

#include <SDL.h>
#include <epoxy/gl.h>

#ifndef FOLDER
#define FOLDER "."
#endif

#define USAGE                                                                                      \
    "usage: nightfall [--host ADDRESS | --join ADDRESS] [--password TEXT] [--name NAME]\n"         \
    "                 [--save FILE] [--level FILE]"

enum { HOST, JOIN, PASSWORD, NAME, SAVE, LEVEL, OPTIONS };

typedef struct game {
    const char *options[OPTIONS];
    fw_enet *enet;
    host host;
    SDL_Thread *host_thread;
    SDL_atomic_t quitting;
    settler settler;
    scene scene;
    canvas canvas;
    fw_error error;
} game;

static bool read_options(game *g, int argc, char **argv)
{
    static const char *const names[OPTIONS] = {"--host", "--join", "--password",
                                               "--name", "--save", "--level"};
    g->options[NAME] = "Settler";
    g->options[SAVE] = "nightfall.farwood";
    g->options[LEVEL] = FOLDER "/nightfall.level";
    for (int i = 1; i < argc; i += 2) {
        int option = 0;
        while (option < OPTIONS && strcmp(argv[i], names[option]) != 0)
            option++;
        if (option == OPTIONS || i + 1 == argc)
            return false;
        g->options[option] = argv[i + 1];
    }
    return !g->options[HOST] || !g->options[JOIN];
}

static double seconds_since(Uint64 *last)
{
    const Uint64 before = *last;
    *last = SDL_GetPerformanceCounter();
    return fmin((double)(*last - before) / (double)SDL_GetPerformanceFrequency(), 0.25);
}

/* The host has a thread of its own, so that a slow frame here does not hold up the others. */
static int run_host(void *user)
{
    game *g = user;
    for (Uint64 last = SDL_GetPerformanceCounter(); !SDL_AtomicGet(&g->quitting);)
        SDL_Delay((Uint32)ceil(1000 * host_update(&g->host, seconds_since(&last))));
    return 0;
}

/* Whoever hosts plays through a client too, so there is one set of rules for every way to play. */
static bool start(game *g, const char *key_folder)
{
    const char *const *options = g->options;
    const fw_enet_desc socket = {.address = options[HOST] ? options[HOST] : options[JOIN],
                                 .listen = options[HOST] != NULL,
                                 .beyond_loopback = options[PASSWORD] != NULL};
    if (socket.address && fw_enet_create(&socket, &g->enet, &g->error) != FW_OK)
        return false;
    const fw_transport transport = g->enet ? fw_enet_transport(g->enet) : (fw_transport){0};

    char key_file[1024];
    (void)SDL_snprintf(key_file, sizeof key_file, "%sserver.key", key_folder);
    const fw_server_desc network = {
        .transport = transport, .password = options[PASSWORD], .key_file = key_file};
    if (!options[JOIN] && !host_open(&g->host, options[LEVEL], options[SAVE], network, &g->error))
        return false;

    const fw_client_desc joining = {.transport = transport,
                                    .local_server = g->host.server,
                                    .name = options[NAME],
                                    .password = options[PASSWORD],
                                    .key_folder = key_folder,
                                    .attachment_size = sizeof(actor)};
    if (fw_client_create(&joining, &g->settler.client, &g->error) != FW_OK)
        return false;
    g->host_thread = g->host.server ? SDL_CreateThread(run_host, "host", g) : NULL;
    return true;
}

static bool play(game *g, SDL_Window *window)
{
    controls input = {0};
    fw_camera *camera = &g->scene.camera;
    for (Uint64 last = SDL_GetPerformanceCounter();;) {
        const double seconds = seconds_since(&last);
        if (!controls_read(&input, &g->settler, seconds))
            return true;
        if (!settler_update(&g->settler, seconds, &g->error))
            return false;
        int width, height;
        SDL_GL_GetDrawableSize(window, &width, &height);
        camera->width = (uint32_t)SDL_max(width, 1);
        camera->height = (uint32_t)SDL_max(height, 1);
        glViewport(0, 0, width, height);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        if (g->settler.self && !scene_draw(&g->scene, &g->settler, seconds, &g->error))
            return false;
        hud_draw(&g->canvas, &g->settler, &input, camera);
        SDL_GL_SwapWindow(window);
    }
}

static bool stop(game *g)
{
    scene_close(&g->scene);
    fw_client_destroy(g->settler.client);
    SDL_AtomicSet(&g->quitting, 1);
    SDL_WaitThread(g->host_thread, NULL);
    const bool saved = host_close(&g->host, &g->error);
    fw_enet_destroy(g->enet);
    return saved;
}

static SDL_Window *open_window(void)
{
    SDL_Init(SDL_INIT_VIDEO);
    SDL_StopTextInput(); /* or an input method would keep the keys for itself */
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Window *window =
        SDL_CreateWindow("Nightfall", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 1280, 720,
                         SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    if (!window || !SDL_GL_CreateContext(window))
        return NULL;
    SDL_GL_SetSwapInterval(1);
    SDL_SetRelativeMouseMode(SDL_TRUE);
    return window;
}

int main(int argc, char **argv)
{
    static game g;
    if (!read_options(&g, argc, argv)) {
        SDL_Log(USAGE);
        return 2;
    }
    SDL_Window *window = open_window();
    char *key_folder = SDL_GetPrefPath("farwood", "nightfall");
    if (!window || !key_folder || !canvas_open(&g.canvas)) {
        SDL_Log("it needs a window with OpenGL 3.3, and a home folder: %s", SDL_GetError());
        return 1;
    }
    bool ok = scene_open(&g.scene, FOLDER, &g.error) && start(&g, key_folder) && play(&g, window);
    ok &= stop(&g);
    if (!ok)
        SDL_Log("%s", g.error.message);
    SDL_free(key_folder);
    SDL_Quit();
    return ok ? 0 : 1;
}
