// The materials on a tile that has a map of them: which lie at a pixel, and their textures.
uniform sampler2D u_material_maps;          // see material_atlas.h
uniform sampler2DArray u_material_textures; // alpha is relief
uniform vec4 u_materials[128];              // two for each: see material_textures.h

flat in float v_material_entry;

const float GENERATED = 128.0; // must match FW_MATERIAL_IS_GENERATED

// The two strongest materials at a place, and what lies under them.
struct blend {
    vec2 ids, weights;
    float total;  // of these two and any others
    vec4 under;   // alpha is how much of all this is not hidden by crowns or water
    float detail; // texels of the map of materials in one of the colour map
};

float strongest_of(vec4 weights, vec4 ids, out float weight)
{
    vec2 pair = max(weights.xy, weights.zw), its = mix(ids.zw, ids.xy, step(weights.zw, weights.xy));
    weight = max(pair.x, pair.y);
    return pair.x >= pair.y ? its.x : its.y;
}

vec4 where(vec4 ids, float id)
{
    return vec4(equal(ids, vec4(id)));
}

// `at` is in texels of the colour map, which has `size` of them a side, and so is `jitter`.
// No sampler can filter ids, so the four texels around the place are added up by material.
blend read_blend(vec2 at, vec2 jitter, float size, float morph)
{
    int entry = int(v_material_entry), detail = entry >> 16 & 7;
    vec2 corner = vec2(entry & 255, entry >> 8 & 255) * size;
    blend b;
    b.detail = float(detail);
    b.under = textureLod(u_material_maps, (corner + clamp(at + jitter, 0.0, size - 1.0) + 0.5) /
                                              vec2(textureSize(u_material_maps, 0)), 0.0);
    b.under.a *= 1.0 - morph * float(entry >> 19);

    at = clamp(at * b.detail + 0.4 * jitter, 0.0, (size - 1.0) * b.detail - 0.001);
    ivec2 first = ivec2(corner + vec2(size, 0.0)) + ivec2(at);
    mat4 texels = transpose(mat4(texelFetch(u_material_maps, first, 0),
                                 texelFetch(u_material_maps, first + ivec2(1, 0), 0),
                                 texelFetch(u_material_maps, first + ivec2(0, 1), 0),
                                 texelFetch(u_material_maps, first + ivec2(1, 1), 0)));
    vec2 part = fract(at);
    vec4 shares = vec4(1.0 - part.x, part.x, 1.0 - part.x, part.x) * vec4(1.0 - part.yy, part.yy);
    vec4 upper_ids = round(texels[0] * 255.0), upper = texels[1] * shares;
    vec4 lower_ids = round(texels[2] * 255.0), lower = texels[3] * shares;
    b.total = dot(upper + lower, vec4(1.0));
    for (int k = 0; k < 2; k++) {
        vec2 best;
        vec2 ids = vec2(strongest_of(upper, upper_ids, best.x), strongest_of(lower, lower_ids, best.y));
        b.ids[k] = best.x >= best.y ? ids.x : ids.y;
        vec4 own_upper = upper * where(upper_ids, b.ids[k]), own_lower = lower * where(lower_ids, b.ids[k]);
        b.weights[k] = dot(own_upper + own_lower, vec4(1.0));
        upper -= own_upper;
        lower -= own_lower;
    }
    return b;
}

int row_of(float id)
{
    return 2 * (int(id) & 63);
}

vec3 color_of(vec4 row)
{
    return vec3(ivec3(row.x) >> ivec3(0, 8, 16) & 255) / 255.0;
}

// What a generator paints keeps the plants that it gives it.
float bareness_of(float id, vec4 row)
{
    return id < GENERATED ? float(int(row.w) & 1) : 0.0;
}

#ifdef CASTER
// Blades grow on any ground that does not look like rock, sand or snow.
vec3 color_for_blades(blend b)
{
    vec3 color = b.under.rgb;
    float bare = 0.0;
    for (int k = 0; k < 2; k++) {
        vec4 row = u_materials[row_of(b.ids[k])];
        bare += b.weights[k] * bareness_of(b.ids[k], row);
        color += b.ids[k] < GENERATED ? (color_of(row) - b.under.rgb) * smoothstep(0.3, 0.7, b.weights[k]) : vec3(0.0);
    }
    return bare > 0.55 ? ROCK : color;
}
#else
// The loops below end early where an `if` would do, because llvmpipe runs both sides of every branch.

