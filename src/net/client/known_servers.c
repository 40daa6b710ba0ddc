#include "net/client/known_servers.h"

#include "base/error.h"
#include "net/wire/key_file.h"
#include "os/path.h"

#include <sodium.h>

enum { LONGEST_ESCAPED_ADDRESS = 200 };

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
    if (snprintf(out, FWI_PATH_BYTES, "%s/known_servers/%s", folder, name) >= FWI_PATH_BYTES)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the path of the key folder is too long");
    return FW_OK;
}

fw_result fwi_pin_check(const char *folder, const char *address, const char *key, fw_error *error)
{
    char path[FWI_PATH_BYTES], pinned[FW_KEY_DIGITS + 1];
    uint8_t bytes[FWI_KEY_BYTES];
    fw_error cause;
    fw_result result = locate_pin(folder, address, path, &cause);
    if (result == FW_OK)
        result = fwi_key_file_read(path, bytes, &cause);
    if (result != FW_OK)
        return result == FW_ERROR_NOT_FOUND ? FW_OK : FWI_FAIL(error, result, "%s", cause.message);
    if (strcmp(sodium_bin2hex(pinned, sizeof pinned, bytes, sizeof bytes), key) == 0)
        return FW_OK;
    return FWI_FAIL(error, FW_ERROR_MISMATCH,
                    "the server's key has changed, so it may be an impostor. It now has %s%s. If "
                    "its operator confirms that, delete %s and join again",
                    *key ? "the key " : "no key", key, path);
}

fw_result fwi_pin_store(const char *folder, const char *address, const char *key, fw_error *error)
{
    char path[FWI_PATH_BYTES];
    const fw_result result = locate_pin(folder, address, path, error);
    if (result != FW_OK || fwi_key_file_read(path, (uint8_t[FWI_KEY_BYTES]){0}, NULL) == FW_OK)
        return result;
    return fwi_key_file_create(path, key, error);
}
