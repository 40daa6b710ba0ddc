/* The lasting Ed25519 keys by which players and servers know each other. */
#ifndef FWI_IDENTITY_H
#define FWI_IDENTITY_H

#include "net/link.h"

enum { FWI_SIGNATURE_BYTES = crypto_sign_BYTES };

/* Zeroed, it is that of a guest, or of a server that keeps no key. */
typedef struct fwi_identity {
    char key[FW_KEY_DIGITS + 1];
    uint8_t public[crypto_sign_PUBLICKEYBYTES], secret[crypto_sign_SECRETKEYBYTES];
} fwi_identity;

/* Makes the file, with a new key pair, if it is not there. */
fw_result fwi_identity_load(const char *path, fwi_identity *out, fw_error *error);

/* A hash of what both ends said in the clear. It has their fresh keys, so it fits one connection.
 */
typedef struct fwi_transcript {
    uint8_t hash[FWI_KEY_BYTES];
} fwi_transcript;

/* `challenge` is without its proof. */
fwi_transcript fwi_transcript_of(const uint8_t *client_key, const uint8_t *challenge, size_t size);

typedef enum fwi_role { FWI_AS_SERVER = 1, FWI_AS_CLIENT = 2 } fwi_role;

/* Writes the public key, and its signature of the transcript. Without a key it writes nothing. */
void fwi_proof_write(const fwi_identity *identity, fwi_role role, const fwi_transcript *transcript,
                     fwi_writer *out);

/* Reads that from the end of a message. Gives "" if there is none, and fails `in` if it is false.
 */
void fwi_proof_read(fwi_reader *in, fwi_role role, const fwi_transcript *transcript,
                    char out_key[FW_KEY_DIGITS + 1]);

/*
 * Fails with FW_ERROR_MISMATCH if the folder has another key pinned for that address. `key` is ""
 * for a server that has none.
 */
fw_result fwi_pin_check(const char *folder, const char *address, const char *key, fw_error *error);

/* Pins the key, unless the address has one. */
fw_result fwi_pin_keep(const char *folder, const char *address, const char *key, fw_error *error);

#endif
