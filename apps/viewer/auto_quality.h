/* The viewer's automatic quality: what it gives up, and in which order, to hold its frame rate. */
#ifndef AUTO_QUALITY_H
#define AUTO_QUALITY_H

#include <farwood/frame.h>
#include <farwood/governor.h>

/* What is given up for speed. */
typedef struct savings {
    double detail, resolution; /* factors, up to 1 */
    bool no_multisampling, no_reflection, no_foliage, no_shadows, vertex_light;
} savings;

#define NO_SAVINGS ((savings){.detail = 1, .resolution = 1})

/* Starts zeroed, which is off. */
typedef struct auto_quality {
    fw_governor *governor;
    fw_quality quality;
    double frame_rate; /* the target; 0 while it is off */
    fw_governor_advice advice;
} auto_quality;

/* Starts again from the full `quality` if either value has changed. A rate of 0 turns it off. */
bool auto_quality_aim(auto_quality *a, fw_quality quality, double frame_rate, fw_error *error);
void auto_quality_close(auto_quality *a);

/* The arguments are those of fw_governor_update(). */
savings auto_quality_update(auto_quality *a, double frame_ms, bool loading);

/* Always three short lines, so that the widgets below them never move. */
void auto_quality_describe(const auto_quality *a, char *out, size_t size);

#endif
