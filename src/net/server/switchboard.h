/*
 * Presents the host's transport and the pipes of local clients to a server as one transport.
 *
 * Each connection has a line, whose number the rest of the server takes for a peer number.
 */
#ifndef FWI_NET_SERVER_SWITCHBOARD_H
#define FWI_NET_SERVER_SWITCHBOARD_H

#include <farwood/server.h>

#include "net/wire/pipe.h"

typedef struct fwi_switchboard_line {
    bool is_taken;
    uint16_t peer;  /* the host's number for it, or FW_LOCAL_PEER */
    fwi_pipe *pipe; /* only for a local client */
} fwi_switchboard_line;

typedef struct fwi_switchboard {
    fw_transport outside; /* may be zeroed */
    fwi_switchboard_line lines[FW_MAX_PEERS];
    uint16_t line_after[FW_MAX_PEERS]; /* for each of the host's peers: its line plus 1, or 0 */
    uint32_t pipes_end;                /* above the line of every pipe */
} fwi_switchboard;

/* `board` must be zeroed, and must not move. */
fw_transport fwi_switchboard_init(fwi_switchboard *board, fw_transport outside);
void fwi_switchboard_destroy(fwi_switchboard *board);

/* The caller releases the client's end. NULL when out of memory or of lines. */
fwi_pipe *fwi_switchboard_add_pipe(fwi_switchboard *board, const fw_allocator *allocator);

/* The same for the switchboard of a server. */
fwi_pipe *fwi_server_add_pipe(fw_server *server);

/* The number by which the host knows a line of a transport from fwi_switchboard_init(). */
uint32_t fwi_switchboard_peer(const fw_transport *transport, uint32_t line);

#endif
