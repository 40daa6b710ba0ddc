#include "gl/figures/crowd.h"

#include "base/error.h"
#include "base/maths.h"
#include "gl/figures/pose_texture.h"

struct fwi_gl_crowd {
    const fwi_gl_device *device;
    const fwi_gl_figure_store *store;
    fwi_gl_light_cache *lights;
    fwi_gl_figure_list list;

    /* What the list was made from. */
    const fw_gl_instance *instances; /* only compared, and never read */
    uint32_t instance_count;
    fw_camera camera;

    GLuint instance_buffer;
    size_t most_instance_bytes; /* as in fwi_gl_refill_buffer() */
    fwi_gl_pose_texture poses;
};

fwi_gl_crowd *fwi_gl_crowd_create(const fwi_gl_device *device, const fwi_gl_figure_store *store,
                                  fwi_gl_light_cache *lights)
{
    fwi_gl_crowd *crowd = fwi_alloc(&device->allocator, sizeof *crowd);
    if (!crowd)
        return NULL;
    *crowd = (fwi_gl_crowd){.device = device, .store = store, .lights = lights};
    glGenBuffers(1, &crowd->instance_buffer);
    return crowd;
}

void fwi_gl_crowd_destroy(fwi_gl_crowd *crowd)
{
    if (!crowd)
        return;
    const fwi_gl_device *device = crowd->device;
    if (!device->lost)
        glDeleteBuffers(1, &crowd->instance_buffer);
    fwi_gl_pose_texture_destroy(&crowd->poses, device);
    fwi_gl_figure_list_destroy(&crowd->list, &device->allocator);
    fwi_free(device->allocator, crowd);
}

void fwi_gl_crowd_clear(fwi_gl_crowd *crowd)
{
    fwi_gl_figure_list_clear(&crowd->list);
    crowd->instance_count = 0;
}

fw_result fwi_gl_crowd_list(fwi_gl_crowd *crowd, const fw_gl_draw_desc *desc,
                            const fwi_gl_figure_passes *passes, fw_error *error)
{
    fwi_gl_crowd_clear(crowd);
    if (desc->instance_count == 0)
        return FW_OK;
    if (!fwi_gl_figure_list_build(&crowd->list, &crowd->device->allocator, crowd->store,
                                  crowd->lights, desc, passes))
        return FWI_NO_MEMORY(error, "the frame's figures");
    crowd->instances = desc->instances;
    crowd->instance_count = desc->instance_count;
    crowd->camera = passes->frame->camera;
    return FW_OK;
}

static bool are_equal(fw_vec3 a, fw_vec3 b)
{
    return fwi_is_zero(fwi_along(a, b, -1));
}

bool fwi_gl_crowd_is_listed(const fwi_gl_crowd *crowd, const fw_frame *frame,
                            const fw_gl_draw_desc *desc)
{
    const fw_camera *a = &crowd->camera, *b = &frame->camera;
    return crowd->instance_count > 0 && crowd->instance_count == desc->instance_count &&
           are_equal(a->position, b->position) && are_equal(a->forward, b->forward) &&
           are_equal(a->up, b->up) && a->fov == b->fov && a->width == b->width &&
           a->height == b->height && crowd->instances == desc->instances;
}

const float *fwi_gl_crowd_covered(const fwi_gl_crowd *crowd, uint32_t cascade)
{
    return crowd->list.passes[FWI_GL_FIGURES_CASTING + cascade].count
               ? crowd->list.totals.covered[cascade]
               : NULL;
}

bool fwi_gl_crowd_has_poses(const fwi_gl_crowd *crowd)
{
    return crowd->list.pose_count > 0;
}

fw_result fwi_gl_crowd_upload(fwi_gl_crowd *crowd, fwi_gl_encoder *encoder, fw_error *error)
{
    const fwi_gl_figure_list *list = &crowd->list;
    if (list->instance_count == 0)
        return FW_OK;
    fwi_gl_pass pass = fwi_gl_bare_pass(encoder, error);
    if (!fwi_gl_refill_buffer(GL_ARRAY_BUFFER, crowd->instance_buffer, list->instances,
                              list->instance_count * sizeof *list->instances,
                              &crowd->most_instance_bytes))
        fwi_gl_pass_fail(&pass, "the frame's figures");
    fwi_gl_pose_texture_fill(&crowd->poses, crowd->device, list, &pass);
    if (pass.result != FW_OK)
        fwi_gl_crowd_clear(crowd);
    return pass.result;
}

