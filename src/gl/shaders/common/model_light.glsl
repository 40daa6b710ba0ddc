// The light on figures, and on the host's own models. light_cache.h explains `levels` and `gradient`.
// The w of `gradient` is the model's glow.

// `diffuse` and `direct` are as in block_light(). The side that faces a torch gets more of its light.
vec3 model_light(vec3 position, vec3 normal, vec4 levels, vec4 gradient, vec3 diffuse, vec3 direct)
{
    levels.yzw *= 1.0 + 0.2 * dot(normal, gradient.xyz) - 0.1 * length(gradient.xyz);
    vec3 light = block_light(position, normal, levels, diffuse, direct) + moving_light(position, normal, levels.x);
    return mix(light, max(light, 1.5), gradient.w);
}

#ifdef FRAGMENT
// The colours of shallow and of deep water. Each w is a flag: whether water tints, and whether it has caustics.
uniform vec4 u_water[2];

// Over smooth ground the sea is only a surface, so what lies under it takes the water's colour itself.
vec3 model_albedo(vec3 color, vec3 position)
{
    float depth = clamp(SEA - position.y, 0.0, length(position)) * u_water[0].w, murk = depth / (depth + 2.5);
    color = mix(color, u_water[0].rgb, 0.8 * depth / (depth + 0.7));
    return to_linear(mix(color, u_water[1].rgb, murk * murk * murk * murk));
}

#ifdef PIXEL_LIT
vec4 shade_model(vec3 color, vec3 position, vec3 normal, vec4 levels, vec4 gradient)
{
    normal *= inversesqrt(max(dot(normal, normal), 1e-12));
    float sun = sunlight(position, normal);
    float direct = sun * max(dot(normal, LIGHT), 0.0) * (u_water[1].w > 0.0 ? caustics(position) : 1.0);
    direct *= sun_share_with_shadows(position, levels.x);
    vec3 light = model_light(position, normal, levels, gradient, shade_light(position, normal, sun), DIRECT * direct);
    return final_color(model_albedo(color, position) * light, dim_fog(position, levels.x));
}
#endif
#endif
