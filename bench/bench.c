#include "bench.h"

#include "base/cpu.h"
#include "base/thread.h"
#include "common/errors.h"
#include "render/headless.h"

#include <epoxy/gl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const bench_scene bench_scenes[] = {
    /* It comes first for the sake of bench_run_apart(). */
    {"frame", "the processor time of a frame at high quality and 1080p, against no culling", NULL,
     600, true},
    {"island", "one lap of the island, against a draw per tree and against baked chunks",
     bench_island, 240, true},
    {"cubes", "a flight over blocks at 200 m, against a draw per cube, instances and plain meshes",
     bench_cubes, 240, true},
    {"horizon", "a flight over blocks at 32 km, against full detail at 400 m", bench_horizon, 240,
     true},
    {"reach", "flights at 32 km, against a tenth of that", bench_reach, 120, true},
    {"forest", "visibility and LOD of ten million listed trees, against a plain grid of cells",
     bench_forest, 9000, false},
    {"woods", "a flight over ten million trees and over a billion, against bare ground",
     bench_woods, 180, true},
    {"stream",
     "cold start, a flight at 100 m/s and teleports, against loading on the calling thread",
     bench_stream, 240, true},
    {"land", "cold views, samples and new continents under generator 2, against generator 1",
     bench_land, 5, false},
    {"chunks", "generating and meshing 1,331 chunks on two workers, against one, none and sixteen",
     bench_chunks, 21, false},
    {"edits", "millions of scattered edits into a save, against a table row for each", bench_edits,
     1000, false},
    {"movers", "1,000 characters that share a cache of the world, against sampling it each step",
     bench_movers, 900, false},
    {"crowd", "Pushing 10,000 characters apart, against testing all pairs", bench_crowd, 20, false},
    {"bodies", "1,000 and 10,000 bouncing spheres, against testing all pairs", bench_bodies, 60,
     false},
    {"paths", "paths of 1 km from a cold cache, against a plain A* over the same cells",
     bench_paths, 22, false},
    {"entities", "a server with 256 players and 10,000 movers, against sending all in range",
     bench_entities, 450, false},
    {"liquids", "springs, a flood and falling sand, against a plain queue of cells", bench_liquids,
     5, false},
    {"mesh", "chunks of blocks into quads, against stb_voxel_render", bench_mesh, 21, false},
    {"light", "sky and torch light of whole chunks, against a flood with a queue", bench_light, 21,
     false},
    {"noise", "value and Perlin noise on grids, against stb_perlin", bench_noise, 41, false},
    {"cull", "a million boxes, against cglm", bench_cull, 41, false},
    {0}};

bool bench_open_world(const settings *s, const char *preset, fw_world **world, fw_view_desc *view,
                      fw_error *error)
{
    if (!make_world_from(s, preset, world, view, error))
        return false;
    view->quality = view->quality ? view->quality : FW_QUALITY_LOW;
    return true;
}

bool bench_open_blocks(const settings *s, fw_world **world, fw_view_desc *view, fw_error *error)
{
    return bench_open_world(s, "blocks", world, view, error) &&
           (fw_world_description(*world)->ground == FW_GROUND_BLOCKS ||
            REFUSE(error, "this benchmark needs world.ground to be blocks"));
}

bool bench_make_folder(char *out_path, size_t capacity, fw_error *error)
{
    const char *temporary = getenv("TMPDIR");
    (void)snprintf(out_path, capacity, "%s/farwood-XXXXXX", temporary ? temporary : "/tmp");
    return mkdtemp(out_path) || REFUSE(error, "%s: cannot make a folder for the files", out_path);
}

static void report_processor(cJSON *machine)
{
    char line[256];
    const char *name = "unknown";
    FILE *file = fopen("/proc/cpuinfo", "r");
    while (file && fgets(line, sizeof line, file)) {
        const char *colon = strstr(line, ": ");
        if (colon && strncmp(line, "model name", 10) == 0) {
            line[strcspn(line, "\n")] = '\0';
            name = colon + 2;
            break;
        }
    }
    if (file)
        (void)fclose(file);
    cJSON_AddStringToObject(machine, "cpu", name);
}

bool bench_run(const bench_scene *scene, const settings *s, const bench_options *options,
               cJSON *report, fw_error *error)
{
    cJSON_AddStringToObject(report, "scene", scene->name);
    cJSON *machine = cJSON_AddObjectToObject(report, "machine");
    report_processor(machine);
    cJSON_AddNumberToObject(machine, "cores", fwi_core_count());
    cJSON_AddBoolToObject(machine, "simd", !s->no_simd && fwi_cpu_has_simd());

    if (!scene->run && !options->draw) {
        /* Mesa then accepts every call on the calling thread, and draws nothing. */
        (void)setenv("GALLIUM_NOOP", "1", 1);
        (void)setenv("GALLIUM_THREAD", "0", 1);
    }
    headless context = {0};
    if (scene->draws) {
        if (!headless_open(&context, error))
            return false;
        cJSON_AddStringToObject(machine, "renderer", (const char *)glGetString(GL_RENDERER));
        cJSON_AddStringToObject(machine, "opengl", (const char *)glGetString(GL_VERSION));
    }
    bench_options chosen = *options;
    chosen.frames = chosen.frames ? chosen.frames : scene->default_frames;
    const bool ok = scene->run ? scene->run(s, chosen.frames, report, error)
                               : bench_frame(s, &chosen, report, error);
    headless_close(&context);
    return ok;
}
