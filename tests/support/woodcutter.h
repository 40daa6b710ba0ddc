/* Fells and plants whole woods, each as one step. Both fail the test if the edit does. */
#ifndef WOODCUTTER_H
#define WOODCUTTER_H

#include <farwood/farwood.h>

void clear_cut(fw_world *world, fw_region region);
void plant_rows(fw_world *world, fw_region region, const char *species, double spacing);

#endif
