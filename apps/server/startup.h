/* What the server does with its save and its key before it serves. */
#ifndef STARTUP_H
#define STARTUP_H

#include "server/hosted_world.h"

#include "common/arguments.h"

/* Lets one command line start the server every time: --from and --set only shape a new save. */
bool open_or_create(const arguments *args, loaded_world *w, fw_error *error);

/* Chooses the key file, and starts the server. */
bool start_server(const arguments *args, hosted_world *host, fw_server_desc desc, fw_error *error);

#endif
