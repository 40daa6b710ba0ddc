/* raylib draws Farwood's ground, trees and billboards itself. This needs only the core.
 * The arrow keys turn and fly. An argument names a picture to save after some frames.
 * Start with --blocks for a world of blocks, whose shapes and liquids need no code of their own. */
#include <farwood/farwood.h>

#include <math.h>
#include <raylib.h>
#include <raymath.h>
#include <rlgl.h>
#include <string.h>

enum { MOST_MESHES = 1 << 15 };
static const Color sky = {176, 202, 228, 255};

/* raylib's copy of each mesh, by the mesh's id. */
static struct piece {
    Mesh mesh;
    Texture2D map;
    fw_billboard *billboards;
} pieces[MOST_MESHES];

static struct sheet {
    Texture2D texture;
    fw_impostor layout;
} sheets[FW_MAX_SPECIES];

static const char vertex_shader[] =
    "#version 330\n"
    "in vec3 vertexPosition, vertexNormal; in vec2 vertexTexCoord; in vec4 vertexColor;\n"
    "uniform mat4 mvp, matModel; out vec2 uv; out vec4 color;\n"
    "void main() {\n"
    "    vec3 normal = normalize(mat3(matModel) * vertexNormal);\n"
    "    color = vertexColor;\n"
    "    color.rgb *= 0.6 + 0.5 * max(dot(normal, vec3(-0.6, 0.7, 0.4)), 0.0);\n"
    "    uv = vertexTexCoord;\n"
    "    gl_Position = mvp * vec4(vertexPosition, 1.0);\n"
    "}\n";
static const char fragment_shader[] =
    "#version 330\n"
    "in vec2 uv; in vec4 color; uniform sampler2D texture0; out vec4 shown;\n"
    "void main() {\n"
    "    vec4 texel = texture(texture0, uv);\n"
    "    if (texel.a < 0.5) discard;\n"
    "    float fog = smoothstep(0.0, 2400.0, 1.0 / gl_FragCoord.w);\n"
    "    shown = vec4(mix(texel.rgb * color.rgb, vec3(176, 202, 228) / 255.0, fog), color.a);\n"
    "}\n";

static fw_error error;

static void check(fw_result result)
{
    if (result != FW_OK)
        TraceLog(LOG_FATAL, "%s", error.message);
}

static Texture2D upload(const uint8_t *rgba, uint32_t width, uint32_t height)
{
    const Texture2D texture = LoadTextureFromImage(
        (Image){(void *)rgba, (int)width, (int)height, 1, PIXELFORMAT_UNCOMPRESSED_R8G8B8A8});
    SetTextureFilter(texture, TEXTURE_FILTER_BILINEAR);
    SetTextureWrap(texture, TEXTURE_WRAP_CLAMP);
    return texture;
}

static void drop(struct piece *piece)
{
    if (piece->mesh.vertexCount)
        UnloadMesh(piece->mesh);
    UnloadTexture(piece->map);
    MemFree(piece->billboards);
    *piece = (struct piece){0};
}

static void keep(const fw_mesh *from)
{
    const fw_mesh_info *info = fw_mesh_describe(from);
    if (info->id >= MOST_MESHES)
        TraceLog(LOG_FATAL, "too many meshes");
    struct piece *piece = &pieces[info->id];
    if (info->billboard_count) {
        const unsigned bytes = info->billboard_count * (unsigned)sizeof(fw_billboard);
        piece->billboards = memcpy(MemAlloc(bytes), info->billboards, bytes);
    }
    if (!info->index_count)
        return;

    const unsigned count = info->vertex_count;
    Mesh *mesh = &piece->mesh;
    *mesh = (Mesh){.vertexCount = (int)count,
                   .triangleCount = (int)info->index_count / 3,
                   .vertices = MemAlloc(count * 12),
                   .normals = MemAlloc(count * 12),
                   .texcoords = MemAlloc(count * 8),
                   .colors = MemAlloc(count * 4),
                   .indices = MemAlloc(info->index_count * 2)};
    fw_mesh_read(from, &(fw_mesh_arrays){mesh->vertices, mesh->normals, mesh->texcoords,
                                         mesh->colors, .indices16 = mesh->indices});
    if (info->map_size) { /* the colour map is far sharper than the vertex colours */
        piece->map = upload(info->color_map, info->map_size, info->map_size);
        memset(mesh->colors, 255, count * 4);
    }
    UploadMesh(mesh, false);
}

