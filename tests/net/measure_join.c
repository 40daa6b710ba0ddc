/* Times a join through the relay, for docs/performance.md. */
#include "net/relay.h"

#include <farwood/client.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { FRAME_MICROSECONDS = 16000 };

int main(int argc, char **argv)
{
    if (argc != 5) {
        (void)fputs("usage: measure_join 127.0.0.1:PORT ROUND_TRIP_MS MBIT_PER_S LOSS\n", stderr);
        return 2;
    }
    relay *r = relay_open(argv[1], (relay_path){.round_trip = strtod(argv[2], NULL) / 1000,
                                                .bytes_per_second = strtod(argv[3], NULL) * 125000,
                                                .loss = strtod(argv[4], NULL)});
    fw_enet *enet = NULL;
    fw_client *client = NULL;
    fw_error error = {"cannot open the relay"};
    char name[32];
    (void)snprintf(name, sizeof name, "timer %ld", (long)getpid());
    const double start = seconds_now();
    bool ok =
        r && fw_enet_create(&(fw_enet_desc){.address = relay_address(r)}, &enet, &error) == FW_OK &&
        fw_client_create(&(fw_client_desc){.transport = fw_enet_transport(enet), .name = name},
                         &client, &error) == FW_OK;
    for (double last = start; ok && !fw_client_world(client);) {
        usleep(FRAME_MICROSECONDS);
        const double now = seconds_now();
        ok = fw_client_update(client, NULL, now - last, &error) == FW_OK;
        last = now;
    }
    const double seconds = seconds_now() - start;
    fw_client_destroy(client);
    fw_enet_destroy(enet);
    const relay_counts counts = r ? relay_close(r) : (relay_counts){0};
    if (ok)
        printf("played after %.2f s and %.2f MB\n", seconds, (double)counts.bytes_to_client / 1e6);
    else
        (void)fprintf(stderr, "measure_join: %s\n", error.message);
    return !ok;
}
