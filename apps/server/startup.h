/* What the server does with its save and its key before it serves. */
#ifndef STARTUP_H
#define STARTUP_H

#include "server/house.h"

#include "common/arguments.h"

/* With --from the same command starts it every time, so --set then only shapes a new save. */
bool open_or_create(const arguments *args, loaded_world *w, fw_error *error);

/* Creates the house's roster and server. */
bool start_server(const arguments *args, house *h, fw_server_desc desc, fw_error *error);

#endif
