/* The numbers of a glTF file's accessors, whichever way they are stored. */
#ifndef FWI_GLTF_ACCESSORS_H
#define FWI_GLTF_ACCESSORS_H

#include "io/model/gltf/gltf_file.h"

namespace fwi_gltf
{

/* Indices are floats too: every one within the limit on elements is exact. */
struct array {
    const float *values;
    uint32_t count; /* of elements */
    uint32_t width; /* numbers in an element */

    /* Null if the array is too short. */
    const float *at(uint32_t index) const
    {
        return index < count ? values + size_t(index) * width : nullptr;
    }
};

/* Decodes each accessor at its first use, and owns the values of the arrays that it gives. */
struct accessors {
    const tinygltf::Model &model;
    std::map<int, std::vector<float>> decoded;

    /* Its elements must have at least `least_width` numbers. Index -1 gives an empty array. */
    array read(int index, uint32_t least_width);
    array read(const std::map<std::string, int> &attributes, const std::string &name,
               uint32_t least_width);
};

} // namespace fwi_gltf

#endif
