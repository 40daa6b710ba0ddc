#include "viewer/icon_cache.h"

#include "viewer/tool_icon.h"

#include <farwood/materials.h>

#include <epoxy/gl.h>

#include <string.h>

enum { MOST_ICONS = 1024 };

static uint32_t keep_icon(icon_cache *cache, GLuint *texture, const block_icon *icon)
{
    glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, ICON_SIDE, ICON_SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 icon->pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    cache->count++;
    return *texture;
}

uint32_t icon_cache_get(icon_cache *cache, const fw_registry *registry, uint16_t block)
{
    GLuint *texture = &cache->textures[block];
    if (*texture)
        return *texture;
    block_icon icon;
    block_icon_paint(registry, block, &icon);
    return keep_icon(cache, texture, &icon);
}

/* Smooth ground has no blocks, so its tools take their places. */
uint32_t icon_cache_get_tool(icon_cache *cache, const ground_tool *tool, tool_kind kind)
{
    const uint32_t material = kind == TOOL_ROAD    ? tool->paving
                              : kind == TOOL_PAINT ? tool->paint
                                                   : 0;
    GLuint *texture = &cache->textures[material * TOOL_KINDS + kind];
    if (*texture)
        return *texture;
    block_icon icon;
    tool_icon_paint(kind, fw_world_materials(tool->world, &(uint32_t){0})[material].color, &icon);
    return keep_icon(cache, texture, &icon);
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
