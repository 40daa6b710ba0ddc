#include "server/control_socket.h"

#include "common/errors.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

/* The server waits only briefly, since its players wait with it. */
enum { SERVER_PATIENCE_MS = 200, OPERATOR_PATIENCE_MS = 10000, LONGEST_STEM = 90 };

/* A name that is too long ends in a hash of all of it. */
static void make_stem(const char *name, char out[LONGEST_STEM + 1])
{
    enum { DIGITS = 16 };
    if (snprintf(out, LONGEST_STEM + 1, "%s", name) <= LONGEST_STEM)
        return;
    uint64_t hash = 14695981039346656037u; /* FNV-1a */
    for (const char *c = name; *c; c++)
        hash = (hash ^ (uint8_t)*c) * 1099511628211u;
    size_t kept = LONGEST_STEM - DIGITS;
    while (kept > 0 && (name[kept] & 0xc0) == 0x80) /* only whole characters */
        kept--;
    (void)snprintf(out + kept, DIGITS + 1, "%016" PRIx64, hash);
}

/* The socket is a hidden file, so that a backup of `SAVE*` does not include it. */
static bool locate(const char *save_path, char out[PATH_MAX + 16])
{
    char real[PATH_MAX], stem[LONGEST_STEM + 1];
    if (!realpath(save_path, real))
        return false;
    const char *name = strrchr(real, '/') + 1;
    make_stem(name, stem);
    (void)snprintf(out, PATH_MAX + 16, "%.*s.%s.socket", (int)(name - real), real, stem);
    return true;
}

static bool attach_at(int descriptor, const char *path, bool listening)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const struct sockaddr *generic = (const struct sockaddr *)&address;
    (void)snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    return (listening ? bind(descriptor, generic, sizeof address)
                      : connect(descriptor, generic, sizeof address)) == 0;
}

/* A socket's address holds only about 100 bytes, so a longer one is given from its folder. */
static bool attach(int descriptor, const char *path, bool listening)
{
    if (strlen(path) < sizeof(struct sockaddr_un){0}.sun_path)
        return attach_at(descriptor, path, listening);
    char folder[PATH_MAX];
    const char *name = strrchr(path, '/') + 1;
    (void)snprintf(folder, sizeof folder, "%.*s", (int)(name - path), path);
    const int origin = open(".", O_RDONLY);
    if (origin < 0)
        return false;
    const bool attached = chdir(folder) == 0 && attach_at(descriptor, name, listening);
    const int code = errno;
    const bool returned = fchdir(origin) == 0;
    (void)close(origin);
    errno = code;
    return attached && returned;
}

static void set_patience(int descriptor, int ms)
{
    const struct timeval limit = {ms / 1000, ms % 1000 * 1000};
    (void)setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    (void)setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

/* The sender shuts its side down to mark the end of the object. */
static void send_json(int descriptor, const cJSON *json)
{
    char *text = cJSON_PrintUnformatted(json);
    const size_t size = text ? strlen(text) : 0;
    for (size_t done = 0; done < size;) {
        const ssize_t sent = write(descriptor, text + done, size - done);
        if (sent <= 0)
            break;
        done += (size_t)sent;
    }
    cJSON_free(text);
    (void)shutdown(descriptor, SHUT_WR);
}

static cJSON *receive_json(int descriptor)
{
    char *text = NULL, piece[4096];
    size_t size = 0;
    FILE *whole = open_memstream(&text, &size);
    if (!whole)
        return NULL;
    for (ssize_t got; (got = read(descriptor, piece, sizeof piece)) > 0;)
        (void)fwrite(piece, 1, (size_t)got, whole);
    cJSON *json = fclose(whole) == 0 ? cJSON_Parse(text) : NULL;
    free(text);
    return json;
}

bool control_listen(control_socket *control, const char *save_path, fw_error *error)
{
    char path[sizeof control->path];
    struct stat file;
    const int listener = locate(save_path, path) ? socket(AF_UNIX, SOCK_STREAM, 0) : -1;
    if (listener >= 0)
        (void)unlink(path);
    /* Nobody can connect before listen(), so the mode is set in time. */
    if (listener >= 0 && attach(listener, path, true) && lstat(path, &file) == 0 &&
        chmod(path, 0600) == 0 && listen(listener, 8) == 0 &&
        fcntl(listener, F_SETFL, O_NONBLOCK) == 0) {
        control->listener = listener;
        control->device = file.st_dev;
        control->inode = file.st_ino;
        memcpy(control->path, path, sizeof path);
        return true;
    }
    explain(error, "cannot make a socket beside %s: %s", save_path, strerror(errno));
    if (listener >= 0)
        (void)close(listener);
    return false;
}

void control_close(control_socket *control)
{
    if (!*control->path)
        return;
    struct stat file;
    if (lstat(control->path, &file) == 0 && file.st_dev == control->device &&
        file.st_ino == control->inode)
        (void)unlink(control->path);
    (void)close(control->listener);
    *control->path = '\0';
}

void control_poll(const control_socket *control, control_handler answer, void *user)
{
    const int connection = *control->path ? accept(control->listener, NULL, NULL) : -1;
    if (connection < 0)
        return;
    (void)fcntl(connection, F_SETFL, 0); /* on some systems it inherits O_NONBLOCK */
    set_patience(connection, SERVER_PATIENCE_MS);
    cJSON *request = receive_json(connection), *reply = request ? answer(user, request) : NULL;
    if (reply)
        send_json(connection, reply);
    cJSON_Delete(request);
    cJSON_Delete(reply);
    (void)close(connection);
}

int control_connect(const char *save_path)
{
    char path[PATH_MAX + 16];
    const int connection = locate(save_path, path) ? socket(AF_UNIX, SOCK_STREAM, 0) : -1;
    if (connection < 0 || attach(connection, path, false))
        return connection;
    (void)close(connection);
    return -1;
}

cJSON *control_ask(int connection, const cJSON *request)
{
    (void)signal(SIGPIPE, SIG_IGN); /* the server may stop meanwhile */
    set_patience(connection, OPERATOR_PATIENCE_MS);
    send_json(connection, request);
    cJSON *reply = receive_json(connection);
    (void)close(connection);
    return reply;
}
