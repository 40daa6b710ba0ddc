/* A client agrees on keys with its server, and each proves who it is. */
#include "net/client.h"

void fwi_handshake_hello(fw_client *client)
{
    fwi_key_pair_make(&client->keys);
    fwi_writer *out = fwi_message_begin(&client->scratch, 0);
    fwi_put_text(out, FWI_MAGIC);
    fwi_put_fixed(out, FWI_PROTOCOL, 4);
    fwi_put_bytes(out, client->keys.public, FWI_KEY_BYTES);
    if (out->failed)
        fwi_client_fail(client, FW_ERROR_OUT_OF_MEMORY, "out of memory for the connection");
    else
        fwi_link_send(&client->link, FWI_HELLO, out->buffer.data, out->size);
    client->phase = FWI_AWAITING_CHALLENGE;
    client->silence = 0;
}

/* A key that was pinned, or that the client met before it had to rejoin, must not change. */
static bool trust_server(fw_client *client, const char *key)
{
    const fw_client_desc *desc = &client->desc;
    fw_error cause;
    fw_result result = desc->key_folder && desc->transport.address
                           ? fwi_pin_check(desc->key_folder, desc->transport.address, key, &cause)
                           : FW_OK;
    if (result == FW_OK && *client->server_key && strcmp(client->server_key, key) != 0)
        result = FWI_FAIL(&cause, FW_ERROR_MISMATCH,
                          "the server's key has changed, so it may be an impostor");
    if (result == FW_OK)
        memcpy(client->server_key, key, strlen(key) + 1);
    else
        fwi_client_fail(client, result, "%s", cause.message);
    return result == FW_OK;
}

void fwi_handshake_pin(const fw_client *client)
{
    const fw_client_desc *desc = &client->desc;
    fw_error cause;
    if (desc->key_folder && desc->transport.address && *client->server_key &&
        fwi_pin_keep(desc->key_folder, desc->transport.address, client->server_key, &cause) !=
            FW_OK &&
        desc->logger.warn)
        desc->logger.warn(desc->logger.user, cause.message);
}

/* A server that skipped the password could be anyone, so a client with one insists on it. */
static void agree_on_keys(fw_client *client, const uint8_t *key, const uint8_t *salt)
{
    const char *password = client->desc.password;
    uint8_t password_key[FWI_KEY_BYTES] = {0};
    if (salt && !password)
        fwi_client_fail(client, FW_ERROR_REFUSED, "the server needs a password");
    else if (!salt && password)
        fwi_client_fail(client, FW_ERROR_REFUSED,
                        "the server has no password; join it without one");
    else if (salt && !fwi_password_stretch(password, salt, password_key))
        fwi_client_fail(client, FW_ERROR_OUT_OF_MEMORY, "out of memory for the password");
    else if (!fwi_link_agree(&client->link, &client->keys, key, false, password_key))
        fwi_client_fail(client, FW_ERROR_NETWORK, "the server's key is unusable");
    sodium_memzero(password_key, sizeof password_key);
}

void fwi_handshake_challenge(fw_client *client, fwi_reader in)
{
    const size_t size = in.left;
    const uint8_t *key = fwi_get_bytes(&in, FWI_KEY_BYTES);
    const uint8_t *salt = fwi_get_count(&in, 1) ? fwi_get_bytes(&in, FWI_SALT_BYTES) : NULL;
    const fwi_transcript transcript = fwi_transcript_of(client->keys.public, key, size - in.left);
    char server_key[FW_KEY_DIGITS + 1];
    fwi_proof_read(&in, FWI_AS_SERVER, &transcript, server_key);
    if (!fwi_is_read_whole(&in))
        fwi_client_fail(client, FW_ERROR_NETWORK,
                        "it is no Farwood server, or cannot prove that it has its key");
    else if (trust_server(client, server_key))
        agree_on_keys(client, key, salt);
    sodium_memzero(&client->keys, sizeof client->keys);

    fwi_writer *out = fwi_message_begin(&client->scratch, FWI_JOIN);
    fwi_put_text(out, client->desc.name);
    fwi_put_count(out, (uint64_t)(client->desc.edit_distance / FWI_CHUNK));
    fwi_put_count(out, client->desc.memory_mb);
    fwi_put_bytes(out, client->token, sizeof client->token);
    fwi_put_count(out, client->has_played);
    fwi_proof_write(&client->identity, FWI_AS_CLIENT, &transcript, out);
    fwi_client_send(client);
    client->phase = FWI_AWAITING_WELCOME;
}
