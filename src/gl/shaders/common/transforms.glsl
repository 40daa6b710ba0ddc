// Either a figure's transforms or the frame's poses. Each column of a result is one texel.
uniform usampler2D u_transforms;

mat3x4 read_texels(ivec2 first, ivec2 second, ivec2 third)
{
    return mat3x4(uintBitsToFloat(texelFetch(u_transforms, first, 0)),
                  uintBitsToFloat(texelFetch(u_transforms, second, 0)),
                  uintBitsToFloat(texelFetch(u_transforms, third, 0)));
}

// figure_mesh.h has this layout.
mat3x4 read_transform(int index)
{
    ivec2 at = ivec2(3 * (index & 511), index >> 9);
    return read_texels(at, at + ivec2(1, 0), at + ivec2(2, 0));
}

// The first of a posed joint's 2 by 2 texels.
ivec2 texel_of_joint(int index)
{
    return 2 * ivec2(index & 1023, index >> 10);
}

mat3x4 read_joint(int index)
{
    ivec2 at = texel_of_joint(index);
    return read_texels(at, at + ivec2(1, 0), at + ivec2(0, 1));
}

// An affine map is its three rows, as in fw_matrix. So `vec4(point, 1.0) * map` applies it.
mat3x4 compose(mat3x4 outer, mat3x4 inner)
{
    return mat4(inner[0], inner[1], inner[2], vec4(0.0, 0.0, 0.0, 1.0)) * outer;
}