// Each corner of a grid of triangles shifts the texture at random, so that no repeat shows. Between
// corners the higher relief wins, which keeps the contrast that a plain blend would lose (after
// Mikkelsen, "Practical Real-Time Hex-Tiling", 2022).
vec4 shuffled_texture(vec3 at, vec2 right, vec2 up, bool regular)
{
    vec2 skewed = vec2(2.0 * at.x - at.y, 2.0 * at.y), part = fract(skewed);
    float flip = step(1.0, part.x + part.y);
    vec3 weights = abs(vec3(1.0 - part.x - part.y, part - flip));
    weights = max(weights - 0.62 * max(weights.x, max(weights.y, weights.z)), 0.0);
    weights = regular ? vec3(1.0, 0.0, 0.0) : weights;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    do {
        vec3 corner = weights.x > 0.0 ? vec3(1.0, 0.0, 0.0) : weights.y > 0.0 ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0);
        uvec2 cell = uvec2(ivec2(floor(skewed) + abs(corner.yz - flip)) & 255);
        uint bits = (cell.x | cell.y << 8) * 0x9e3779b1u;
        bits = (bits ^ bits >> 15) * 0x85ebca6bu;
        vec2 shift = regular ? vec2(0.0) : vec2(uvec2(bits >> 22, bits >> 12 & 1023u)) / 1024.0;
        vec4 texel = textureGrad(u_material_textures, vec3(at.xy + shift, at.z), right, up);
        float weight = dot(weights, corner) * (0.05 + texel.a * texel.a);
        sum += texel * weight;
        total += weight;
        weights *= 1.0 - corner;
    } while (weights.x + weights.y + weights.z > 0.0);
    return sum / max(total, 1e-20);
}

// A pixel's place relative to the eye, and how that changes on screen.
struct footprint {
    vec3 position, right, up;
    vec3 sides; // how much the ground faces along each axis; they add up to 1
    float size; // metres across a pixel that faces the eye
};

footprint make_footprint(vec3 position, vec3 normal, float pixel_angle)
{
    vec3 sides = abs(normal);
    sides = max(sides - 0.8 * max(sides.x, max(sides.y, sides.z)), 0.0);
    // Shorter steps choose a sharper level, since ground is mostly seen at a slant.
    return footprint(position, 0.6 * dFdx(position), 0.6 * dFdy(position), sides / (sides.x + sides.y + sides.z),
                     length(position) * pixel_angle);
}

// The texture is projected along whichever axes the ground faces, so that no cliff stretches it. It is
// upright on cliffs. It fades to its mean where it would span a few pixels.
vec4 textured_material(int row_number, footprint f)
{
    vec4 row = u_materials[row_number], origin = u_materials[row_number + 1];
    vec4 mean = vec4(color_of(row), 0.5), sum = mean;
    int traits = int(row.w);
    vec3 sides = traits < 4 ? vec3(0.0) : f.sides * fade_out(0.08, 0.2, f.size * min(row.y, row.z));
    while (sides.x + sides.y + sides.z > 0.0) {
        vec3 axis = sides.y > 0.0 ? vec3(0.0, 1.0, 0.0) : sides.x > 0.0 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0);
        mat2x3 plane = mat2x3(vec3(1.0 - axis.x, 0.0, axis.x) * row.y, vec3(0.0, axis.y - 1.0, axis.y) * row.z);
        vec2 at = f.position * plane + vec2(axis.x > 0.0 ? origin.y : origin.x, axis.y > 0.0 ? origin.z : origin.w);
        vec4 texel = shuffled_texture(vec3(at, float(traits / 4 - 1)), f.right * plane, f.up * plane, (traits & 2) != 0);
        sum += (texel - mean) * dot(sides, axis);
        sides *= 1.0 - axis;
    }
    return sum;
}

// Returns the colour. `traits` gets how much of it is textured, and how much is bare. `roughness` is
// the relief of what has no texture, around 0, and `texel` the metres between the colour map's texels.
vec3 draw_materials(blend b, footprint f, float roughness, float texel, out vec2 traits)
{
    // Where materials meet, the one with the higher relief wins. From afar they just blend.
    float sharpness = mix(1.0, 4.0, fade_out(0.05, 0.5, f.size * b.detail / texel));
    float rest = max(1.0 - b.total, 0.0);
    float total = pow(rest * exp2(-2.5 * roughness) + 1e-4, sharpness);
    vec2 generated = b.weights * step(GENERATED, b.ids);
    float laid = dot(b.weights - generated, vec2(1.0));

    // The generator has blended its materials into one colour. Those with textures come out again.
    vec3 color = b.under.rgb;
    for (int k = 0; k < 2; k++)
        color += (b.under.rgb - color_of(u_materials[row_of(b.ids[k])])) * min(generated[k] / (rest + 0.01), 0.8);
    color = max(color, 0.0) * total;
    traits = vec2(0.0);
    for (int k = 0; k < 2 && b.weights[k] > 0.004; k++) {
        vec4 row = u_materials[row_of(b.ids[k])];
        vec4 look = textured_material(row_of(b.ids[k]), f);
        // A generator's own shades and tints stay, as far as they are of this material alone.
        if (b.ids[k] >= GENERATED)
            look.rgb *= mix(vec3(1.0), (b.under.rgb + 0.02) / (color_of(row) + 0.02),
                            smoothstep(0.4, 0.95, b.weights[k] / max(1.0 - laid, 0.004)));
        float relief = look.a - 0.5 + fract(b.ids[k] * 0.618) * roughness; // each in its own way
        float weight = pow(b.weights[k] * exp2(2.5 * relief), sharpness);
        color += look.rgb * weight;
        traits += vec2(step(4.0, row.w), bareness_of(b.ids[k], row)) * weight;
        total += weight;
    }
    traits *= b.under.a / total;
    return color / total;
}
#endif
