/* Draco's decoder, whose own interface is C++, for C. Its memory comes from the C++ heap. */
#ifndef FWI_GLTF_DRACO_H
#define FWI_GLTF_DRACO_H

#include <farwood/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fwi_draco_mesh fwi_draco_mesh;

/* The mesh is for fwi_draco_destroy(). */
fw_result fwi_draco_decode(const uint8_t *bytes, size_t size, fwi_draco_mesh **out_mesh,
                           fw_error *error);
void fwi_draco_destroy(fwi_draco_mesh *mesh);

uint32_t fwi_draco_triangle_count(const fwi_draco_mesh *mesh);
uint32_t fwi_draco_point_count(const fwi_draco_mesh *mesh);

/* Writes three numbers a triangle. */
void fwi_draco_read_indices(const fwi_draco_mesh *mesh, float *out);

/* Writes `width` numbers a point. False if the mesh has no such attribute. */
bool fwi_draco_read_attribute(fwi_draco_mesh *mesh, uint32_t id, uint32_t width, bool normalized,
                              float *out);

#ifdef __cplusplus
}
#endif

#endif
