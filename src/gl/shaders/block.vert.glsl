// Quads of blocks, by vertex pulling. block_store.c has the layout.
uniform float u_tick; // frames of animation so far
uniform float u_pixel_angle;

layout(location = 4) in vec4 a_offset; // offset, scale
layout(location = 6) in vec4 a_mesh;   // x is 1 for far quads, or 2 if they are occluded; yzw are for read_levels()

#ifdef FADING
layout(location = 5) in vec4 a_shown; // xy is as in fw_block_draw, and z is the least alpha that shows
flat out vec3 v_shown;
#endif

#ifdef TEXTURED
out vec2 v_uv;
flat out float v_layer;
#endif
#ifdef PIXEL_LIT
out vec3 v_position;
out vec4 v_levels;
out float v_occlusion;
flat out vec4 v_color, v_normal;
flat out float v_liquid, v_facing;
#ifdef TRANSLUCENT
flat out vec3 v_flow;
#endif
#elif defined(TEXTURED)
out vec4 v_light;
out vec3 v_haze;
#else
out vec4 v_color;
#endif
#ifdef SUBMERGED
out vec4 v_surface;
#endif
#ifdef MOVING_LIGHTS
out vec3 v_position;
out vec4 v_albedo; // w is the level of the sky
flat out vec3 v_normal;
#endif

vec4 read_material(uint block, uint face, int texel)
{
#ifdef CUT_OUT
    face = min(face, 6u);
#endif
    return read_slot(block, int(face) << 1 | texel);
}

// A far quad of ground is shaded with the mean of the steps and trees that it stands for, so that
// all levels have one colour. far_shading.h has the codes.
struct hillside_mean {
    vec3 normal;
    float facing, occlusion;
    float tops;   // their share of the ground that shows
    float crowns; // their share of all that shows
};

hillside_mean mean_of_hillside(uint slope_codes, float cover, vec3 position, vec3 own_face)
{
    vec2 slope = vec2(uvec2(slope_codes, slope_codes >> 4) & 15u) - 8.0;
    slope *= (abs(slope) + 5.0) * (1.0 / 48.0);

    // How much shows of the faces along each axis. Steps that face away hide the tops behind them.
    vec2 sides = slope * position.xz, hidden = min(sides, 0.0);
    vec3 steps = max(vec3(sides.x, hidden.x + hidden.y - position.y, sides.y), 1e-3);
    vec3 trees = cover * max(vec3(abs(position.x), -position.y, abs(position.z)), 0.0);
    float ground = steps.x + steps.y + steps.z, per_whole = 1.0 / (ground + trees.x + trees.y + trees.z);
    float tops = steps.y / ground, crowns = 1.0 - ground * per_whole;

    // As in fwi_step_occlusion(). The dark strip of a top is the first part of it to be hidden.
    float steepest = max(abs(slope.x), abs(slope.y)), open = steps.y / max(-position.y, steps.y);
    float occlusion = 1.2 * mix(1.0 / max(steepest, 1.0), min(steepest, 1.0) * open, tops);

    // The quad's own face keeps a part, so that the land still looks built of blocks. That leaves the
    // mean as it is, since large steps show their faces in the same shares as small ones.
    vec3 normal = mix((steps + trees) * per_whole, own_face, 0.25);
    normal.xz = mix(normal.xz, -normal.xz, greaterThan(position.xz, vec2(0.0)));
    float facing = dot(max(normal * LIGHT, 0.0), vec3(1.0));

    // From below, all steps look alike, which would flatten a range. So far beyond the last true
    // steps, a hillside slowly takes the light of its slope. Distance alone decides, so no line shows.
    float smoothed = clamp((length(position) - max(1.4 / u_pixel_angle, 1000.0)) * (1.0 / 3000.0), 0.0, 0.8);
    vec3 plain = normalize(vec3(-slope.x, 1.0, -slope.y) + 0.25 * normal);
    return hillside_mean(mix(normal, plain, smoothed), mix(facing, max(dot(plain, LIGHT), 0.0), smoothed),
                         mix(mix(occlusion, 0.4, smoothed), 0.85, crowns),
                         mix(mix(tops, own_face.y, 0.25), 1.0, smoothed), crowns);
}

