#include "net/server/authenticator.h"

#define GUESSES_PER_SECOND 2
#define GUESS_BURST 20

void fwi_authenticator_init(fwi_authenticator *auth, const fw_allocator *allocator)
{
    *auth = (fwi_authenticator){.wrong_passwords = {GUESS_BURST, GUESSES_PER_SECOND, GUESS_BURST},
                                .scratch.allocator = allocator};
}

void fwi_authenticator_destroy(fwi_authenticator *auth)
{
    fwi_writer_release(&auth->scratch);
    sodium_memzero(auth, sizeof *auth);
}

fw_result fwi_authenticator_start(fwi_authenticator *auth, const fw_server_desc *desc,
                                  fw_error *error)
{
    const fw_result result =
        desc->key_file ? fwi_identity_load(desc->key_file, &auth->identity, error) : FW_OK;
    if (result != FW_OK)
        return result;
    auth->has_password = desc->password != NULL;
    randombytes_buf(auth->salt, sizeof auth->salt);
    if (desc->password && !fwi_password_stretch(desc->password, auth->salt, auth->password_key))
        return FWI_NO_MEMORY(error, "the password");
    return FW_OK;
}

void fwi_authenticator_pass_time(fwi_authenticator *auth, double seconds)
{
    fwi_bucket_refill(&auth->wrong_passwords, seconds);
}

bool fwi_authenticator_read_hello(fwi_peer *peer, fwi_challenge *challenge, fwi_reader in)
{
    const bool ours = strcmp(fwi_get_text(&in), FWI_MAGIC) == 0;
    const uint32_t version = (uint32_t)fwi_get_fixed(&in, 4);
    const uint8_t *key = fwi_get_bytes(&in, FWI_KEY_BYTES);
    if (ours && version != FWI_PROTOCOL_VERSION) {
        fwi_peer_close(peer, "the server (Farwood %s) speaks protocol %d, and the client %u",
                       FW_VERSION, FWI_PROTOCOL_VERSION, version);
        return false;
    }
    if (!ours || !key || in.left > 0) {
        fwi_peer_close(peer, "it is no Farwood client");
        return false;
    }
    memcpy(challenge->client_key, key, FWI_KEY_BYTES);
    return true;
}

bool fwi_authenticator_send_challenge(fwi_authenticator *auth, fwi_peer *peer,
                                      fwi_challenge *challenge)
{
    fwi_key_pair own;
    fwi_key_pair_make(&own);
    const bool usable = fwi_link_set_keys(&peer->link, &own, challenge->client_key, FWI_AS_SERVER,
                                          auth->password_key);
    if (usable) {
        fwi_writer *out = fwi_packet_begin(&auth->scratch);
        fwi_put_bytes(out, own.public, FWI_KEY_BYTES);
        fwi_put_count(out, auth->has_password);
        fwi_put_bytes(out, auth->salt, auth->has_password ? FWI_SALT_BYTES : 0);
        challenge->transcript =
            fwi_transcript_of(challenge->client_key, out->buffer.data, out->size);
        fwi_proof_write(&auth->identity, FWI_AS_SERVER, &challenge->transcript, out);
        if (out->failed)
            fwi_link_break(&peer->link);
        fwi_link_send(&peer->link, FWI_PACKET_CHALLENGE, out->buffer.data, out->size);
    } else {
        fwi_peer_close(peer, "its key is unusable");
    }
    sodium_memzero(&own, sizeof own);
    return usable;
}

void fwi_authenticator_reject_password(fwi_authenticator *auth, fwi_peer *peer)
{
    fwi_bucket_charge(&auth->wrong_passwords);
    fwi_peer_close(peer, "the password is wrong");
}