/* ES 3.0 has no base instance, so the attributes move instead. */
static void point_at_instance(uint32_t first)
{
    static const struct {
        GLint size;
        GLenum type;
        size_t offset;
    } attributes[FWI_GL_FIGURE_INSTANCE_ATTRIBUTES] = {
        {4, GL_FLOAT, offsetof(fwi_gl_figure_instance, placement.rows[0])},
        {4, GL_FLOAT, offsetof(fwi_gl_figure_instance, placement.rows[1])},
        {4, GL_FLOAT, offsetof(fwi_gl_figure_instance, placement.rows[2])},
        {4, GL_UNSIGNED_BYTE, offsetof(fwi_gl_figure_instance, levels)},
        {4, GL_BYTE, offsetof(fwi_gl_figure_instance, gradient)}, /* and the glow */
        {4, GL_UNSIGNED_BYTE, offsetof(fwi_gl_figure_instance, tint)},
        {1, GL_FLOAT, offsetof(fwi_gl_figure_instance, first_joint)},
        {4, GL_UNSIGNED_BYTE, offsetof(fwi_gl_figure_instance, dye)}};
    for (GLuint i = 0; i < FWI_COUNT(attributes); i++)
        glVertexAttribPointer(
            FWI_GL_FIGURE_VERTEX_ATTRIBUTES + i, attributes[i].size, attributes[i].type,
            attributes[i].type != GL_FLOAT, sizeof(fwi_gl_figure_instance),
            fwi_gl_buffer_offset(first * sizeof(fwi_gl_figure_instance) + attributes[i].offset));
}

static void draw_batch(const fwi_gl_figure_batch *batch, fwi_gl_pass *pass)
{
    const fwi_gl_index_range indices = batch->figure->tiers[batch->tier];
    glBindVertexArray(batch->figure->vertex_array);
    if (batch->figure->texture)
        glBindTexture(GL_TEXTURE_2D, batch->figure->texture);
    point_at_instance(batch->first);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)indices.count, GL_UNSIGNED_INT,
                            fwi_gl_buffer_offset(indices.first * sizeof(uint32_t)),
                            (GLsizei)batch->count);
    fwi_gl_pass_count_draw(pass, (uint64_t)indices.count / 3 * batch->count);
}

void fwi_gl_crowd_draw(fwi_gl_crowd *crowd, uint32_t which, fwi_gl_pass *pass)
{
    const fwi_gl_figure_batches *batches = &crowd->list.passes[which];
    if (batches->count == 0)
        return;
    glActiveTexture(GL_TEXTURE0 + FWI_GL_UNIT_TRANSFORMS);
    glBindTexture(GL_TEXTURE_2D, crowd->poses.texture);
    glActiveTexture(GL_TEXTURE0);
    glBindBuffer(GL_ARRAY_BUFFER, crowd->instance_buffer);
    fwi_gl_pass_set_culling(pass, true);
    for (fwi_gl_shader shader = FWI_GL_SHADER_FIGURES; shader <= FWI_GL_SHADER_CUT_OUT_FIGURES;
         shader++) {
        bool is_in_use = false;
        for (uint32_t n = 0; n < batches->count; n++) {
            if (batches->each[n].figure->shader != shader)
                continue;
            is_in_use = is_in_use || fwi_gl_pass_use(pass, shader);
            if (is_in_use)
                draw_batch(&batches->each[n], pass);
        }
    }
    fwi_gl_pass_set_culling(pass, false);
}

void fwi_gl_crowd_warm_up(const fwi_gl_crowd *crowd, fwi_gl_pass *pass, bool has_shadows)
{
    for (fwi_gl_shader shader = FWI_GL_SHADER_FIGURES; shader <= FWI_GL_SHADER_POSES; shader++) {
        if (!crowd->store->uses[shader])
            continue;
        if (shader != FWI_GL_SHADER_POSES)
            fwi_gl_pass_draw_strip(pass, shader, 0);
        if (shader == FWI_GL_SHADER_POSES || has_shadows)
            fwi_gl_pass_compile_caster(pass, shader);
    }
}

uint32_t fwi_gl_crowd_seen(const fwi_gl_crowd *crowd)
{
    return crowd->list.totals.counts[FWI_GL_FIGURES_SEEN];
}

uint64_t fwi_gl_crowd_bytes(const fwi_gl_crowd *crowd)
{
    return fwi_gl_pose_texture_bytes(&crowd->poses);
}
