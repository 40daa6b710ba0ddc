// Functions for every vertex shader.

void forward_atmosphere()
{
#ifdef ATMOSPHERE_AS_VARYING
    for (int i = 0; i < 10; i++)
        v_atmosphere[i] = u_atmosphere[i];
#endif
}

#ifdef CLIP_IN_SHADER
out vec2 v_clip;
#elif defined(CLAMP_IN_SHADER)
out float v_depth;
#endif

void set_position(vec3 position)
{
    gl_Position = u_view_projection * vec4(position, 1.0);
    float inside = DISTANCE - length(position); // so the view ends in a sphere, not at tile edges
#ifdef CLIP_DISTANCES
    gl_ClipDistance[0] = inside;
#ifdef PIXEL_LIT
    gl_ClipDistance[1] = position.y - CLIP_HEIGHT;
#endif
#elif defined(CLIP_IN_SHADER)
    v_clip = vec2(inside, position.y - max(CLIP_HEIGHT, -1e9));
#elif defined(CLAMP_IN_SHADER)
    v_depth = gl_Position.z * 0.5 + 0.5; // a caster's projection is parallel, so w is 1
    gl_Position.z = 0.0;
#endif
}

// Tables are read by textureLod(), which llvmpipe runs in far fewer instructions than texelFetch() or
// textureSize(). This has the height of a row of block quads, of billboards, and of block materials.
uniform vec3 u_row_heights;
uniform usampler2D u_quads; // see quad_buffer.h

// `first` has the low and the high half of the index of the draw's first quad.
uvec4 read_own_quad(vec2 first, float row_height)
{
    int index = int(first.x) + (int(first.y) << 16) + (gl_VertexID >> 2);
    vec2 at = vec2(index & ((1 << QUAD_ROW_BITS) - 1), index >> QUAD_ROW_BITS);
    return textureLod(u_quads, (at + 0.5) * vec2(1.0 / float(1 << QUAD_ROW_BITS), row_height), 0.0);
}

// The levels at a corner of a quad of blocks, as in block_light.glsl. If its mesh has lights, they lie
// `mesh.y` texels after the quad, and otherwise `dimness` gives the sky.
vec4 read_levels(vec4 mesh, uint corner, uint dimness)
{
    vec4 levels = vec4(1.0 - float(dimness) * (1.0 / 7.0), 0.0, 0.0, 0.0);
    if (mesh.y > 0.0) {
        uvec2 corners = read_own_quad(vec2(mesh.z + mesh.y, mesh.w), u_row_heights.x).xy;
        uint light = (corner < 2u ? corners.x : corners.y) >> 16u * (corner & 1u);
        levels = vec4(uvec4(light, light >> 4, light >> 8, light >> 12) & 15u) * (1.0 / 15.0);
    }
    return levels;
}

// Times a plant's height over its distance, this gives the share of its leaf cards. 0 draws none.
uniform float u_leaf_card_density;
const float LEAF_CARDS = 1200.0; // must match leaf_cards.h

// Must match add_leaf_cards() in draw_list.c.
float leaf_card_share(vec3 foot, float height)
{
    return clamp(height / length(foot) * u_leaf_card_density - 0.1, 0.0, 1.0);
}

// `by` holds the cosine and the sine of the angle.
vec3 rotate_y(vec3 v, vec2 by)
{
    return vec3(v.x * by.x - v.z * by.y, v.y, v.x * by.y + v.z * by.x);
}

// Four pseudo-random numbers from 0 to 1.
vec4 random4(uint seed)
{
    seed = (seed ^ seed >> 16) * 2246822519u;
    seed = (seed ^ seed >> 13) * 3266489917u;
    seed ^= seed >> 16;
    return vec4(uvec4(seed, seed >> 8, seed >> 16, seed >> 24) & 255u) / 255.0;
}
