/* Farwood's renderer in a raylib window, sharing its depth with raylib's own models.
 * The arrow keys circle. An argument names a picture to save after some frames. */
#include <farwood/farwood.h>
#include <farwood/gl.h>
#include <farwood/io.h>

#include <math.h>
#include <raylib.h>
#include <rlgl.h>

static fw_error error;

static void check(fw_result result)
{
    if (result != FW_OK)
        TraceLog(LOG_FATAL, "%s", error.message);
}

/* Subtracting in double precision keeps models from jittering far from the origin. */
static Vector3 relative(fw_vec3 place, fw_vec3 origin)
{
    return (Vector3){(float)(place.x - origin.x), (float)(place.y - origin.y),
                     (float)(place.z - origin.z)};
}

static void draw_towers(const fw_world *world, const fw_camera *eye)
{
    /* The same planes and field of view give the same depth. */
    const fw_vec3 zero = {0};
    rlSetClipPlanes(eye->near_plane, eye->far_plane);
    BeginMode3D((Camera3D){.target = relative(eye->forward, zero),
                           .up = relative(eye->up, zero),
                           .fovy = (float)eye->fov});
    for (int n = 0; n < 12; n++) {
        const double x = 26 * cos(n * 0.5236), z = 26 * sin(n * 0.5236);
        const Vector3 foot = relative((fw_vec3){x, fw_world_height(world, x, z), z}, eye->position);
        DrawCube(foot, 2, 12, 2, n % 2 ? MAROON : GOLD);
        DrawCubeWires(foot, 2, 12, 2, BLACK);
    }
    EndMode3D();
}

int main(int argc, char **argv)
{
    SetConfigFlags(FLAG_WINDOW_RESIZABLE | FLAG_VSYNC_HINT);
    InitWindow(1280, 720, "Farwood beside raylib");
    if (!IsWindowReady())
        return 1;

    fw_world_file *file;
    fw_world *world;
    fw_view *view;
    fw_gl *gl;
    check(fw_world_file_load("island", NULL, &file, &error));
    check(fw_world_create(&file->world, &world, &error));
    check(fw_gl_create(NULL, &gl, &error));
    file->view.quality = fw_gl_quality(gl);
    check(fw_view_create(world, &file->view, &view, &error));
    fw_world_file_destroy(file);

    double yaw = 0;
    for (int count = 0; !WindowShouldClose() && (argc < 2 || count <= 60); count++) {
        yaw += 40 * GetFrameTime() * (float)(IsKeyDown(KEY_LEFT) - IsKeyDown(KEY_RIGHT));
        fw_camera camera = {.width = (uint32_t)GetRenderWidth(),
                            .height = (uint32_t)GetRenderHeight()};
        fw_camera_look(&camera, yaw, -12);
        const double x = -48 * camera.forward.x, z = -48 * camera.forward.z;
        camera.position = (fw_vec3){x, fw_world_height(world, x, z) + 9, z};

        const fw_changes *changes;
        const fw_frame *frame;
        check(fw_view_update(view, &camera, GetFrameTime(), &changes, &error));
        check(fw_gl_apply(gl, changes, &error));
        check(fw_gl_prepare(gl, view, &camera, NULL, &error));
        check(fw_view_cull(view, &camera, NULL, &frame, &error));

        BeginDrawing();
        ClearBackground(BLACK);
        draw_towers(world, &frame->camera); /* first, so that water can cover them */
        check(fw_gl_draw(gl, frame, NULL, &error));
        DrawFPS(10, 10);
        rlDrawRenderBatchActive();
        if (argc > 1 && count == 60)
            TakeScreenshot(argv[1]);
        EndDrawing();
    }

    fw_gl_destroy(gl);
    fw_view_destroy(view);
    fw_world_destroy(world);
    CloseWindow();
    return 0;
}
