// One triangle over the whole viewport, at the far plane.
uniform mat3 u_rays; // from a point on screen to the direction in which it looks
uniform float u_far_depth;

out vec3 v_direction;

void main()
{
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    v_direction = u_rays * vec3(corner, 1.0);
    forward_atmosphere();
    gl_Position = vec4(corner, u_far_depth, 1.0);
}
