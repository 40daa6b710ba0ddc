// The end of fw_gl_shading_source(), with the one name that a host uses.
uniform vec4 u_model_light[2]; // the levels and the gradient, as in model_light.glsl

vec4 fw_shade(vec3 color, vec3 position, vec3 normal)
{
    return shade_model(color, position, normal, u_model_light[0], u_model_light[1]);
}
