#include "io/worldfile/origin.h"

#include "base/error.h"
#include "io/text/span.h"

fw_result fwi_origin_fail(const fwi_origin *origin, const char *cause, fw_error *error)
{
    if (origin->line > 0)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s:%u: %s: %s", origin->source, origin->line,
                        origin->key, cause);
    const fwi_span text = fwi_span_of(origin->source);
    return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "override \"%.*s\": %s", FWI_SHOWN(text),
                    cause);
}
