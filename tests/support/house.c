#include "support/house.h"

void make_quad(model_maker *m, fw_vec3 a, fw_vec3 b, fw_vec3 c, fw_vec3 d)
{
    static const uint32_t order[] = {0, 1, 2, 0, 2, 3};
    const fw_vec3 corners[] = {a, b, c, d};
    m->model.vertices = m->vertices;
    m->model.indices[0] = m->indices;
    for (int n = 0; n < 6; n++)
        m->indices[m->model.index_counts[0]++] = m->model.vertex_count + order[n];
    for (int n = 0; n < 4; n++)
        m->vertices[m->model.vertex_count++] =
            (fw_model_vertex){{(float)corners[n].x, (float)corners[n].y, (float)corners[n].z},
                              .color = {200, 180, 150, 255}};
}

void make_wedge(model_maker *m, fw_vec3 low, fw_vec3 high, double west_top)
{
    fw_vec3 c[8];
    for (int n = 0; n < 8; n++)
        c[n] = (fw_vec3){n & 1 ? high.x : low.x,
                         !(n & 2) ? low.y
                         : n & 1  ? high.y
                                  : west_top,
                         n & 4 ? high.z : low.z};
    make_quad(m, c[2], c[6], c[7], c[3]);
    make_quad(m, c[0], c[1], c[5], c[4]);
    make_quad(m, c[0], c[4], c[6], c[2]);
    make_quad(m, c[1], c[3], c[7], c[5]);
    make_quad(m, c[0], c[2], c[3], c[1]);
    make_quad(m, c[4], c[5], c[7], c[6]);
}

void make_box(model_maker *m, fw_vec3 low, fw_vec3 high)
{
    make_wedge(m, low, high, high.y);
}

const fw_model *house_model(void)
{
    static const fw_vec3 parts[][2] = {
        {{-4, 0, -4}, {4, 0.2, 4}},        {{-4.2, 2.8, -4.2}, {4.2, 3, 4.2}},
        {{-4.2, 0, -4.2}, {-4, 2.8, 4.2}}, {{4, 0, -4.2}, {4.2, 2.8, 4.2}},
        {{-4, 0, -4.2}, {4, 2.8, -4}},     {{-4, 0, 4}, {-0.5, 2.8, 4.2}},
        {{0.5, 0, 4}, {4, 2.8, 4.2}},      {{-0.5, 2.2, 4}, {0.5, 2.8, 4.2}}};
    static model_maker m;
    if (m.model.vertices)
        return &m.model;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        make_box(&m, parts[i][0], parts[i][1]);
    for (int n = 0; n < 15; n++)
        make_box(&m, (fw_vec3){-4 + 0.25 * n, 0.2 * n, -5.4}, (fw_vec3){4, 0.2 * (n + 1), -4.2});
    make_wedge(&m, (fw_vec3){1, 0, 4.2}, (fw_vec3){7, 3, 5.4}, 0);
    return &m.model;
}
