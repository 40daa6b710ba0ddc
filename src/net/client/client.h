/* The modules that make up a client. Only the files of its public functions, and tests, include
 * this. */
#ifndef FWI_NET_CLIENT_CLIENT_H
#define FWI_NET_CLIENT_CLIENT_H

#include "net/client/attachments.h"
#include "net/client/joining.h"
#include "net/client/rejoin.h"
#include "net/wire/pipe.h"

struct fw_client {
    fw_client_desc desc; /* its texts are in `texts` */
    fw_result result;    /* with `error`, the failure that ended the client */
    fw_error error;
    bool ended;
    bool streaming;   /* as of the last update */
    double step_time; /* seconds since the last step */

    fwi_pipe *pipe; /* to a local server, or NULL */
    fwi_connection connection;
    fwi_game_state game;
    fwi_joining joining;
    fwi_rejoin rejoin;
    fwi_attachments of_players, of_entities;

    char texts[];
};

#endif
