/* A file with one key, as a line of hex digits: the seed of an identity, or a pinned public key. */
#ifndef FWI_NET_WIRE_KEY_FILE_H
#define FWI_NET_WIRE_KEY_FILE_H

#include "net/wire/protocol.h"

/* FW_ERROR_NOT_FOUND if there is no such file. */
fw_result fwi_key_file_read(const char *path, uint8_t out[FWI_KEY_BYTES], fw_error *error);

/* Only the user can read the file. If it exists already it stays as it is, which is a success. */
fw_result fwi_key_file_create(const char *path, const char *digits, fw_error *error);

#endif
