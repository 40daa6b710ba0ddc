#include "glb.h"

#include "common/files.h"
#include "common/report.h"

#include <png.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* glTF takes these numbers from OpenGL. */
enum { UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT = 5126 };
enum { NO_TARGET = 0, ARRAY_BUFFER = 34962, ELEMENT_ARRAY_BUFFER = 34963 };
enum { NEAREST = 9728, LINEAR = 9729, LINEAR_MIPMAP_LINEAR = 9987 };

void byte_list_add(byte_list *list, const void *bytes, size_t size)
{
    if (!list->failed && list->size + size > list->capacity) {
        const size_t capacity = 2 * (list->size + size);
        uint8_t *grown = realloc(list->data, capacity);
        list->failed = !grown;
        list->data = grown ? grown : list->data;
        list->capacity = capacity;
    }
    if (list->failed || !size)
        return;
    memcpy(list->data + list->size, bytes, size);
    list->size += size;
}

/* The format allows no empty list, so each is made when it is first needed. */
static cJSON *list_in(cJSON *parent, const char *name)
{
    cJSON *list = cJSON_GetObjectItem(parent, name);
    return list ? list : cJSON_AddArrayToObject(parent, name);
}

static cJSON *append(cJSON *parent, const char *name)
{
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(list_in(parent, name), item);
    return item;
}

static int last_of(const glb *g, const char *name)
{
    return cJSON_GetArraySize(cJSON_GetObjectItem(g->document, name)) - 1;
}

void glb_open(glb *g)
{
    *g = (glb){.document = cJSON_CreateObject()};
    cJSON *asset = cJSON_AddObjectToObject(g->document, "asset");
    cJSON_AddStringToObject(asset, "version", "2.0");
    cJSON_AddStringToObject(asset, "generator", "Farwood " FW_VERSION);
}

void glb_close(glb *g)
{
    cJSON_Delete(g->document);
    free(g->buffer.data);
}

static void pad(byte_list *list, char with)
{
    byte_list_add(list, (char[]){with, with, with}, (0 - list->size) % 4);
}

/* Adds a buffer view of everything that was added to the buffer since `start`. */
static int add_view(glb *g, size_t start, int target)
{
    cJSON *view = append(g->document, "bufferViews");
    cJSON_AddNumberToObject(view, "buffer", 0);
    cJSON_AddNumberToObject(view, "byteOffset", (double)start);
    cJSON_AddNumberToObject(view, "byteLength", (double)(g->buffer.size - start));
    if (target)
        cJSON_AddNumberToObject(view, "target", target);
    pad(&g->buffer, 0);
    return last_of(g, "bufferViews");
}

/* Adds an accessor for the same bytes, and puts its index into `owner` under `key`. */
static cJSON *add_accessor(glb *g, size_t start, size_t count, int component, const char *type,
                           cJSON *owner, const char *key)
{
    const int view =
        add_view(g, start, component == UNSIGNED_INT ? ELEMENT_ARRAY_BUFFER : ARRAY_BUFFER);
    cJSON *accessor = append(g->document, "accessors");
    cJSON_AddNumberToObject(accessor, "bufferView", view);
    cJSON_AddNumberToObject(accessor, "componentType", component);
    cJSON_AddNumberToObject(accessor, "count", (double)count);
    cJSON_AddStringToObject(accessor, "type", type);
    cJSON_AddNumberToObject(owner, key, last_of(g, "accessors"));
    return accessor;
}

#define EACH_VERTEX(shape)                                                                         \
    for (const fw_model_vertex *v = (shape)->vertices;                                             \
         v < (shape)->vertices + (shape)->vertex_count; v++)

static void add_positions(glb *g, const glb_shape *s, cJSON *attributes)
{
    const size_t start = g->buffer.size;
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    EACH_VERTEX(s)
    {
        byte_list_add(&g->buffer, v->position, sizeof v->position);
        for (int k = 0; k < 3; k++) {
            low[k] = fmin(low[k], v->position[k]);
            high[k] = fmax(high[k], v->position[k]);
        }
    }
    cJSON *accessor =
        add_accessor(g, start, s->vertex_count, FLOAT, "VEC3", attributes, "POSITION");
    report_numbers(accessor, "min", low, 3);
    report_numbers(accessor, "max", high, 3);
}

