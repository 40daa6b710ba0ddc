/* Pins the key of each server that a player has joined, as SSH's known_hosts does. */
#ifndef FWI_NET_CLIENT_KNOWN_SERVERS_H
#define FWI_NET_CLIENT_KNOWN_SERVERS_H

#include <farwood/net.h>

/*
 * Fails with FW_ERROR_MISMATCH if the folder has another key pinned for that address. `key` is ""
 * for a server that has none.
 */
fw_result fwi_pin_check(const char *folder, const char *address, const char *key, fw_error *error);

/* Pins the key, unless the address has a pinned key already. */
fw_result fwi_pin_store(const char *folder, const char *address, const char *key, fw_error *error);

#endif
