/*
 * Derives the session keys of one connection.
 *
 * Each end makes a fresh X25519 pair for each connection, so a recorded join cannot be replayed.
 * The password is never sent. It only goes into the keys, so an end that lacks it cannot encrypt a
 * packet that the other end accepts.
 */
#ifndef FWI_NET_WIRE_KEY_EXCHANGE_H
#define FWI_NET_WIRE_KEY_EXCHANGE_H

#include "net/wire/protocol.h"

#include <sodium.h>

enum { FWI_SALT_BYTES = crypto_pwhash_SALTBYTES };

typedef enum fwi_role { FWI_AS_SERVER = 1, FWI_AS_CLIENT = 2 } fwi_role;

typedef struct fwi_key_pair {
    uint8_t public[FWI_KEY_BYTES], secret[FWI_KEY_BYTES];
} fwi_key_pair;

typedef struct fwi_session_keys {
    uint8_t sending[FWI_KEY_BYTES], receiving[FWI_KEY_BYTES];
} fwi_session_keys;

void fwi_key_pair_make(fwi_key_pair *pair);

/* Turns a password into a key, slowly on purpose. False when out of memory. */
bool fwi_password_stretch(const char *password, const uint8_t *salt, uint8_t *out_key);

/* `password_key` is zeros if there is no password. False if the other end's key is weak. */
bool fwi_session_keys_derive(const fwi_key_pair *own, const uint8_t *other, fwi_role role,
                             const uint8_t *password_key, fwi_session_keys *out);

#endif
