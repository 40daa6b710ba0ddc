/*
 * How the operator's commands reach a running server: a Unix socket beside its save, which only the
 * server's user can use. A request and its reply are one JSON object each.
 */
#ifndef CONTROL_SOCKET_H
#define CONTROL_SOCKET_H

#include <farwood/base.h>

#include <cJSON.h>

#include <limits.h>
#include <sys/types.h>

/* Start from {0}. */
typedef struct control_socket {
    int listener;
    char path[PATH_MAX + 16]; /* empty unless it listens */
    dev_t device;             /* with `inode`, tells its file from that of a later server */
    ino_t inode;
} control_socket;

/* Call it only while holding the save, since it replaces the socket of a server that was killed. */
bool control_listen(control_socket *control, const char *save_path, fw_error *error);
void control_close(control_socket *control);

/* Answers a request, if one is waiting. */
typedef cJSON *(*control_handler)(void *user, const cJSON *request);
void control_poll(const control_socket *control, control_handler answer, void *user);

/* A descriptor, or -1 if no server runs on that save. */
int control_connect(const char *save_path);

/* Closes the connection. The caller deletes the reply, which is NULL if none came. */
cJSON *control_ask(int connection, const cJSON *request);

#endif
