// Functions for every fragment shader.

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
    return texture(u_noise, at / period) - 0.5;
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
