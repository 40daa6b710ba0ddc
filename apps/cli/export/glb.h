/* Builds a binary glTF 2.0 file: a JSON document, and one buffer that its accessors point into. */
#ifndef GLB_H
#define GLB_H

#include "common/errors.h"
#include "common/files.h"

#include <farwood/model.h>

#include <cJSON.h>

/* A list that only grows. Start from {0}, and free `data`. */
typedef struct byte_list {
    uint8_t *data;
    size_t size, capacity;
    bool failed; /* out of memory; nothing more is added */
} byte_list;

void byte_list_add(byte_list *list, const void *bytes, size_t size);

typedef struct glb {
    cJSON *document;
    byte_list buffer;
} glb;

/* Triangles with one material. Colours are sRGB, as the library gives them. */
typedef struct glb_shape {
    const fw_model_vertex *vertices; /* if every normal is zero, the shape is shaded flat */
    const uint32_t *indices;
    size_t vertex_count, index_count;
    fw_image texture;
    bool sharp; /* its texels show as squares */
    bool cut_out, translucent, two_sided;
} glb_shape;

void glb_open(glb *g);
void glb_close(glb *g);

/* Starts a mesh, and returns its number. It must get at least one shape. */
int glb_add_mesh(glb *g, const char *name);
void glb_add_shape(glb *g, const glb_shape *shape);

/* Puts a mesh in the scene, turned by `yaw` degrees as a tree is. */
void glb_place(glb *g, int mesh, const char *name, fw_vec3 position, double yaw, double scale);

bool glb_write(glb *g, atomic_file *file, fw_error *error);

#endif
