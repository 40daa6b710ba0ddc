#include "io/worldfile/key_location.h"

#include "base/error.h"
#include "io/text/span.h"

fw_result fwi_key_fail(const fwi_key_location *given_at, const char *cause, fw_error *error)
{
    if (given_at->line > 0)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s:%u: %s: %s", given_at->source, given_at->line,
                        given_at->key, cause);
    const fwi_span text = fwi_span_of(given_at->source);
    return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "override \"%.*s\": %s", FWI_SHOWN(text),
                    cause);
}
