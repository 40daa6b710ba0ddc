#include "net/server/switchboard.h"

#include "base/maths.h"

enum { NO_LINE = FW_MAX_PEERS, MAX_IGNORED_EVENTS = 16384 };

/* Low numbers keep the server's loops short, and transports hand those out first. */
static uint32_t find_free_line(const fwi_switchboard *board, uint32_t wanted)
{
    uint32_t line = board->lines[wanted].is_taken ? 0 : wanted;
    while (line < NO_LINE && board->lines[line].is_taken)
        line++;
    return line;
}

static void free_outside_line(fwi_switchboard *board, uint32_t line)
{
    board->line_after[board->lines[line].peer] = 0;
    board->lines[line] = (fwi_switchboard_line){0};
}

/* Puts the line in place of the event's peer. False if the event has none. */
static bool route(fwi_switchboard *board, fw_peer_event *event)
{
    const uint32_t peer = event->peer;
    const bool is_known = peer < FW_MAX_PEERS && board->line_after[peer];
    if (peer < FW_MAX_PEERS && !is_known && event->kind != FW_PEER_CONNECTED)
        return false;
    event->peer = is_known              ? board->line_after[peer] - 1U
                  : peer < FW_MAX_PEERS ? find_free_line(board, peer)
                                        : NO_LINE;
    if (event->peer == NO_LINE) {
        board->outside.drop(board->outside.user, peer);
        return false;
    }
    board->lines[event->peer] = (fwi_switchboard_line){true, (uint16_t)peer, NULL};
    board->line_after[peer] = (uint16_t)(event->peer + 1);
    if (event->kind != FW_PEER_CONNECTED && event->kind != FW_PEER_MESSAGE)
        free_outside_line(board, event->peer);
    return true;
}

static fw_transport transport_of(const fwi_switchboard *board, uint32_t line)
{
    fwi_pipe *pipe = board->lines[line].pipe;
    return pipe ? fwi_pipe_transport(pipe, FWI_PIPE_SERVER) : board->outside;
}

static bool receive_on_any_line(void *user, fw_peer_event *out_event)
{
    fwi_switchboard *board = user;
    for (uint32_t line = 0; line < board->pipes_end; line++) {
        fwi_pipe *pipe = board->lines[line].pipe;
        if (!pipe)
            continue;
        const fw_transport local = transport_of(board, line);
        if (local.receive(local.user, out_event)) {
            out_event->peer = line;
            return true;
        }
        if (fwi_pipe_is_spent(pipe)) {
            fwi_pipe_release(pipe, FWI_PIPE_SERVER);
            board->lines[line] = (fwi_switchboard_line){0};
        }
    }
    const fw_transport *outside = &board->outside;
    for (int n = 0;
         n < MAX_IGNORED_EVENTS && outside->receive && outside->receive(outside->user, out_event);
         n++)
        if (route(board, out_event))
            return true;
    return false;
}

static bool send_on_line(void *user, uint32_t line, const void *bytes, size_t size, bool reliable)
{
    const fwi_switchboard *board = user;
    const fw_transport to = transport_of(board, line);
    return board->lines[line].is_taken &&
           to.send(to.user, board->lines[line].peer, bytes, size, reliable);
}

/* A pipe keeps its line, since its client may rejoin. */
static void drop_line(void *user, uint32_t line)
{
    fwi_switchboard *board = user;
    if (!board->lines[line].is_taken)
        return;
    const fw_transport to = transport_of(board, line);
    to.drop(to.user, board->lines[line].peer);
    if (!board->lines[line].pipe)
        free_outside_line(board, line);
}

static void flush_lines(void *user)
{
    const fw_transport *outside = &((const fwi_switchboard *)user)->outside;
    if (outside->flush)
        outside->flush(outside->user);
}

fw_transport fwi_switchboard_init(fwi_switchboard *board, fw_transport outside)
{
    board->outside = outside;
    return (fw_transport){.receive = receive_on_any_line,
                          .send = send_on_line,
                          .drop = drop_line,
                          .flush = flush_lines,
                          .user = board};
}

void fwi_switchboard_destroy(fwi_switchboard *board)
{
    for (uint32_t line = 0; line < board->pipes_end; line++)
        fwi_pipe_release(board->lines[line].pipe, FWI_PIPE_SERVER);
}

fwi_pipe *fwi_switchboard_add_pipe(fwi_switchboard *board, const fw_allocator *allocator)
{
    const uint32_t line = find_free_line(board, 0);
    fwi_pipe *pipe = line < NO_LINE ? fwi_pipe_create(allocator) : NULL;
    if (pipe) {
        board->lines[line] = (fwi_switchboard_line){true, FW_LOCAL_PEER, pipe};
        board->pipes_end = fwi_maxu(board->pipes_end, line + 1);
    }
    return pipe;
}

uint32_t fwi_switchboard_peer(const fw_transport *transport, uint32_t line)
{
    return ((const fwi_switchboard *)transport->user)->lines[line].peer;
}
