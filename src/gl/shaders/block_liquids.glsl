// How water looks on the faces of blocks, for block.frag.glsl.
#if defined(PIXEL_LIT) && defined(TRANSLUCENT)
flat in vec2 v_flow; // along x and z on a top, in metres a second. On a side, y is the fall's speed

// Streaks of foam, which are drawn out along the flow and move with it.
vec4 with_foam(vec4 color, vec3 position, vec3 normal)
{
    float speed = max(abs(v_flow.x), abs(v_flow.y));
    vec2 way = v_flow / max(speed, 1e-3);
    vec3 place = position + NEAR_ORIGIN;
    vec2 at = (abs(normal.y) > 0.5 ? place.xz : vec2(place.x + place.z, -place.y)) - v_flow * SECONDS;
    at = vec2(dot(at, way), 4.0 * dot(at, vec2(-way.y, way.x)));
    float lace = detail_noise(at, 16.0).x + 0.6 * detail_noise(at, 8.0).w;
    float foam = speed > 0.0 ? 0.08 + 0.45 * smoothstep(0.02, 0.3, lace) : 0.0;
    return mix(color, vec4(0.92, 0.96, 1.0, 1.0), foam);
}
#endif