static float length_of(const float v[3])
{
    return sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

static void add_normals(glb *g, const glb_shape *s, cJSON *attributes)
{
    const size_t start = g->buffer.size;
    EACH_VERTEX(s)
    {
        const float length = length_of(v->normal);
        float unit[3] = {0, 1, 0};
        for (int k = 0; length > 0 && k < 3; k++)
            unit[k] = v->normal[k] / length;
        byte_list_add(&g->buffer, unit, sizeof unit);
    }
    add_accessor(g, start, s->vertex_count, FLOAT, "VEC3", attributes, "NORMAL");
}

/* glTF's vertex colours are linear, which needs more than eight bits. */
static void add_colors(glb *g, const glb_shape *s, cJSON *attributes)
{
    uint16_t linear[256];
    for (int n = 0; n < 256; n++) {
        const double c = n / 255.0;
        linear[n] =
            (uint16_t)lround(65535 * (c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4)));
    }
    const size_t start = g->buffer.size;
    EACH_VERTEX(s)
    {
        const uint16_t color[4] = {linear[v->color[0]], linear[v->color[1]], linear[v->color[2]],
                                   s->translucent ? (uint16_t)(257 * v->color[3]) : UINT16_MAX};
        byte_list_add(&g->buffer, color, sizeof color);
    }
    cJSON_AddTrueToObject(
        add_accessor(g, start, s->vertex_count, UNSIGNED_SHORT, "VEC4", attributes, "COLOR_0"),
        "normalized");
}

static void add_uvs(glb *g, const glb_shape *s, cJSON *attributes)
{
    const size_t start = g->buffer.size;
    EACH_VERTEX(s)
    {
        byte_list_add(&g->buffer, v->uv, sizeof v->uv);
    }
    add_accessor(g, start, s->vertex_count, FLOAT, "VEC2", attributes, "TEXCOORD_0");
}

static int add_texture(glb *g, const glb_shape *s)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = s->texture.width,
                     .height = s->texture.height,
                     .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = 5 * (size_t)png.width * png.height + 4096;
    void *bytes = malloc(size);
    const size_t start = g->buffer.size;
    g->buffer.failed |=
        !bytes || !png_image_write_to_memory(&png, bytes, &size, 0, s->texture.rgba, 0, NULL);
    if (!g->buffer.failed)
        byte_list_add(&g->buffer, bytes, size);
    free(bytes);

    const int view = add_view(g, start, NO_TARGET);
    cJSON *image = append(g->document, "images"), *sampler = append(g->document, "samplers"),
          *texture = append(g->document, "textures");
    const int number = last_of(g, "textures");
    cJSON_AddNumberToObject(image, "bufferView", view);
    cJSON_AddStringToObject(image, "mimeType", "image/png");
    cJSON_AddNumberToObject(sampler, "magFilter", s->sharp ? NEAREST : LINEAR);
    cJSON_AddNumberToObject(sampler, "minFilter", LINEAR_MIPMAP_LINEAR);
    cJSON_AddNumberToObject(texture, "source", number);
    cJSON_AddNumberToObject(texture, "sampler", number);
    return number;
}

static int add_material(glb *g, const glb_shape *s)
{
    cJSON *material = append(g->document, "materials");
    cJSON *surface = cJSON_AddObjectToObject(material, "pbrMetallicRoughness");
    cJSON_AddNumberToObject(surface, "metallicFactor", 0);
    cJSON_AddNumberToObject(surface, "roughnessFactor", s->translucent ? 0.2 : 1);
    if (s->texture.rgba)
        cJSON_AddNumberToObject(cJSON_AddObjectToObject(surface, "baseColorTexture"), "index",
                                add_texture(g, s));
    if (s->translucent || s->cut_out)
        cJSON_AddStringToObject(material, "alphaMode", s->translucent ? "BLEND" : "MASK");
    cJSON_AddBoolToObject(material, "doubleSided", s->two_sided);
    return last_of(g, "materials");
}

