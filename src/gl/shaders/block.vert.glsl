// Quads of blocks, by vertex pulling. block_store.c has the layout.
uniform sampler2D u_block_materials; // by block and face
uniform uint u_tick;                 // frames of animation so far
uniform float u_pixel_angle;

layout(location = 4) in vec4 a_offset; // offset, scale
layout(location = 6) in vec4 a_mesh;   // x is 1 if it has slopes, and zw is the first quad

#ifdef FADING
layout(location = 5) in vec4 a_shown; // xy is as in fw_block_draw
flat out vec2 v_shown;
#endif

#ifdef TEXTURED
out vec2 v_uv;
flat out float v_layer;
#endif
#ifdef PIXEL_LIT
out vec3 v_position;
out vec2 v_shade;
flat out vec4 v_color, v_normal;
flat out float v_liquid;
#elif defined(TEXTURED)
out vec4 v_light;
out vec3 v_haze;
#else
out vec4 v_color;
#endif

void main()
{
    uvec2 quad = read_own_quad(a_mesh.zw).xy;
    uint face = quad.x >> 25 & 7u;
    uvec4 occlusions = uvec4(quad.y, quad.y >> 5, quad.y >> 10, quad.y >> 15) & 3u;
#ifdef TEXTURED
    const bool sloped = false;
#else
    bool sloped = a_mesh.x > 0.0 && (occlusions.x | occlusions.y) != 0u;
#endif
    uint block = quad.x >> 28 << 12 | quad.y >> 20;
    uint material = block << 3 | (sloped ? 3u : face);
    ivec2 material_at = ivec2((material & 511u) << 1, material >> 9);
    vec4 color = texelFetch(u_block_materials, material_at, 0);
    ivec4 look = ivec4(texelFetch(u_block_materials, material_at + ivec2(1, 0), 0) * 255.0 + 0.5);
    bool liquid = look.w > 127;
    vec3 cell = vec3(uvec3(quad.x, quad.x >> 5, quad.x >> 10) & 31u);
    vec2 size = vec2(uvec2(quad.x >> 15, quad.x >> 20) & 31u) + 1.0;

    vec3 across = vec3(face >> 1 == 0u, face >> 1 == 1u, face >> 1 == 2u);
    vec3 axis_u = vec3(1.0 - across.x, 0.0, across.x), axis_v = vec3(0.0, 1.0 - across.y, across.y);
    vec3 normal = (face & 1u) == 1u ? across : -across;
    cell += max(normal, 0.0);
    bool clockwise = (0x1au >> face & 1u) == 1u;
#ifdef CUT_OUT
    if (face > 5u) { // a cross, turned to face the eye
        axis_u.z = face == 6u ? 1.0 : -1.0;
        cell.z += float(face - 6u);
        normal = vec3(0.0, 1.0, 0.0);
#ifdef CASTER
        clockwise = dot(LIGHT, cross(axis_u, axis_v)) < 0.0;
#else
        clockwise = dot(cell + a_offset.xyz, cross(axis_u, axis_v)) > 0.0;
#endif
    }
#endif

    // As in fw_quad_corners(): the diagonal keeps clear of dark corners.
    uint step = uint(gl_VertexID) + uint(occlusions.x + occlusions.w > occlusions.y + occlusions.z);
    uvec2 corner = uvec2(step + 1u, step) >> 1 & 1u;
    corner = clockwise ? corner.yx : corner;
    vec2 along = vec2(corner) * size;
    vec3 position = (cell + axis_u * along.x + axis_v * along.y) * a_offset.w + a_offset.xyz;

#if !defined(TRANSLUCENT) && !defined(CASTER)
    // Rounding opens cracks at T-junctions, so each edge moves out by a sliver of a pixel.
    // Most drivers round positions to 1/256 of a pixel.
    vec2 aside = abs(vec2(dot(position, axis_u), dot(position, axis_v)));
    vec2 slant = 1.0 + aside / max(abs(dot(position, across)), 1e-3);
    vec2 grow = min(u_pixel_angle / 100.0 * length(position) * slant, 0.06 * a_offset.w);
    grow *= (vec2(corner) * 2.0 - 1.0) * dot(across, across);
    position += axis_u * grow.x + axis_v * grow.y;
#endif
    set_position(position);
#ifdef FADING
    v_shown = a_shown.xy;
#endif
#ifndef CASTER
    // Seen exactly edge-on, rounding could still give a face a pixel, of a wild colour.
    if (face < 6u && dot(position, normal) >= 0.0)
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
#endif

    if (sloped) {
        vec2 code = vec2(occlusions.xz | occlusions.yw << 2) - 8.0;
        code *= (abs(code) + 5.0) / -48.0;
        normal = normalize(vec3(code.x, 1.0, code.y) + 0.25 * normal);
    }
    uint shade = quad.y >> 5u * (corner.x + 2u * corner.y);
    float occlusion = sloped ? 0.3 : float(shade & 3u), dim = float(shade >> 2 & 7u) / 7.0;

#ifdef TEXTURED
    // Counted from the chunk's corner, so that the same place gets the same texel in any quad.
    vec3 local = cell + axis_u * along.x + axis_v * along.y;
    v_uv = vec2(across.x > 0.0 ? local.z : local.x, across.y > 0.0 ? local.z : local.y);
    v_uv *= vec2(face == 1u || face == 4u ? -1.0 : 1.0, face == 3u ? 1.0 : -1.0);
    uint frames = uint(look.z | (look.w & 127) << 8);
    bool textured = frames > 0u && a_offset.w == 1.0;
#ifdef PIXEL_LIT
    textured = textured && !(liquid && face == 3u); // a liquid's top has waves instead
#endif
    v_layer = textured ? float(uint(look.x | look.y << 8) + (frames > 1u ? u_tick % frames : 0u)) : 0.0;
    color = textured ? vec4(1.0) : color;
#endif

#ifdef PIXEL_LIT
    v_position = position;
    v_shade = vec2(occlusion, dim);
    v_color = color;
    v_normal = vec4(normal, sloped ? a_offset.w : 0.0);
    v_liquid = float(liquid);
#elif !defined(CASTER)
    vec4 scattering = dim_fog(position, dim);
    vec3 lit = to_linear(color.rgb) * block_light(position, normal, occlusion, dim) * scattering.a;
#ifdef TEXTURED
    v_light = vec4(lit, color.a);
    v_haze = scattering.rgb;
#else
    v_color = vec4(tone_map(lit + scattering.rgb), 1.0);
#endif
#endif
}
