/* A map of the ground's pieces around the focus, with its frustum. */
#ifndef CHUNK_MAP_H
#define CHUNK_MAP_H

#include "viewer/scene.h"

/* Draws the map into the panel, with a slider for its radius in metres. */
void chunk_map_draw(const scene *s, double *radius);

#endif
