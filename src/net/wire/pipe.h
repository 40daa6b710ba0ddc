/* A connection between a client and a server in one process. Each end may have its own thread. */
#ifndef FWI_NET_WIRE_PIPE_H
#define FWI_NET_WIRE_PIPE_H

#include <farwood/net.h>

typedef struct fwi_pipe fwi_pipe;

typedef enum fwi_pipe_end { FWI_PIPE_CLIENT, FWI_PIPE_SERVER } fwi_pipe_end;

/* The client's end is already connecting. NULL when out of memory. */
fwi_pipe *fwi_pipe_create(const fw_allocator *allocator);

/* Drops the connection. The pipe is freed once both ends have let go. Accepts NULL. */
void fwi_pipe_release(fwi_pipe *pipe, fwi_pipe_end end);

/* It ignores peer numbers, and has no `flush`. */
fw_transport fwi_pipe_transport(fwi_pipe *pipe, fwi_pipe_end end);

/* Whether the client has let go, and the server has received all that there was. */
bool fwi_pipe_is_spent(fwi_pipe *pipe);

#endif
