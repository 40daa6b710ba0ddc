/* Zones for the host's profiler. */
#ifndef FWI_ZONES_H
#define FWI_ZONES_H

#include <farwood/view.h>

typedef struct fwi_zone {
    const fw_profiler *profiler;
    const char *name;
    uint64_t begun;
} fwi_zone;

static inline fwi_zone fwi_zone_begin(const fw_profiler *profiler, const char *name)
{
    return (fwi_zone){profiler, name, profiler->begin ? profiler->begin(profiler->user, name) : 0};
}

static inline void fwi_zone_end(fwi_zone zone)
{
    if (zone.profiler->end)
        zone.profiler->end(zone.profiler->user, zone.name, zone.begun);
}

#endif
