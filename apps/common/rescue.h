/* The last resort of a program whose save cannot be written. */
#ifndef RESCUE_H
#define RESCUE_H

#include "common/settings.h"

/*
 * Writes a copy of the world to the first folder that accepts it, under a name like that of `path`.
 * `error` holds why saving failed, and this appends where the copy is, or why there is none.
 */
void rescue_world(loaded_world *w, const char *path, fw_error *error);

#endif
