#include "viewer/icon_cache.h"

#include "viewer/block_icon.h"

#include <epoxy/gl.h>

#include <string.h>

enum { MOST_ICONS = 1024 };

uint32_t icon_cache_get(icon_cache *cache, const fw_registry *registry, uint16_t block)
{
    GLuint *texture = &cache->textures[block];
    if (*texture)
        return *texture;
    block_icon icon;
    block_icon_paint(registry, block, &icon);
    glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, ICON_SIDE, ICON_SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 icon.pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    cache->count++;
    return *texture;
}

void icon_cache_trim(icon_cache *cache)
{
    if (cache->count > MOST_ICONS)
        icon_cache_clear(cache);
}

void icon_cache_clear(icon_cache *cache)
{
    if (cache->count > 0)
        glDeleteTextures(FW_NO_BLOCK, cache->textures);
    memset(cache, 0, sizeof *cache);
}
