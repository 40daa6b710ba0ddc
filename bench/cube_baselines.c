#include "cube_baselines.h"

#include "cube_map.h"
#include "timings.h"

#include "render/shader_program.h"

#include "atmosphere.glsl.h"
#include "block.frag.glsl.h"
#include "cube.vert.glsl.h"

#include <stdio.h>

/* Crosses use the program of cut-out blocks. */
enum { PROGRAMS = FW_LOOK_TRANSLUCENT + 1 };

struct cubes {
    cube_map map;
    GLuint programs[PROGRAMS], tiles;
    const cube_part **visible;
};

typedef struct pass {
    const cubes *cubes;
    lens lens;
    fw_vec3 eye;
    uint32_t visible_count;
    fw_gl_stats *stats;

    fw_block_look look;
    GLint u_offset, u_cube;
} pass;

static GLuint make_tiles(const fw_atlas *atlas, fw_quality quality)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, (GLint)atlas->level_count - 1);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER,
                    quality == FW_QUALITY_LOW ? GL_NEAREST_MIPMAP_NEAREST
                                              : GL_LINEAR_MIPMAP_LINEAR);
    const GLint cells = (GLint)atlas->cell_count, per_row = (GLint)(atlas->side / atlas->cell_size);
    for (GLint level = 0; level < (GLint)atlas->level_count; level++) {
        const GLint size = (GLint)atlas->cell_size >> level, side = size * per_row;
        glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_RGBA8, size, size, cells, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, NULL);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, side);
        for (GLint cell = 0; cell < cells; cell++)
            glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, 0, 0, cell, size, size, 1, GL_RGBA,
                            GL_UNSIGNED_BYTE,
                            &atlas->levels[level][(size_t)(cell / per_row * side + cell % per_row) *
                                                  4 * (size_t)size]);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    }
    return texture;
}

static bool make_programs(cubes *c, fw_error *error)
{
    static const char *const kinds[CUBES_KINDS] = {"NAIVE", "INSTANCED", "STATIC"};
    static const char *const looks[PROGRAMS] = {"OPAQUE", "CUT_OUT", "TRANSLUCENT"};
    for (int look = 0; look < PROGRAMS; look++) {
        char prelude[sizeof atmosphere_glsl + 128];
        (void)snprintf(prelude, sizeof prelude, "#define TEXTURED\n#define %s\n#define %s\n%s",
                       kinds[c->map.kind], looks[look], atmosphere_glsl);
        c->programs[look] = make_program(prelude, cube_vert_glsl, block_frag_glsl, error);
        if (!c->programs[look])
            return false;
    }
    return true;
}

cubes *cubes_create(cubes_kind kind, const cubes_plot *plot, fw_quality quality, fw_error *error)
{
    cubes *c = must_allocate(sizeof *c);
    cube_map_open(&c->map, kind, plot);
    if (!make_programs(c, error)) {
        cubes_destroy(c);
        return NULL;
    }
    c->tiles = make_tiles(fw_world_registry(plot->world)->atlas, quality);
    return c;
}

bool cubes_build(cubes *c, const cubes_reach *reach, bool *out_done, fw_error *error)
{
    const bool built = cube_map_build(&c->map, reach, out_done, error);
    free(c->visible);
    c->visible = must_allocate((c->map.part_count + 1) * sizeof(const cube_part *));
    return built;
}

void cubes_destroy(cubes *c)
{
    if (!c)
        return;
    for (int look = 0; look < PROGRAMS; look++)
        glDeleteProgram(c->programs[look]);
    glDeleteTextures(1, &c->tiles);
    cube_map_destroy(&c->map);
    free(c->visible);
    free(c);
}

/* 0 instances makes a plain draw. */
static void draw_quads(const pass *p, uint32_t first, uint32_t count, uint32_t instances)
{
    const void *offset = buffer_offset(first * sizeof(uint32_t[6]));
    if (instances)
        glDrawElementsInstanced(GL_TRIANGLES, 6 * (GLsizei)count, GL_UNSIGNED_INT, offset,
                                (GLsizei)instances);
    else
        glDrawElements(GL_TRIANGLES, 6 * (GLsizei)count, GL_UNSIGNED_INT, offset);
    p->stats->draws++;
    p->stats->triangles += (uint64_t)2 * count * (instances ? instances : 1);
}

