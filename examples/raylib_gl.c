/* Farwood's renderer in a raylib window. raylib draws the towers, which cast into Farwood's shadow
 * maps and are shaded by fw_shade(). Farwood draws the same model as a figure, and the two match.
 * The arrow keys circle and change the hour. An argument names a picture to save after some frames.
 */
#include <farwood/farwood.h>
#include <farwood/gl.h>
#include <farwood/io.h>

#include <math.h>
#include <raylib.h>
#include <raymath.h>
#include <rlgl.h>
#include <stdio.h>

enum { TOWERS = 6, CUBE_VERTICES = 24, CUBE_INDICES = 36 };

typedef struct towers {
    Mesh mesh;
    Material shaded, plain;
    fw_vec3 middles[TOWERS];
} towers;

static const char vertex_shader[] = "#version 330\n"
                                    "in vec3 vertexPosition, vertexNormal;\n"
                                    "uniform mat4 mvp, matModel;\n"
                                    "out vec3 position, normal;\n"
                                    "void main() {\n"
                                    "    position = (matModel * vec4(vertexPosition, 1.0)).xyz;\n"
                                    "    normal = mat3(matModel) * vertexNormal;\n"
                                    "    gl_Position = mvp * vec4(vertexPosition, 1.0);\n"
                                    "}\n";

static const char fragment_shader[] = "in vec3 position, normal;\n"
                                      "uniform vec4 colDiffuse;\n"
                                      "out vec4 color;\n"
                                      "void main() {\n"
                                      "    color = fw_shade(colDiffuse.rgb, position, normal);\n"
                                      "}\n";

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

static fw_vec3 on_the_ring(const fw_world *world, double turns)
{
    const double x = 20 * cos(turns * 2 * PI), z = 20 * sin(turns * 2 * PI);
    return (fw_vec3){x, fw_world_height(world, x, z) + 3, z};
}

static towers make_towers(const fw_world *world)
{
    const char *format = "#version 330\n%s%s", *shading = fw_gl_shading_source();
    const int size = snprintf(NULL, 0, format, shading, fragment_shader) + 1;
    char *source = MemAlloc((unsigned)size);
    (void)snprintf(source, (size_t)size, format, shading, fragment_shader);
    towers t = {GenMeshCube(2, 8, 2), LoadMaterialDefault(), .plain = LoadMaterialDefault()};
    t.shaded.shader = LoadShaderFromMemory(vertex_shader, source);
    MemFree(source);
    t.shaded.maps[MATERIAL_MAP_DIFFUSE].color = BEIGE;
    for (int n = 0; n < TOWERS; n++)
        t.middles[n] = on_the_ring(world, (double)n / TOWERS);
    return t;
}

static void draw_tower(const towers *t, int n, Material material, fw_vec3 origin)
{
    const Vector3 at = relative(t->middles[n], origin);
    DrawMesh(t->mesh, material, MatrixTranslate(at.x, at.y, at.z));
}

/* fw_gl_prepare() calls this for each shadow map, and has bound it. */
static void cast_shadows(void *user, const fw_gl_shadow_map *map)
{
    const towers *t = user;
    const float *m = map->matrix;
    const Matrix projection = rlGetMatrixProjection(), view = rlGetMatrixModelview();
    rlSetMatrixProjection((Matrix){m[0], m[4], m[8], m[12], m[1], m[5], m[9], m[13], m[2], m[6],
                                   m[10], m[14], m[3], m[7], m[11], m[15]});
    rlSetMatrixModelview(MatrixIdentity());
    for (int n = 0; n < TOWERS; n++)
        draw_tower(t, n, t->plain, map->origin);
    rlSetMatrixProjection(projection);
    rlSetMatrixModelview(view);
}

