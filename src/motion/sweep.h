/* Spheres against the ground, blocks, trunks and props. */
#ifndef FWI_SWEEP_H
#define FWI_SWEEP_H

#include <farwood/collider.h>

/* Fails unless a sphere of that radius can be swept through the world. */
fw_result fwi_check_radius(const fw_collider *c, const char *what, double radius, fw_error *error);

/* The ray is valid, with a direction of length 1 and a length of its own. Leaves `block` as 0. */
fw_hit fwi_sweep(fw_collider *c, const fw_ray *ray);

/* For fw_world_ray(), which gives a length and checks all but the radius. It makes a collider. */
fw_result fwi_sweep_once(const fw_world *world, const fw_ray *ray, fw_hit *out_hit,
                         fw_error *error);

/* Moves a sphere out of what it overlaps, to `clearance` from it. */
fw_vec3 fwi_sphere_escape(fw_collider *c, fw_vec3 centre, double radius, double clearance);

#endif
