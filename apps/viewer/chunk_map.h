/* A map of the ground's pieces around the focus, with its frustum. */
#ifndef CHUNK_MAP_H
#define CHUNK_MAP_H

#include "viewer/scene.h"

typedef struct chunk_map {
    double radius; /* metres */
    bool by_level;
} chunk_map;

/* With its own widgets, into the panel. */
void chunk_map_draw(chunk_map *map, const scene *s);

#endif
