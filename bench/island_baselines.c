#include "island_baselines.h"

#include "baseline_gl.h"
#include "timings.h"

#include "mesh/ground/tile.h"
#include "mesh/model_mesh.h"
#include "render/shader_program.h"
#include "world/flora/trees.h"

#include "atmosphere.glsl.h"
#include "solid.frag.glsl.h"

static const char vertex_source[] =
    "layout(location = 0) in vec3 a_position;\n"
    "layout(location = 1) in vec4 a_normal;\n"
    "layout(location = 2) in vec4 a_color;\n"
    "uniform mat4 u_model;\n"
    "uniform float u_brightness;\n"
    "out vec3 v_color;\n"
    "void main() {\n"
    "    vec3 position = (u_model * vec4(a_position, 1.0)).xyz;\n"
    "    gl_Position = u_view_projection * vec4(position, 1.0);\n"
    "    vec3 normal = normalize(mat3(u_model) * (a_normal.xyz * 2.0 - 1.0));\n"
    "    vec4 scattering = fog(position);\n"
    "    vec3 lit = to_linear(a_color.rgb * u_brightness) * light_from(LIGHT, normal);\n"
    "    v_color = tone_map(lit * scattering.a + scattering.rgb);\n"
    "}\n";

typedef struct object {
    mat4 model;
    vec3 box[2];
    float brightness;
    uint32_t first_index, index_count;
} object;

struct island_baseline {
    baseline_kind kind;
    const fw_world *world;
    fw_mesh *plants[FW_MAX_SPECIES];
    object plant_objects[FW_MAX_SPECIES];
    fwi_buffer vertices, indices, objects;
    uint32_t vertex_count, index_count, object_count;
    GLuint program, vertex_array, buffers[2];
};

static object *add_object(island_baseline *b)
{
    object *added = must_grow(&b->objects, b->object_count++ * sizeof *added, sizeof *added);
    *added = (object){GLM_MAT4_IDENTITY_INIT, .brightness = 1, .first_index = b->index_count};
    glm_aabb_invalidate(added->box);
    return added;
}

/* Appends the mesh's first `index_count` indices, and the vertices that they use, to `to`. */
static void bake(island_baseline *b, object *to, const fw_mesh *mesh, uint32_t index_count,
                 mat4 model, float brightness)
{
    uint32_t *indices =
        must_grow(&b->indices, b->index_count * sizeof *indices, index_count * sizeof *indices);
    uint32_t used = 0;
    for (uint32_t i = 0; i < index_count; i++) {
        indices[i] = b->vertex_count + mesh->indices[i];
        used = mesh->indices[i] >= used ? mesh->indices[i] + 1u : used;
    }
    fwi_vertex *vertex =
        must_grow(&b->vertices, b->vertex_count * sizeof *vertex, used * sizeof *vertex);
    for (uint32_t i = 0; i < used; i++, vertex++) {
        *vertex = mesh->vertices[i];
        vec3 normal;
        for (int k = 0; k < 3; k++) {
            normal[k] = (float)vertex->normal[k] - 127.5f;
            vertex->color[k] = (uint8_t)glm_min((float)vertex->color[k] * brightness + 0.5f, 255);
        }
        glm_mat4_mulv3(model, vertex->position, 1, vertex->position);
        glm_mat4_mulv3(model, normal, 0, normal);
        fwi_pack_normal((fw_vec3){normal[0], normal[1], normal[2]}, vertex->normal);
        glm_vec3_minv(to->box[0], vertex->position, to->box[0]);
        glm_vec3_maxv(to->box[1], vertex->position, to->box[1]);
    }
    b->vertex_count += used;
    b->index_count += index_count;
    to->index_count += index_count;
}

static object *last_object(const island_baseline *b)
{
    return (object *)b->objects.data + b->object_count - 1;
}

static bool add_tree(void *user, const fwi_tree *found)
{
    island_baseline *b = user;
    const fw_tree *tree = &found->tree;
    const fw_mesh *mesh = b->plants[found->species];
    object placed = b->plant_objects[found->species];
    glm_translate_make(placed.model, (vec3){(float)tree->position.x, (float)tree->position.y,
                                            (float)tree->position.z});
    glm_rotate_y(placed.model, -glm_rad((float)tree->yaw), placed.model);
    glm_scale_uni(placed.model, (float)tree->height);
    placed.brightness = found->brightness;
    if (b->kind == BASELINE_CHUNKED)
        bake(b, last_object(b), mesh, mesh->info.index_count, placed.model, placed.brightness);
    else
        *add_object(b) = placed;
    return true;
}

/* One finest tile, without its skirts: a single level of detail needs none. */
static bool add_ground(island_baseline *b, int64_t x, int64_t z)
{
    fwi_tile *tile;
    fw_mesh *mesh;
    if (fwi_tile_build(b->world, (fwi_tile_key){x, z, 0}, 0, NULL, &tile, &mesh) == FW_OK) {
        mat4 model;
        glm_translate_make(model, (vec3){(float)x * mesh->size_x, 0, (float)z * mesh->size_z});
        bake(b, last_object(b), mesh, tile->index_count[0], model, 1);
    }
    free(tile);
    free(mesh);
    return mesh != NULL;
}

