#include "net/wire/key_exchange.h"

/* Argon2id. These are part of the protocol. */
enum { STRETCH_PASSES = 3, STRETCH_BYTES = 16 << 20 };

void fwi_key_pair_make(fwi_key_pair *pair)
{
    crypto_kx_keypair(pair->public, pair->secret);
}

bool fwi_password_stretch(const char *password, const uint8_t *salt, uint8_t *out_key)
{
    return crypto_pwhash(out_key, FWI_KEY_BYTES, password, strlen(password), salt, STRETCH_PASSES,
                         STRETCH_BYTES, crypto_pwhash_ALG_ARGON2ID13) == 0;
}

bool fwi_session_keys_derive(const fwi_key_pair *own, const uint8_t *other, fwi_role role,
                             const uint8_t *password_key, fwi_session_keys *out)
{
    fwi_session_keys shared;
    const bool usable =
        (role == FWI_AS_SERVER ? crypto_kx_server_session_keys : crypto_kx_client_session_keys)(
            shared.receiving, shared.sending, own->public, own->secret, other) == 0;
    if (usable) {
        crypto_generichash(out->receiving, FWI_KEY_BYTES, shared.receiving, FWI_KEY_BYTES,
                           password_key, FWI_KEY_BYTES);
        crypto_generichash(out->sending, FWI_KEY_BYTES, shared.sending, FWI_KEY_BYTES, password_key,
                           FWI_KEY_BYTES);
    }
    sodium_memzero(&shared, sizeof shared);
    return usable;
}
