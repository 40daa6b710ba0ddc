#include "io/worldfile/presets.h"

#include <farwood/io.h>

#include "base/memory.h"
#include "io/text/spelling.h"

#include "blocks.ini.h"
#include "continent.ini.h"
#include "forest.ini.h"
#include "highlands.ini.h"
#include "island.ini.h"
#include "realm.ini.h"

static const fwi_preset presets[] = {{"island", island_ini},       {"highlands", highlands_ini},
                                     {"blocks", blocks_ini},       {"forest", forest_ini},
                                     {"continent", continent_ini}, {"realm", realm_ini}};

const char *fw_preset_name(uint32_t index)
{
    return index < FWI_COUNT(presets) ? presets[index].name : NULL;
}

const fwi_preset *fwi_preset_find(fwi_span name)
{
    for (size_t i = 0; i < FWI_COUNT(presets); i++)
        if (fwi_span_is(name, presets[i].name))
            return &presets[i];
    return NULL;
}

const fwi_preset *fwi_preset_nearest(fwi_span name)
{
    const fwi_preset *nearest = presets;
    for (size_t i = 1; i < FWI_COUNT(presets); i++)
        if (fwi_spelling_distance(name, fwi_span_of(presets[i].name)) <
            fwi_spelling_distance(name, fwi_span_of(nearest->name)))
            nearest = &presets[i];
    return nearest;
}

const fwi_preset *fwi_preset_default(void)
{
    return fwi_preset_find(fwi_span_of("highlands"));
}
