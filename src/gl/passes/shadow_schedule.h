/*
 * Decides when each map is drawn again. It makes no GL call.
 *
 * Each map covers a cube around a point near the eye. So turning moves no map, and walking seldom
 * does. A near map is drawn whole as soon as it is stale. A far map has millions of triangles, so
 * it is drawn in strips over several frames, one map at a time, while its old picture is in use.
 */
#ifndef FWI_GL_SHADOW_SCHEDULE_H
#define FWI_GL_SHADOW_SCHEDULE_H

#include "gl/shaders/uniforms.h"

/* The share of its radius that a map covers wherever the eye is. */
#define FWI_GL_USABLE_RADIUS 0.75

enum { FWI_GL_STRIPS = 32 };

/* Starts zeroed, but for its radius. */
typedef struct fwi_gl_map_state {
    double radius; /* 0 if this quality has no such map */
    bool is_drawn;
    bool is_stale;                     /* its casters may have changed since it was begun */
    fw_vec3 centre, rays;              /* that it was drawn for */
    uint32_t age;                      /* frames since then */
    uint32_t waited;                   /* frames for which it has needed a turn */
    uint32_t triangles[FWI_GL_STRIPS]; /* about how many each strip took */
} fwi_gl_map_state;

typedef enum fwi_gl_map_need { FWI_GL_MAP_KEEP, FWI_GL_MAP_LATER, FWI_GL_MAP_NOW } fwi_gl_map_need;

typedef struct fwi_gl_map_wish {
    fwi_gl_map_need need;
    fw_vec3 centre, rays;
    double urgency; /* at 1 the old picture can no longer be used */
} fwi_gl_map_wish;

static inline bool fwi_gl_map_is_near(uint32_t index)
{
    return index <= 1 || index == FWI_GL_GRASS_MAP;
}

/* Whether the map is drawn, and covers all that an eye there needs of it. */
bool fwi_gl_map_serves(const fwi_gl_map_state *map, fw_vec3 eye);

/* While time stands `still`, as for a still picture, nothing waits and no history shows. */
fwi_gl_map_wish fwi_gl_map_wish_of(const fwi_gl_map_state *map, uint32_t index, fw_vec3 eye,
                                   fw_vec3 rays, bool still);

/* The end of the strips from `first` that fit in one frame, given the most urgent wish. */
uint32_t fwi_gl_map_strips_end(const fwi_gl_map_state *map, uint32_t first, double urgency);

void fwi_gl_map_note_triangles(fwi_gl_map_state *map, uint32_t first, uint32_t end,
                               uint64_t triangles);

#endif
