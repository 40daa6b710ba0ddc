// Billboards, by vertex pulling. billboard_store.c has the layout, and fw_impostor describes the images.
uniform float u_impostor_radii[64]; // by impostor

layout(location = 4) in vec4 a_offset;     // offset, sink
layout(location = 5) in vec4 a_lod;        // lod_near, lod_far, shrink_from, end
layout(location = 6) in vec4 a_batch;      // x is the least size, and zw the first quad

out vec2 v_uv;
flat out vec4 v_sun;  // the light's direction in model space, and the texture layer
flat out vec4 v_haze; // as fog() returns it
flat out float v_shown;
#ifdef PIXEL_LIT
out vec3 v_position;
flat out vec3 v_transform;
#endif

void main()
{
    uvec4 words = read_own_quad(a_batch.zw, u_row_heights.y);
    vec3 foot = uintBitsToFloat(words.xyz) + a_offset.xyz;
    float size = exp2(float(words.w & 16383u) / 1024.0 - 5.0);
    float yaw = float(words.w >> 14 & 255u) * (6.2831853 / 256.0);
    uint impostor = words.w >> 22 & 63u;

    float distance = length(foot);
    v_shown = (a_lod.y - distance) / (0.1 * (a_lod.y - a_lod.x)); // FW_LOD_FADE
    size *= smoothstep(1.0, 1.333, size / max(a_batch.x * distance, 1e-9)) *
            (1.0 - smoothstep(a_lod.z, a_lod.w, distance)) * float(v_shown < 1.0);
    vec3 centre = foot;
    centre.y += 0.5 * size - a_offset.w * max(distance - a_lod.y, 0.0);

#ifdef CASTER
    vec3 to_eye = normalize(vec3(1e-4, 0.0, 0.0) + LIGHT);
#else
    vec3 to_eye = normalize(vec3(1e-4, 0.0, 0.0) - centre);
#endif
    float level = length(to_eye.xz);
    vec2 bearing = to_eye.xz / level;
    float rise = max(to_eye.y, 0.0), run = sqrt(1.0 - rise * rise); // from below it stays upright
    float radius = u_impostor_radii[impostor];
    vec2 corner = vec2(ivec2(gl_VertexID + 1, gl_VertexID) >> 1 & 1);
    vec2 reach = (corner * 2.0 - 1.0) * vec2(radius, 0.5 * run + radius * rise) * size;
    vec3 position = centre + vec3(bearing.y, 0.0, -bearing.x) * reach.x +
                    vec3(-bearing.x * rise, run, -bearing.y * rise) * reach.y;
    set_position(position);

    float side = atan(bearing.x, bearing.y);
    float column = mod(floor((side + yaw) * (8.0 / 6.2831853) + 0.5), 8.0);
    float row = dot(step(vec3(0.259, 0.707, 0.966), vec3(rise)), vec3(1.0));
    v_uv = (vec2(column, row) + 0.004 + 0.992 * vec2(corner.x, 1.0 - corner.y)) / vec2(8.0, 4.0);

    // The yaw at which this image is exact, so that it is lit as the mesh would be.
    yaw = column * (6.2831853 / 8.0) - side;
    float c = cos(yaw), s = sin(yaw);
    v_sun = vec4(LIGHT.x * c + LIGHT.z * s, LIGHT.y, LIGHT.z * c - LIGHT.x * s, float(2u * impostor));
#ifndef CASTER
    float brightness = 0.75 + float(words.w >> 28) / 30.0;
    v_haze = fog(centre);
    v_haze.a *= brightness * brightness;
#endif
#ifdef PIXEL_LIT
    v_position = position;
    v_transform = vec3(c, s, radius * size);
#endif
}
