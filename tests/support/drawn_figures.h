/* For tests that draw figures: boxes to build them from, and ways to find them in a picture. */
#ifndef DRAWN_FIGURES_H
#define DRAWN_FIGURES_H

#include "support/drawing.h"

#include "render/person.h"

enum { BOX_VERTICES = 8, BOX_INDICES = 36 };

/* Writes box number `n` of a model. Its corners have no normals, so its faces are flat. */
static inline void write_box(uint32_t n, const float low[3], const float high[3],
                             fw_model_vertex *vertices, uint32_t *indices)
{
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (uint32_t corner = 0; corner < BOX_VERTICES; corner++) {
        fw_model_vertex *vertex = &vertices[n * BOX_VERTICES + corner];
        *vertex = (fw_model_vertex){.uv = {(float)(corner & 1), (float)(corner >> 1 & 1)},
                                    .color = {200, 200, 200, 255}};
        for (uint32_t k = 0; k < 3; k++)
            vertex->position[k] = corner >> k & 1 ? high[k] : low[k];
    }
    for (uint32_t i = 0; i < BOX_INDICES; i++)
        indices[n * BOX_INDICES + i] =
            n * BOX_VERTICES + faces[i / 6][(const uint8_t[]){0, 1, 2, 0, 2, 3}[i % 6]];
}

/* A static grey box that is 1 m wide and 2 m tall. Its arrays last until the next call. */
static inline fw_figure pillar(void)
{
    static fw_model_vertex vertices[BOX_VERTICES];
    static uint32_t indices[BOX_INDICES];
    write_box(0, (const float[]){-0.5f, 0, -0.5f}, (const float[]){0.5f, 2, 0.5f}, vertices,
              indices);
    return (fw_figure){.model = {vertices, BOX_VERTICES, {indices}, .index_counts = {BOX_INDICES}}};
}

static inline fw_gl_figure add_figure(const pipeline *s, fw_figure figure)
{
    fw_gl_figure added;
    fw_error error;
    if (fw_gl_add_figure(s->gl, &figure, &added, &error) != FW_OK)
        FAIL("%s", error.message);
    return added;
}

/* Adds the built-in person to the renderer, and has it draw one who walks in front of `camera`. */
static inline void show_person(pipeline *s, const fw_camera *camera, fw_gl_instance *out)
{
    fw_figure_file *person = person_load(NULL);
    assert_non_null(person);
    const fw_vec3 eye = camera->position, ahead = camera->forward;
    *out = (fw_gl_instance){add_figure(s, person->figure),
                            {eye.x + 4 * ahead.x, eye.y + 4 * ahead.y - 1, eye.z + 4 * ahead.z},
                            .pose.blends[0] = {.animation = 1, .weight = 1, .seconds = 0.2}};
    fw_figure_file_destroy(person);
    s->draw.instances = out;
    s->draw.instance_count = 1;
}

static inline void take_with(pipeline *s, const fw_camera *camera, const fw_gl_instance *instances,
                             uint32_t count, picture *out)
{
    s->draw.instances = instances;
    s->draw.instance_count = count;
    take(s, camera, out);
    s->draw.instances = NULL;
    s->draw.instance_count = 0;
}

/* The pixel of the last frame's picture that shows a place. */
static inline const uint8_t *pixel_at(const pipeline *s, const picture *p, fw_vec3 place)
{
    const fw_camera *camera = &s->frame->camera;
    const fw_matrices m = fw_camera_matrices(camera, false);
    double seen[3];
    for (int k = 0; k < 3; k++)
        seen[k] = m.view[k] * (place.x - camera->position.x) +
                  m.view[4 + k] * (place.y - camera->position.y) +
                  m.view[8 + k] * (place.z - camera->position.z);
    const double x = (1 - m.projection[0] * seen[0] / seen[2]) * WIDTH / 2,
                 y = (1 + m.projection[5] * seen[1] / seen[2]) * HEIGHT / 2;
    assert_true(seen[2] < 0 && x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT);
    return &p->rgba[((size_t)y * WIDTH + (size_t)x) * 4];
}

static inline int open_es_context(void **state)
{
    static headless context;
    fw_error error;
    *state = &context;
    if (!headless_open_es(&context, &error))
        FAIL("%s", error.message);
    return 0;
}

#endif
