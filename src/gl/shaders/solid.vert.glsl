// Trees and flat-shaded ground: coloured, lit and fogged at the vertices.
layout(location = 0) in vec4 a_position; // w is the morph
layout(location = 2) in vec4 a_normal;
layout(location = 3) in vec4 a_color;
layout(location = 4) in vec4 a_place; // offset, morph
layout(location = 5) in vec4 a_turn;  // cosine, sine, scale, brightness

out vec3 v_color;

vec3 turn(vec3 v)
{
    return vec3(v.x * a_turn.x - v.z * a_turn.y, v.y, v.x * a_turn.y + v.z * a_turn.x);
}

void main()
{
    vec3 position = turn(a_position.xyz) * a_turn.z + a_place.xyz;
    position.y += a_position.w * a_place.w;
    gl_Position = u_view_projection * vec4(position, 1.0);
    gl_ClipDistance[0] = u_distance - length(position);

    vec4 air = fog(position);
    v_color = a_color.rgb * light(turn(a_normal.xyz * 2.0 - 1.0)) * (a_turn.w * air.a) + air.rgb;
}
