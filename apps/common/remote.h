/* A client with its socket, as the command line asks for it. */
#ifndef REMOTE_H
#define REMOTE_H

#include "common/arguments.h"

#include <farwood/client.h>

typedef struct password {
    char text[1024];
} password;

/* The first line of --password-file, which may be a pipe. `*out_text` is NULL without it. */
bool read_password(const arguments *args, password *room, const char **out_text, fw_error *error);

/* Where this user's keys are kept. False if the user has no home. */
bool key_folder(char *out, size_t capacity);

typedef struct remote {
    fw_enet *enet;
    fw_client *client;
} remote;

/*
 * Starts to join, and does not wait. It adds the transport and the command line's options to
 * `desc`. Close the remote even if this fails.
 */
fw_result remote_open(remote *r, const arguments *args, const char *address, fw_client_desc desc,
                      fw_error *error);
void remote_close(remote *r);

#endif
