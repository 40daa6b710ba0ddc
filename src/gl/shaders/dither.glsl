// A fixed number from 0 up to 1 for each pixel, evenly spread (Roberts's R2 sequence).
float dither()
{
    return fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
}
