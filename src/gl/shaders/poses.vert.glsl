// The matrix of one joint of one instance, as a point in the texture of poses. It must match fw_figure_pose().
layout(location = 0) in vec4 a_before; // for each blend, the first transform of a frame
layout(location = 1) in vec4 a_after;
layout(location = 2) in vec4 a_before_weights;
layout(location = 3) in vec4 a_after_weights;
layout(location = 4) in float a_first_joint;

flat out vec4 v_row_0, v_row_1, v_row_2;

// q and -q are the same rotation, so each takes the sign that is nearer to the sum so far.
void add_frame(inout mat3x4 sum, float first, float weight, int joint)
{
    if (weight > 0.0) {
        mat3x4 part = read_transform(int(first) + joint);
        sum[0] = vec4(sum[0].xyz + weight * part[0].xyz, part[0].w);
        sum[1] += (dot(sum[1], part[1]) < 0.0 ? -weight : weight) * part[1];
        sum[2] += weight * part[2];
    }
}

mat3x4 matrix_of(vec3 translation, vec4 q, vec3 scale)
{
    vec3 twice = q.xyz * (2.0 / dot(q, q)), squares = twice * q.xyz, pairs = twice * q.yzx, turns = twice * q.w;
    vec3 diagonal = 1.0 - squares.yzx - squares.zxy;
    return mat3x4(vec3(diagonal.x, pairs.x - turns.z, pairs.z + turns.y) * scale, translation.x,
                  vec3(pairs.x + turns.z, diagonal.y, pairs.y - turns.x) * scale, translation.y,
                  vec3(pairs.z - turns.y, pairs.y + turns.x, diagonal.z) * scale, translation.z);
}

// Each joint walks up to its root by itself, so that all run at once.
void main()
{
    mat3x4 matrix = read_transform(gl_VertexID);
    for (int joint = gl_VertexID; joint >= 0;) {
        mat3x4 sum = mat3x4(0.0);
        sum[0].w = -1.0;
        for (int i = 0; i < 4; i++) {
            add_frame(sum, a_before[i], a_before_weights[i], joint);
            add_frame(sum, a_after[i], a_after_weights[i], joint);
        }
        matrix = compose(matrix_of(sum[0].xyz, sum[1], sum[2].xyz), matrix);
        joint = min(int(sum[0].w), joint - 1);
    }
    v_row_0 = matrix[0];
    v_row_1 = matrix[1];
    v_row_2 = matrix[2];
    gl_Position = vec4(vec2(texel_of_joint(int(a_first_joint) + gl_VertexID) + 1) / 1024.0 - 1.0, 0.0, 1.0);
    gl_PointSize = 2.0;
}
