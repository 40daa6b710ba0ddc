#include "viewer/outline.h"

#include "render/shader_program.h"

#include "outline.vert.glsl.h"

#include <math.h>
#include <string.h>

#define HAIR 1e-4f

static bool is_inside(const outline *o, const float at[3])
{
    for (const fw_shape_box *box = o->boxes; box < o->boxes + o->count; box++) {
        bool inside = true;
        for (int k = 0; k < 3; k++)
            inside &= at[k] > box->low[k] && at[k] < box->high[k];
        if (inside)
            return true;
    }
    return false;
}

/* Of the four quarters around a line, none, all or two beside each other are solid on no edge. */
static bool is_on_edge(const outline *o, const float point[3], int axis)
{
    bool solid[4];
    for (int n = 0; n < 4; n++) {
        float at[3];
        at[axis] = point[axis] + HAIR;
        at[(axis + 1) % 3] = point[(axis + 1) % 3] + (n & 1 ? HAIR : -HAIR);
        at[(axis + 2) % 3] = point[(axis + 2) % 3] + (n & 2 ? HAIR : -HAIR);
        solid[n] = is_inside(o, at);
    }
    return (solid[0] != solid[1] || solid[2] != solid[3]) &&
           (solid[0] != solid[2] || solid[1] != solid[3]);
}

/* The next place along the axis where a box starts or ends. */
static float next_cut(const outline *o, int axis, float after)
{
    float cut = INFINITY;
    for (const fw_shape_box *box = o->boxes; box < o->boxes + o->count; box++) {
        cut = box->low[axis] > after ? fminf(cut, box->low[axis]) : cut;
        cut = box->high[axis] > after ? fminf(cut, box->high[axis]) : cut;
    }
    return cut;
}

void outline_visit_edges(const outline *o, edge_visitor visit, void *user)
{
    for (uint32_t n = 0; n < 12 * o->count; n++) {
        const fw_shape_box *box = &o->boxes[n / 12];
        const int axis = (int)(n / 4 % 3), u = (axis + 1) % 3, v = (axis + 2) % 3;
        float from[3], to[3];
        to[axis] = box->low[axis];
        to[u] = n & 1 ? box->high[u] : box->low[u];
        to[v] = n & 2 ? box->high[v] : box->low[v];
        while (to[axis] < box->high[axis]) {
            memcpy(from, to, sizeof from);
            to[axis] = next_cut(o, axis, from[axis]);
            if (is_on_edge(o, from, axis))
                visit(user, from, to);
        }
    }
}

/* A light line with dark sides shows in a mine and on snow. */
bool outline_renderer_open(outline_renderer *r, fw_error *error)
{
    r->program = make_program("", outline_vert_glsl,
                              "in float v_across; out vec4 o_color;\n"
                              "void main() { o_color = vec4(vec3(mix(.92, .2, smoothstep(.3, .8, "
                              "abs(v_across)))), 1.); }\n",
                              error);
    glGenVertexArrays(1, &r->vertex_array);
    return r->program != 0;
}

void outline_renderer_close(outline_renderer *r)
{
    if (!r->vertex_array)
        return;
    glDeleteProgram(r->program);
    glDeleteVertexArrays(1, &r->vertex_array);
}

typedef struct edge_drawer {
    GLint ends;
    float corner[3]; /* of the block, from the eye */
} edge_drawer;

static void draw_edge(void *user, const float from[3], const float to[3])
{
    const edge_drawer *d = user;
    float ends[6];
    for (int k = 0; k < 3; k++) {
        ends[k] = d->corner[k] + from[k];
        ends[3 + k] = d->corner[k] + to[k];
    }
    glUniform3fv(d->ends, 2, ends);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

/* The outline shares the world's depth buffer. */
static void begin_drawing(const outline_renderer *r, const fw_camera *camera, bool reversed_depth)
{
    const fw_matrices m = fw_camera_matrices(camera, reversed_depth);
    glUseProgram(r->program);
    glBindVertexArray(r->vertex_array);
    glUniformMatrix4fv(glGetUniformLocation(r->program, "u_view"), 1, GL_FALSE, m.view);
    glUniformMatrix4fv(glGetUniformLocation(r->program, "u_projection"), 1, GL_FALSE, m.projection);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(reversed_depth ? GL_GREATER : GL_LESS);
    if (reversed_depth)
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
}

void outline_draw(const outline_renderer *r, const outline *o, const fw_camera *camera,
                  bool reversed_depth)
{
    if (o->count == 0)
        return;
    const fw_vec3 eye = camera->position;
    const double pixel = 2 * tan(camera->fov * M_PI / 360) / camera->height;
    begin_drawing(r, camera, reversed_depth);
    glUniform1f(glGetUniformLocation(r->program, "u_half_width"),
                (float)(pixel * fmax(1.5, camera->height / 500.0)));
    edge_drawer drawer = {
        glGetUniformLocation(r->program, "u_ends"),
        {(float)(o->place.x - eye.x), (float)(o->place.y - eye.y), (float)(o->place.z - eye.z)}};
    outline_visit_edges(o, draw_edge, &drawer);
    if (reversed_depth)
        glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    glDisable(GL_DEPTH_TEST);
}
