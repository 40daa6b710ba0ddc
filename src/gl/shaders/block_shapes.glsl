// The corners of the quads of shapes and liquids, for block.vert.glsl. shape_corners.c does the
// same. block_store.c and shape_table.c have the layouts.
uniform sampler2D u_block_materials; // 16 texels for each block, and then for each face of a shape

vec4 read_slot(uint slot, int texel)
{
    vec2 at = vec2(int(slot & 63u) << 4 | texel, int(slot >> 6));
    return textureLod(u_block_materials, (at + 0.5) * vec2(1.0 / 1024.0, u_row_heights.z), 0.0);
}

#if defined(SHAPES) || defined(TRANSLUCENT)
#define ANY_SHAPE

// These stand in the place of a quad's face.
const uint SHAPE_QUAD = 6u, LIQUID_QUAD = 7u;

struct shaped_corner {
    vec3 place; // in the cell
    vec3 normal;
    vec3 outwards; // the way in which it moves to close cracks
    vec2 uv;
    vec2 flow; // how fast the texture moves, in blocks a second
};

uvec4 read_bytes(uint slot, int texel)
{
    return uvec4(read_slot(slot, texel) * 255.0 + 0.5);
}

vec2 fractions(uvec4 bytes)
{
    return vec2(bytes.xz | bytes.yw << 8) * (1.0 / 32768.0);
}

uint detail_of(uvec2 quad)
{
    return (quad.x >> 18 & 127u) | (quad.y >> 8 & 1023u) << 7;
}

shaped_corner corner_of_shape(uint block, uint detail, uint number)
{
    uvec4 first = read_bytes(block, 15);
    uint slot = (first.x | first.y << 8 | first.z << 16) + detail;
    int texel = 4 * int(number);
    uvec4 second = read_bytes(slot, texel + 1);
    return shaped_corner(vec3(fractions(read_bytes(slot, texel)), fractions(second).x),
                         (vec3(read_bytes(slot, texel + 3).xyz) - 128.0) * (1.0 / 127.0),
                         vec3(uvec3(second.z, second.z >> 2, second.z >> 4) & 3u) - 1.0,
                         fractions(read_bytes(slot, texel + 2)), vec2(0.0));
}

// At the corners 00, 10, 01 and 11 of x and z.
vec4 surface_heights(uint detail)
{
    return (vec4(uvec4(detail, detail >> 4, detail >> 8, detail >> 12) & 15u) + 1.0) * (1.0 / 16.0);
}

vec2 downhill(vec4 heights)
{
    return 0.5 * (heights.xx + heights.zy - heights.yz - heights.ww);
}

// Whether a face of water is to be drawn from inside. A surface always is, and the other faces are
// for a diver. `corner` is the lowest of its cell.
bool shows_its_back(vec3 corner, float scale, vec3 normal, uint detail)
{
    vec4 heights = surface_heights(detail) * scale;
    if (normal.y > 0.0)
        return corner.y + dot(heights, vec4(0.25)) + dot(downhill(heights), corner.xz + 0.5) > 0.0;
    return UNDERWATER && dot(corner + max(normal, 0.0) * scale, normal) > 0.0;
}

// `place` is the corner as it would be on a cube. Bit 16 of `detail` says that the liquid flows.
shaped_corner corner_of_liquid(uint block, uint detail, vec3 place, vec3 normal)
{
    vec4 heights = surface_heights(detail);
    vec2 edge = mix(heights.xy, heights.zw, place.z);
    place.y *= mix(edge.x, edge.y, place.x);

    // With only eight directions, most neighbours move together, and the texture repeats in time.
    vec2 slope = downhill(heights);
    vec2 way = normal.y == 0.0 ? vec2(0.0, 2.0) : normal.y * round(slope / max(max(abs(slope.x), abs(slope.y)), 1e-3));
    float speed = float((detail >> 16) * read_bytes(block, 15).w) * (1.0 / 8.0);
    return shaped_corner(place, normal, vec3(0.0), vec2(0.0), way * speed);
}
#endif
