/* The host's enemies. They leave their camps at night, hunt the players, and perish at dawn. */
#ifndef NIGHTFALL_ENEMIES_H
#define NIGHTFALL_ENEMIES_H

#include "host.h"

/* Call it in each beat. */
void enemies_act(host *h);

#endif
