// Figures. Without PIXEL_LIT they are lit and fogged at the vertices.
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_color;
layout(location = 3) in vec2 a_uv;
layout(location = 4) in vec4 a_joints;
layout(location = 5) in vec4 a_weights;
layout(location = 6) in vec4 a_row_0; // figure_list.h explains the rest
layout(location = 7) in vec4 a_row_1;
layout(location = 8) in vec4 a_row_2;
layout(location = 9) in vec4 a_levels;
layout(location = 10) in vec4 a_gradient; // w is the glow
layout(location = 11) in vec4 a_tint;
layout(location = 12) in float a_first_joint;
layout(location = 13) in vec4 a_dye;

#ifdef TEXTURED
out vec2 v_uv;
#endif
#ifndef CASTER
out vec3 v_position, v_color;
flat out vec4 v_tint;
#endif
#ifdef PIXEL_LIT
out vec3 v_normal;
flat out vec4 v_levels, v_gradient;
#elif !defined(CASTER)
out vec3 v_light, v_haze;
#endif

void main()
{
    mat3x4 map = mat3x4(a_row_0, a_row_1, a_row_2);
    if (a_first_joint >= 0.0) {
        mat3x4 skin = mat3x4(0.0);
        for (int i = 0; i < 4; i++)
            if (a_weights[i] > 0.0)
                skin += a_weights[i] * read_joint(int(a_first_joint + a_joints[i]));
        map = compose(map, skin);
    }
    vec3 position = vec4(a_position, 1.0) * map;
    set_position(position);
#ifdef TEXTURED
    v_uv = a_uv;
#endif

#ifndef CASTER
    // Cofactors keep a normal upright on its surface, even where a joint scales unevenly.
    vec3 normal = a_normal * mat3(cross(map[1].xyz, map[2].xyz), cross(map[2].xyz, map[0].xyz), cross(map[0].xyz, map[1].xyz));
    normal *= inversesqrt(max(dot(normal, normal), 1e-36));
    v_position = position;
    bool is_grey = a_color.r == a_color.g && a_color.g == a_color.b;
    v_color = a_color.rgb * mix(vec3(1.0), a_dye.rgb, is_grey ? a_dye.a : 0.0);
    v_tint = a_tint;
#endif
#ifdef PIXEL_LIT
    v_normal = normal;
    v_levels = a_levels;
    v_gradient = a_gradient;
#elif !defined(CASTER)
    vec4 scattering = dim_fog(position, a_levels.x);
    vec3 direct = DIRECT * (max(dot(normal, LIGHT), 0.0) * sun_share(a_levels.x));
    v_light = model_light(position, normal, a_levels, a_gradient, ambient_light(LIGHT, normal), direct) * scattering.a;
    v_haze = scattering.rgb;
#endif
}
