/* Checks a client's description, and copies its texts. */
#ifndef FWI_NET_CLIENT_CLIENT_DESC_H
#define FWI_NET_CLIENT_CLIENT_DESC_H

#include <farwood/client.h>

/* Fills in the defaults. `given` may be NULL. */
fw_result fwi_client_desc_resolve(const fw_client_desc *given, fw_client_desc *out,
                                  fw_error *error);

/* Copies the texts of `desc` into `storage`, and points `desc` at the copies. */
size_t fwi_client_desc_text_bytes(fw_client_desc desc);
void fwi_client_desc_copy_texts(fw_client_desc *desc, char *storage);

#endif