void main()
{
    uvec2 quad = read_own_quad(a_mesh.zw, u_row_heights.x).xy;
    uint face = quad.x >> 25 & 7u, block = quad.x >> 28 << 12 | quad.y >> 20;
#ifdef TRANSLUCENT
    float lowered = 0.0;
    vec2 river = vec2(0.0);
    if ((quad.x & 0x0e038000u) == 0x0e038000u) { // the surface of a river or of a far lake
        bool lake = (quad.x >> 21 & 1u) == 1u;
        lowered = lake ? float(quad.y & 255u) * (1.0 / 256.0) : 0.0;
        river = lake ? river : (vec2(uvec2(quad.y, quad.y >> 4) & 15u) - 8.0) * 0.25;
        face = quad.x >> 18 & 7u;
        quad = uvec2((quad.x & 0x7fffu) | (quad.y >> 8 & 1023u) << 15, 0u);
    }
#endif
#ifdef ANY_SHAPE
    uint kind = face, detail = kind == LIQUID_QUAD || kind == SHAPE_QUAD ? detail_of(quad) : 0xffffu;
    if (kind >= SHAPE_QUAD) { // from here on, it is the face of a lone cube
        face = quad.x >> 15 & 7u;
        quad &= uvec2(0x7fffu, 255u);
    }
#endif
#ifdef TEXTURED
    const bool far = false;
#else
    bool far = a_mesh.x > 0.0;
#endif
    bool hillside = far && (quad.y & 15u) != 0u, wooded = hillside && (quad.y & 240u) == 0u;
    uint occlusions = far ? 0u : quad.y;

    // A wood's quad is of leaves or of ground, and names the other.
    uint mixed = (quad.y >> 16 & 15u) + 2u, leaves = mixed >= 15u ? mixed : block;
    block = wooded && mixed < 15u ? mixed : block;
    vec4 color = read_material(block, hillside ? 0u : face, 0);
    vec4 look = round(read_material(block, face, 1) * 255.0);
    bool liquid = look.w > 127.0;
    vec3 cell = vec3(uvec3(quad.x, quad.x >> 5, quad.x >> 10) & 31u);
    vec2 size = vec2(uvec2(quad.x >> 15, quad.x >> 20) & 31u) + 1.0;

    bvec3 axis = equal(uvec3(face >> 1), uvec3(0u, 1u, 2u));
    vec3 across = vec3(axis);
    vec3 axis_u = vec3(1.0 - across.x, 0.0, across.x), axis_v = vec3(0.0, 1.0 - across.y, across.y);
    vec3 normal = (face & 1u) == 1u ? across : -across;
    bool clockwise = (0x1au >> face & 1u) == 1u;
#ifdef TRANSLUCENT
    bool underside = liquid && shows_its_back((cell - vec3(0.0, lowered, 0.0)) * a_offset.w + a_offset.xyz, a_offset.w, normal, detail);
    clockwise = clockwise != underside;
#else
    const bool underside = false;
#endif
    cell += max(normal, 0.0);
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
    uvec4 darkness = uvec4(occlusions, occlusions >> 2, occlusions >> 4, occlusions >> 6) & 3u;
    uint step = uint(gl_VertexID) + uint(darkness.x + darkness.w > darkness.y + darkness.z);
    uvec2 corner = uvec2(step + 1u, step) >> 1 & 1u;
    corner = clockwise ? corner.yx : corner;
    vec2 along = vec2(corner) * size;
    vec3 local = cell + axis_u * along.x + axis_v * along.y;
#ifdef ANY_SHAPE
    shaped_corner shaped = shaped_corner(vec3(0.0), normal, vec3(0.0), vec2(0.0), vec2(0.0));
    if (kind >= SHAPE_QUAD) {
        cell -= max(normal, 0.0);
        if (kind == SHAPE_QUAD)
            shaped = corner_of_shape(block, detail, corner.x + 2u * corner.y);
        else
            shaped = corner_of_liquid(block, detail, local - cell, normal);
        local = cell + shaped.place;
        normal = shaped.normal;
        cell.y += 1.0;
    }
#else
    const uint kind = 0u;
#endif
#ifdef TRANSLUCENT
    local.y -= face == 3u || corner.y == 1u ? lowered : 0.0;
    shaped.flow += river;
#endif
    vec3 position = local * a_offset.w + a_offset.xyz;

#ifdef TRANSLUCENT
    // Water that lies in the plane of a shape's face, or of glass above it, must lose. So it moves
    // away from the eye, which opens no crack.
    if (kind == LIQUID_QUAD || underside)
        position *= 1.0002 + 1e-6 * length(position);
#elif defined(CASTER)
#elif defined(SHAPES)
    position += shaped.outwards * min(u_pixel_angle * 0.02 * length(position), 0.004);
#else
    // Rounding opens cracks at T-junctions, so each edge moves out by a sliver of a pixel.
    // Most drivers round positions to 1/256 of a pixel.
    vec3 away = abs(position);
    vec2 aside = vec2(axis.x ? away.z : away.x, axis.y ? away.z : away.y);
    vec2 slant = 1.0 + aside * (1.0 / max(dot(away, across), 1e-3));
    vec2 grow = min(u_pixel_angle * 0.01 * length(position) * slant, 0.06 * a_offset.w);
    grow *= vec2(corner) * 2.0 - 1.0;
#ifdef CUT_OUT
    grow *= float(face < 6u);
#endif
    position += axis_u * grow.x + axis_v * grow.y;
#endif
    set_position(position);
#ifdef FADING
    v_shown = vec3(a_shown.x, a_shown.y > 0.0 ? a_shown.y : 1.0, a_shown.z);
#endif
#ifndef CASTER
    // Seen exactly edge-on, rounding could still give a face a pixel, of a wild colour. The quad
    // shrinks to a point in view, since one outside would send llvmpipe's whole draw through its clipper.
    if (face < 6u && kind < 6u && !underside && dot(position, normal) >= 0.0)
        gl_Position = vec4(0.0, 0.0, 0.5, 1.0);
#endif

    uint number = corner.x + 2u * corner.y;
    float occlusion = far ? float(quad.y >> 4 & 15u) * 0.2 : float(occlusions >> 2u * number & 3u);
    vec4 levels = read_levels(a_mesh, number, wooded ? 0u : quad.y >> 8u + 3u * number & 7u);
    float facing = max(dot(normal, LIGHT), 0.0);
    if (hillside) {
        float crowns = wooded ? float(quad.y & 15u) * (1.0 / 12.0) : 0.0;
        hillside_mean mean = mean_of_hillside(wooded ? quad.y >> 8 : quad.y, crowns * crowns, position, across);
        normal = mean.normal;
        facing = mean.facing;
#ifdef PIXEL_LIT
        facing *= 1.0 - 0.35 * mean.crowns * (1.0 - LIGHT.y); // the shadows of trees that no map holds
#endif
        occlusion = mean.occlusion * (a_mesh.x - 1.0);
        color = mix(color, read_material(block, 3u, 0), mean.tops);
        color = mix(color, read_material(leaves, 3u, 0), mean.crowns);
    }

#ifdef TEXTURED
    // Counted from the chunk's corner, so that the same place gets the same texel in any quad.
    v_uv = vec2(across.x > 0.0 ? local.z : local.x, across.y > 0.0 ? local.z : local.y);
    v_uv *= vec2(face == 1u || face == 4u ? -1.0 : 1.0, face == 3u ? 1.0 : -1.0);
#ifdef ANY_SHAPE
    v_uv = kind == SHAPE_QUAD ? shaped.uv : v_uv - fract(shaped.flow * SECONDS);
#endif
    float frames = look.z + 256.0 * (liquid ? look.w - 128.0 : look.w);
    bool textured = frames > 0.0 && a_offset.w == 1.0;
#ifdef PIXEL_LIT
    textured = textured && !(liquid && face == 3u); // a liquid's top has waves instead
#endif
    float frame = u_tick - frames * floor((u_tick + 0.5) / frames); // processors have no vector modulo
    v_layer = textured ? look.x + 256.0 * look.y + frame : 0.0;
    color = textured ? vec4(1.0) : color;
#ifdef SHAPES
    color.rgb *= textured && normal.y == 1.0 && a_shown.z == 0.0 ? terrace_shade(cell.y, position) : 1.0;
#elif !defined(CUT_OUT) && !defined(TRANSLUCENT)
    color.rgb *= textured && face == 3u ? terrace_shade(cell.y, position) : 1.0;
#endif
#endif

#ifdef PIXEL_LIT
    v_position = position;
    v_levels = levels;
    v_occlusion = occlusion;
    v_color = color;
    v_normal = vec4(normal, hillside ? a_offset.w : 0.0);
    v_liquid = float(liquid) + float(underside);
#ifdef TRANSLUCENT
    v_flow = vec3(liquid ? shaped.flow : vec2(0.0), kind == LIQUID_QUAD ? 1.0 : 0.1 + 0.2 * length(river));
#endif
    v_facing = facing;
#elif !defined(CASTER)
    vec4 scattering = dim_fog(position, levels.x);
    vec3 albedo = to_linear(color.rgb) * ((1.0 - 0.24 * occlusion) * scattering.a);
    vec3 lit = albedo * block_light(position, normal, levels, ambient_light(LIGHT, normal),
                                    DIRECT * (facing * sun_share(levels.x)));
#ifdef SUBMERGED
    v_surface = vec4(position, underside && face == 3u ? levels.x * levels.x : 0.0);
#endif
#ifdef MOVING_LIGHTS
    v_position = position;
    v_normal = normal;
    v_albedo = vec4(albedo, levels.x);
#endif
#ifdef TEXTURED
    v_light = vec4(lit, color.a);
    v_haze = scattering.rgb;
#else
    v_color = vec4(tone_map(lit + scattering.rgb), 1.0);
#endif
#endif
}
