// The baselines of `cubes`. The fragment shader is Farwood's own, and so is the light.
//
// A place has 6 bits each for x and z, and 14 for y. A corner's then has 3 for its face and 1 each
// for u and v, and its second word 16 for its layer and 2 of occlusion. A cube's has a bit for each
// exposed face, and its other words a layer for each face.
layout(location = 0) in uvec2 a_corner;
#if defined(NAIVE)
uniform uvec4 cube;
#elif defined(INSTANCED)
layout(location = 1) in uvec4 cube;
#endif
uniform vec3 u_offset;

out vec2 v_uv;
flat out float v_layer;
out vec4 v_light;
out vec3 v_haze;

vec3 unpack_place(uint place)
{
    return vec3(place & 63u, place >> 12 & 16383u, place >> 6 & 63u);
}

void main()
{
    uint face = a_corner.x >> 26 & 7u;
#ifdef STATIC
    vec3 position = unpack_place(a_corner.x) + u_offset;
    v_layer = float(a_corner.y & 65535u);
    float occlusion = float(a_corner.y >> 16);
#else
    // A hidden face shrinks to a point, so that leaves and water have no inner walls.
    uint side = face > 5u ? 0u : face;
    bool exposed = (cube.x >> 26u + side & 1u) == 1u;
    vec3 position = unpack_place(cube.x + (exposed ? a_corner.x : 0u)) + u_offset;
    uint layers = side < 2u ? cube.y : side < 4u ? cube.z : cube.w;
    v_layer = float(layers >> 16u * (side & 1u) & 65535u);
    float occlusion = 0.0;
#endif
    gl_Position = u_view_projection * vec4(position, 1.0);
    gl_ClipDistance[0] = DISTANCE - length(position);
    v_uv = vec2(a_corner.x >> 29 & 1u, a_corner.x >> 30);

    uint facing = face > 5u ? 3u : face; // a cross is lit as the ground is
    vec3 across = vec3(equal(uvec3(facing >> 1), uvec3(0, 1, 2)));
    vec3 normal = (facing & 1u) == 1u ? across : -across;
    vec3 lit = light_from(LIGHT, normal) * (1.0 - 0.24 * occlusion);
#ifdef OPAQUE
    float terrace = face == 3u ? terrace_shade(round(ALTITUDE + position.y), position) : 1.0;
    lit *= terrace * terrace;
#endif
    vec4 scattering = fog(position);
    v_light = vec4(lit * scattering.a, 1.0);
    v_haze = scattering.rgb;
}
