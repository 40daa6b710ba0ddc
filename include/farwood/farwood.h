/* The whole core library. The others have gl.h, io.h, save.h, and server.h with client.h. */
#ifndef FARWOOD_FARWOOD_H
#define FARWOOD_FARWOOD_H

#include <farwood/atlas.h>
#include <farwood/base.h>
#include <farwood/blocks.h>
#include <farwood/bodies.h>
#include <farwood/building.h>
#include <farwood/collider.h>
#include <farwood/edit.h>
#include <farwood/figure.h>
#include <farwood/frame.h>
#include <farwood/geography.h>
#include <farwood/governor.h>
#include <farwood/land.h>
#include <farwood/light.h>
#include <farwood/materials.h>
#include <farwood/mesher.h>
#include <farwood/model.h>
#include <farwood/mover.h>
#include <farwood/noise.h>
#include <farwood/paths.h>
#include <farwood/props.h>
#include <farwood/sim.h>
#include <farwood/trees.h>
#include <farwood/view.h>
#include <farwood/workers.h>
#include <farwood/world.h>

#endif
