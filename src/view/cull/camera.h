/* Cameras, and the frustums that they see. */
#ifndef FWI_CAMERA_H
#define FWI_CAMERA_H

#include <farwood/frame.h>

enum { FWI_PLANES = 6, FWI_ALL_PLANES = (1 << FWI_PLANES) - 1, FWI_OUTSIDE = -1 };

/* Relative to the camera. A point is inside a plane if `x*a + y*b + z*c + d` is not negative. */
typedef struct fwi_frustum {
    float planes[FWI_PLANES][4];
} fwi_frustum;

typedef struct fwi_box {
    float low[3], high[3];
} fwi_box;

/* Checks `camera`, and fills in its defaults. */
fw_result fwi_camera_resolve(const fw_camera *camera, double distance, fw_camera *out,
                             fw_error *error);

/* Pixels that one metre covers, one metre ahead. */
double fwi_camera_focal_length(const fw_camera *camera);

fwi_frustum fwi_camera_frustum(const fw_camera *camera);

/* The volume that a camera with parallel rays sees, as in fw_cull_desc. */
fwi_frustum fwi_camera_prism(const fw_camera *camera, double half_side, const double strip[2]);

/* Reflects the camera in a level plane at `height`. */
void fwi_camera_reflect(fw_camera *camera, double height);

/* A box around the eye and the near plane, relative to the eye. */
fwi_box fwi_camera_near_box(const fw_camera *camera);

/* Of the planes in the mask, those that cut the box; FWI_OUTSIDE if one excludes it. */
static inline int fwi_frustum_cuts(const fwi_frustum *frustum, int planes, const fwi_box *box)
{
    for (int p = 0; p < FWI_PLANES; p++) {
        if (!(planes & 1 << p))
            continue;
        const float *plane = frustum->planes[p];
        float most = plane[3], least = plane[3];
        for (int k = 0; k < 3; k++) {
            const float a = plane[k] * box->low[k], b = plane[k] * box->high[k];
            most += a > b ? a : b;
            least += a < b ? a : b;
        }
        if (most < 0)
            return FWI_OUTSIDE;
        if (least >= 0)
            planes &= ~(1 << p);
    }
    return planes;
}

#endif
