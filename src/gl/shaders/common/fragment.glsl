// Functions for every fragment shader.

// Without clip distances or a depth clamp, this main() does their work, and the shader's own is renamed.
// It discards last, so that the shader's derivatives stay defined.
#ifdef CLAMP_IN_SHADER
in float v_depth;
#define DEPTH v_depth
#else
#define DEPTH gl_FragCoord.z
#endif
#ifdef CLIP_IN_SHADER
in vec2 v_clip;
#endif
#if defined(CLIP_IN_SHADER) || defined(CLAMP_IN_SHADER)
void shader_main();

void main()
{
    shader_main();
#ifdef CLIP_IN_SHADER
    if (v_clip.x < 0.0 || v_clip.y < 0.0)
        discard;
#else
    gl_FragDepth = clamp(v_depth, 0.0, 1.0);
#endif
}
#define main shader_main
#endif

// A fixed number from 0 up to 1 for each pixel, evenly spread (Roberts's R2 sequence).
float dither()
{
    return fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
}

#ifdef PIXEL_LIT
uniform sampler2D u_noise; // noise_texture.c explains its channels

// Centred on 0. `period` must divide 512 m with NEAR_ORIGIN, or 131,072 m with FAR_ORIGIN, since
// those origins wrap around.
vec4 detail_noise(vec2 at, float period)
{
    return biased_texture(u_noise, at / period, NOISE_BIAS) - 0.5;
}

// Rotates, and scales by 5. Whole factors keep the noise seamless where an origin wraps.
vec2 rotate_noise(vec2 at)
{
    return mat2(3.0, 4.0, -4.0, 3.0) * at;
}

// Applies fog, tone mapping and dither. The light is clamped, because multisampling extrapolates
// beyond thin triangles, and tone_map() has poles below 0.
vec4 final_color(vec3 light, vec4 scattering)
{
    return vec4(tone_map(max(light * scattering.a + scattering.rgb, 0.0)) + (dither() - 0.5) / 255.0, 1.0);
}
#endif
