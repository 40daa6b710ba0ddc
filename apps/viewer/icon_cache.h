/* The pictures of blocks and tools as GL textures, each made when it is first shown. */
#ifndef VIEWER_ICON_CACHE_H
#define VIEWER_ICON_CACHE_H

#include "viewer/ground_tool.h"

/* Start from {0}. */
typedef struct icon_cache {
    uint32_t textures[FW_NO_BLOCK]; /* by id; 0 for none */
    uint32_t count;
} icon_cache;

/* The texture lasts until the cache is trimmed or cleared. */
uint32_t icon_cache_get(icon_cache *cache, const fw_registry *registry, uint16_t block);
uint32_t icon_cache_get_tool(icon_cache *cache, const ground_tool *tool, tool_kind kind);

/* Call it between frames. It empties the cache if that has grown large. */
void icon_cache_trim(icon_cache *cache);

/* Call it when the world changes, and at the end. */
void icon_cache_clear(icon_cache *cache);

#endif