static void apply(const fw_changes *changes)
{
    for (uint32_t i = 0; i < changes->removed_count; i++)
        drop(&pieces[changes->removed[i]]);
    for (uint32_t i = 0; i < changes->added_count; i++)
        keep(changes->added[i]);
    for (uint32_t i = 0; i < changes->impostor_count; i++) {
        const fw_impostor *from = &changes->impostors[i];
        sheets[i].layout = *from;
        sheets[i].texture =
            upload(from->colors[0], from->columns * from->cell_size, from->rows * from->cell_size);
    }
}

static void draw_mesh(Material material, uint32_t id, Matrix shape, const float offset[3])
{
    const struct piece *piece = &pieces[id];
    material.maps[MATERIAL_MAP_DIFFUSE].texture.id =
        piece->map.id ? piece->map.id : rlGetTextureIdDefault();
    DrawMesh(piece->mesh, material,
             MatrixMultiply(shape, MatrixTranslate(offset[0], offset[1], offset[2])));
}

/* DrawMesh() cannot draw a part of a mesh. The frame's order already suits translucent quads. */
static void draw_blocks(const fw_frame *frame, Shader shader)
{
    const Matrix camera = MatrixMultiply(rlGetMatrixModelview(), rlGetMatrixProjection());
    rlEnableShader(shader.id);
    rlEnableTexture(rlGetTextureIdDefault());
    rlSetUniformMatrix(shader.locs[SHADER_LOC_MATRIX_MODEL], MatrixIdentity());
    for (const fw_block_draw *d = frame->blocks; d < frame->blocks + frame->block_count; d++) {
        const Matrix place =
            MatrixMultiply(MatrixScale(d->scale, d->scale, d->scale),
                           MatrixTranslate(d->offset[0], d->offset[1], d->offset[2]));
        rlSetUniformMatrix(shader.locs[SHADER_LOC_MATRIX_MVP], MatrixMultiply(place, camera));
        (d->look == FW_LOOK_CROSS ? rlDisableBackfaceCulling : rlEnableBackfaceCulling)();
        (d->look == FW_LOOK_TRANSLUCENT ? rlEnableColorBlend : rlDisableColorBlend)();
        rlEnableVertexArray(pieces[d->mesh].mesh.vaoId);
        rlDrawVertexArrayElements(6 * (int)d->first_quad, 6 * (int)d->quad_count, NULL);
    }
    rlDisableVertexArray();
    rlEnableBackfaceCulling();
    rlEnableColorBlend();
}

/* Draws billboards upright, with their side images only.
 * docs/guide/your-own-renderer.md says how to do more. */
static void draw_billboard(Camera3D camera, const fw_billboard_batch *batch,
                           const fw_billboard *tree)
{
    Vector3 at = {tree->position[0] + batch->offset[0], tree->position[1] + batch->offset[1],
                  tree->position[2] + batch->offset[2]};
    const float distance = Vector3Length(at);
    const float lod = (batch->lod_far - distance) / (batch->lod_far - batch->lod_near);
    if (lod > FW_LOD_FADE / 2 || distance >= batch->end ||
        tree->size < batch->least_size * distance)
        return;
    const float size = tree->size * fminf(1, Normalize(distance, batch->end, batch->shrink_from));
    at.y += size / 2 - batch->sink * fmaxf(distance - batch->lod_far, 0);

    const struct sheet *sheet = &sheets[tree->impostor];
    const float columns = (float)sheet->layout.columns, side = (float)sheet->layout.cell_size;
    const float turns = (atan2f(-at.x, -at.z) * RAD2DEG + tree->yaw) / 360;
    const float column = Wrap(roundf(turns * columns), 0, columns);
    DrawBillboardRec(camera, sheet->texture, (Rectangle){column * side, 0, side, side}, at,
                     (Vector2){2 * sheet->layout.radius * size, size},
                     ColorBrightness(WHITE, 0.8f * tree->brightness - 1));
}

