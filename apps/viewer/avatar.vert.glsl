// An avatar that faces -z, from nothing but the numbers of its vertices.
uniform mat4 u_view, u_projection;
uniform vec3 u_feet;  // from the eye
uniform vec3 u_pose;  // yaw, the head's pitch and the limbs' swing, in radians
uniform vec3 u_shirt;
uniform vec3 u_towards, u_direct, u_ambient; // fw_gl_light
uniform vec4 u_fog;
flat out vec3 v_color;

const int PARTS = 9;
const vec3 CENTRES[PARTS] = vec3[](vec3(-.12, .4, 0), vec3(.12, .4, 0), vec3(0, 1.1, 0),
    vec3(-.33, 1.08, 0), vec3(.33, 1.08, 0), vec3(0, 1.6, 0), vec3(0, 1.7, .03),
    vec3(-.07, 1.6, -.16), vec3(.07, 1.6, -.16));
const vec3 HALVES[PARTS] = vec3[](vec3(.1, .4, .11), vec3(.1, .4, .11), vec3(.24, .32, .14),
    vec3(.08, .32, .09), vec3(.08, .32, .09), vec3(.16, .17, .16), vec3(.18, .11, .16),
    vec3(.025, .025, .01), vec3(.025, .025, .01));
const float PIVOTS[PARTS] = float[](.8, .8, 0., 1.35, 1.35, 1.45, 1.45, 1.45, 1.45);
const float SWINGS[PARTS] = float[](1., -1., 0., -.8, .8, 0., 0., 0., 0.);

vec2 turn(vec2 v, float angle)
{
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * v;
}

void main()
{
    int part = gl_VertexID / 36, face = gl_VertexID / 6 % 6, axis = face / 2;
    int corner = int[](0, 1, 3, 0, 3, 2)[gl_VertexID % 6];
    vec3 normal = vec3(0), at;
    at[axis] = normal[axis] = float(face & 1) * 2. - 1.;
    at[(axis + 1) % 3] = float(corner & 1) * 2. - 1.;
    at[(axis + 2) % 3] = float(corner >> 1) * 2. - 1.;
    at = CENTRES[part] + at * HALVES[part];

    float bend = part >= 5 ? u_pose.y : SWINGS[part] * u_pose.z;
    at.yz = turn(at.yz - vec2(PIVOTS[part], 0), bend) + vec2(PIVOTS[part], 0);
    normal.yz = turn(normal.yz, bend);
    at.xz = turn(at.xz, u_pose.x);
    normal.xz = turn(normal.xz, u_pose.x);

    vec3 color = part < 2 ? vec3(.2, .25, .38) : part < 5 ? u_shirt : part == 5 ? vec3(.9, .7, .55)
               : part == 6 ? vec3(.3, .2, .12) : vec3(.1);
    color *= color * (u_ambient * (1. + .25 * normal.y) + .8 * u_direct * max(dot(normal, u_towards), 0.));
    color = color * u_fog.a + u_fog.rgb;
    v_color = color * (1.08 * color + .085) / (color * (color + .335) + .0075);
    gl_Position = u_projection * (u_view * vec4(at + u_feet, 1.));
}
