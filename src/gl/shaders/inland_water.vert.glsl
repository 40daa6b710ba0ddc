// The surface of rivers and lakes. fwi_gl_vertices_add_water() packs the attributes.
uniform float u_pixel_angle;

layout(location = 0) in vec4 a_position; // and morph
layout(location = 2) in vec4 a_normal;   // x, foam, z, and the river's width; 1 is a lake
layout(location = 3) in vec4 a_water;    // flow along x and z, and the two bytes of the depth
layout(location = 4) in vec4 a_offset;   // and morph
layout(location = 5) in vec4 a_color;    // of shallow water

out vec4 v_water; // flow along x and z, depth and foam
#ifndef CASTER
out vec3 v_position;
out vec4 v_normal; // w: how much of the surface shows
#ifdef PIXEL_LIT
flat out vec3 v_color;
#else
out vec4 v_fog;
#endif
#endif

void main()
{
    vec3 position = a_position.xyz + a_offset.xyz;
    position.y += a_position.w * a_offset.w;
    set_position(position);
    vec2 flow = (a_water.xy * 255.0 - 128.0) / 32.0;
    v_water = vec4(flow * abs(flow), dot(round(a_water.zw * 255.0), vec2(1.0 / 256.0, 1.0)) - 128.0, a_normal.y);
#ifndef CASTER
    // Coarse tiles have no surface for a narrow river, so it fades into its painted line before those come.
    float pixels = a_normal.w * 255.0 / (length(position) * u_pixel_angle);
    vec2 tilt = (a_normal.xz * 255.0 - 128.0) / 127.5;
    v_normal = vec4(tilt.x, sqrt(max(1.0 - dot(tilt, tilt), 0.01)), tilt.y, a_normal.w > 0.998 ? 1.0 : smoothstep(3.0, 8.0, pixels));
    v_position = position;
#ifdef PIXEL_LIT
    v_color = a_color.rgb;
#else
    v_fog = fog(position);
#endif
#endif
}