static void draw(const fw_frame *frame, Material material)
{
    /* Offsets are relative to the camera, so raylib's stays at the origin. */
    const fw_vec3 f = frame->camera.forward;
    const Camera3D camera = {.target = {(float)f.x, (float)f.y, (float)f.z},
                             .up = {0, 1, 0},
                             .fovy = (float)frame->camera.fov};
    rlSetClipPlanes(frame->camera.near_plane, frame->camera.far_plane);
    BeginMode3D(camera);
    for (const fw_tree_batch *b = frame->batches; b < frame->batches + frame->batch_count; b++) {
        for (uint32_t i = 0; i < b->instance_count; i++) {
            const fw_instance *t = &frame->instances[b->first_instance + i];
            const Matrix turn = MatrixRotateY(-atan2f(t->sin_yaw, t->cos_yaw));
            if (t->shown[0] <= 0.5f && 0.5f < t->shown[1])
                draw_mesh(material, b->mesh,
                          MatrixMultiply(turn, MatrixScale(t->scale, t->scale, t->scale)),
                          t->offset);
        }
    }
    for (uint32_t i = 0; i < frame->ground_count; i++)
        draw_mesh(material, frame->ground[i].mesh, MatrixIdentity(), frame->ground[i].offset);
    draw_blocks(frame, material.shader);

    BeginShaderMode(material.shader);
    rlNormal3f(0, 1, 0);
    for (uint32_t n = 0; n < frame->billboard_count; n++)
        for (uint32_t i = 0; i < frame->billboards[n].count; i++)
            draw_billboard(camera, &frame->billboards[n],
                           &pieces[frame->billboards[n].mesh].billboards[i]);
    for (uint32_t i = 0; i < frame->water_count; i++)
        draw_mesh(material, frame->water[i].mesh, MatrixIdentity(), frame->water[i].offset);
    if (frame->sea.visible)
        DrawPlane((Vector3){0, frame->sea.y, 0}, (Vector2){6000, 6000}, (Color){50, 110, 150, 255});
    EndShaderMode();
    EndMode3D();
}

int main(int argc, char **argv)
{
    const bool of_blocks = argc > 1 && strcmp(argv[1], "--blocks") == 0;
    const char *picture = argc > 1 + of_blocks ? argv[1 + of_blocks] : NULL;
    SetTraceLogLevel(LOG_WARNING);
    SetConfigFlags(FLAG_VSYNC_HINT);
    InitWindow(1280, 720, "Farwood drawn by raylib");
    if (!IsWindowReady())
        return 1;
    Material material = LoadMaterialDefault();
    material.shader = LoadShaderFromMemory(vertex_shader, fragment_shader);

    const fw_world_desc desc = {.ground = of_blocks ? FW_GROUND_BLOCKS : FW_GROUND_SMOOTH,
                                .sea_level = {true, 0},
                                .terrain = {FW_SHAPE_HILLS, .amplitude = 120, .base = 20},
                                .trees = {.density = 1, .spacing = 12}};
    const fw_view_desc sight = {.distance = 2400, .quality = FW_QUALITY_LOW};
    fw_world *world;
    fw_view *view;
    check(fw_world_create(&desc, &world, &error));
    check(fw_view_create(world, &sight, &view, &error));

    fw_spawn pose = fw_world_spawn(world);
    for (int count = 0; !WindowShouldClose() && (!picture || count <= 60); count++) {
        fw_camera camera = {.width = 1280, .height = 720, .near_plane = 1};
        pose.yaw += 60 * GetFrameTime() * (float)(IsKeyDown(KEY_RIGHT) - IsKeyDown(KEY_LEFT));
        fw_camera_look(&camera, pose.yaw, -8);
        const double metres =
            50 * GetFrameTime() * (float)(IsKeyDown(KEY_UP) - IsKeyDown(KEY_DOWN));
        const double x = pose.position.x += camera.forward.x * metres;
        const double z = pose.position.z += camera.forward.z * metres;
        camera.position = (fw_vec3){x, fmax(fw_world_height(world, x, z), 0) + 28, z};

        const fw_changes *changes;
        const fw_frame *frame;
        check(fw_view_update(view, &camera, GetFrameTime(), &changes, &error));
        apply(changes);
        check(fw_view_cull(view, &camera, NULL, &frame, &error));
        BeginDrawing();
        ClearBackground(sky);
        draw(frame, material);
        if (picture && count == 60)
            TakeScreenshot(picture);
        EndDrawing();
    }

    fw_view_destroy(view);
    fw_world_destroy(world);
    CloseWindow();
    return 0;
}
