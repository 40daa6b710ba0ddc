#include "gl/passes/host_shading.h"

#include "base/error.h"

#include <string.h>

#include "host_shading.glsl.h"

/* join.cmake gives each uniform this prefix. A host may link anew, so no location is kept. */
#define FIND(name) glGetUniformLocation(program, "fwi_u_" #name)

const char *fw_gl_shading_source(void)
{
    return host_shading_glsl;
}

static void bind_sampler(GLint location, GLuint unit, GLenum target, GLuint texture)
{
    glUniform1i(location, (GLint)unit);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
    glBindSampler(unit, 0);
}

static void bind_textures(const fwi_gl_device *device, const fwi_gl_host_shading *shading,
                          GLuint program)
{
    GLint active = GL_TEXTURE0;
    if (device->restore)
        glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
    const GLuint first = FW_GL_FIRST_SHADING_UNIT;
    bind_sampler(FIND(shadows), first, GL_TEXTURE_2D_ARRAY, shading->inputs.shadow_maps);
    bind_sampler(FIND(top_down_maps), first + 1, GL_TEXTURE_2D_ARRAY,
                 shading->inputs.top_down_maps);
    bind_sampler(FIND(noise), first + 2, GL_TEXTURE_2D, shading->noise);
    glActiveTexture((GLenum)active);
}

fw_result fwi_gl_host_shading_bind(const fwi_gl_device *device, const fwi_gl_host_shading *shading,
                                   GLuint program, fw_error *error)
{
    GLint linked = 0;
    if (glIsProgram(program))
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "%u is no linked program", program);
    const GLint model_light = FIND(model_light);
    if (model_light < 0)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "program %u does not use the result of fw_shade()", program);

    const fw_frame *frame = shading->frame;
    fwi_gl_atmosphere atmosphere = fwi_gl_atmosphere_of(frame, shading->draw);
    if (frame->quality == FW_QUALITY_LOW)
        atmosphere.cloud_cover = 0; /* it has no clouds, and so none of their shadows */
    const fwi_gl_moving_lights lights =
        fwi_gl_moving_lights_of(shading->draw, frame->camera.position);
    const fwi_gl_shadow_uniforms *shadows = &shading->inputs.shadows;
    float water[2][4], light[2][4] = {{0}};
    fwi_gl_water_of(frame, shading->draw, water);
    memcpy(light[0], shading->light.levels, sizeof shading->light.levels);
    memcpy(light[1], shading->light.gradient, sizeof shading->light.gradient);

    glUseProgram(program);
    glUniform4fv(model_light, 2, (const float *)light);
    glUniform4fv(FIND(atmosphere), FWI_GL_ATMOSPHERE_VECTORS, (const float *)&atmosphere);
    glUniform4fv(FIND(water), 2, (const float *)water);
    glUniform4fv(FIND(cascades), 1, shadows->cascades);
    glUniformMatrix4fv(FIND(map_matrices), FWI_GL_MAP_COUNT, GL_FALSE,
                       (const float *)shadows->map_matrices);
    glUniform3fv(FIND(has_top_down_map), 1, shadows->has_top_down_map);
    glUniform1i(FIND(light_count), lights.count);
    if (lights.count > 0)
        glUniform3fv(FIND(lights), 2 * lights.count, (const float *)lights.each);
    bind_textures(device, shading, program);
    return FW_OK;
}
