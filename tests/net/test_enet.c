/* The transport over ENet, between two ends of its own on this machine. */
#include "support/test.h"

#include "net/relay.h"

#include <farwood/net.h>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

static bool next_is(fw_transport t, fw_peer_event_kind kind)
{
    fw_peer_event event;
    return t.receive(t.user, &event) && event.kind == kind;
}

static void send_long_datagrams(const fw_enet *to, int count)
{
    static const char bytes[5000]; /* ENet has room for 4,096 */
    const long port = strtol(strchr(fw_enet_statistics(to).address, ':') + 1, NULL, 10);
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)port),
                                        .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const int descriptor = socket(AF_INET, SOCK_DGRAM, 0);
    assert_true(descriptor >= 0);
    for (int i = 0; i < count; i++)
        assert_int_equal(sendto(descriptor, bytes, sizeof bytes, 0,
                                (const struct sockaddr *)&address, sizeof address),
                         sizeof bytes);
    close(descriptor);
}

enum { MAX_WAIT = 20000 /* turns of 1 ms */ };

static fw_enet *listen_on(const char *address)
{
    fw_enet *enet;
    assert_ok(fw_enet_create(&(fw_enet_desc){address, .listen = true}, &enet, NULL));
    return enet;
}

static void await_connection(fw_transport server, fw_transport client)
{
    for (int ends = 0, turn = 0; ends < 2; turn++, usleep(1000)) {
        assert_true(turn < MAX_WAIT);
        ends += next_is(client, FW_PEER_CONNECTED) + next_is(server, FW_PEER_CONNECTED);
    }
}

static fw_enet *call(fw_enet *listener, const char *address)
{
    fw_enet *caller;
    assert_ok(fw_enet_create(&(fw_enet_desc){.address = address}, &caller, NULL));
    await_connection(fw_enet_transport(listener), fw_enet_transport(caller));
    return caller;
}

TEST(datagrams_that_enet_cannot_take_hold_up_no_message)
{
    fw_enet *listener = listen_on("127.0.0.1:0");
    const fw_enet_stats where = fw_enet_statistics(listener);
    fw_enet *caller = call(listener, where.address);
    const fw_transport server = fw_enet_transport(listener), client = fw_enet_transport(caller);
    send_long_datagrams(listener, 20);
    assert_true(client.send(client.user, 0, "hello", 5, true));
    client.flush(client.user);
    int updates = 1;
    for (; updates < 20 && !next_is(server, FW_PEER_MESSAGE); updates++)
        usleep(100000);
    assert_true(updates < 20); /* not one for each */
    fw_enet_destroy(caller);
    fw_enet_destroy(listener);
}

TEST(packets_fit_a_narrow_path_and_the_window_grows_on_a_long_one)
{
    enum { MESSAGES = 128 };
    static const char message[FW_MAX_MESSAGE];
    fw_enet *listener = listen_on("127.0.0.1:0");
    const fw_enet_stats where = fw_enet_statistics(listener);
    relay *path =
        relay_open(where.address, (relay_path){.round_trip = 0.1, .largest_packet = 1280});
    assert_non_null(path);
    fw_enet *caller = call(listener, relay_address(path));
    const fw_transport server = fw_enet_transport(listener), client = fw_enet_transport(caller);
    assert_true(client.send(client.user, 0, message, sizeof message, true));
    for (int n = 0; n < MESSAGES; n++)
        assert_true(server.send(server.user, 0, message, sizeof message, true));
    uint64_t most_in_flight = 0;
    for (int arrived = 0, turn = 0; arrived < MESSAGES + 1; turn++, usleep(1000)) {
        assert_true(turn < MAX_WAIT);
        arrived += next_is(server, FW_PEER_MESSAGE);
        while (next_is(client, FW_PEER_MESSAGE))
            arrived++;
        server.flush(server.user);
        client.flush(client.user);
        const uint64_t in_flight =
            fw_enet_statistics(listener).bytes_sent - fw_enet_statistics(caller).bytes_received;
        most_in_flight = in_flight > most_in_flight ? in_flight : most_in_flight;
    }
    fw_enet_destroy(caller);
    fw_enet_destroy(listener);
    assert_int_equal(relay_close(path).too_large, 0);
    assert_true(most_in_flight > 2 * 65536);
}

/* The relay hides that the port closed, so only the new listener's answer can tell the caller. */
TEST(a_caller_learns_from_a_restarted_listener_that_it_must_reconnect)
{
    fw_enet *listener = listen_on("127.0.0.1:0");
    const fw_enet_stats where = fw_enet_statistics(listener);
    relay *path = relay_open(where.address, (relay_path){0});
    assert_non_null(path);
    fw_enet *caller = call(listener, relay_address(path));
    const fw_transport client = fw_enet_transport(caller), old = fw_enet_transport(listener);
    assert_true(old.send(old.user, 0, "never acknowledged", 18, true));
    old.drop(old.user, 0); /* so that it sends no notice */
    fw_enet_destroy(listener);

    listener = listen_on(where.address);
    const fw_transport server = fw_enet_transport(listener);
    for (int turn = 0; !next_is(client, FW_PEER_DISCONNECTED); turn++, usleep(1000)) {
        assert_true(turn < MAX_WAIT); /* far less than ENet's own time limit */
        assert_true(client.send(client.user, 0, "input", 5, false));
        assert_false(server.receive(server.user, &(fw_peer_event){0}));
    }
    assert_true(client.reconnect(client.user));
    await_connection(server, client);
    fw_enet_destroy(caller);
    fw_enet_destroy(listener);
    relay_close(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(datagrams_that_enet_cannot_take_hold_up_no_message),
        cmocka_unit_test(packets_fit_a_narrow_path_and_the_window_grows_on_a_long_one),
        cmocka_unit_test(a_caller_learns_from_a_restarted_listener_that_it_must_reconnect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
