// One edge of the outline: a strip of four vertices that faces the eye, some pixels wide.
uniform mat4 u_view, u_projection;
uniform vec3 u_ends[2];     // from the eye
uniform float u_half_width; // at a distance of 1 m
out float v_across;

void main()
{
    vec3 at = u_ends[gl_VertexID >> 1], along = normalize(u_ends[1] - u_ends[0]);
    vec3 across = cross(along, at);
    v_across = float(gl_VertexID & 1) * 2. - 1.;
    at += (across * (v_across / max(length(across), 1e-6)) + along * (float(gl_VertexID & 2) - 1.) * .5)
        * u_half_width * length(at);
    // Moving it towards the eye lifts it off the faces, and leaves its place in the picture.
    gl_Position = u_projection * (u_view * vec4(at * .985, 1.));
}
