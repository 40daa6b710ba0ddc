// Makes an occlusion map: blurs a top-down depth map over a hundredth of its width.
uniform sampler2DArray u_depths;
uniform float u_layer;

in vec3 v_direction; // from -1 to 1
out TOP_DOWN_TEXEL o_color;

void main()
{
    vec2 at = v_direction.xy * 0.5 + 0.5;
    float sum = 0.0, weights = 1e-6;
    for (float k = 0.5; k < 24.0; k++) {
        vec2 step = vec2(cos(k * 2.39996), sin(k * 2.39996)) * (0.009 * sqrt(k / 24.0));
        float depth = textureLod(u_depths, vec3(at + step, u_layer), 0.0).r;
        float weight = depth < 0.999 ? 1.3 - k / 24.0 : 0.0; // beyond the view there is nothing
        sum += depth * weight;
        weights += weight;
    }
    o_color = to_top_down_texel(vec4((sum + 1e-6) / weights));
}
