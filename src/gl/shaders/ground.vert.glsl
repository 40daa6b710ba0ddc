// Ground with maps. With FADING it also blends in its parent's, which costs twice the look-ups.
layout(location = 0) in vec4 a_position; // w is the morph
layout(location = 1) in vec2 a_uv;
layout(location = 4) in vec4 a_place; // offset, morph
layout(location = 5) in vec4 a_maps;  // in the atlas: the corners of its maps and its parent's part

out vec2 v_uv;
out vec3 v_crowns; // the light on them
out vec4 v_fog;
flat out vec4 v_maps;
flat out float v_morph;

void main()
{
    vec3 position = a_position.xyz + a_place.xyz;
    position.y += a_position.w * a_place.w;
    gl_Position = u_view_projection * vec4(position, 1.0);
    gl_ClipDistance[0] = u_distance - length(position);
    v_uv = a_uv;
    v_fog = fog(position);

    // Crowns are round, so they are bright with the sun behind the eye, and dark against it.
    float phase = 0.5 + 0.5 * dot(normalize(vec3(0.0, 0.3, 0.0) - normalize(position)), u_sun);
    v_crowns = light_from(vec3(0.0, 0.7 * phase * phase, 0.0), vec3(0.0, 1.0, 0.0));
    v_maps = a_maps;
    v_morph = a_place.w;
}
