#include "models.h"

#include <stdio.h>

static char logged[1024];

static void remember(void *user, const char *message)
{
    (void)user;
    (void)snprintf(logged, sizeof logged, "%s", message);
}

const char *model_warning(void)
{
    return logged;
}

fw_model_file *load_model(const char *path)
{
    logged[0] = '\0';
    fw_model_file *file;
    fw_error error;
    if (fw_model_file_load(path, &(fw_load_desc){.logger.warn = remember}, &file, &error) != FW_OK)
        FAIL("%s", error.message);
    return file;
}

void assert_model_refused(const char *path, fw_result expected, const char *cause)
{
    fw_model_file *file;
    fw_error error;
    assert_int_equal(fw_model_file_load(path, NULL, &file, &error), expected);
    assert_null(file);
    assert_contains(error.message, path);
    assert_contains(error.message, cause);
}

char *requote(char *text)
{
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return text;
}

void write_quarters(const char *path, uint32_t side)
{
    const uint8_t colours[4][4] = {
        {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 60}};
    uint8_t *rgba = test_malloc((size_t)4 * side * side);
    for (size_t i = 0; i < (size_t)side * side; i++)
        memcpy(rgba + 4 * i, colours[2 * (2 * (i / side) / side) + 2 * (i % side) / side], 4);
    assert_ok(fw_image_save(path, &(fw_image){rgba, side, side}, NULL));
    test_free(rgba);
}

int colour_at(const fw_model *m, double x, double y)
{
    for (const uint32_t *t = m->indices[0]; t < m->indices[0] + m->index_counts[0]; t += 3) {
        double weights[3], sum = 0, uv[2] = {0};
        for (int k = 0; k < 3; k++) {
            const float *a = m->vertices[t[(k + 1) % 3]].position;
            const float *b = m->vertices[t[(k + 2) % 3]].position;
            weights[k] = (a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x);
            sum += weights[k];
        }
        if (weights[0] * sum < 0 || weights[1] * sum < 0 || weights[2] * sum < 0)
            continue;
        for (int i = 0; i < 6; i++)
            uv[i % 2] += weights[i / 2] / sum * m->vertices[t[i / 2]].uv[i % 2];
        const size_t column = (size_t)((uv[0] - floor(uv[0])) * m->texture.width);
        const size_t row = (size_t)((uv[1] - floor(uv[1])) * m->texture.height);
        const uint8_t *texel = m->texture.rgba
                                   ? m->texture.rgba + 4 * (row * m->texture.width + column)
                                   : (const uint8_t *)"\xff\xff\xff\xff";
        int colour = 0;
        for (int c = 0; c < 3; c++)
            colour = colour << 8 | texel[c] * m->vertices[t[0]].color[c] / 255;
        return texel[3] < 128 ? -1 : colour;
    }
    return -1;
}

measures measure(const fw_model *m, int tier)
{
    measures result = {0};
    for (const uint32_t *t = m->indices[tier]; t < m->indices[tier] + m->index_counts[tier];
         t += 3) {
        const float *a = m->vertices[t[0]].position, *b = m->vertices[t[1]].position,
                    *c = m->vertices[t[2]].position;
        double squared = 0;
        for (int i = 0; i < 3; i++) {
            const int j = (i + 1) % 3, k = (i + 2) % 3;
            const double cross = (b[j] - a[j]) * (c[k] - a[k]) - (b[k] - a[k]) * (c[j] - a[j]);
            squared += cross * cross;
            result.volume += cross * a[i] / 6;
        }
        result.area += sqrt(squared) / 2;
        result.red_area += m->vertices[t[0]].color[1] == 0 ? sqrt(squared) / 2 : 0;
    }
    return result;
}
