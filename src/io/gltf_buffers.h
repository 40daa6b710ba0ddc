/* The bytes behind a glTF file's URIs and buffer views. */
#ifndef FWI_GLTF_BUFFERS_H
#define FWI_GLTF_BUFFERS_H

#include "io/gltf_file.h"

/* Reads a data URI or a file. The caller frees the bytes. Leaves the glTF's own result alone. */
fw_result fwi_gltf_read_uri(const fwi_gltf *gltf, const char *uri, fwi_contents *out_contents,
                            fw_error *error);

/* The bytes are decompressed, and last as long as the file is open. */
bool fwi_gltf_read_view(fwi_gltf *gltf, fwi_gltf_object *view, fwi_gltf_bytes *out_bytes);

#endif
