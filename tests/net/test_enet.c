/* The transport over ENet, between two ends of its own on this machine. */
#include "support/test.h"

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

TEST(datagrams_that_enet_cannot_take_hold_up_no_message)
{
    fw_enet *listener, *caller;
    assert_ok(fw_enet_create(&(fw_enet_desc){"127.0.0.1:0", .listen = true}, &listener, NULL));
    const fw_enet_stats where = fw_enet_statistics(listener);
    assert_ok(fw_enet_create(&(fw_enet_desc){.address = where.address}, &caller, NULL));
    const fw_transport server = fw_enet_transport(listener), client = fw_enet_transport(caller);
    for (int ends = 0, turn = 0; ends < 2; turn++, usleep(1000)) {
        assert_true(turn < 5000);
        ends += next_is(client, FW_PEER_CONNECTED) + next_is(server, FW_PEER_CONNECTED);
    }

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(datagrams_that_enet_cannot_take_hold_up_no_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