int glb_add_mesh(glb *g, const char *name)
{
    cJSON_AddStringToObject(append(g->document, "meshes"), "name", name);
    return last_of(g, "meshes");
}

void glb_add_shape(glb *g, const glb_shape *s)
{
    cJSON *mesh = cJSON_GetArrayItem(list_in(g->document, "meshes"), last_of(g, "meshes"));
    cJSON *primitive = append(mesh, "primitives");
    cJSON *attributes = cJSON_AddObjectToObject(primitive, "attributes");
    add_positions(g, s, attributes);
    if (length_of(s->vertices->normal) > 0)
        add_normals(g, s, attributes);
    add_colors(g, s, attributes);
    if (s->texture.rgba)
        add_uvs(g, s, attributes);
    const size_t start = g->buffer.size;
    byte_list_add(&g->buffer, s->indices, s->index_count * sizeof *s->indices);
    add_accessor(g, start, s->index_count, UNSIGNED_INT, "SCALAR", primitive, "indices");
    cJSON_AddNumberToObject(primitive, "material", add_material(g, s));
}

void glb_place(glb *g, int mesh, const char *name, fw_vec3 position, double yaw, double scale)
{
    const double half = -yaw * M_PI / 360; /* a yaw turns clockwise, seen from above */
    cJSON *node = append(g->document, "nodes");
    cJSON_AddStringToObject(node, "name", name);
    cJSON_AddNumberToObject(node, "mesh", mesh);
    if (position.x != 0 || position.y != 0 || position.z != 0)
        report_vector(node, "translation", position);
    if (yaw != 0)
        report_numbers(node, "rotation", (double[]){0, sin(half), 0, cos(half)}, 4);
    if (scale != 1)
        report_vector(node, "scale", (fw_vec3){scale, scale, scale});
}

static void write_part(atomic_file *file, const uint32_t *header, size_t words,
                       const byte_list *body)
{
    file->failed |= fwrite(header, sizeof *header, words, file->file) != words ||
                    fwrite(body->data, 1, body->size, file->file) != body->size;
}

bool glb_write(glb *g, atomic_file *file, fw_error *error)
{
    enum { MAGIC = 0x46546c67, JSON_CHUNK = 0x4e4f534a, BINARY_CHUNK = 0x4e4942, HEADERS = 28 };
    cJSON *nodes = list_in(append(g->document, "scenes"), "nodes");
    for (int n = 0, last = last_of(g, "nodes"); n <= last; n++)
        cJSON_AddItemToArray(nodes, cJSON_CreateNumber(n));
    cJSON_AddNumberToObject(g->document, "scene", 0);
    cJSON_AddNumberToObject(append(g->document, "buffers"), "byteLength", (double)g->buffer.size);

    char *text = cJSON_PrintUnformatted(g->document);
    byte_list json = {.failed = !text};
    byte_list_add(&json, text, text ? strlen(text) : 0);
    pad(&json, ' ');
    cJSON_free(text);
    const uint64_t size = (uint64_t)HEADERS + json.size + g->buffer.size;
    const bool ok =
        (!(json.failed || g->buffer.failed) || REFUSE(error, "out of memory for the scene")) &&
        (size <= UINT32_MAX || REFUSE(error, "the scene exceeds the 4 GB of a .glb"));
    if (ok) {
        write_part(file, (uint32_t[]){MAGIC, 2, (uint32_t)size, (uint32_t)json.size, JSON_CHUNK}, 5,
                   &json);
        write_part(file, (uint32_t[]){(uint32_t)g->buffer.size, BINARY_CHUNK}, 2, &g->buffer);
    }
    free(json.data);
    return ok;
}
