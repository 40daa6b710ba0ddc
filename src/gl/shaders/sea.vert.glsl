// A square around the camera, as a strip of two triangles.
out vec3 v_position;

void main()
{
    vec2 corner = vec2(gl_VertexID & 2, (gl_VertexID & 1) * 2) - 1.0;
    v_position = vec3(corner.x * DISTANCE, SEA, corner.y * DISTANCE);
    forward_atmosphere();
    gl_Position = u_view_projection * vec4(v_position, 1.0);
}
