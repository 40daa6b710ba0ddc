#include "net/wire/pipe.h"

#include "base/memory.h"
#include "base/thread.h"

/* Packets in a row, each after its size. */
typedef struct packets {
    fwi_buffer memory;
    size_t used;
} packets;

typedef struct pipe_end {
    fwi_pipe *pipe;
    struct pipe_end *other;
    packets arrived, reading; /* the other end writes the first, and never touches the second */
    size_t read;
    bool is_connecting, is_disconnected; /* events that it has yet to receive */
    bool is_released;
} pipe_end;

struct fwi_pipe {
    fw_allocator allocator;
    fwi_mutex mutex; /* guards all that follows */
    bool is_open;
    pipe_end ends[2];
};

fwi_pipe *fwi_pipe_create(const fw_allocator *allocator)
{
    fwi_pipe *pipe = fwi_alloc_zeroed(allocator, sizeof *pipe);
    if (!pipe || !fwi_mutex_init(&pipe->mutex)) {
        fwi_free(*allocator, pipe);
        return NULL;
    }
    pipe->allocator = *allocator;
    for (int i = 0; i < 2; i++)
        pipe->ends[i] = (pipe_end){.pipe = pipe, .other = &pipe->ends[1 - i]};
    pipe->ends[FWI_PIPE_SERVER].is_connecting = true;
    return pipe;
}

static bool take_packet(pipe_end *end, fw_peer_event *out_event)
{
    if (end->read == end->reading.used) {
        const packets spent = {end->reading.memory, 0};
        end->reading = end->arrived;
        end->arrived = spent;
        end->read = 0;
    }
    if (end->reading.used == 0)
        return false;
    const char *next = (const char *)end->reading.memory.data + end->read;
    *out_event = (fw_peer_event){.kind = FW_PEER_MESSAGE, .bytes = next + sizeof(size_t)};
    memcpy(&out_event->size, next, sizeof(size_t));
    end->read += sizeof(size_t) + out_event->size;
    return true;
}

/* The server hears the last of an old connection before it answers the call for a new one. */
static bool take_event(pipe_end *end, fw_peer_event *out_event)
{
    const bool is_server = end == &end->pipe->ends[FWI_PIPE_SERVER];
    if (is_server || !end->is_connecting) {
        if (take_packet(end, out_event))
            return true;
        if (end->is_disconnected) {
            end->is_disconnected = false;
            *out_event = (fw_peer_event){.kind = FW_PEER_DISCONNECTED};
            return true;
        }
    }
    if (!end->is_connecting)
        return false;
    end->is_connecting = false;
    if (is_server)
        end->pipe->is_open = end->other->is_connecting = true;
    *out_event = (fw_peer_event){.kind = FW_PEER_CONNECTED};
    return true;
}

static bool receive_from_pipe(void *user, fw_peer_event *out_event)
{
    pipe_end *end = user;
    fwi_mutex_lock(&end->pipe->mutex);
    const bool taken = take_event(end, out_event);
    fwi_mutex_unlock(&end->pipe->mutex);
    return taken;
}

static bool send_into_pipe(void *user, uint32_t peer, const void *bytes, size_t size, bool reliable)
{
    (void)peer;
    (void)reliable;
    const pipe_end *end = user;
    fwi_pipe *pipe = end->pipe;
    packets *to = &end->other->arrived;
    fwi_mutex_lock(&pipe->mutex);
    const bool has_room = fwi_reserve(&pipe->allocator, &to->memory, to->used + sizeof size + size);
    if (has_room && pipe->is_open) {
        memcpy((char *)to->memory.data + to->used, &size, sizeof size);
        memcpy((char *)to->memory.data + to->used + sizeof size, bytes, size);
        to->used += sizeof size + size;
    }
    fwi_mutex_unlock(&pipe->mutex);
    return has_room;
}

static void hang_up(pipe_end *end)
{
    fwi_pipe *pipe = end->pipe;
    end->other->is_disconnected |= pipe->is_open;
    pipe->is_open = end->is_disconnected = false;
    end->arrived.used = end->reading.used = end->read = 0;
    if (end == &pipe->ends[FWI_PIPE_CLIENT])
        end->is_connecting = end->other->is_connecting = false;
}

static void drop_pipe(void *user, uint32_t peer)
{
    (void)peer;
    pipe_end *end = user;
    fwi_mutex_lock(&end->pipe->mutex);
    hang_up(end);
    fwi_mutex_unlock(&end->pipe->mutex);
}

static bool reconnect_pipe(void *user)
{
    pipe_end *end = user;
    fwi_mutex_lock(&end->pipe->mutex);
    hang_up(end);
    const bool has_server = end->other->is_connecting = !end->other->is_released;
    fwi_mutex_unlock(&end->pipe->mutex);
    return has_server;
}

fw_transport fwi_pipe_transport(fwi_pipe *pipe, fwi_pipe_end end)
{
    return (fw_transport){.receive = receive_from_pipe,
                          .send = send_into_pipe,
                          .drop = drop_pipe,
                          .reconnect = reconnect_pipe,
                          .user = &pipe->ends[end]};
}

bool fwi_pipe_is_spent(fwi_pipe *pipe)
{
    const pipe_end *server = &pipe->ends[FWI_PIPE_SERVER];
    fwi_mutex_lock(&pipe->mutex);
    const bool spent = server->other->is_released && !server->is_disconnected;
    fwi_mutex_unlock(&pipe->mutex);
    return spent;
}

void fwi_pipe_release(fwi_pipe *pipe, fwi_pipe_end end)
{
    if (!pipe)
        return;
    fwi_mutex_lock(&pipe->mutex);
    hang_up(&pipe->ends[end]);
    pipe->ends[end].is_released = true;
    const bool is_last = pipe->ends[end].other->is_released;
    fwi_mutex_unlock(&pipe->mutex);
    if (!is_last)
        return;
    for (int i = 0; i < 2; i++) {
        fwi_free(pipe->allocator, pipe->ends[i].arrived.memory.data);
        fwi_free(pipe->allocator, pipe->ends[i].reading.memory.data);
    }
    fwi_mutex_destroy(&pipe->mutex);
    fwi_free(pipe->allocator, pipe);
}
