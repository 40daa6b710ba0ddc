#include "net/identity.h"

#include "base/error.h"
#include "os/atomic_file.h"

enum { LINE_BYTES = FW_KEY_DIGITS + 1, LONGEST_ESCAPED_ADDRESS = 200 };

/* The file of a key pair has its seed, and that of a pin the public key: one line of digits. */
static fw_result read_key_file(const char *path, uint8_t out[FWI_KEY_BYTES], fw_error *error)
{
    char text[2 * LINE_BYTES];
    FILE *file = fopen(path, "rb");
    const size_t size = file ? fread(text, 1, sizeof text, file) : 0;
    const fwi_os_code code = !file || ferror(file) ? fwi_os_last_failure() : 0;
    if (file)
        (void)fclose(file);
    if (code)
        return FWI_FAIL(error,
                        code == FWI_OS_NOT_FOUND || code == FWI_OS_NOT_A_FOLDER ? FW_ERROR_NOT_FOUND
                                                                                : FW_ERROR_FILE,
                        "%s: cannot read the key: %s", path, fwi_os_message(code));
    size_t length = 0;
    const char *end = NULL;
    const bool sound =
        sodium_hex2bin(out, FWI_KEY_BYTES, text, size, " \r\n", &length, &end) == 0 &&
        length == FWI_KEY_BYTES;
    sodium_memzero(text, sizeof text);
    return sound
               ? FW_OK
               : FWI_FAIL(error, FW_ERROR_FORMAT,
                          "%s: the key is damaged; restore the file, or delete it to start afresh",
                          path);
}

/* Leaves a file that is there alone, which is a success. */
static fw_result write_key_file(const char *path, const char *digits, fw_error *error)
{
    char line[LINE_BYTES];
    memcpy(line, digits, FW_KEY_DIGITS);
    line[FW_KEY_DIGITS] = '\n';
    const fwi_atomic_options options = {
        .privacy = FWI_OS_PRIVATE, .make_folders = true, .keep_existing = true};
    const fwi_os_code code = fwi_atomic_write(path, line, sizeof line, options);
    sodium_memzero(line, sizeof line);
    return !code || code == FWI_OS_EXISTS
               ? FW_OK
               : FWI_FAIL(error, FW_ERROR_FILE, "%s: cannot keep the key: %s", path,
                          fwi_os_message(code));
}

static fw_result create_seed(const char *path, fw_error *error)
{
    uint8_t seed[crypto_sign_SEEDBYTES];
    char digits[LINE_BYTES];
    randombytes_buf(seed, sizeof seed);
    sodium_bin2hex(digits, sizeof digits, seed, sizeof seed);
    const fw_result result = write_key_file(path, digits, error);
    sodium_memzero(seed, sizeof seed);
    sodium_memzero(digits, sizeof digits);
    return result;
}

fw_result fwi_identity_load(const char *path, fwi_identity *out, fw_error *error)
{
    uint8_t seed[crypto_sign_SEEDBYTES];
    fw_error cause;
    fw_result result = read_key_file(path, seed, &cause);
    if (result == FW_ERROR_NOT_FOUND) {
        result = create_seed(path, &cause);
        if (result == FW_OK) /* another program may have made the file first */
            result = read_key_file(path, seed, &cause);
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

/* Each address has a file of its own, so that accepting a new key is deleting one file. */
static fw_result locate_pin(const char *folder, const char *address, char *out, fw_error *error)
{
    char name[LONGEST_ESCAPED_ADDRESS + sizeof "%00"] = "";
    size_t length = 0;
    for (const char *c = address; *c && length < LONGEST_ESCAPED_ADDRESS; c++) {
        const bool plain = strchr("abcdefghijklmnopqrstuvwxyz0123456789-", *c) ||
                           (*c == '.' && c > address); /* so that it cannot be ".." */
        if (plain || *c == ':')
            name[length++] = (char)(plain ? *c : '_');
        else
            length += (size_t)snprintf(name + length, sizeof "%00", "%%%02x", (uint8_t)*c);
    }
    if (snprintf(out, FWI_PATH_BYTES, "%s/known_servers/%s", folder, name) >=
        FWI_PATH_BYTES)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the path of the key folder is too long");
    return FW_OK;
}

fw_result fwi_pin_check(const char *folder, const char *address, const char *key, fw_error *error)
{
    char path[FWI_PATH_BYTES], pinned[LINE_BYTES];
    uint8_t bytes[FWI_KEY_BYTES];
    fw_error cause;
    fw_result result = locate_pin(folder, address, path, &cause);
    if (result == FW_OK)
        result = read_key_file(path, bytes, &cause);
    if (result != FW_OK)
        return result == FW_ERROR_NOT_FOUND ? FW_OK : FWI_FAIL(error, result, "%s", cause.message);
    if (strcmp(sodium_bin2hex(pinned, sizeof pinned, bytes, sizeof bytes), key) == 0)
        return FW_OK;
    return FWI_FAIL(error, FW_ERROR_MISMATCH,
                    "the server's key has changed, so it may be an impostor. It now has %s%s. If "
                    "its operator confirms that, delete %s and join again",
                    *key ? "the key " : "no key", key, path);
}

fw_result fwi_pin_keep(const char *folder, const char *address, const char *key, fw_error *error)
{
    char path[FWI_PATH_BYTES];
    const fw_result result = locate_pin(folder, address, path, error);
    if (result != FW_OK || read_key_file(path, (uint8_t[FWI_KEY_BYTES]){0}, NULL) == FW_OK)
        return result;
    return write_key_file(path, key, error);
}
