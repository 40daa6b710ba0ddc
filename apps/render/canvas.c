#include "render/canvas.h"

#include "common/errors.h"

#include <farwood/io.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void attach(const canvas *c, GLuint buffer, GLenum point, GLenum format, GLsizei samples)
{
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, (GLsizei)c->width,
                                     (GLsizei)c->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, buffer);
}

static bool is_complete(void)
{
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

bool canvas_open(canvas *c, uint32_t width, uint32_t height, bool multisampled, fw_error *error)
{
    canvas_close(c);
    *c = (canvas){.width = width, .height = height, .multisampled = multisampled};
    glGenFramebuffers(COUNT(c->framebuffers), c->framebuffers);
    glGenRenderbuffers(COUNT(c->renderbuffers), c->renderbuffers);

    const GLsizei samples = multisampled ? 4 : 0; /* every GL 3.3 driver has 4 */
    glBindFramebuffer(GL_FRAMEBUFFER, c->framebuffers[0]);
    attach(c, c->renderbuffers[0], GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
    attach(c, c->renderbuffers[1], GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, samples);
    bool complete = is_complete();
    if (multisampled) {
        glBindFramebuffer(GL_FRAMEBUFFER, c->framebuffers[1]);
        attach(c, c->renderbuffers[2], GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
        complete &= is_complete();
    }
    return complete || REFUSE(error, "OpenGL cannot make a picture of %u by %u", width, height);
}

void canvas_close(canvas *c)
{
    if (!c->framebuffers[0])
        return;
    glDeleteFramebuffers(COUNT(c->framebuffers), c->framebuffers);
    glDeleteRenderbuffers(COUNT(c->renderbuffers), c->renderbuffers);
    *c = (canvas){0};
}

void canvas_begin(const canvas *c, bool reversed_depth, bool magenta)
{
    glBindFramebuffer(GL_FRAMEBUFFER, c->framebuffers[0]);
    glViewport(0, 0, (GLsizei)c->width, (GLsizei)c->height);
    glClearBufferfv(GL_DEPTH, 0, &(float){reversed_depth ? 0 : 1});
    if (magenta)
        glClearBufferfv(GL_COLOR, 0, (float[]){1, 0, 1, 1});
}

static void blit(const canvas *c, GLuint to, uint32_t width, uint32_t height)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, (GLint)c->width, (GLint)c->height, 0, 0, (GLint)width, (GLint)height,
                      GL_COLOR_BUFFER_BIT,
                      width == c->width && height == c->height ? GL_NEAREST : GL_LINEAR);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, to);
}

static void bind_finished_picture(const canvas *c)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, c->framebuffers[0]);
    if (c->multisampled)
        blit(c, c->framebuffers[1], c->width, c->height);
}

void canvas_read(const canvas *c, uint8_t *rgba)
{
    bind_finished_picture(c);
    glReadPixels(0, 0, (GLsizei)c->width, (GLsizei)c->height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    const size_t pitch = (size_t)c->width * 4;
    for (size_t y = 0; y < c->height / 2; y++) {
        uint8_t *top = rgba + y * pitch, *bottom = rgba + (c->height - 1 - y) * pitch;
        for (size_t i = 0; i < pitch; i++) {
            const uint8_t held = top[i];
            top[i] = bottom[i];
            bottom[i] = held;
        }
    }
}

void canvas_show(const canvas *c, uint32_t width, uint32_t height)
{
    bind_finished_picture(c);
    blit(c, 0, width, height);
}

bool canvas_save(const canvas *c, const char *path, fw_error *error)
{
    uint8_t *rgba = malloc((size_t)c->width * c->height * 4);
    if (!rgba)
        return REFUSE(error, "out of memory for a picture of %u by %u", c->width, c->height);
    canvas_read(c, rgba);
    const bool saved = fw_image_save(path, &(fw_image){rgba, c->width, c->height}, error) == FW_OK;
    free(rgba);
    return saved;
}

bool canvas_keep(const canvas *c, fw_error *news)
{
    char path[32];
    unsigned number = 0;
    do
        (void)snprintf(path, sizeof path, "farwood-%u.png", ++number);
    while (access(path, F_OK) == 0);
    explain(news, "Wrote %s.", path);
    return canvas_save(c, path, news);
}
