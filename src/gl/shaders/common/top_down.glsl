// The top-down maps, whose layers are far occlusion, near occlusion and grass. On ES they hold integers,
// which no sampler filters.
#if defined(PIXEL_LIT) && defined(ES)
uniform usampler2DArray u_top_down_maps;

vec4 read_top_down_map(vec2 at, int layer)
{
    ivec2 size = textureSize(u_top_down_maps, 0).xy;
    at = clamp(at * vec2(size) - 0.5, vec2(0.0), vec2(size - 1));
    ivec2 low = ivec2(at), high = min(low + 1, size - 1);
    vec2 share = fract(at);
    vec4 below = mix(vec4(texelFetch(u_top_down_maps, ivec3(low, layer), 0)),
                     vec4(texelFetch(u_top_down_maps, ivec3(high.x, low.y, layer), 0)), share.x);
    vec4 above = mix(vec4(texelFetch(u_top_down_maps, ivec3(low.x, high.y, layer), 0)),
                     vec4(texelFetch(u_top_down_maps, ivec3(high, layer), 0)), share.x);
    return mix(below, above, share.y) / 65535.0;
}
#elif defined(PIXEL_LIT)
uniform sampler2DArray u_top_down_maps;

vec4 read_top_down_map(vec2 at, int layer)
{
    return textureLod(u_top_down_maps, vec3(at, float(layer)), 0.0);
}
#endif

#ifdef ES
#define TOP_DOWN_TEXEL uvec4
#define to_top_down_texel(value) uvec4(clamp(value, 0.0, 1.0) * 65535.0 + 0.5)
#else
#define TOP_DOWN_TEXEL vec4
#define to_top_down_texel(value) (value)
#endif
