/* The long-term Ed25519 keys by which players and servers recognise each other. */
#ifndef FWI_IDENTITY_H
#define FWI_IDENTITY_H

#include "net/wire/key_exchange.h"

enum { FWI_SIGNATURE_BYTES = crypto_sign_BYTES };

/* A guest, and a server with no key file, have a zeroed identity. */
typedef struct fwi_identity {
    char key[FW_KEY_DIGITS + 1];
    uint8_t public[crypto_sign_PUBLICKEYBYTES], secret[crypto_sign_SECRETKEYBYTES];
} fwi_identity;

/* Makes the file, with a new key pair, if it is not there. */
fw_result fwi_identity_load(const char *path, fwi_identity *out, fw_error *error);

/* A hash of the handshake. It covers both ephemeral keys, so it fits only one connection. */
typedef struct fwi_transcript {
    uint8_t hash[FWI_KEY_BYTES];
} fwi_transcript;

/* `challenge` is the challenge packet, up to its proof. */
fwi_transcript fwi_transcript_of(const uint8_t *client_key, const uint8_t *challenge, size_t size);

/* Writes the public key, and its signature of the transcript. Without a key it writes nothing. */
void fwi_proof_write(const fwi_identity *identity, fwi_role role, const fwi_transcript *transcript,
                     fwi_writer *out);

/* Reads the proof that ends a message. Gives "" if there is none, and fails `in` if forged. */
void fwi_proof_read(fwi_reader *in, fwi_role role, const fwi_transcript *transcript,
                    char out_key[FW_KEY_DIGITS + 1]);

#endif
