#include "net/wire/identity.h"

#include "base/error.h"
#include "net/wire/key_file.h"

static fw_result create_seed(const char *path, fw_error *error)
{
    uint8_t seed[crypto_sign_SEEDBYTES];
    char digits[FW_KEY_DIGITS + 1];
    randombytes_buf(seed, sizeof seed);
    sodium_bin2hex(digits, sizeof digits, seed, sizeof seed);
    const fw_result result = fwi_key_file_create(path, digits, error);
    sodium_memzero(seed, sizeof seed);
    sodium_memzero(digits, sizeof digits);
    return result;
}

fw_result fwi_identity_load(const char *path, fwi_identity *out, fw_error *error)
{
    uint8_t seed[crypto_sign_SEEDBYTES];
    fw_error cause;
    fw_result result = fwi_key_file_read(path, seed, &cause);
    if (result == FW_ERROR_NOT_FOUND) {
        result = create_seed(path, &cause);
        if (result == FW_OK) /* another program may have made the file first */
            result = fwi_key_file_read(path, seed, &cause);
    }
    if (result == FW_OK) {
        crypto_sign_seed_keypair(out->public, out->secret, seed);
        sodium_bin2hex(out->key, sizeof out->key, out->public, sizeof out->public);
    }
    sodium_memzero(seed, sizeof seed);
    return result == FW_OK ? FW_OK : FWI_FAIL(error, result, "%s", cause.message);
}

fwi_transcript fwi_transcript_of(const uint8_t *client_key, const uint8_t *challenge, size_t size)
{
    fwi_transcript transcript;
    crypto_generichash(transcript.hash, sizeof transcript.hash, challenge, size, client_key,
                       FWI_KEY_BYTES);
    return transcript;
}

/* The role is signed too, so that neither end's proof can be passed off as the other's. */
typedef struct signed_bytes {
    uint8_t role, hash[FWI_KEY_BYTES];
} signed_bytes;

static signed_bytes bytes_to_sign(fwi_role role, const fwi_transcript *transcript)
{
    signed_bytes bytes = {.role = (uint8_t)role};
    memcpy(bytes.hash, transcript->hash, sizeof bytes.hash);
    return bytes;
}

void fwi_proof_write(const fwi_identity *identity, fwi_role role, const fwi_transcript *transcript,
                     fwi_writer *out)
{
    if (!*identity->key)
        return;
    const signed_bytes bytes = bytes_to_sign(role, transcript);
    uint8_t signature[FWI_SIGNATURE_BYTES];
    crypto_sign_detached(signature, NULL, (const uint8_t *)&bytes, sizeof bytes, identity->secret);
    fwi_put_bytes(out, identity->public, sizeof identity->public);
    fwi_put_bytes(out, signature, sizeof signature);
}

void fwi_proof_read(fwi_reader *in, fwi_role role, const fwi_transcript *transcript,
                    char out_key[FW_KEY_DIGITS + 1])
{
    *out_key = '\0';
    if (in->left == 0)
        return;
    const signed_bytes bytes = bytes_to_sign(role, transcript);
    const uint8_t *key = fwi_get_bytes(in, FWI_KEY_BYTES);
    const uint8_t *signature = fwi_get_bytes(in, FWI_SIGNATURE_BYTES);
    if (key && signature &&
        crypto_sign_verify_detached(signature, (const uint8_t *)&bytes, sizeof bytes, key) == 0)
        sodium_bin2hex(out_key, FW_KEY_DIGITS + 1, key, FWI_KEY_BYTES);
    else
        in->failed = true;
}