static bool build(island_baseline *b)
{
    const fw_world *world = b->world;
    for (uint32_t species = 0; species < world->flora->species_count; species++) {
        const fwi_model *model = world->flora->models[world->flora->species[species].model];
        fw_mesh *mesh = b->plants[species] = fwi_model_mesh(&(fw_allocator){0}, &model->shown, 0);
        if (!mesh)
            return false;
        b->plant_objects[species].first_index = b->index_count;
        bake(b, &b->plant_objects[species], mesh, mesh->info.index_count, GLM_MAT4_IDENTITY, 1);
    }

    const double size = FWI_TILE_CELLS * world->cell_x;
    const int64_t half = (int64_t)ceil(world->bounds.x1 / size);
    for (int64_t z = -half; z < half; z++) {
        for (int64_t x = -half; x < half; x++) {
            if (b->kind == BASELINE_CHUNKED || b->object_count == 0)
                add_object(b);
            if (!add_ground(b, x, z))
                return false;
            const fw_region chunk = {(double)x * size, (double)z * size, (double)(x + 1) * size,
                                     (double)(z + 1) * size};
            if (b->kind == BASELINE_CHUNKED &&
                fwi_trees_visit(world, 0, chunk, add_tree, b) == FWI_VISIT_FAILED)
                return false;
        }
    }
    return b->kind != BASELINE_NAIVE ||
           fwi_trees_visit(world, 0, world->bounds, add_tree, b) != FWI_VISIT_FAILED;
}

island_baseline *island_baseline_create(baseline_kind kind, const fw_world *world, fw_error *error)
{
    island_baseline *b = must_allocate(sizeof *b);
    b->kind = kind;
    b->world = world;
    b->program = make_program(atmosphere_glsl, vertex_source, solid_frag_glsl, error);
    if (!b->program || !(build(b) || REFUSE(error, "out of memory for the baseline"))) {
        island_baseline_destroy(b);
        return NULL;
    }
    glGenVertexArrays(1, &b->vertex_array);
    glGenBuffers(2, b->buffers);
    glBindVertexArray(b->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, b->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(b->vertex_count * sizeof(fwi_vertex)),
                 b->vertices.data, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, b->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(b->index_count * sizeof(uint32_t)),
                 b->indices.data, GL_STATIC_DRAW);
    const GLsizei stride = sizeof(fwi_vertex);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride, NULL);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride,
                          buffer_offset(offsetof(fwi_vertex, normal)));
    glVertexAttribPointer(2, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride,
                          buffer_offset(offsetof(fwi_vertex, color)));
    for (GLuint k = 0; k < 3; k++)
        glEnableVertexAttribArray(k);
    return b;
}

void island_baseline_destroy(island_baseline *b)
{
    if (!b)
        return;
    glDeleteProgram(b->program);
    glDeleteVertexArrays(1, &b->vertex_array);
    glDeleteBuffers(2, b->buffers);
    for (int species = 0; species < FW_MAX_SPECIES; species++)
        free(b->plants[species]);
    free(b->vertices.data);
    free(b->indices.data);
    free(b->objects.data);
    free(b);
}

bool island_baseline_draw(void *self, const pipeline *s, const fw_frame *backdrop,
                          fw_gl_stats *out_stats, fw_error *error)
{
    const island_baseline *b = self;
    lens l = lens_of(backdrop, &s->draw);
    use_program(b->program, &l);
    const GLint u_model = glGetUniformLocation(b->program, "u_model");
    const GLint u_brightness = glGetUniformLocation(b->program, "u_brightness");
    glBindVertexArray(b->vertex_array);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);

    fw_gl_stats stats = {.buffer_bytes = b->vertex_count * sizeof(fwi_vertex) +
                                         b->index_count * sizeof(uint32_t)};
    for (object *o = b->objects.data; o <= last_object(b); o++) {
        if (b->kind == BASELINE_CHUNKED && lens_culls(&l, o->box))
            continue;
        if (b->kind == BASELINE_NAIVE || stats.draws == 0) { /* chunks share one matrix */
            mat4 matrix;
            glm_mat4_copy(o->model, matrix);
            glm_vec3_sub(matrix[3], l.eye, matrix[3]);
            glUniformMatrix4fv(u_model, 1, GL_FALSE, matrix[0]);
            glUniform1f(u_brightness, o->brightness);
        }
        glDrawElements(GL_TRIANGLES, (GLsizei)o->index_count, GL_UNSIGNED_INT,
                       buffer_offset(o->first_index * sizeof(uint32_t)));
        stats.draws++;
        stats.triangles += o->index_count / 3;
    }
    *out_stats = stats;
    return draw_backdrop(s, backdrop, out_stats, error);
}