static void draw_towers(const towers *t, fw_gl *gl, const fw_frame *frame,
                        const fw_gl_draw_desc *draw)
{
    /* The same planes and field of view give the same depth. */
    const fw_camera *eye = &frame->camera;
    const fw_vec3 zero = {0};
    rlSetClipPlanes(eye->near_plane, eye->far_plane);
    BeginMode3D((Camera3D){.target = relative(eye->forward, zero),
                           .up = relative(eye->up, zero),
                           .fovy = (float)eye->fov});
    for (int n = 0; n < TOWERS; n++) {
        check(fw_gl_bind_shading(gl, frame, draw, t->shaded.shader.id, t->middles[n], &error));
        draw_tower(t, n, t->shaded, eye->position);
    }
    EndMode3D();
}

/* A figure is usually read by fw_figure_file_load(). Without normals, its faces are flat. */
static fw_gl_figure add_figure(fw_gl *gl, Mesh cube, Color color)
{
    fw_model_vertex vertices[CUBE_VERTICES];
    uint32_t indices[CUBE_INDICES];
    for (size_t i = 0; i < CUBE_VERTICES; i++) {
        const float *at = &cube.vertices[3 * i];
        vertices[i] =
            (fw_model_vertex){{at[0], at[1], at[2]}, .color = {color.r, color.g, color.b, 255}};
    }
    for (size_t i = 0; i < CUBE_INDICES; i++)
        indices[i] = cube.indices[i];
    const fw_model model = {vertices, CUBE_VERTICES, {indices}, .index_counts = {CUBE_INDICES}};
    fw_gl_figure figure;
    check(fw_gl_add_figure(gl, &(fw_figure){.model = model}, &figure, &error));
    return figure;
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
    /* Without a graphics card the quality would be low, which has no shadows. */
    file->view.quality = fw_gl_quality(gl) == FW_QUALITY_LOW ? FW_QUALITY_MEDIUM : FW_QUALITY_HIGH;
    check(fw_view_create(world, &file->view, &view, &error));
    fw_world_file_destroy(file);

    towers t = make_towers(world);
    const fw_gl_figure figure = add_figure(gl, t.mesh, BEIGE);
    fw_gl_instance figures[TOWERS];
    for (int n = 0; n < TOWERS; n++)
        figures[n] = (fw_gl_instance){figure, .position = on_the_ring(world, (n + 0.2) / TOWERS)};
    fw_gl_draw_desc draw = {
        .instances = figures, .instance_count = TOWERS, .cast_shadows = cast_shadows, .user = &t};

    double yaw = 0, hour = 8;
    for (int count = 0; !WindowShouldClose() && (argc < 2 || count <= 60); count++) {
        yaw += 40 * GetFrameTime() * (float)(IsKeyDown(KEY_LEFT) - IsKeyDown(KEY_RIGHT));
        hour += 3 * GetFrameTime() * (float)(IsKeyDown(KEY_UP) - IsKeyDown(KEY_DOWN));
        draw.sun = fw_sun_at(hour, 45);
        fw_camera camera = {.width = (uint32_t)GetRenderWidth(),
                            .height = (uint32_t)GetRenderHeight()};
        fw_camera_look(&camera, yaw, -12);
        const double x = -48 * camera.forward.x, z = -48 * camera.forward.z;
        camera.position = (fw_vec3){x, fw_world_height(world, x, z) + 9, z};

        const fw_changes *changes;
        const fw_frame *frame;
        check(fw_view_update(view, &camera, GetFrameTime(), &changes, &error));
        check(fw_gl_apply(gl, changes, &error));
        check(fw_gl_prepare(gl, view, &camera, &draw, &error));
        check(fw_view_cull(view, &camera, NULL, &frame, &error));

        BeginDrawing();
        ClearBackground(BLACK);
        draw_towers(&t, gl, frame, &draw); /* first, so that water can cover them */
        check(fw_gl_draw(gl, frame, &draw, &error));
        DrawFPS(10, 10);
        rlDrawRenderBatchActive();
        if (argc > 1 && count == 60)
            TakeScreenshot(argv[1]);
        EndDrawing();
    }

    UnloadMaterial(t.shaded);
    UnloadMaterial(t.plain);
    UnloadMesh(t.mesh);
    fw_gl_destroy(gl);
    fw_view_destroy(view);
    fw_world_destroy(world);
    CloseWindow();
    return 0;
}
