// A texture of transforms, as figure_mesh.h lays it out. Each column of the result is one texel.
uniform usampler2D u_transforms;

mat3x4 read_transform(int index)
{
    ivec2 at = ivec2(3 * (index & 511), index >> 9);
    return mat3x4(uintBitsToFloat(texelFetch(u_transforms, at, 0)),
                  uintBitsToFloat(texelFetch(u_transforms, at + ivec2(1, 0), 0)),
                  uintBitsToFloat(texelFetch(u_transforms, at + ivec2(2, 0), 0)));
}

// An affine map is its three rows, as in fw_matrix. So `vec4(point, 1.0) * map` applies it.
mat3x4 compose(mat3x4 outer, mat3x4 inner)
{
    return mat4(inner[0], inner[1], inner[2], vec4(0.0, 0.0, 0.0, 1.0)) * outer;
}