static void draw_unit(const pass *p, uint32_t instances)
{
    const bool cross = p->look == FW_LOOK_CROSS;
    draw_quads(p, cross ? FW_FACE_CROSS_A : 0, cross ? 2 : 6, instances);
}

static void draw_each_cube(pass *p, const cube_part *part, uint32_t first, uint32_t count)
{
    for (const cube *c = part->cubes + first; c < part->cubes + first + count; c++) {
        vec3 box[2] = {{(float)(part->origin.x + (int32_t)(c->place & 63)),
                        (float)(part->origin.y + (int32_t)(c->place >> 12 & 16383)),
                        (float)(part->origin.z + (int32_t)(c->place >> 6 & 63))}};
        glm_vec3_adds(box[0], 1, box[1]);
        if (lens_culls(&p->lens, box))
            continue;
        glUniform4ui(p->u_cube, c->place, c->layers[0], c->layers[1], c->layers[2]);
        draw_unit(p, 0);
    }
}

static void draw_part(pass *p, const cube_part *part)
{
    const uint32_t first = part->starts[p->look], count = part->starts[p->look + 1] - first;
    if (count == 0)
        return;
    glUniform3f(p->u_offset, (float)(part->origin.x - p->eye.x), (float)(part->origin.y - p->eye.y),
                (float)(part->origin.z - p->eye.z));
    if (p->cubes->map.kind == CUBES_NAIVE) {
        draw_each_cube(p, part, first, count);
    } else if (p->cubes->map.kind == CUBES_INSTANCED) {
        glBindVertexArray(part->arrays[p->look]);
        draw_unit(p, count);
    } else {
        glBindVertexArray(part->arrays[0]);
        draw_quads(p, first, count, 0);
    }
}

static void draw_pass(pass *p, fw_block_look look)
{
    const cubes *c = p->cubes;
    const bool cross = look == FW_LOOK_CROSS, translucent = look == FW_LOOK_TRANSLUCENT;
    const GLuint program = c->programs[cross ? FW_LOOK_CUT_OUT : look];
    use_program(program, &p->lens);
    p->look = look;
    p->u_offset = glGetUniformLocation(program, "u_offset");
    p->u_cube = glGetUniformLocation(program, "cube");
    glBindVertexArray(c->map.unit_array);
    glBindTexture(GL_TEXTURE_2D_ARRAY, c->tiles);
    glEnable(GL_CLIP_DISTANCE0);
    if (!cross)
        glEnable(GL_CULL_FACE);
    if (translucent)
        glEnable(GL_BLEND);
    for (uint32_t i = 0; i < p->visible_count; i++)
        draw_part(p, c->visible[translucent ? p->visible_count - 1 - i : i]);
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glDisable(GL_CLIP_DISTANCE0);
}

bool cubes_draw(void *baseline, const pipeline *s, const fw_frame *backdrop, fw_gl_stats *out_stats,
                fw_error *error)
{
    const cubes *c = baseline;
    *out_stats = (fw_gl_stats){.buffer_bytes = c->map.bytes};
    pass p = {c, lens_of(backdrop, &s->draw), backdrop->camera.position, .stats = out_stats};
    p.visible_count = cube_map_cull(&c->map, &p.lens, c->visible);
    glEnable(GL_DEPTH_TEST);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    draw_pass(&p, FW_LOOK_OPAQUE);
    draw_pass(&p, FW_LOOK_CUT_OUT);
    draw_pass(&p, FW_LOOK_CROSS);
    if (!draw_backdrop(s, backdrop, out_stats, error))
        return false;
    draw_pass(&p, FW_LOOK_TRANSLUCENT);
    return true;
}

const cube_renderers cube_baselines = {cubes_create, cubes_build, cubes_draw, cubes_destroy};
