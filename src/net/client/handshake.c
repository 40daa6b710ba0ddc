#include "net/client/handshake.h"

#include "base/cells.h"
#include "base/error.h"
#include "net/client/known_servers.h"
#include "os/path.h"

fw_result fwi_handshake_init(fwi_handshake *handshake, const fw_client_desc *desc, fw_error *error)
{
    handshake->desc = desc;
    randombytes_buf(handshake->token, sizeof handshake->token);
    if (!desc->key_folder)
        return FW_OK;
    char path[FWI_PATH_BYTES];
    if (snprintf(path, sizeof path, "%s/player.key", desc->key_folder) >= (int)sizeof path)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the path of the key folder is too long");
    return fwi_identity_load(path, &handshake->identity, error);
}

void fwi_handshake_destroy(fwi_handshake *handshake)
{
    sodium_memzero(handshake, sizeof *handshake);
}

fw_result fwi_handshake_send_hello(fwi_handshake *handshake, fwi_connection *connection,
                                   fw_error *error)
{
    fwi_key_pair_make(&handshake->ephemeral);
    fwi_writer hello = {.allocator = &handshake->desc->allocator};
    fwi_put_text(&hello, FWI_MAGIC);
    fwi_put_fixed(&hello, FWI_PROTOCOL_VERSION, 4);
    fwi_put_bytes(&hello, handshake->ephemeral.public, FWI_KEY_BYTES);
    if (!hello.failed)
        fwi_link_send(&connection->link, FWI_PACKET_HELLO, hello.buffer.data, hello.size);
    fwi_writer_release(&hello);
    return hello.failed ? FWI_NO_MEMORY(error, "the connection") : FW_OK;
}

/* A key that was pinned, or that the client met before it had to rejoin, must not change. */
static fw_result trust_server(fwi_handshake *handshake, const char *key, fw_error *error)
{
    const fw_client_desc *desc = handshake->desc;
    const fw_result result =
        desc->key_folder && desc->transport.address
            ? fwi_pin_check(desc->key_folder, desc->transport.address, key, error)
            : FW_OK;
    if (result != FW_OK)
        return result;
    if (*handshake->server_key && strcmp(handshake->server_key, key) != 0)
        return FWI_FAIL(error, FW_ERROR_MISMATCH,
                        "the server's key has changed, so it may be an impostor");
    memcpy(handshake->server_key, key, strlen(key) + 1);
    return FW_OK;
}

/* A server that skipped the password could be anyone, so a client with a password insists on it. */
static fw_result exchange_keys(const fwi_handshake *handshake, fwi_link *link, const uint8_t *key,
                               const uint8_t *salt, fw_error *error)
{
    const char *password = handshake->desc->password;
    if (salt && !password)
        return FWI_FAIL(error, FW_ERROR_REFUSED, "the server needs a password");
    if (!salt && password)
        return FWI_FAIL(error, FW_ERROR_REFUSED, "the server has no password; join it without one");
    uint8_t password_key[FWI_KEY_BYTES] = {0};
    fw_result result = FW_OK;
    if (salt && !fwi_password_stretch(password, salt, password_key))
        result = FWI_NO_MEMORY(error, "the password");
    else if (!fwi_link_set_keys(link, &handshake->ephemeral, key, FWI_AS_CLIENT, password_key))
        result = FWI_FAIL(error, FW_ERROR_NETWORK, "the server's key is unusable");
    sodium_memzero(password_key, sizeof password_key);
    return result;
}

static void queue_join(const fwi_handshake *handshake, fwi_connection *connection,
                       const fwi_transcript *transcript, bool rejoining)
{
    const fw_client_desc *desc = handshake->desc;
    fwi_writer *out = fwi_connection_begin_message(connection, FWI_MESSAGE_JOIN);
    fwi_put_text(out, desc->name);
    fwi_put_count(out, (uint64_t)(desc->edit_distance / FWI_CHUNK));
    fwi_put_count(out, desc->memory_mb);
    fwi_put_bytes(out, handshake->token, sizeof handshake->token);
    fwi_put_count(out, rejoining);
    fwi_proof_write(&handshake->identity, FWI_AS_CLIENT, transcript, out);
    fwi_connection_queue_message(connection);
}

fw_result fwi_handshake_read_challenge(fwi_handshake *handshake, fwi_connection *connection,
                                       fwi_reader in, bool rejoining, fw_error *error)
{
    const size_t size = in.left;
    const uint8_t *key = fwi_get_bytes(&in, FWI_KEY_BYTES);
    const uint8_t *salt = fwi_get_count(&in, 1) ? fwi_get_bytes(&in, FWI_SALT_BYTES) : NULL;
    const fwi_transcript transcript =
        fwi_transcript_of(handshake->ephemeral.public, key, size - in.left);
    char server_key[FW_KEY_DIGITS + 1];
    fwi_proof_read(&in, FWI_AS_SERVER, &transcript, server_key);
    fw_result result =
        fwi_is_read_whole(&in)
            ? trust_server(handshake, server_key, error)
            : FWI_FAIL(error, FW_ERROR_NETWORK,
                       "it is no Farwood server, or cannot prove that it has its key");
    if (result == FW_OK)
        result = exchange_keys(handshake, &connection->link, key, salt, error);
    sodium_memzero(&handshake->ephemeral, sizeof handshake->ephemeral);
    if (result == FW_OK)
        queue_join(handshake, connection, &transcript, rejoining);
    return result;
}

void fwi_handshake_pin_server(const fwi_handshake *handshake)
{
    const fw_client_desc *desc = handshake->desc;
    const char *address = desc->transport.address;
    fw_error cause;
    if (desc->key_folder && address && *handshake->server_key &&
        fwi_pin_store(desc->key_folder, address, handshake->server_key, &cause) != FW_OK)
        fwi_warn(&desc->logger, &cause);
}
